//! The daily: an open race that every server knows of without being told.

use jiff::{civil::Date, tz::TimeZone};
use tilefold_protocol::{Code, Daily, Owner, Page, Reason};

use super::records::{Fact, daily_id};
use crate::{Result, Service};

impl Service {
    /// Today's, by UTC, without a date.
    pub async fn daily(
        &self,
        date: Option<Date>,
        viewer: Option<Owner>,
        page: Page,
    ) -> Result<Daily> {
        let today = TimeZone::UTC.to_datetime(self.now()).date();
        let date = date.unwrap_or(today);
        let none = || Code::NotFound.because(format!("there is no daily for {date} yet"));
        let id = daily_id(date).filter(|_| date <= today);
        let race =
            self.race_info(id.ok_or_else(|| none().with(Reason::NoRace))?, viewer, page).await?;
        let (mut streak, mut day) = (0, Some(date));
        while let (Some(owner), Some(id)) = (viewer, day.and_then(daily_id)) {
            match self.stored_row(id, owner).await? {
                Some(Fact::Row(row)) if row.ply > 0 => streak += 1,
                // A streak is not broken before its day is over.
                _ if day == Some(today) => {}
                _ => break,
            }
            day = day.and_then(|day| day.yesterday().ok());
        }
        Ok(Daily { race, streak })
    }
}

//! The daily: an open race that every server knows of without being told.

use jiff::{civil::Date, tz::TimeZone};
use tilefold_live::{Player, Result};
use tilefold_protocol::{Code, Daily, Id, Page, Reason};

use super::{
    records::{Fact, Row, daily_id, entrants_of},
    state::Races,
};

impl Races {
    /// Today's, by UTC, without a date.
    pub async fn daily(
        &self,
        date: Option<Date>,
        viewer: Option<&Player>,
        page: Page,
    ) -> Result<Daily> {
        let today = TimeZone::UTC.to_datetime(self.config.now()).date();
        let date = date.unwrap_or(today);
        let none = || Code::NotFound.because(format!("there is no daily for {date} yet"));
        let id = daily_id(date).filter(|_| date <= today);
        let race = self.get(id.ok_or_else(|| none().with(Reason::NoRace))?, viewer, page).await?;
        let (mut streak, mut day) = (0, Some(date));
        while let (Some(player), Some(id)) = (viewer, day.and_then(daily_id)) {
            if self.has_moved_in(id, player).await? {
                streak += 1;
            } else if day != Some(today) {
                // A streak is not broken before its day is over.
                break;
            }
            day = day.and_then(|day| day.yesterday().ok());
        }
        Ok(Daily { race, streak })
    }

    async fn has_moved_in(&self, race: Id, player: &Player) -> Result<bool> {
        for entrant in entrants_of(player, race) {
            let row = self.live.store.read(Row::place(race, entrant)).await?.value;
            if matches!(row, Some(Fact::Row(row)) if row.ply > 0) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

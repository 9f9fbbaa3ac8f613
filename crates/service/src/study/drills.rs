//! A player's rate of success in each drill. An attempt is no game: only its result is kept.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use tilefold_protocol::{ClientName, DrillList, DrillRate, DrillRecord, Id, NewAttempt, Owner};

use super::Record;
use crate::{Result, Service};

/// A new drill beyond these takes the place of the one that was tried longest ago.
const MAX_DRILLS: usize = 200;

const RECENT_ATTEMPTS: usize = 20;

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    record: DrillRecord,
    last: Option<ClientName>,
}

impl Record for Stored {
    const PREFIX: &str = "drill ";

    fn id(&self) -> Id {
        self.record.id
    }
}

impl Service {
    async fn stored_drills(&self, owner: Owner) -> Result<Vec<Stored>> {
        let mut all: Vec<Stored> = self.records(owner).await?;
        all.sort_by_key(|one| Reverse(one.record.tried_at));
        Ok(all)
    }

    pub async fn drills(&self, owner: Owner) -> Result<DrillList> {
        let all = self.stored_drills(owner).await?;
        Ok(DrillList { drills: all.into_iter().map(|one| one.record).collect() })
    }

    pub async fn count_attempt(&self, owner: Owner, attempt: NewAttempt) -> Result<DrillRecord> {
        let drill = attempt.drill.check()?.drill().clone();
        let mut others = self.stored_drills(owner).await?;
        let known = others.extract_if(.., |one| one.record.drill == drill).next();
        let new = usize::from(known.is_none());
        let mut record = match known {
            Some(known) if known.last.is_some() && known.last == attempt.name => {
                return Ok(known.record);
            }
            Some(known) => known.record,
            None => DrillRecord {
                id: Id::of(&serde_json::to_vec(&drill).expect("a drill is plain data")),
                drill,
                rate: DrillRate::default(),
                recent: Vec::new(),
                tried_at: self.now(),
            },
        };
        record.rate.count(attempt.success);
        record.recent.push(attempt.success);
        record.recent.drain(..record.recent.len().saturating_sub(RECENT_ATTEMPTS));
        record.tried_at = self.now();
        let stored = Stored { record: record.clone(), last: attempt.name };
        let oldest = others.get(MAX_DRILLS - 1..).unwrap_or_default();
        self.save_records(owner, &[stored], new, oldest).await.map(|()| record)
    }

    /// Forgetting a drill that is not there is no error.
    pub async fn forget_drill(&self, owner: Owner, id: Id) -> Result<()> {
        let mut found = self.stored_drills(owner).await?;
        found.retain(|one| one.record.id == id);
        self.save_records(owner, &[], 0, &found).await
    }
}

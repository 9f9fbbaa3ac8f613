//! A player's rate of success in each drill. An attempt is no game: only its result is kept.

use std::{cmp::Reverse, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_with::{As, json::JsonString};
use tilefold_live::{Live, Player, Result};
use tilefold_protocol::{ClientName, DrillList, DrillRate, DrillRecord, Id, NewAttempt};
use tilefold_store::Record;

use super::records::{Collection, place};
use crate::{config::Config, costs::BYTES_PER_PLAYER_RECORD, quota::Quota};

/// A new drill beyond these takes the place of the one that was tried longest ago.
const MAX_DRILLS: usize = 200;

const RECENT_ATTEMPTS: usize = 20;

/// A drill's goal has one of several shapes, which only JSON can tell apart.
#[derive(Serialize, Deserialize)]
struct StoredDrill(#[serde(with = "As::<JsonString>")] Attempts);

impl Record for StoredDrill {
    const PREFIX: &str = "drill ";
}

#[derive(Serialize, Deserialize)]
struct Attempts {
    #[serde(flatten)]
    record: DrillRecord,
    /// The name of the last attempt, so that a repeated request does not count again.
    last: Option<ClientName>,
}

/// Two players who are joined may both have tried a drill. `newer` then counts the attempts of both.
fn add_older(newer: &mut DrillRecord, older: &DrillRecord) {
    newer.rate.attempts += older.rate.attempts;
    newer.rate.successes += older.rate.successes;
    newer.recent.splice(..0, older.recent.iter().copied());
    newer.recent.drain(..newer.recent.len().saturating_sub(RECENT_ATTEMPTS));
}

pub struct Drills {
    live: Arc<Live>,
    config: Config,
    quota: Arc<Quota>,
}

impl Drills {
    pub(crate) fn new(live: &Arc<Live>, config: &Config, quota: &Arc<Quota>) -> Drills {
        Drills { live: live.clone(), config: config.clone(), quota: quota.clone() }
    }

    /// The drill that was tried last comes first.
    async fn read(&self, player: &Player) -> Result<Collection<StoredDrill>> {
        let mut drills = Collection::<StoredDrill>::read(&*self.live.store, player).await?;
        drills.items.sort_by_key(|(_, stored)| Reverse(stored.0.record.tried_at));
        Ok(drills)
    }

    pub async fn list(&self, player: &Player) -> Result<DrillList> {
        let mut drills: Vec<DrillRecord> = Vec::new();
        for (_, StoredDrill(Attempts { record, .. })) in self.read(player).await?.items {
            match drills.iter_mut().find(|newer| newer.id == record.id) {
                Some(newer) => add_older(newer, &record),
                None => drills.push(record),
            }
        }
        Ok(DrillList { drills })
    }

    pub async fn count_attempt(&self, player: &Player, attempt: NewAttempt) -> Result<DrillRecord> {
        let drill = attempt.drill.check()?.drill().clone();
        let id = Id::of(&serde_json::to_vec(&drill).expect("a drill is plain data"));
        let plan = || async {
            let (Collection { items, mut update }, now) =
                (self.read(player).await?, self.config.now());
            let (same, others): (Vec<_>, Vec<_>) =
                items.into_iter().partition(|(_, stored)| stored.0.record.drill == drill);
            let (rate, recent) = (DrillRate::default(), Vec::new());
            let mut record = DrillRecord { id, drill: drill.clone(), rate, recent, tried_at: now };
            same.iter().for_each(|(_, stored)| add_older(&mut record, &stored.0.record));
            if let Some((_, StoredDrill(latest))) = same.first()
                && latest.last.is_some()
                && latest.last == attempt.name
            {
                return Ok((
                    update,
                    (DrillRecord { tried_at: latest.record.tried_at, ..record }, None),
                ));
            }
            record.rate.count(attempt.success);
            record.recent.push(attempt.success);
            record.recent.drain(..record.recent.len().saturating_sub(RECENT_ATTEMPTS));
            let oldest = others.get(MAX_DRILLS - 1..).unwrap_or_default();
            // Of two writes to one place the later counts, so the drill's own place is not left empty.
            same.iter().chain(oldest).for_each(|(place, _)| update.set(place, None));
            let stored = Attempts { record: record.clone(), last: attempt.name.clone() };
            update.set(&place(player, id), Some(&StoredDrill(stored)));
            let bytes = BYTES_PER_PLAYER_RECORD * u64::from(same.is_empty() && oldest.is_empty());
            Ok((update, (record, Some(self.quota.reserve(player, bytes).await?))))
        };
        Ok(self.live.transact(plan).await?.0)
    }

    /// Forgetting a drill that is not there is no error.
    pub async fn forget(&self, player: &Player, id: Id) -> Result<()> {
        let plan = || async {
            let Collection { items, mut update } = self.read(player).await?;
            let named = items.iter().filter(|(_, stored)| stored.0.record.id == id);
            named.for_each(|(place, _)| update.set(place, None));
            Ok((update, ()))
        };
        self.live.transact(plan).await
    }
}

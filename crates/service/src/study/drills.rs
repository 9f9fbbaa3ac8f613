//! A player's rate of success in each drill. An attempt is no game: only its result is kept.

use std::{cmp::Reverse, mem, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_with::{As, json::JsonString};
use tilefold_live::{Live, Player, Result};
use tilefold_protocol::{ClientName, DrillHistory, DrillList, DrillRate, Id, NewAttempt};
use tilefold_store::Record;

use super::records::Collection;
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
    history: DrillHistory,
    /// The name of the last attempt, so that a repeated request does not count again.
    last: Option<ClientName>,
}

/// Two players who are joined may both have tried a drill. `newer` then counts the attempts of both.
fn add_older(newer: &mut DrillHistory, older: &DrillHistory) {
    newer.rate.attempts += older.rate.attempts;
    newer.rate.successes += older.rate.successes;
    newer.recent.splice(..0, older.recent.iter().copied());
    newer.recent.drain(..newer.recent.len().saturating_sub(RECENT_ATTEMPTS));
}

fn count(history: &mut DrillHistory, success: bool) {
    history.rate.count(success);
    history.recent.push(success);
    history.recent.drain(..history.recent.len().saturating_sub(RECENT_ATTEMPTS));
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
        drills.items.sort_by_key(|(_, stored)| Reverse(stored.0.history.tried_at));
        Ok(drills)
    }

    pub async fn list(&self, player: &Player) -> Result<DrillList> {
        let mut drills: Vec<DrillHistory> = Vec::new();
        for (_, StoredDrill(Attempts { history, .. })) in self.read(player).await?.items {
            match drills.iter_mut().find(|newer| newer.id == history.id) {
                Some(newer) => add_older(newer, &history),
                None => drills.push(history),
            }
        }
        Ok(DrillList { drills })
    }

    pub async fn count_attempt(
        &self,
        player: &Player,
        attempt: NewAttempt,
    ) -> Result<DrillHistory> {
        let drill = attempt.drill.check()?.drill().clone();
        let id = Id::of(&serde_json::to_vec(&drill).expect("a drill is plain data"));
        let plan = || async {
            let (mut drills, tried_at) = (self.read(player).await?, self.config.now());
            let (same, others): (Vec<_>, Vec<_>) = mem::take(&mut drills.items)
                .into_iter()
                .partition(|(_, it)| it.0.history.drill == drill);
            let (rate, recent) = (DrillRate::default(), Vec::new());
            let untried = DrillHistory { id, drill: drill.clone(), rate, recent, tried_at };
            let mut total = untried.clone();
            same.iter().for_each(|(_, stored)| add_older(&mut total, &stored.0.history));
            // Only the player's own history changes: a later backup may bring a joined player's again.
            let own = same.iter().find(|(place, _)| drills.is_own(place));
            let mut history = match own {
                Some((_, StoredDrill(own))) if own.last.is_some() && own.last == attempt.name => {
                    let total = DrillHistory { tried_at: own.history.tried_at, ..total };
                    return Ok((drills.update, (total, None)));
                }
                Some((_, StoredDrill(own))) => DrillHistory { tried_at, ..own.history.clone() },
                None => untried,
            };
            count(&mut history, attempt.success);
            count(&mut total, attempt.success);
            let stored = StoredDrill(Attempts { history, last: attempt.name.clone() });
            match own {
                Some((place, _)) => drills.update.set(place, Some(&stored)),
                None => drills.add(&stored, self.config.new_id()),
            }
            let oldest = others.get(MAX_DRILLS - 1..).unwrap_or_default();
            oldest.iter().for_each(|(place, _)| drills.update.set(place, None));
            let bytes = BYTES_PER_PLAYER_RECORD * u64::from(own.is_none() && oldest.is_empty());
            Ok((drills.update, (total, Some(self.quota.reserve(player, bytes).await?))))
        };
        Ok(self.live.transact(plan).await?.0)
    }

    /// Forgetting a drill that is not there is no error.
    pub async fn forget(&self, player: &Player, id: Id) -> Result<()> {
        let plan = || async {
            let Collection { items, mut update, .. } = self.read(player).await?;
            let named = items.iter().filter(|(_, stored)| stored.0.history.id == id);
            named.for_each(|(place, _)| update.set(place, None));
            Ok((update, ()))
        };
        self.live.transact(plan).await
    }
}

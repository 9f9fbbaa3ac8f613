//! A player's rate of success in each drill. An attempt is no game: only its result is kept.

use std::{cmp::Reverse, mem, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_with::{As, json::JsonString};
use tilefold_live::{Live, Player, Result};
use tilefold_protocol::{DrillHistory, DrillList, Id, NewAttempt};
use tilefold_store::Record;
use tilefold_study::{Attempts, MAX_DRILLS, add_older};

use super::records::Collection;
use crate::{config::Config, costs::BYTES_PER_PLAYER_RECORD, quota::Quota};

/// A drill's goal has one of several shapes, which only JSON can tell apart.
#[derive(Serialize, Deserialize)]
struct StoredDrill(#[serde(with = "As::<JsonString>")] Attempts);

impl Record for StoredDrill {
    const PREFIX: &str = "drill ";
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
        let drill = attempt.drill.clone().check()?;
        let plan = || async {
            let (mut drills, tried_at) = (self.read(player).await?, self.config.now());
            let (same, others): (Vec<_>, Vec<_>) = mem::take(&mut drills.items)
                .into_iter()
                .partition(|(_, it)| it.0.history.drill == *drill.drill());
            let untried = Attempts::none(&drill, tried_at);
            // Only the player's own history changes: a later backup may bring a joined player's again.
            let own = same.iter().find(|(place, _)| drills.is_own(place));
            let mut attempts = own.map_or(untried, |(_, stored)| stored.0.clone());
            let is_new = attempts.count(&attempt, tried_at);
            let mut total = attempts.history.clone();
            let joined = same.iter().filter(|(place, _)| !drills.is_own(place));
            joined.for_each(|(_, stored)| add_older(&mut total, &stored.0.history));
            if !is_new {
                return Ok((drills.update, (total, None)));
            }
            let stored = StoredDrill(attempts);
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

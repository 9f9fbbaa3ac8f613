//! Races that their hosts have listed for anyone to find, and who came first in them.

use std::{collections::BTreeMap, pin::pin};

use futures_util::TryStreamExt;
use tilefold_live::{Player, Result};
use tilefold_protocol::{Id, ListedRaces, RaceInfo, RaceState};
use tilefold_store::Parent;

use super::{
    records::{DAY_MS, ListedRace, entrants_of, public_list, public_list_of},
    state::Races,
};

/// How many of the newest races in a list are looked at. Each is loaded.
const NEWEST: usize = 50;

const MAX_FINISHED: usize = 6;

/// The ranks that make a podium.
const PODIUM: usize = 3;

impl Races {
    pub async fn listed(&self, viewer: Option<&Player>) -> Result<ListedRaces> {
        let mut listed = ListedRaces { current: Vec::new(), finished: Vec::new() };
        for id in self.newest_in([public_list()]).await? {
            let Some(race) = self.open.find(id).await? else { continue };
            let race = race.view(viewer, 0, PODIUM);
            match race.state {
                RaceState::Finished if race.standings.iter().all(|row| row.ply == 0) => {}
                RaceState::Finished => listed.finished.push(race),
                // Its host has gone away.
                RaceState::Waiting if race.now - race.created_at > DAY_MS => {}
                _ => listed.current.push(race),
            }
        }
        listed.finished.truncate(MAX_FINISHED);
        Ok(listed)
    }

    /// The listed races that a player has entered, as anyone sees them, with that player's row alone.
    pub(crate) async fn in_public(&self, player: &Player) -> Result<Vec<RaceInfo>> {
        let lists = Vec::from_iter(player.owners.iter().copied().map(public_list_of));
        let mut races = Vec::new();
        for id in self.newest_in(lists).await? {
            let Some(race) = self.open.find(id).await? else { continue };
            let (entrants, mut view) = (entrants_of(player, id), race.view(Some(player), 0, 0));
            view.standings.retain(|row| entrants.contains(&row.entrant));
            view.standings.sort_by_key(|row| row.rank);
            view.standings.truncate(1);
            view.standings.iter_mut().for_each(|row| row.mine = false);
            races.push(RaceInfo {
                host: false,
                deletable: false,
                removed: false,
                series: None,
                ..view
            });
        }
        Ok(races)
    }

    async fn newest_in(&self, lists: impl IntoIterator<Item = Parent>) -> Result<Vec<Id>> {
        let mut newest = BTreeMap::new();
        for list in Vec::from_iter(lists) {
            let (mut pages, wanted) =
                (pin!(self.live.store.pages(list, "")), newest.len() + NEWEST);
            while newest.len() < wanted
                && let Some(page) = pages.try_next().await?
            {
                for record in page {
                    let race = record.decode::<ListedRace>()?.value;
                    newest.extend(race.map(|ListedRace(id)| (record.name, id)));
                }
            }
        }
        Ok(newest.into_values().take(NEWEST).collect())
    }
}

/// Whether the one row of a race from [`Races::in_public`] is on its podium.
pub fn is_podium(race: &RaceInfo) -> bool {
    let is_placed = race.standings.iter().any(|row| row.rank <= PODIUM && row.ply > 0);
    race.state == RaceState::Finished && race.entrants > 1 && is_placed
}

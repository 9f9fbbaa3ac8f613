//! Reading races: one, a player's list, and following one as it runs.

use std::collections::BTreeMap;

use tilefold_live::{Player, Result};
use tilefold_protocol::{Code, Id, Pace, Page, RaceInfo, RaceList};
use tilefold_store::Place;

use super::{
    race::PAGE_ROWS,
    records::{ListedRace, race_list_of},
    spectators::Spectator,
    state::Races,
};

const MAX_PAGE_ROWS: usize = 1000;

/// The races in a list, each of which is loaded: by default, and at most.
const PAGE_RACES: usize = 20;
const MAX_PAGE_RACES: usize = 50;

fn limit(page: Page, usual: usize, most: usize, what: &str) -> Result<usize> {
    let too_many = || Code::BadRequest.because(format!("the limit is {most} {what} a page"));
    Some(page.limit.unwrap_or(usual)).filter(|&limit| limit <= most).ok_or_else(too_many)
}

/// How many rows a page of standings, or of a leaderboard, has.
pub fn rows_of_page(page: Page) -> Result<usize> {
    limit(page, PAGE_ROWS, MAX_PAGE_ROWS, "rows")
}

impl Races {
    pub async fn get(&self, id: Id, viewer: Option<&Player>, page: Page) -> Result<RaceInfo> {
        let limit = rows_of_page(page)?;
        Ok(self.open.fresh(id, viewer).await?.view(viewer, page.offset, limit))
    }

    /// The races that a player has hosted or entered, the newest first.
    pub async fn list(&self, player: &Player, page: Page) -> Result<RaceList> {
        let limit = limit(page, PAGE_RACES, MAX_PAGE_RACES, "races")?;
        let mut listed = BTreeMap::new();
        for &owner in player.owners.iter() {
            let all =
                self.live.store.read_all(Place::<ListedRace>::only(race_list_of(owner))).await?;
            listed.extend(all.into_iter().filter_map(|it| Some((it.place.name, it.value?.0))));
        }
        let mut races = Vec::new();
        for &id in listed.values().skip(page.offset).take(limit) {
            races.extend(self.open.find(id).await?.map(|race| race.view(Some(player), 0, 1)));
        }
        Ok(RaceList { total: listed.len(), races })
    }

    pub async fn pace(&self, id: Id) -> Result<Pace> {
        Ok(Pace { scores: self.open.get(id).await?.terms().pace()? })
    }

    /// Begin with [`Spectator::view_as`].
    pub async fn spectate(&self, id: Id) -> Result<Spectator> {
        Ok(Spectator::new(self.open.get(id).await?))
    }
}

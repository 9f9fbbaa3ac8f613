//! Keeping each player's [`Index`] in memory. An index is made from the store when it is first
//! needed. Before each use it reads again the games that the store says were touched, so it is never
//! behind, whichever server wrote. Nothing of it is stored.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use tilefold_live::{Live, Player, Result, offload};
use tilefold_protocol::{BestSplit, Id, Owner, PlayerProgress};
use tilefold_store::{Listing, Touch};
use tokio::{
    sync::{Mutex, OwnedMutexGuard},
    time::Instant,
};

use super::{
    index::Index,
    row::{INDEXED, Row},
};

/// The games in one read of the store.
pub const BATCH: usize = 500;

const FEW_TOUCHES: usize = 64;

/// The games in all indexes together, which take about 200 bytes each.
const MAX_GAMES: usize = 500_000;

/// An index takes about as much memory as this many games, even if it is empty.
const OVERHEAD_GAMES: usize = 32;

const IDLE: Duration = Duration::from_secs(3600);

/// One player's index, and answers that were worked out from it.
#[derive(Default)]
pub struct Indexed {
    pub index: Index,
    /// The owners whose games it has. A pairing adds more, and the index is then made anew.
    owners: Arc<[Owner]>,
    /// How far it has followed the store's touches. `None` until the index is made.
    cursor: Option<u64>,
    /// The last progress, with the index's revision and whether imports counted.
    pub(super) progress: Option<(u64, bool, PlayerProgress)>,
    /// The best splits of all games but one, with that game's id and when they were worked out.
    pub(super) others_splits: Option<(Id, Instant, Vec<BestSplit>)>,
}

pub struct Indexes {
    live: Arc<Live>,
    loaded: parking_lot::Mutex<Loaded>,
}

/// The indexes that are in memory, by player.
#[derive(Default)]
struct Loaded {
    open: HashMap<Owner, Open>,
    /// The sum of their `games`.
    games: usize,
}

struct Open {
    library: Arc<Mutex<Indexed>>,
    games: usize,
    used: Instant,
}

impl Loaded {
    /// Notes that an index is in use, and how large it is if that is known.
    fn visit(&mut self, owner: Owner, games: Option<usize>) -> Arc<Mutex<Indexed>> {
        let used = Instant::now();
        let new = || Open { library: Arc::default(), games: 0, used };
        let open = self.open.entry(owner).or_insert_with(new);
        let games = games.map_or(open.games.max(OVERHEAD_GAMES), |games| games + OVERHEAD_GAMES);
        self.games = self.games - open.games + games;
        (open.games, open.used) = (games, used);
        let library = open.library.clone();
        if self.games > MAX_GAMES {
            let mut by_age = Vec::from_iter(self.open.iter().map(|(owner, it)| (it.used, *owner)));
            by_age.sort_by_key(|(used, _)| *used);
            for (_, other) in by_age.into_iter().filter(|(_, other)| *other != owner) {
                if self.games > MAX_GAMES / 4 * 3 {
                    self.games -= self.open.remove(&other).map_or(0, |open| open.games);
                }
            }
        }
        library
    }

    fn forget_idle(&mut self) {
        self.open.retain(|_, open| open.used.elapsed() < IDLE);
        self.games = self.open.values().map(|open| open.games).sum();
    }
}

impl Indexes {
    pub fn new(live: &Arc<Live>) -> Indexes {
        Indexes { live: live.clone(), loaded: Default::default() }
    }

    pub fn forget_idle(&self) {
        self.loaded.lock().forget_idle();
    }

    /// The player's index, with everything that any server has saved. Others wait while it is held.
    pub async fn of(&self, player: &Player) -> Result<OwnedMutexGuard<Indexed>> {
        let shared = self.loaded.lock().visit(player.id, None);
        let mut library = shared.lock_owned().await;
        let cursor = library.cursor.filter(|_| library.owners == player.owners);
        let (touched, index) = (self.live.store.touched_since(cursor).await, &library.index);
        let may_be_ours = |it: &Touch| {
            !it.only_played || index.get(it.id).is_some() || index.damaged.contains(&it.id)
        };
        let stale = touched
            .games
            .map(|games| Vec::from_iter(games.into_iter().filter(may_be_ours).map(|it| it.id)));
        // A small index is made anew sooner than all that other players have touched is looked at.
        match stale.filter(|stale| stale.len() <= FEW_TOUCHES.max(index.len() / 2)) {
            Some(stale) => self.refresh(&mut library.index, player, &stale).await?,
            None => {
                // The old index goes first, so that there are never two in memory.
                *library = Indexed::default();
                library.index = self.make_index(player).await?;
                library.owners = player.owners.clone();
            }
        }
        library.cursor = Some(touched.cursor);
        self.loaded.lock().visit(player.id, Some(library.index.len()));
        Ok(library)
    }

    async fn make_index(&self, player: &Player) -> Result<Index> {
        let mut ids = Vec::new();
        for &owner in player.owners.iter() {
            ids.extend(self.live.store.owned(owner).await?);
        }
        self.live.metrics.indexes.inc();
        let (mut rows, mut damaged) = (Vec::with_capacity(ids.len()), BTreeSet::new());
        for batch in ids.chunks(BATCH) {
            for listing in self.listings(player, batch).await? {
                match Row::new(&listing) {
                    Ok(row) => rows.push(row),
                    Err(_) => drop(damaged.insert(listing.id)),
                }
            }
        }
        drop(ids);
        Ok(offload(rows.len(), move || Index::new(rows, damaged)).await)
    }

    async fn refresh(&self, index: &mut Index, player: &Player, stale: &[Id]) -> Result<()> {
        for batch in stale.chunks(BATCH) {
            let mut gone = BTreeSet::from_iter(batch);
            for listing in self.listings(player, batch).await? {
                gone.remove(&listing.id);
                if let Ok(row) = Row::new(&listing) {
                    index.put(row);
                } else {
                    index.remove(listing.id);
                    index.damaged.insert(listing.id);
                }
            }
            gone.into_iter().for_each(|&id| index.remove(id));
        }
        Ok(())
    }

    async fn listings(&self, player: &Player, ids: &[Id]) -> Result<Vec<Listing>> {
        let mut listings = self.live.store.listings(ids.to_vec(), INDEXED).await?;
        listings.retain(|listing| player.owns(listing.owner));
        Ok(listings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_leave_memory_when_there_are_too_many_games_but_not_the_one_in_use() {
        let mut libraries = Loaded::default();
        for owner in 0..20 {
            libraries.visit(Owner([owner; 32]), Some(MAX_GAMES / 5));
            assert!(libraries.games <= MAX_GAMES);
        }
        libraries.visit(Owner([99; 32]), Some(MAX_GAMES * 2));
        assert_eq!(Vec::from_iter(libraries.open.keys()), [&Owner([99; 32])]);
    }
}

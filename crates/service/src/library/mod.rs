//! A player's library. Lists, records and the quota all come from an [`Index`] in memory, which is
//! made from the store when it is first needed. Before each use it reads again the games that the
//! store says were touched, so it is never behind, whichever server wrote. Nothing of it is stored.

mod index;
mod list;
mod progress;
mod records;
mod row;
mod splits;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use tilefold_protocol::{Id, Owner, PlayerProgress};
use tilefold_store::{Listing, Prefixes, Touch};
use tokio::{
    sync::{Mutex, OwnedMutexGuard},
    time::Instant,
};

use self::row::Row;
pub use self::{
    index::Index,
    row::{Facet, Kind, Order, Tally},
    splits::best_splits,
};
use crate::{Result, Service, labels, notes, offload, races};

/// The attachments that a row is made from.
const INDEXED: Prefixes = &[labels::PREFIX, notes::PREFIX.as_bytes(), races::ENTRY];

/// The games in one read of the store.
const BATCH: usize = 500;

/// The games in all indexes together, which take about 200 bytes each.
const MAX_GAMES: usize = 500_000;

/// An index takes about as much memory as this many games, even if it is empty.
const OVERHEAD_GAMES: usize = 32;

const IDLE: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub struct Library {
    pub index: Index,
    /// How far it has followed the store's touches. `None` until the index is made.
    cursor: Option<u64>,
    /// The kinds whose stored splits are in the index.
    timed: BTreeSet<Kind>,
    /// The last one that was worked out, with the index's revision and whether imports counted.
    progress: Option<(u64, bool, PlayerProgress)>,
}

/// The libraries that are in memory.
#[derive(Default)]
pub struct Libraries {
    open: HashMap<Owner, Open>,
    /// The sum of their `games`.
    games: usize,
}

struct Open {
    library: Arc<Mutex<Library>>,
    games: usize,
    used: Instant,
}

impl Libraries {
    /// Notes that a library is in use, and how large it is if that is known.
    fn visit(&mut self, owner: Owner, games: Option<usize>) -> Arc<Mutex<Library>> {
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

    pub fn forget_idle(&mut self) {
        self.open.retain(|_, open| open.used.elapsed() < IDLE);
        self.games = self.open.values().map(|open| open.games).sum();
    }
}

impl Service {
    /// The owner's library, with everything that any server has saved. Others wait while it is held.
    pub(crate) async fn library(&self, owner: Owner) -> Result<OwnedMutexGuard<Library>> {
        let shared = self.libraries.lock().visit(owner, None);
        let mut library = shared.lock_owned().await;
        let touched = self.store.touched_since(library.cursor).await;
        let index = &library.index;
        let may_be_ours = |it: &Touch| {
            !it.only_played || index.get(it.id).is_some() || index.damaged.contains(&it.id)
        };
        let stale = touched
            .games
            .map(|games| Vec::from_iter(games.into_iter().filter(may_be_ours).map(|it| it.id)));
        match stale.filter(|stale| stale.len() <= BATCH.max(index.len() / 2)) {
            Some(stale) => self.refresh(&mut library.index, owner, &stale).await?,
            None => {
                // The old one goes first, so that there are never two in memory.
                *library = Library::default();
                library.index = self.make_index(owner).await?;
            }
        }
        library.cursor = Some(touched.cursor);
        self.libraries.lock().visit(owner, Some(library.index.len()));
        Ok(library)
    }

    async fn make_index(&self, owner: Owner) -> Result<Index> {
        self.metrics.indexes.inc();
        let ids = self.store.owned(owner).await.map_err(|why| self.refusal(why))?;
        let (mut rows, mut damaged) = (Vec::with_capacity(ids.len()), BTreeSet::new());
        for batch in ids.chunks(BATCH) {
            for listing in self.listings(owner, batch, INDEXED).await? {
                match Row::new(&listing, owner) {
                    Some(row) => rows.push(row),
                    None => drop(damaged.insert(listing.id)),
                }
            }
        }
        drop(ids);
        Ok(offload(rows.len(), move || Index::new(rows, damaged)).await)
    }

    async fn refresh(&self, index: &mut Index, owner: Owner, stale: &[Id]) -> Result<()> {
        for batch in stale.chunks(BATCH) {
            let mut gone = BTreeSet::from_iter(batch);
            for listing in self.listings(owner, batch, INDEXED).await? {
                gone.remove(&listing.id);
                if let Some(row) = Row::new(&listing, owner) {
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

    async fn listings(&self, owner: Owner, ids: &[Id], prefixes: Prefixes) -> Result<Vec<Listing>> {
        self.store.listings(owner, ids.to_vec(), prefixes).await.map_err(|why| self.refusal(why))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn libraries_leave_memory_when_there_are_too_many_games_but_not_the_one_in_use() {
        let mut libraries = Libraries::default();
        for owner in 0..20 {
            libraries.visit(Owner([owner; 32]), Some(MAX_GAMES / 5));
            assert!(libraries.games <= MAX_GAMES);
        }
        libraries.visit(Owner([99; 32]), Some(MAX_GAMES * 2));
        assert_eq!(Vec::from_iter(libraries.open.keys()), [&Owner([99; 32])]);
    }
}

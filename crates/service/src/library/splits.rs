//! Working out the splits of a library's games, and storing them.

use std::collections::BTreeMap;

use futures_util::future::join_all;
use tilefold_live::{Player, Result, offload, splits};
use tilefold_protocol::{BestSplit, Code, Id, Split};
use tilefold_store::Update;
use tokio::sync::OwnedMutexGuard;

use super::{
    indexes::{BATCH, Indexed},
    row::{Fingerprint, Kind, Order, Row, StoredSplits, fingerprint},
    state::Library,
};
use crate::labels;

/// The most moves that one request folds. A large library is worked through over several.
const MOVES_A_REQUEST: usize = 5_000_000;

/// Loading a game takes about as long as folding this many moves.
const LEAST_MOVES: usize = 1000;

pub fn best_splits<'a>(games: impl Iterator<Item = &'a Row>) -> Vec<BestSplit> {
    let mut best = BTreeMap::new();
    let splits = games.flat_map(|row| row.splits.iter().flatten().chain(&row.undone));
    for &(exponent, time) in splits.filter(|(_, time)| *time > 0) {
        let least = best.entry(exponent).or_insert(time);
        *least = time.min(*least);
    }
    best.into_iter().map(|(exponent, time)| BestSplit { exponent, time: time.into() }).collect()
}

impl Library {
    /// The player's index, with the splits of the `wanted` games of a kind, or of as many as one
    /// request may fold.
    pub(super) async fn with_splits(
        &self,
        player: &Player,
        kind: Kind,
        wanted: impl Fn(&Row) -> bool,
    ) -> Result<OwnedMutexGuard<Indexed>> {
        let library = self.indexes.of(player).await?;
        let mut moves = 0;
        let missing: Vec<(Id, Fingerprint)> = {
            let games = library.index.select(Order::Played, |facet| facet.kind == kind);
            let missing = games.unordered().filter(|row| row.splits.is_none() && wanted(row));
            let affordable = missing.take_while(|row| {
                let fits = moves < MOVES_A_REQUEST;
                moves += row.ply().max(LEAST_MOVES);
                fits
            });
            affordable.map(|row| (row.id, row.fingerprint)).collect()
        };
        if missing.is_empty() {
            return Ok(library);
        }
        drop(library);
        let mut made = Vec::new();
        for (id, of) in missing {
            match self.fold_splits(id, of.1).await {
                Ok(new) => made.push((id, new)),
                Err(why) if why.code == Code::Damaged => {
                    made.push((id, StoredSplits { of, splits: Box::default() }));
                }
                // The game was deleted just now, or does not fit in memory for the moment.
                Err(_) => {}
            }
        }
        for batch in made.chunks(BATCH) {
            let store = |(id, new): &(Id, StoredSplits)| {
                let mut update = Update::default();
                labels::set(&mut update, *id, Some(new.clone()));
                self.live.commit(update)
            };
            // The answer is right without the cache.
            if join_all(batch.iter().map(store)).await.iter().any(Result::is_err) {
                break;
            }
        }
        let mut library = self.indexes.of(player).await?;
        made.into_iter().for_each(|(id, new)| library.index.set_splits(id, new.of, new.splits));
        Ok(library)
    }

    async fn fold_splits(&self, id: Id, moves: usize) -> Result<StoredSplits> {
        let (stored, _memory) = self.live.rooms.load_within_bound(id, moves).await?;
        let fold = move || {
            let timed = splits(&stored).into_iter().filter(|split| split.time > 0);
            let short = |split: Split| (split.exponent, split.time.try_into().unwrap_or(u32::MAX));
            StoredSplits { of: fingerprint(&stored.head), splits: timed.map(short).collect() }
        };
        Ok(offload(moves, fold).await)
    }
}

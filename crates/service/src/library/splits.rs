//! The splits of a library's games. They take a fold to work out, so they are stored too.

use std::collections::BTreeMap;

use tilefold_protocol::{BestSplit, Code, Id, Owner};
use tilefold_store::{Attachment, Edit, Parent, seal, unseal};
use tokio::sync::OwnedMutexGuard;

use super::{
    BATCH, Kind, Library, Order,
    row::{Fingerprint, Row, Splits, fingerprint},
};
use crate::{Result, Service, offload, scrub::splits};

/// The most moves that one request folds. A large library is worked through over several.
const MOVES_A_REQUEST: usize = 5_000_000;

/// Loading a game takes about as long as folding this many moves.
const LEAST_MOVES: usize = 1000;

/// A game's splits, as an attachment under its id. It is only a cache: one that is missing, or is
/// for another state of the game, is made again from the log. The order of the fields is the format.
type Cached = (Fingerprint, Vec<(u8, u64)>);

fn known(times: Vec<(u8, u64)>) -> Splits {
    let known = times.into_iter().filter(|&(_, time)| time > 0);
    known.map(|(exponent, time)| (exponent, time.try_into().unwrap_or(u32::MAX))).collect()
}

pub fn best_splits<'a>(games: impl Iterator<Item = &'a Row>) -> Vec<BestSplit> {
    let mut best = BTreeMap::new();
    for &(exponent, time) in games.flat_map(|row| row.splits.iter().flatten()) {
        let least = best.entry(exponent).or_insert(time);
        *least = time.min(*least);
    }
    best.into_iter().map(|(exponent, time)| BestSplit { exponent, time: time.into() }).collect()
}

impl Service {
    /// [`Service::library`], with the splits of the `wanted` games of a kind, or of as many as one
    /// request may fold.
    pub(crate) async fn timed_library(
        &self,
        owner: Owner,
        kind: Kind,
        wanted: impl Fn(&Row) -> bool,
    ) -> Result<OwnedMutexGuard<Library>> {
        let group = owner.derive(format!("splits {} {}", kind.0, kind.1).as_bytes());
        let (group, mut library) = (Parent::Group(group), self.library(owner).await?);
        let mut edits = Vec::new();
        if !library.timed.contains(&kind) {
            edits = self.read_splits(group, &mut library).await?;
            library.timed.insert(kind);
        }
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
        if missing.is_empty() && edits.is_empty() {
            return Ok(library);
        }
        drop(library);
        let mut made = Vec::new();
        for (id, state) in missing {
            match self.fold_splits(id, state.1).await {
                Ok(new) => {
                    let stored = Attachment::new(id.as_str(), seal(&new));
                    edits.extend(stored.map(|stored| Edit::Put(group, stored)));
                    made.push((id, new));
                }
                Err(why) if why.code == Code::Damaged => made.push((id, (state, Vec::new()))),
                // It was deleted just now, or does not fit in memory for the moment.
                Err(_) => {}
            }
        }
        for batch in edits.chunks(BATCH).filter(|_| !self.store.is_read_only()) {
            // The answer is right without the cache.
            let _ = self.store.update(vec![batch.to_vec().into()]).await;
        }
        let mut library = self.library(owner).await?;
        for (id, (state, times)) in made {
            library.index.set_splits(id, state, known(times));
        }
        Ok(library)
    }

    async fn fold_splits(&self, id: Id, moves: usize) -> Result<Cached> {
        let (stored, _memory) = self.load_within_bound(id, moves).await?;
        let fold = move || {
            let times = splits(&stored).into_iter().map(|split| (split.exponent, split.time));
            (fingerprint(&stored.head), times.collect())
        };
        Ok(offload(moves, fold).await)
    }

    /// Puts the stored splits in the index. Returns the edits that remove those of deleted games.
    async fn read_splits(&self, group: Parent, library: &mut Library) -> Result<Vec<Edit>> {
        let (mut gone, mut from) = (Vec::new(), Vec::new());
        loop {
            let page = self.store.attachments(group, from, BATCH).await;
            let page = page.map_err(|why| self.refusal(why))?;
            for one in &page {
                let id = str::from_utf8(one.name()).ok().and_then(|name| name.parse().ok());
                let id = id.filter(|&id| library.index.get(id).is_some());
                match id.zip(unseal::<Cached>(one.value())) {
                    Some((id, (state, times))) => library.index.set_splits(id, state, known(times)),
                    None => gone.push(Edit::Remove(group, one.name().to_vec())),
                }
            }
            match page.get(BATCH - 1) {
                Some(last) => from = [last.name(), &[0]].concat(),
                None => return Ok(gone),
            }
        }
    }
}

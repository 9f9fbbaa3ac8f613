//! How a game stands among its owner's others of the same rules and size.

use std::{collections::BTreeMap, time::Duration};

use tilefold_protocol::{BestSplit, Id, Owner, Standing};
use tilefold_rules::{Rules, Size};
use tilefold_store::{Attachment, Edit, Head, Parent, seal, unseal};
use tokio::time::Instant;

use crate::{
    Result, Service,
    library::counts,
    offload,
    scrub::{CROWD, splits},
};

/// The most moves that one request folds. A large library is worked through over several.
const MOVES_A_REQUEST: usize = 5_000_000;

const PAGE: usize = 1000;
const SHARED_FOR: Duration = Duration::from_secs(10);

/// The owner's other games that count.
pub struct Others {
    scores: Vec<u64>,
    best_splits: Vec<BestSplit>,
    made: Instant,
}

/// A game's splits, as an attachment under its id. It is only a cache: one that is missing, or is
/// for another state of the game, is made again from the log. The order of the fields is the format.
type Cached = (Fingerprint, Vec<(u8, u64)>);
type Fingerprint = (u64, usize, u64);

fn fingerprint(head: &Head) -> Fingerprint {
    (head.n, head.ply, head.summary.time)
}

impl Service {
    pub async fn standing(&self, id: Id) -> Result<Standing> {
        let room = self.room(id).await?;
        let (owner, head, is_crowd) = {
            let state = room.lock();
            (state.stored.owner, state.stored.head.clone(), state.audience.watchers() > CROWD)
        };
        // Every watching page asks, so a crowd shares one answer.
        let mut shared = room.others.lock().await;
        let others = match shared.take().filter(|last| is_crowd && last.made.elapsed() < SHARED_FOR)
        {
            Some(others) => others,
            None => self.others(id, owner, head.rules, head.size).await?,
        };
        let Others { scores, best_splits, .. } = shared.insert(others);
        let rank = 1 + scores.iter().filter(|&&score| score > head.peak).count();
        let rank = counts(&head, owner).then_some(rank);
        Ok(Standing {
            rank,
            of: scores.len() + usize::from(rank.is_some()),
            best: scores.iter().copied().max().unwrap_or(0),
            best_splits: best_splits.clone(),
        })
    }

    async fn others(&self, id: Id, owner: Owner, rules: Rules, size: Size) -> Result<Others> {
        let of_kind = move |mut heads: Vec<(Id, Head)>, _| {
            heads.retain(|(other, head)| {
                *other != id && (head.rules, head.size) == (rules, size) && counts(head, owner)
            });
            heads
        };
        let heads = self.with_heads(owner, of_kind).await?;
        let group = Parent::Group(owner.derive(format!("splits {rules} {size}").as_bytes()));
        let mut cache = self.read_splits(group).await?;
        let (mut best, mut edits, mut folded) = (BTreeMap::new(), Vec::new(), 0);
        for (other, head) in &heads {
            let cached =
                cache.remove(other.as_str().as_bytes()).filter(|(of, _)| *of == fingerprint(head));
            let times = match cached {
                Some((_, times)) => times,
                None if folded >= MOVES_A_REQUEST => continue,
                None => {
                    folded += head.kept.max(1000);
                    // A game that is damaged, was deleted just now, or does not fit has no splits.
                    let Ok((stored, _memory)) = self.load_within_bound(*other, head.kept).await
                    else {
                        continue;
                    };
                    let fold = move || {
                        let times =
                            splits(&stored).into_iter().map(|split| (split.exponent, split.time));
                        (fingerprint(&stored.head), times.collect())
                    };
                    let new: Cached = offload(head.ply, fold).await;
                    edits.extend(
                        Attachment::new(other.as_str(), seal(&new))
                            .map(|new| Edit::Put(group, new)),
                    );
                    new.1
                }
            };
            for (exponent, time) in times.into_iter().filter(|&(_, time)| time > 0) {
                best.entry(exponent)
                    .and_modify(|best: &mut u64| *best = time.min(*best))
                    .or_insert(time);
            }
        }
        edits.extend(cache.into_keys().map(|gone| Edit::Remove(group, gone)));
        if !edits.is_empty() && !self.store.is_read_only() {
            // The answer is right without the cache.
            let _ = self.store.update(vec![edits.into()]).await;
        }
        Ok(Others {
            scores: heads.iter().map(|(_, head)| head.peak).collect(),
            best_splits: best
                .into_iter()
                .map(|(exponent, time)| BestSplit { exponent, time })
                .collect(),
            made: Instant::now(),
        })
    }

    async fn read_splits(&self, group: Parent) -> Result<BTreeMap<Vec<u8>, Cached>> {
        let (mut cache, mut from) = (BTreeMap::new(), Vec::new());
        loop {
            let page =
                self.store.attachments(group, from, PAGE).await.map_err(|why| self.refusal(why))?;
            cache.extend(
                page.iter().filter_map(|one| Some((one.name().to_vec(), unseal(one.value())?))),
            );
            match page.get(PAGE - 1) {
                Some(last) => from = [last.name(), &[0]].concat(),
                None => return Ok(cache),
            }
        }
    }
}

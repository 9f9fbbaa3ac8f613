//! Keeping [`Rankings`] in step with the store. They are made from the heads and records of all games
//! when first needed. Before each use, the games that the store says were touched are read again.

use std::collections::{BTreeSet, HashMap, HashSet};

use futures_util::future::join_all;
use tilefold_live::{Live, Result, offload};
use tilefold_protocol::{Code, Id, Owner};
use tilefold_store::{Head, Listing, Place, Prefixes, Touch, Update};

use super::{
    rankings::{Entry, Rankings},
    records::{Barred, RANKED, TakenOff, TileTimes},
};
use crate::{
    labels,
    library::indexes::BATCH,
    players::records::{Paired, PartOf, RollChanged, roll},
    races::records::RankedGame,
};

const RECORDS: Prefixes = &[RANKED];

#[derive(Default)]
pub struct Index {
    pub rankings: Rankings,
    /// The ranked games that are still being played.
    unfinished: HashSet<Id>,
    /// How far it has followed the store's touches. `None` until it is made.
    cursor: Option<u64>,
    /// The version of [`RollChanged`] when the roll was read.
    roll_version: Option<u64>,
    /// For each paired owner: the version of that record, and the player that it led to.
    paired: HashMap<Owner, (u64, Owner)>,
}

/// The head of a ranked game that has not been taken off, and whether it has ended.
fn ranked_head(Listing { id, head, records, .. }: &Listing) -> Option<(Head, bool)> {
    // A restore copies the record to a second line of play, which has another id.
    let ranked = labels::find::<RankedGame>(records).ok()?.filter(|ranked| ranked.game == *id)?;
    let head = Head::decode(*id, head).ok()?;
    // If damage has taken the game's race, nothing has withheld help since.
    let is_unaided = head.undos == 0 && head.unaided_or(head.summary.score) == head.summary.score;
    let has_ended = head.summary.over || ranked.is_given_up;
    (is_unaided && !records.iter().any(|it| it.is::<TakenOff>())).then_some((head, has_ended))
}

impl Index {
    pub fn is_made(&self) -> bool {
        self.cursor.is_some()
    }

    /// Has the roll read again, whether or not it says that it has changed. A restore need not say so.
    pub fn doubt_roll(&mut self) {
        self.roll_version = None;
    }

    /// Catches up with everything that any server has saved.
    pub async fn refresh(&mut self, live: &Live) -> Result<()> {
        let touched = live.store.touched_since(self.cursor).await;
        if let Some(touches) = touched.games {
            let may_count = |it: &&Touch| {
                !it.only_played
                    || self.unfinished.contains(&it.id)
                    || self.rankings.find(it.id).is_some()
            };
            for ids in
                Vec::from_iter(touches.iter().filter(may_count).map(|it| it.id)).chunks(BATCH)
            {
                self.read_games(live, ids).await?;
            }
        } else {
            *self = Index::default();
            let mut ids = live.store.ids(None, BATCH).await?;
            while let Some(&last) = ids.last() {
                self.read_games(live, &ids).await?;
                ids = live.store.ids(Some(last), BATCH).await?;
            }
        }
        self.cursor = Some(touched.cursor);
        self.read_roll(live).await
    }

    async fn read_games(&mut self, live: &Live, ids: &[Id]) -> Result<()> {
        let (mut gone, mut caches) = (BTreeSet::from_iter(ids.iter().copied()), Vec::new());
        let mut unfinished = Vec::new();
        for listing in live.store.listings(ids.to_vec(), RECORDS).await? {
            let (Some((head, has_ended)), game) = (ranked_head(&listing), listing.id) else {
                continue;
            };
            if !has_ended {
                unfinished.push(game);
                continue;
            }
            let cached = labels::find::<TileTimes>(&listing.records).unwrap_or_default();
            let times = match cached.filter(|cached| cached.ply == head.ply) {
                Some(cached) => cached,
                None => {
                    let Some(times) = fold_times(live, game, head.kept).await? else { continue };
                    let mut update = Update::default();
                    labels::set(&mut update, game, Some(times.clone()));
                    caches.push(update);
                    times
                }
            };
            let (kind, score, time) =
                ((head.rules, head.size), head.summary.score, head.summary.time);
            let ended_at = head.played_at.saturating_add_unsigned(time);
            let entry = Entry { game, kind, score, time, ended_at, times: times.times };
            self.rankings.put(listing.owner, entry);
            gone.remove(&game);
        }
        gone.into_iter().for_each(|game| self.rankings.remove(game));
        for game in ids {
            self.unfinished.remove(game);
        }
        self.unfinished.extend(unfinished);
        // The answer is right without the caches.
        join_all(caches.into_iter().map(|update| live.commit(update))).await;
        Ok(())
    }

    async fn read_roll(&mut self, live: &Live) -> Result<()> {
        let version = live.store.read(RollChanged::place()).await?.version;
        if self.roll_version == Some(version) {
            return Ok(());
        }
        let mut paired = HashMap::new();
        for record in live.store.read_all(Place::<Paired>::only(roll())).await? {
            let Some(Paired(owner)) = record.value else { continue };
            let player = match self.paired.get(&owner) {
                Some(&(known, player)) if known == record.version => player,
                _ => {
                    let part_of = live.store.read(PartOf::of(owner.channel())).await?.value;
                    part_of.map_or(owner, |PartOf(player)| player)
                }
            };
            paired.insert(owner, (record.version, player));
        }
        let barred = live.store.read_all(Place::<Barred>::only(roll())).await?;
        self.rankings.set_players(
            paired.iter().map(|(&owner, &(_, player))| (owner, player)).collect(),
            barred.into_iter().filter_map(|record| Some(record.value?.0)).collect(),
        );
        (self.paired, self.roll_version) = (paired, Some(version));
        Ok(())
    }
}

/// `None` if the game is damaged, or was deleted just now.
async fn fold_times(live: &Live, game: Id, moves: usize) -> Result<Option<TileTimes>> {
    match live.rooms.load_within_bound(game, moves).await {
        Ok((stored, _memory)) => Ok(Some(offload(moves, move || TileTimes::of(&stored)).await)),
        Err(why) if matches!(why.code, Code::Damaged | Code::NotFound) => Ok(None),
        Err(why) => Err(why),
    }
}

//! Keeps each player's queue of puzzles.

use std::{collections::BTreeSet, sync::Arc};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_with::{As, json::JsonString};
use tilefold_live::{Access, Act, Live, Player, Result};
use tilefold_protocol::{
    GameWithoutPuzzle, Id, Mistake, PuzzleAnswer, PuzzleAnswered, PuzzleQueue, WhyNoPuzzle,
};
use tilefold_store::{Parent, Place, Record, Update};
use tilefold_study::{MAX_PUZZLES, Queued, no_such_puzzle, puzzles_of};

use super::records::Collection;
use crate::{
    config::Config, costs::BYTES_PER_PLAYER_RECORD, library::indexes::Indexes, quota::Quota,
};

/// A mistake's goal has one of several shapes, which only JSON can tell apart.
#[derive(Serialize, Deserialize)]
struct StoredPuzzle(#[serde(with = "As::<JsonString>")] Queued);

impl Record for StoredPuzzle {
    const PREFIX: &str = "puzzle ";
}

/// The game that the player analysed last, if it gave no puzzle.
#[derive(Serialize, Deserialize)]
struct NoPuzzle(GameWithoutPuzzle);

impl Record for NoPuzzle {
    const PREFIX: &str = "no puzzle";
}

fn no_puzzle(player: &Player) -> Place<NoPuzzle> {
    Place::only(Parent::Group(player.id.study()))
}

fn queue(puzzles: &Collection<StoredPuzzle>, now: Timestamp) -> Result<PuzzleQueue> {
    tilefold_study::queue(puzzles.items.iter().map(|(_, stored)| &stored.0), now)
}

pub struct Puzzles {
    live: Arc<Live>,
    config: Config,
    quota: Arc<Quota>,
    indexes: Arc<Indexes>,
}

impl Puzzles {
    pub(crate) fn new(
        live: &Arc<Live>,
        config: &Config,
        quota: &Arc<Quota>,
        indexes: &Arc<Indexes>,
    ) -> Puzzles {
        let (live, config) = (live.clone(), config.clone());
        Puzzles { live, config, quota: quota.clone(), indexes: indexes.clone() }
    }

    /// The player's puzzles, without those whose games have been deleted. Those stay stored, since
    /// a game can come back. Also returns the places of the puzzles that were left out.
    async fn read(
        &self,
        player: &Player,
    ) -> Result<(Collection<StoredPuzzle>, Vec<Place<StoredPuzzle>>)> {
        let mut puzzles = Collection::<StoredPuzzle>::read(&*self.live.store, player).await?;
        let mut left_out = Vec::new();
        if !puzzles.items.is_empty() {
            let (library, mut seen) = (self.indexes.of(player).await?, BTreeSet::new());
            // Two players who are joined may have the same puzzle.
            let gone = puzzles.items.extract_if(.., |(_, StoredPuzzle(puzzle))| {
                library.index.get(puzzle.game).is_none() || !seen.insert(puzzle.id)
            });
            left_out.extend(gone.map(|(place, _)| place));
        }
        Ok((puzzles, left_out))
    }

    /// Makes puzzles from the mistakes in a player's game. A position that is a puzzle already only
    /// gets its new numbers.
    pub async fn add(&self, game: Id, player: &Player, mistakes: Vec<Mistake>) -> Result<()> {
        let (owner, Ok(head)) = self.live.rooms.head(game).await? else { return Ok(()) };
        if !Access::new(&head, owner, Some(player)).may(Act::Learn) {
            return Ok(());
        }
        let chosen = puzzles_of(game, mistakes, self.config.now());
        let plan = || async {
            let (mut puzzles, left_out) = self.read(player).await?;
            let mut known = std::mem::take(&mut puzzles.items);
            for (place, stored) in &mut known {
                if chosen.iter().any(|later| stored.0.regrade(later)) {
                    puzzles.update.set(place, Some(stored));
                }
            }
            let is_new = |new: &&Queued| known.iter().all(|(_, stored)| stored.0.id != new.id);
            let new = Vec::from_iter(chosen.iter().filter(is_new));
            known.sort_by_key(|(_, StoredPuzzle(it))| it.keeping_order());
            let all = known.into_iter().map(|(place, _)| place).chain(left_out);
            let removed = Vec::from_iter(all.skip(MAX_PUZZLES - new.len()));
            removed.iter().for_each(|place| puzzles.update.set(place, None));
            for &puzzle in &new {
                puzzles.add(&StoredPuzzle(puzzle.clone()), self.config.new_id());
            }
            let bytes = new.len().saturating_sub(removed.len()) as u64 * BYTES_PER_PLAYER_RECORD;
            Ok((puzzles.update, self.quota.reserve(player, bytes).await?))
        };
        self.live.transact(plan).await.map(drop)
    }

    /// Keeps why the game that has just been analysed gave no puzzle, if it gave none.
    pub async fn note_analysis(
        &self,
        game: Id,
        player: &Player,
        why: Option<WhyNoPuzzle>,
    ) -> Result<()> {
        let (place, mut update) = (no_puzzle(player), Update::default());
        update.set(&place, why.map(|why| NoPuzzle(GameWithoutPuzzle { game, why })).as_ref());
        self.live.commit(update).await.map(drop)
    }

    pub async fn queue(&self, player: &Player) -> Result<PuzzleQueue> {
        let queue = queue(&self.read(player).await?.0, self.config.now())?;
        let mut last = self.live.store.read(no_puzzle(player)).await?.value.map(|it| it.0);
        if let Some(GameWithoutPuzzle { game, .. }) = last
            && self.indexes.of(player).await?.index.get(game).is_none()
        {
            last = None;
        }
        Ok(PuzzleQueue { no_puzzle: last, ..queue })
    }

    /// Each round of a puzzle counts once.
    pub async fn answer(
        &self,
        player: &Player,
        id: Id,
        answer: PuzzleAnswer,
    ) -> Result<PuzzleAnswered> {
        let plan = || async {
            let (mut puzzles, now) = (self.read(player).await?.0, self.config.now());
            let (place, stored) = puzzles
                .items
                .iter_mut()
                .find(|(_, stored)| stored.0.id == id)
                .ok_or_else(no_such_puzzle)?;
            if stored.0.answer(&answer, now) {
                puzzles.update.set(place, Some(stored));
            }
            let answered = PuzzleAnswered { again_at: stored.0.due, queue: queue(&puzzles, now)? };
            Ok((puzzles.update, answered))
        };
        self.live.transact(plan).await
    }
}

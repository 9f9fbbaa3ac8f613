//! A player's queue of puzzles: which mistakes enter it, and when a missed one comes back.

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_with::{As, json::JsonString};
use tilefold_live::{Access, Act, Live, Player, Result};
use tilefold_protocol::{
    Code, Id, Mistake, Puzzle, PuzzleAnswer, PuzzleAnswered, PuzzleQueue, Reason,
};
use tilefold_rules::Board;
use tilefold_store::{Place, Record};

use super::{records::Collection, turn::Turn};
use crate::{
    config::Config, costs::BYTES_PER_PLAYER_RECORD, library::indexes::Indexes, quota::Quota,
};

/// A move is clearly best if any other gives away this share, which is graded an inaccuracy.
const CLEAR_LEAD: f64 = 0.05;

const PUZZLES_A_GAME: usize = 8;

/// Mistakes that are nearer to each other than this many moves mostly miss the same thing.
const MOVES_APART: usize = 4;

/// Beyond these, the puzzles of deleted games make room, then solved ones, and then the oldest.
const MAX_PUZZLES: usize = 500;

/// The waits after a miss, and after each right answer that follows it.
const INTERVALS: [SignedDuration; 5] = [
    SignedDuration::from_mins(10),
    SignedDuration::from_hours(24),
    SignedDuration::from_hours(3 * 24),
    SignedDuration::from_hours(7 * 24),
    SignedDuration::from_hours(21 * 24),
];

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Queued {
    id: Id,
    game: Id,
    /// As it was in the game.
    mistake: Mistake,
    added: Timestamp,
    /// `None` once it is solved.
    due: Option<Timestamp>,
    round: u32,
    /// The right answers since the last miss, if there was one.
    streak: Option<usize>,
}

/// A mistake's goal has one of several shapes, which only JSON can tell apart.
#[derive(Serialize, Deserialize)]
struct StoredPuzzle(#[serde(with = "As::<JsonString>")] Queued);

impl Record for StoredPuzzle {
    const PREFIX: &str = "puzzle ";
}

impl Queued {
    /// Only the first round has the board as it was.
    fn turn(&self) -> Turn {
        Turn(self.round.checked_sub(1).map_or(0, |again| (again % 7) as u8 + 1))
    }

    fn puzzle(&self) -> Result<Puzzle> {
        let (turn, Mistake { size, cells, played, best, chances, costs, .. }) =
            (self.turn(), &self.mistake);
        let board = turn.board(&Board::parse(*size, cells)?);
        let mistake = Mistake {
            cells: board.to_string(),
            size: board.size(),
            played: turn.dir(*played),
            best: turn.dir(*best),
            chances: turn.each(chances),
            costs: turn.each(costs),
            ..self.mistake
        };
        Ok(Puzzle {
            id: self.id,
            game: self.game,
            round: self.round,
            turned: self.round > 0,
            mistake,
        })
    }

    fn answer(&mut self, is_right: bool, now: Timestamp) {
        self.round += 1;
        self.streak = if is_right { self.streak.map(|streak| streak + 1) } else { Some(0) };
        self.due = self.streak.and_then(|streak| INTERVALS.get(streak)).map(|&wait| now + wait);
    }
}

/// The mistakes that make good puzzles, worst first.
fn choose(mut mistakes: Vec<Mistake>) -> Vec<Mistake> {
    mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    let mut chosen: Vec<Mistake> = Vec::new();
    for mistake in mistakes.into_iter().filter(|mistake| mistake.lead >= CLEAR_LEAD) {
        let is_apart = chosen.iter().all(|other| other.ply.abs_diff(mistake.ply) >= MOVES_APART);
        if is_apart && chosen.len() < PUZZLES_A_GAME {
            chosen.push(mistake);
        }
    }
    chosen
}

/// Missed puzzles come first, and then the worst mistakes of the game that was analysed last.
fn queue(puzzles: &Collection<StoredPuzzle>, now: Timestamp) -> Result<PuzzleQueue> {
    let all = Vec::from_iter(puzzles.items.iter().map(|(_, stored)| &stored.0));
    let (due, waiting): (Vec<&Queued>, Vec<_>) =
        all.iter().copied().filter(|one| one.due.is_some()).partition(|one| one.due <= Some(now));
    let order = |one: &Queued| (one.round == 0, Reverse(one.added));
    let next = due
        .iter()
        .min_by(|a, b| order(a).cmp(&order(b)).then(b.mistake.cost.total_cmp(&a.mistake.cost)));
    Ok(PuzzleQueue {
        next: next.map(|one| one.puzzle()).transpose()?,
        due: due.len(),
        waiting: waiting.len(),
        next_at: waiting.iter().filter_map(|one| one.due).min(),
        solved: all.len() - due.len() - waiting.len(),
    })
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

    /// Makes puzzles from the mistakes in a player's game. A position that is a puzzle already stays
    /// as it is.
    pub async fn add(&self, game: Id, player: &Player, mistakes: Vec<Mistake>) -> Result<()> {
        let (owner, Ok(head)) = self.live.rooms.head(game).await? else { return Ok(()) };
        if !Access::new(&head, owner, Some(player)).may(Act::Learn) {
            return Ok(());
        }
        let added = self.config.now();
        let chosen = Vec::from_iter(choose(mistakes).into_iter().map(|mistake| {
            let Mistake { rules, size, cells, .. } = &mistake;
            let id = Id::of(format!("{rules} {size} {cells}").as_bytes());
            Queued { id, game, mistake, added, due: Some(added), round: 0, streak: None }
        }));
        let plan = || async {
            let (mut puzzles, left_out) = self.read(player).await?;
            let mut known = std::mem::take(&mut puzzles.items);
            let is_new = |new: &&Queued| known.iter().all(|(_, stored)| stored.0.id != new.id);
            let new = Vec::from_iter(chosen.iter().filter(is_new));
            known.sort_by_key(|(_, StoredPuzzle(it))| (it.due.is_none(), Reverse(it.added)));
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

    pub async fn queue(&self, player: &Player) -> Result<PuzzleQueue> {
        queue(&self.read(player).await?.0, self.config.now())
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
            let missing =
                || Code::NotFound.because("this player has no such puzzle").with(Reason::NoPuzzle);
            let (place, stored) = puzzles
                .items
                .iter_mut()
                .find(|(_, stored)| stored.0.id == id)
                .ok_or_else(missing)?;
            if answer.round == stored.0.round {
                let puzzle = &mut stored.0;
                puzzle.answer(answer.dir == Some(puzzle.turn().dir(puzzle.mistake.best)), now);
                puzzles.update.set(place, Some(stored));
            }
            let answered = PuzzleAnswered { again_at: stored.0.due, queue: queue(&puzzles, now)? };
            Ok((puzzles.update, answered))
        };
        self.live.transact(plan).await
    }
}

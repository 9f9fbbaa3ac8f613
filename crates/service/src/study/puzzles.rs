//! A player's queue of puzzles: which mistakes enter it, and when a missed one comes back.

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tilefold_protocol::{
    Code, Id, Mistake, Owner, Puzzle, PuzzleAnswer, PuzzleAnswered, PuzzleQueue, Reason,
};
use tilefold_rules::Board;

use super::{Record, turn::Turn};
use crate::{
    Result, Service,
    rights::{Access, Act},
};

/// A move is clearly best if any other gives away this share, which is graded an inaccuracy.
const CLEAR_LEAD: f64 = 0.05;

const PUZZLES_A_GAME: usize = 8;

/// Mistakes that are nearer to each other than this many moves mostly miss the same thing.
const MOVES_APART: usize = 4;

/// Beyond these, solved puzzles make room, and then the oldest.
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
struct Stored {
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

impl Record for Stored {
    const PREFIX: &str = "puzzle ";

    fn id(&self) -> Id {
        self.id
    }
}

impl Stored {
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
fn queue(all: &[Stored], now: Timestamp) -> Result<PuzzleQueue> {
    let (due, waiting): (Vec<_>, Vec<_>) =
        all.iter().filter(|one| one.due.is_some()).partition(|one| one.due <= Some(now));
    let order = |one: &Stored| (one.round == 0, Reverse(one.added));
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

impl Service {
    /// The owner's puzzles, and apart from them those whose games have been deleted.
    async fn stored_puzzles(&self, owner: Owner) -> Result<(Vec<Stored>, Vec<Stored>)> {
        let all: Vec<Stored> = self.records(owner).await?;
        if all.is_empty() {
            return Ok(Default::default());
        }
        let library = self.library(owner).await?;
        Ok(all.into_iter().partition(|one| library.index.get(one.game).is_some()))
    }

    /// Makes puzzles for a game's owner from its mistakes. A position that is one already stays as
    /// it is.
    pub async fn add_puzzles(&self, game: Id, mistakes: Vec<Mistake>) -> Result<()> {
        let (owner, Ok(head)) = self.head(game).await? else { return Ok(()) };
        if !Access::new(&head, owner, Some(owner)).may(Act::Learn) {
            return Ok(());
        }
        let ((mut known, mut removed), added) = (self.stored_puzzles(owner).await?, self.now());
        let stored = |mistake: Mistake| {
            let Mistake { rules, size, cells, .. } = &mistake;
            let id = Id::of(format!("{rules} {size} {cells}").as_bytes());
            Stored { id, game, mistake, added, due: Some(added), round: 0, streak: None }
        };
        let mut new = Vec::from_iter(choose(mistakes).into_iter().map(stored));
        new.retain(|one| known.iter().all(|other| other.id != one.id));
        known.sort_by_key(|one| (one.due.is_none(), Reverse(one.added)));
        removed.extend(known.into_iter().skip(MAX_PUZZLES - new.len()));
        self.save_records(owner, &new, new.len(), &removed).await
    }

    pub async fn puzzles(&self, owner: Owner) -> Result<PuzzleQueue> {
        queue(&self.stored_puzzles(owner).await?.0, self.now())
    }

    pub async fn answer_puzzle(
        &self,
        owner: Owner,
        id: Id,
        answer: PuzzleAnswer,
    ) -> Result<PuzzleAnswered> {
        let (mut all, _) = self.stored_puzzles(owner).await?;
        let missing =
            || Code::NotFound.because("this key has no such puzzle").with(Reason::NoPuzzle);
        let one = all.iter_mut().find(|one| one.id == id).ok_or_else(missing)?;
        if answer.round == one.round {
            one.answer(answer.dir == Some(one.turn().dir(one.mistake.best)), self.now());
            self.save_records(owner, std::slice::from_ref(one), 0, &[]).await?;
        }
        Ok(PuzzleAnswered { again_at: one.due, queue: queue(&all, self.now())? })
    }
}

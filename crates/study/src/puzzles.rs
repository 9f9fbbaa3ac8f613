//! Which mistakes become puzzles, which puzzle is next, and when a missed one comes back.

use std::cmp::Reverse;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tilefold_coach::{CLEAR_LEAD, fault};
use tilefold_protocol::{Code, Id, Mistake, Puzzle, PuzzleAnswer, PuzzleQueue, Reason, Refusal};
use tilefold_rules::Board;

use crate::turn::Turn;

const PUZZLES_A_GAME: usize = 8;

/// Mistakes that are nearer to each other than this many moves mostly miss the same thing.
const MOVES_APART: usize = 4;

/// Beyond these, the puzzles of deleted games make room, then solved ones, and then the oldest.
pub const MAX_PUZZLES: usize = 500;

/// The waits after a miss, and after each right answer that follows it.
const INTERVALS: [SignedDuration; 5] = [
    SignedDuration::from_mins(10),
    SignedDuration::from_hours(24),
    SignedDuration::from_hours(3 * 24),
    SignedDuration::from_hours(7 * 24),
    SignedDuration::from_hours(21 * 24),
];

/// A puzzle in a player's queue. It is stored as JSON.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Queued {
    pub id: Id,
    pub game: Id,
    /// As it was in the game.
    mistake: Mistake,
    added: Timestamp,
    /// `None` once it is solved.
    pub due: Option<Timestamp>,
    round: u32,
    /// The right answers since the last miss, if there was one.
    streak: Option<usize>,
}

impl Queued {
    /// Only the first round has the board as it was.
    fn turn(&self) -> Turn {
        Turn(self.round.checked_sub(1).map_or(0, |again| (again % 7) as u8 + 1))
    }

    fn puzzle(&self) -> Result<Puzzle, Refusal> {
        let (turn, Mistake { size, cells, played, best, chances, costs, expected, .. }) =
            (self.turn(), &self.mistake);
        let board = turn.board(&Board::parse(*size, cells)?);
        let mistake = Mistake {
            cells: board.to_string(),
            size: board.size(),
            played: turn.dir(*played),
            best: turn.dir(*best),
            chances: turn.each(chances),
            costs: turn.each(costs),
            expected: turn.each(expected),
            ..self.mistake
        };
        let why = fault(mistake.rules, &board, mistake.played, mistake.best, mistake.cost);
        let why = serde_json::to_value(why).expect("a reason is plain data");
        Ok(Puzzle {
            reason: why["reason"].as_str().unwrap_or_default().into(),
            params: why["params"].as_object().cloned().unwrap_or_default(),
            id: self.id,
            game: self.game,
            round: self.round,
            turned: self.round > 0,
            mistake,
        })
    }

    /// Takes the numbers of a later analysis of the same position, and says whether they differ.
    /// When the puzzle is due stays as it was.
    pub fn regrade(&mut self, later: &Queued) -> bool {
        let is_new =
            (self.id, self.game) == (later.id, later.game) && self.mistake != later.mistake;
        if is_new {
            self.mistake = later.mistake.clone();
        }
        is_new
    }

    /// The puzzles that sort last make room for new ones.
    pub fn keeping_order(&self) -> (bool, Reverse<Timestamp>) {
        (self.due.is_none(), Reverse(self.added))
    }

    /// Each round counts once: an answer to any other returns false, and changes nothing.
    pub fn answer(&mut self, answer: &PuzzleAnswer, now: Timestamp) -> bool {
        if answer.round != self.round {
            return false;
        }
        let is_right = answer.dir == Some(self.turn().dir(self.mistake.best));
        self.round += 1;
        self.streak = if is_right { self.streak.map(|streak| streak + 1) } else { Some(0) };
        self.due = self.streak.and_then(|streak| INTERVALS.get(streak)).map(|&wait| now + wait);
        true
    }
}

pub fn no_such_puzzle() -> Refusal {
    Code::NotFound.because("this player has no such puzzle").with(Reason::NoPuzzle)
}

/// The puzzles that the mistakes of a game give. Equal positions get equal ids.
pub fn puzzles_of(game: Id, mistakes: Vec<Mistake>, added: Timestamp) -> Vec<Queued> {
    let queued = |mistake: Mistake| {
        let Mistake { rules, size, cells, .. } = &mistake;
        let id = Id::of(format!("{rules} {size} {cells}").as_bytes());
        Queued { id, game, mistake, added, due: Some(added), round: 0, streak: None }
    };
    choose(mistakes).into_iter().map(queued).collect()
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
pub fn queue<'a>(
    puzzles: impl IntoIterator<Item = &'a Queued>,
    now: Timestamp,
) -> Result<PuzzleQueue, Refusal> {
    let all = Vec::from_iter(puzzles);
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
        no_puzzle: None,
    })
}

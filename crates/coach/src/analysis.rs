//! Grades each move of a game by what it gave away, and finds where the game was lost.

use std::{collections::BTreeMap, ops::ControlFlow};

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use tilefold_rules::{Board, Dir, Game};

use crate::{
    Goal, Method, Wait,
    grading::{Grade, Verdict, by_direction, judge, rounded},
    hint::{Solved, solved},
};

/// Raised whenever the coach would grade a game differently, so that stored reviews are made anew.
pub const VERSION: u32 = 1;

/// The moves that are graded between two reports of progress, on every core.
const BATCH: usize = 50;

/// A position from which the best move is this likely to survive is out of danger.
const SAFE: f64 = 0.995;

/// A game has recovered from its mistakes after this many safe positions in a row.
const RECOVERY_MOVES: usize = 20;

/// Accuracy takes at least this much to have been at stake, so that a trifle in a game of a few
/// moves does not count as all that could be lost.
const LEAST_AT_STAKE: f64 = 0.25;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Graded {
    /// The move's number, from 1.
    pub ply: usize,
    pub played: Dir,
    pub best: Dir,
    pub grade: Grade,
    /// Points given away, only where the board is solved: a network's values overstate them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64")]
    pub lost: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Analysis {
    /// `None` if there are no moves.
    pub method: Option<Method>,
    /// How much of the gap between the worst and the best moves the player won, in percent.
    /// Moves at random give about 50.
    pub accuracy: f64,
    /// The worst mistake that the game never recovered from. A game that is lost and has none was
    /// lost to bad luck. For a game that is not lost, it is then the worst of all.
    pub turning_point: Option<usize>,
    pub counts: BTreeMap<Grade, usize>,
    pub moves: Vec<Graded>,
}

/// A graded move, with what the coach saw in the position before it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reviewed {
    #[serde(flatten)]
    pub graded: Graded,
    /// The share that the move gave away, from 0 to 1.
    pub cost: f64,
    /// The share that the second best move would give away; 0 if there is only one move.
    pub lead: f64,
    /// How likely the position is to be lost soon, even with the best play.
    pub danger: f64,
    /// Whether the grade comes from perfect play.
    pub exact: bool,
    #[serde(flatten)]
    pub goal: Goal,
    /// Each legal move's chance of reaching the goal. Empty if that is a guess.
    pub chances: BTreeMap<Dir, f64>,
}

/// An [`Analysis`], with all that the coach saw.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Review {
    /// The coach's [`VERSION`].
    pub coach: u32,
    /// `None` if there are no moves.
    pub method: Option<Method>,
    /// How much of the gap between the worst and the best moves the player won, in percent.
    pub accuracy: f64,
    /// The worst mistake that the game never recovered from; or, if it is not lost, the worst of all.
    pub turning_point: Option<usize>,
    /// Whether the game was lost with no mistake to blame.
    pub bad_luck: bool,
    pub counts: BTreeMap<Grade, usize>,
    pub moves: Vec<Reviewed>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// A shallow search, which waits for no table.
    Draft,
    Full,
}

/// Finds where a game turned.
#[derive(Default)]
struct Turning {
    /// The ply and the cost of the worst mistake since the last recovery, and of the worst of all.
    open: Option<(usize, f64)>,
    worst: Option<(usize, f64)>,
    safe_moves: usize,
}

impl Turning {
    fn note(&mut self, ply: usize, verdict: &Verdict) {
        self.safe_moves = if verdict.safety >= SAFE { self.safe_moves + 1 } else { 0 };
        self.open.take_if(|_| self.safe_moves >= RECOVERY_MOVES);
        if verdict.grade >= Grade::Mistake {
            self.safe_moves = 0;
            for known in [&mut self.open, &mut self.worst] {
                *known =
                    known.filter(|&(_, cost)| cost >= verdict.cost).or(Some((ply, verdict.cost)));
            }
        }
    }

    fn point(&self, is_lost: bool) -> Option<usize> {
        self.open.or(self.worst.filter(|_| !is_lost)).map(|(ply, _)| ply)
    }
}

/// The grades of a [`review`] with full effort.
pub fn analyse(game: &Game, progress: impl FnMut(usize) -> ControlFlow<()>) -> Option<Analysis> {
    let Review { method, accuracy, turning_point, counts, moves, .. } =
        review(game, Effort::Full, progress)?;
    let moves = moves.into_iter().map(|reviewed| reviewed.graded).collect();
    Some(Analysis { method, accuracy, turning_point, counts, moves })
}

/// `progress` hears how many moves are graded, and may cancel, which gives `None`. It is called
/// again and again with one number while a table is solved.
pub fn review(
    game: &Game,
    effort: Effort,
    mut progress: impl FnMut(usize) -> ControlFlow<()>,
) -> Option<Review> {
    let (rules, mut before) = (game.setup().rules, game.position_at(0).cells);
    let (mut method, mut turning) = (None, Turning::default());
    let (mut counts, mut moves) = (BTreeMap::new(), Vec::with_capacity(game.ply()));
    let (mut given_away, mut at_stake) = (0.0, 0.0_f64);
    let mut walk = game.walk(0);
    while moves.len() < game.ply() {
        let mut batch: Vec<(Board, Dir, Solved)> = Vec::new();
        for (after, step) in walk.by_ref().take(BATCH) {
            let done = moves.len() + batch.len();
            progress(done).continue_value()?;
            let solved = match effort {
                Effort::Draft => Solved::No,
                Effort::Full => solved(rules, &before, Wait::Solved(&mut |_| progress(done))),
            };
            if matches!(solved, Solved::NotYet) {
                return None;
            }
            batch.push((before, step.dir, solved));
            before = after.cells;
        }
        let verdicts = batch
            .par_iter()
            .map(|(board, played, solved)| judge(rules, board, *played, solved, effort));
        for (verdict, (_, played, _)) in
            verdicts.collect::<Option<Vec<_>>>()?.into_iter().zip(batch)
        {
            let (ply, Verdict { grade, best, lost, .. }) = (moves.len() + 1, verdict);
            turning.note(ply, &verdict);
            given_away += verdict.cost;
            at_stake += verdict.at_stake;
            method.get_or_insert(verdict.method);
            *counts.entry(grade).or_default() += 1;
            moves.push(Reviewed {
                graded: Graded { ply, played, best, grade, lost },
                cost: rounded(verdict.cost),
                lead: rounded(verdict.lead),
                danger: rounded(verdict.danger),
                exact: verdict.exact,
                goal: verdict.goal,
                chances: by_direction(verdict.chances),
            });
        }
    }
    let is_lost = game.position().over && !(rules.ends_at_win() && game.position().won);
    let turning_point = turning.point(is_lost);
    Some(Review {
        coach: VERSION,
        method,
        accuracy: 100.0 - 100.0 * given_away / at_stake.max(LEAST_AT_STAKE),
        turning_point,
        bad_luck: is_lost && turning_point.is_none() && !moves.is_empty(),
        counts,
        moves,
    })
}

//! Grades each move of a game by what it gave away, and finds where the game was lost.

use std::{collections::BTreeMap, ops::ControlFlow};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Game};

use crate::{
    Goal, Method, Wait,
    assessment::{Assessment, Choice, Depth, assess},
    fitting::{Solved, solved},
    grading::{Grade, grade_of},
    turning::Turning,
    values::{by_direction, highest, rounded},
};

/// Raised whenever the coach would grade a game differently, so that stored analyses are made anew.
pub const VERSION: u32 = 4;

/// The moves that are graded between two reports of progress, on every core.
const BATCH: usize = 50;

/// Accuracy is the share given away of all that was at stake. This floor under the stake keeps one
/// small slip from ruining the accuracy of a very short game.
const LEAST_AT_STAKE: f64 = 0.25;

/// A graded move, with what the coach saw in the position before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Graded {
    /// The move's number, from 1.
    pub ply: usize,
    pub played: Dir,
    pub best: Dir,
    pub grade: Grade,
    /// Points given away, only where the board is solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub lost: Option<f64>,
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
    /// The share that each legal move would give away.
    pub costs: BTreeMap<Dir, f64>,
}

impl Graded {
    fn new(ply: usize, played: Dir, cost: f64, seen: Assessment) -> Graded {
        let Assessment {
            choice: Choice { advice, exact },
            costs,
            goal,
            chances,
            from_table,
            danger,
            ..
        } = seen;
        let (grade, lost) = (grade_of(cost), advice.expected.map(|_| advice.grade(played).1));
        let best = if grade == Grade::Best { played } else { advice.best };
        let others = Dir::ALL.into_iter().filter(|&dir| dir != best);
        let lead = others.filter_map(|dir| costs[dir as usize]).reduce(f64::min);
        Graded {
            ply,
            played,
            best,
            grade,
            lost,
            cost: rounded(cost),
            lead: rounded(lead.unwrap_or(0.0)),
            danger: rounded(danger),
            exact: exact && from_table[played as usize],
            goal,
            chances: by_direction(chances),
            costs: by_direction(costs),
        }
    }
}

/// Every move of a game, graded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Analysis {
    /// The coach's [`VERSION`].
    pub coach: u32,
    /// `None` if there are no moves.
    pub method: Option<Method>,
    /// How much of the gap between the worst and the best moves the player won, in percent.
    /// Moves at random give about 50.
    pub accuracy: f64,
    /// The worst move that the game never recovered from; or, if it is not lost, the worst of all.
    pub turning_point: Option<usize>,
    /// Whether the game was lost with no mistake to blame. The coach does not say so where it only guesses.
    pub bad_luck: bool,
    pub counts: BTreeMap<Grade, usize>,
    pub moves: Vec<Graded>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// A shallow search, which waits for no table and gives no chances.
    Draft,
    Full,
}

/// `progress` hears how many moves are graded, and may cancel, which gives `None`. It is called
/// again and again with one number while a table is solved.
pub fn analyse(
    game: &Game,
    effort: Effort,
    mut progress: impl FnMut(usize) -> ControlFlow<()>,
) -> Option<Analysis> {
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
        let assessments = batch.par_iter().map(|(board, played, solved)| {
            let depth =
                if effort == Effort::Draft { Depth::Draft } else { Depth::ToGrade(*played) };
            assess(rules, board, solved, depth).ok()
        });
        for (seen, (_, played, _)) in
            assessments.collect::<Option<Vec<_>>>()?.into_iter().zip(batch)
        {
            let (ply, cost) = (moves.len() + 1, seen.costs[played as usize]?);
            turning.note(ply, seen.is_calm, cost, seen.doubles_danger(played));
            given_away += cost;
            at_stake += highest(seen.costs);
            method.get_or_insert(seen.choice.advice.method);
            *counts.entry(grade_of(cost)).or_default() += 1;
            moves.push(Graded::new(ply, played, cost, seen));
        }
    }
    let is_lost = game.position().over && !(rules.ends_at_win() && game.position().won);
    let turning_point = turning.point(is_lost);
    Some(Analysis {
        coach: VERSION,
        method,
        accuracy: 100.0 - 100.0 * given_away / at_stake.max(LEAST_AT_STAKE),
        turning_point,
        bad_luck: is_lost
            && turning_point.is_none()
            && moves.last().is_some_and(|last| last.goal != Goal::Guess),
        counts,
        moves,
    })
}

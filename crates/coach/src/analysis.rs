//! Grades each move of a game by what it gave away, and finds where the game was lost.

use std::{collections::BTreeMap, ops::ControlFlow};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Game, Rules};

use crate::{
    Goal, Habit, Method, Wait, Why,
    assessment::{Assessment, Depth, Question},
    fitting::{Solved, solved},
    grading::{Grade, are_close, grade_of},
    habit,
    reasons::Reasons,
    turning::Turning,
    values::{by_direction, rounded},
};

/// Raised whenever the coach would grade a game differently, so that stored analyses are made anew.
pub const VERSION: u32 = 6;

/// The moves that are graded between two reports of progress, on every core.
const BATCH: usize = 50;

/// The batches on each side of the move in view that are graded before the rest.
const BATCHES_IN_VIEW: usize = 2;

/// A move is clearly best if any other gives away this much, which is graded an inaccuracy.
pub const CLEAR_LEAD: f64 = 0.05;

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
    /// The best move's chance, less this move's. On a solved board, the share of the points that it gave away.
    pub cost: f64,
    /// What the second best move would cost; 0 if there is only one move.
    pub lead: f64,
    /// The chance of failing the goal, even after the best move.
    pub danger: f64,
    /// Whether the grade comes from perfect play.
    pub exact: bool,
    #[serde(flatten)]
    pub goal: Goal,
    /// Each legal move's chance of reaching the goal. Empty if that is a guess.
    pub chances: BTreeMap<Dir, f64>,
    /// What each legal move would cost.
    pub costs: BTreeMap<Dir, f64>,
    /// Each legal move's points still to come, only where the board is solved.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expected: BTreeMap<Dir, f64>,
    /// Whether the moves hardly differ.
    #[serde(default)]
    pub close: bool,
    /// What is wrong with the move, if it is worse than good. A draft has none.
    #[serde(flatten)]
    #[cfg_attr(feature = "schema", schemars(with = "crate::why::OptionalWhy"))]
    pub why: Option<Why>,
}

impl Graded {
    fn new(ply: usize, played: Dir, seen: &Assessment) -> Option<Graded> {
        let Assessment { ref advice, costs, goal, chances, from_table, .. } = *seen;
        let cost = costs[played as usize]?;
        let grade = grade_of(cost);
        let best = if grade == Grade::Best { played } else { advice.best };
        let others = Dir::ALL.into_iter().filter(|&dir| dir != best);
        let lead = others.filter_map(|dir| costs[dir as usize]).reduce(f64::min);
        Some(Graded {
            ply,
            played,
            best,
            grade,
            lost: advice.expected.map(|most| most - advice.value(played)),
            cost: rounded(cost),
            lead: rounded(lead.unwrap_or(0.0)),
            danger: rounded(seen.danger()),
            exact: seen.is_exact() && from_table[played as usize],
            goal,
            chances: by_direction(chances),
            costs: by_direction(costs),
            expected: by_direction(advice.values.map(|points| advice.expected.and(points))),
            close: are_close(costs),
            why: None,
        })
    }

    /// Whether it is a mistake with one clear answer, which the coach does not just guess at.
    pub fn makes_a_puzzle(&self) -> bool {
        self.grade >= Grade::Mistake && self.lead >= CLEAR_LEAD && self.goal != Goal::Guess
    }
}

/// Why a game gives no puzzle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum NoPuzzle {
    NoMistakes,
    /// At each mistake, more than one move was good.
    NoClearAnswer,
    /// The coach only guesses on this board.
    Guess,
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
    /// The one habit to change, if the game is lost and shows one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub habit: Option<Habit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_puzzle: Option<NoPuzzle>,
    /// Whether there was no memory for some table, so that another try may grade better.
    #[serde(default)]
    pub provisional: bool,
    pub counts: BTreeMap<Grade, usize>,
    pub moves: Vec<Graded>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    /// A shallow search, which waits for no table and gives no reasons.
    Draft,
    Full,
}

/// A graded move, and what else the whole game's verdict needs of it.
struct Judged {
    graded: Graded,
    method: Method,
    is_calm: bool,
    doubles_danger: bool,
    lacks_table: bool,
}

/// A move to grade, and what the tables say of the board before it.
type Played = (usize, Board, Dir, Solved);

fn judge(rules: Rules, effort: Effort, (ply, board, played, solved): &Played) -> Option<Judged> {
    let depth = if effort == Effort::Draft { Depth::Draft } else { Depth::ToGrade(*played) };
    let seen = Question { rules, board, solved, depth, aim: None }.assess().ok()?;
    let mut graded = Graded::new(*ply, *played, &seen)?;
    if effort == Effort::Full && graded.grade > Grade::Good {
        graded.why = Some(Reasons::new(rules, board).fault(*played, graded.best, graded.cost));
    }
    Some(Judged {
        graded,
        method: seen.advice.method,
        is_calm: seen.is_calm,
        doubles_danger: seen.doubles_danger(*played),
        lacks_table: matches!(solved, Solved::Refused),
    })
}

/// Grades the stretch around the ply `in_view` first, if there is one, and then the rest in order.
///
/// `progress` hears how many moves are graded, and those that are new since it last heard. It is
/// called again and again with one number while a table is solved. It may cancel, which gives `None`.
pub fn analyse(
    game: &Game,
    effort: Effort,
    in_view: Option<usize>,
    mut progress: impl FnMut(usize, &[Graded]) -> ControlFlow<()>,
) -> Option<Analysis> {
    let rules = game.setup().rules;
    let mut batches = Vec::from_iter(0..game.ply().div_ceil(BATCH));
    if let Some(ply) = in_view {
        batches.sort_by_key(|batch| batch.abs_diff(ply / BATCH).min(BATCHES_IN_VIEW + 1));
    }
    let mut all: Vec<Judged> = Vec::with_capacity(game.ply());
    for first in batches.into_iter().map(|batch| batch * BATCH) {
        let (mut before, mut batch) = (game.position_at(first).cells, Vec::new());
        for ((after, step), ply) in game.walk(first).zip(first + 1..=game.ply()).take(BATCH) {
            let done = all.len() + batch.len();
            progress(done, &[]).continue_value()?;
            let solved = match effort {
                Effort::Draft => Solved::No,
                Effort::Full => solved(rules, &before, Wait::Solved(&mut |_| progress(done, &[]))),
            };
            if matches!(solved, Solved::NotYet) {
                return None;
            }
            batch.push((ply, before, step.dir, solved));
            before = after.cells;
        }
        let judged = batch.par_iter().map(|played| judge(rules, effort, played));
        let judged: Vec<Judged> = judged.collect::<Option<_>>()?;
        let graded = Vec::from_iter(judged.iter().map(|it| it.graded.clone()));
        all.extend(judged);
        progress(all.len(), &graded).continue_value()?;
    }
    all.sort_by_key(|judged| judged.graded.ply);
    Some(Analysis::of(game, all))
}

impl Analysis {
    fn of(game: &Game, all: Vec<Judged>) -> Analysis {
        let (mut turning, mut counts) = (Turning::default(), BTreeMap::new());
        let (mut given_away, mut at_stake) = (0.0, 0.0_f64);
        for Judged { graded, is_calm, doubles_danger, .. } in &all {
            turning.note(graded.ply, *is_calm, graded.cost, *doubles_danger);
            given_away += graded.cost;
            at_stake += graded.costs.values().copied().fold(0.0, f64::max);
            *counts.entry(graded.grade).or_default() += 1;
        }
        let (method, provisional) =
            (all.first().map(|it| it.method), all.iter().any(|it| it.lacks_table));
        let moves = Vec::from_iter(all.into_iter().map(|judged| judged.graded));
        let end = game.position();
        let is_lost = end.over && !(game.setup().rules.ends_at_win() && end.won);
        let turning_point = turning.point(is_lost);
        let is_guessed = moves.last().is_some_and(|last| last.goal == Goal::Guess);
        let no_puzzle = if is_guessed {
            NoPuzzle::Guess
        } else if moves.iter().any(|graded| graded.grade >= Grade::Mistake) {
            NoPuzzle::NoClearAnswer
        } else {
            NoPuzzle::NoMistakes
        };
        Analysis {
            coach: VERSION,
            method,
            accuracy: 100.0 - 100.0 * given_away / at_stake.max(LEAST_AT_STAKE),
            turning_point,
            bad_luck: is_lost && turning_point.is_none() && !is_guessed && !moves.is_empty(),
            habit: habit(game),
            no_puzzle: (!moves.iter().any(Graded::makes_a_puzzle)).then_some(no_puzzle),
            provisional,
            counts,
            moves,
        }
    }
}

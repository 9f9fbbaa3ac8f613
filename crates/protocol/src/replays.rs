//! HTTP bodies and queries for scrubbing.

use serde::{Deserialize, Serialize};
use tilefold_rules::{Game, Seed, Step};

use crate::Position;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct FramesQuery {
    pub from: usize,
    pub count: usize,
}

impl FramesQuery {
    /// A second of the fastest playback, and a bound on how long a request holds its game.
    pub const MAX_COUNT: usize = 1024;
}

/// Other moves, from the position after `at` moves of a game.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LineQuery {
    pub at: usize,
    /// Deals the line's new tiles.
    pub seed: Seed,
    /// `L`, `U`, `R` and `D`. One that shifts nothing is passed over.
    #[serde(default)]
    pub moves: String,
}

impl LineQuery {
    /// They fit in an address that every proxy takes.
    pub const MAX_MOVES: usize = 2000;
}

/// A position of a log, with the move that led to it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ReplayFrame {
    #[serde(flatten)]
    pub position: Position,
    /// Absent at ply 0.
    #[serde(flatten)]
    pub step: Option<Step>,
    /// The milliseconds before the move, if they are known.
    pub ms: Option<u32>,
    /// Milliseconds played.
    pub time: u64,
}

impl ReplayFrame {
    /// The frames from ply `from` to the end. `ms` has the time before each move.
    pub fn walk<'a>(
        game: &'a Game,
        ms: &'a [Option<u32>],
        from: usize,
    ) -> impl Iterator<Item = ReplayFrame> + 'a {
        let before = from.saturating_sub(1).min(game.ply());
        ReplayFrame::walk_on(game, ms, from, time_played(&ms[..before]))
    }

    /// The frames of `plies`, which must rise and lie within the game.
    pub fn pick(
        game: &Game,
        ms: &[Option<u32>],
        plies: impl Iterator<Item = usize>,
    ) -> Vec<ReplayFrame> {
        let (mut counted, mut time) = (0, 0);
        let frame = |ply: usize| {
            let before = ply.saturating_sub(1);
            time += time_played(&ms[counted..before]);
            counted = before;
            ReplayFrame::walk_on(game, ms, ply, time).next()
        };
        plies.filter_map(frame).collect()
    }

    /// [`ReplayFrame::walk`], given the `time` played before the move that leads to ply `from`.
    pub fn walk_on<'a>(
        game: &'a Game,
        ms: &'a [Option<u32>],
        from: usize,
        mut time: u64,
    ) -> impl Iterator<Item = ReplayFrame> + 'a {
        let start = (from == 0).then(|| (game.position_at(0), None));
        let before = from.saturating_sub(1).min(game.ply());
        let steps = game.walk(before).map(|(position, step)| (position, Some(step)));
        start.into_iter().chain(steps).map(move |(position, step)| {
            let ms = position.ply.checked_sub(1).and_then(|index| ms[index]);
            time += u64::from(ms.unwrap_or(0));
            ReplayFrame { position: position.into(), step, ms, time }
        })
    }
}

pub fn time_played(ms: &[Option<u32>]) -> u64 {
    ms.iter().map(|ms| u64::from(ms.unwrap_or(0))).sum()
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Timeline {
    /// The ply and score at evenly spaced points, from the start to the end.
    pub scores: Vec<(usize, u64)>,
    pub splits: Vec<Split>,
}

impl Timeline {
    /// The points in a plot of the score: about one for every two pixels.
    pub const POINTS: usize = 256;

    pub fn of(game: &Game, ms: &[Option<u32>]) -> Timeline {
        let point = |ply| (ply, game.position_at(ply).score);
        let split = |at: tilefold_rules::Position| Split {
            exponent: at.cells.top(),
            ply: at.ply,
            score: at.score,
            time: time_played(&ms[..at.ply]),
        };
        let scores = spread(game.ply(), Timeline::POINTS).map(point).collect();
        Timeline { scores, splits: game.splits().into_iter().map(split).collect() }
    }
}

/// Plies from 0 to `last`, in at most so many even steps.
pub fn spread(last: usize, steps: usize) -> impl Iterator<Item = usize> {
    let steps = last.min(steps);
    (0..=steps).map(move |step| last * step / steps.max(1))
}

/// Where a new top tile first appears.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Split {
    pub exponent: u8,
    pub ply: usize,
    pub score: u64,
    pub time: u64,
}

//! Puzzles: positions from a player's own mistakes, each with one move to find.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tilefold_rules::{Dir, Rules, Size};

use crate::Id;

/// A position in which the player missed the one good move.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Mistake {
    /// The move's number in its game, from 1.
    pub ply: usize,
    /// The board before that move.
    pub cells: String,
    pub size: Size,
    pub rules: Rules,
    pub played: Dir,
    pub best: Dir,
    /// The share that the move gave away, and the share that the second-best move would.
    pub cost: f64,
    pub lead: f64,
    /// An entry for each legal direction.
    pub chances: BTreeMap<Dir, f64>,
    /// The share that each of them gives away.
    #[serde(default)]
    pub costs: BTreeMap<Dir, f64>,
    /// Each one's points still to come, where the board is solved. These then explain the answer.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub expected: BTreeMap<Dir, f64>,
    #[serde(flatten)]
    pub goal: ChanceOf,
    pub exact: bool,
}

/// What chances are chances of, as in a hint.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "goal", rename_all = "snake_case")]
pub enum ChanceOf {
    Tile { tile: u64 },
    Survive { horizon: u8 },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Puzzle {
    pub id: Id,
    pub game: Id,
    /// How often it has been answered.
    pub round: u32,
    /// Whether the board and the moves are turned or mirrored from those of the game.
    pub turned: bool,
    #[serde(flatten)]
    pub mistake: Mistake,
    /// What is wrong with the move that was played, as in a hint.
    pub reason: String,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub params: Map<String, Value>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PuzzleQueue {
    /// The first of those that are due.
    pub next: Option<Puzzle>,
    pub due: usize,
    /// Those that will come back, and when the first of them does.
    pub waiting: usize,
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub next_at: Option<Timestamp>,
    /// Those that will not.
    pub solved: usize,
    /// The game that was analysed last, if it gave no puzzle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "GameWithoutPuzzle"))]
    pub no_puzzle: Option<GameWithoutPuzzle>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameWithoutPuzzle {
    pub game: Id,
    pub why: WhyNoPuzzle,
}

/// As an analysis says it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum WhyNoPuzzle {
    NoMistakes,
    NoClearAnswer,
    Guess,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PuzzleAnswer {
    /// The puzzle's own. An answer to any other round changes nothing.
    pub round: u32,
    /// Without one, the puzzle is missed.
    pub dir: Option<Dir>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PuzzleAnswered {
    /// When this puzzle comes back, if it does.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub again_at: Option<Timestamp>,
    pub queue: PuzzleQueue,
}

//! Why a move is the best, or is worse than the best: a fact about the position, and its sentence.

use std::fmt;

use serde::{Deserialize, Serialize};
use tilefold_rules::{Dir, Size};

/// Travels as `reason`, with its fields as `params`. Tiles are values, and cells are counted row by
/// row from 0. The faults come first, each of which the best move avoids; then the merits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "reason", content = "params", rename_all = "snake_case")]
pub enum Why {
    /// The game ends, whichever tile comes.
    EndsGame,
    /// The game ends if `tile` appears in `cell`, the only empty one.
    LosesToTile {
        tile: u64,
        cell: usize,
    },
    /// The game ends at once, `percent` times in 100.
    MayEndGame {
        percent: u8,
    },
    /// It pulls `tile`, the largest, out of its corner.
    LeavesCorner {
        tile: u64,
    },
    /// `percent` times in 100 it leaves `dir` as the only move, which shifts `tile`.
    ForcesMove {
        dir: Dir,
        tile: u64,
        percent: u8,
    },
    /// It pulls `tile` away from `next`, its neighbour in size.
    BreaksChain {
        tile: u64,
        next: u64,
    },
    /// It moves `tile`, which the best move leaves in place.
    ShiftsTile {
        tile: u64,
    },
    /// It passes up bringing `tile`, the largest, into a corner.
    MissesCorner {
        tile: u64,
    },
    /// It leaves the row of `tile`, the largest, free to slide.
    OpensRow {
        tile: u64,
    },
    /// It passes up the merge that makes `tile`.
    MissesMerge {
        tile: u64,
    },
    /// Even the safest play then loses within `moves` about `percent` times in 100, against `best`.
    LosesSoon {
        moves: u8,
        percent: u8,
        best: u8,
    },
    /// The best move leaves two of `tile` side by side, and this one does not.
    PartsPair {
        tile: u64,
    },
    /// It leaves `empty` cells, where the best move leaves `best`.
    LessRoom {
        empty: usize,
        best: usize,
    },
    /// The search finds it worse, and no simple fact says why.
    WorseAhead,

    OnlyMove,
    /// Any other move can end the game at once.
    OnlySafe,
    /// The safest play then loses within `moves` about `percent` times in 100, and after the next
    /// best move `next` times.
    Safest {
        moves: u8,
        percent: u8,
        next: u8,
    },
    /// It makes `tile`.
    Merges {
        tile: u64,
    },
    /// It brings `tile`, the largest, into a corner.
    ToCorner {
        tile: u64,
    },
    /// It keeps `tile`, the largest, in its corner.
    KeepsCorner {
        tile: u64,
    },
    /// It cannot leave `dir` as the only move, as the next best move can.
    KeepsMoves {
        dir: Dir,
    },
    /// It leaves `tile` in place.
    KeepsTile {
        tile: u64,
    },
    /// It leaves the row of `tile`, the largest, full and unable to slide.
    LocksRow {
        tile: u64,
    },
    /// It leaves two of `tile` side by side.
    LinesUp {
        tile: u64,
    },
    /// It leaves `empty` cells, which is more than any other move does.
    MostRoom {
        empty: usize,
    },
    /// The search finds it best, and no simple fact says why.
    BestAhead,
}

/// The schema of an optional [`Why`], from which the page's types can be made.
#[cfg(feature = "schema")]
pub struct OptionalWhy;

#[cfg(feature = "schema")]
impl schemars::JsonSchema for OptionalWhy {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "OptionalWhy".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "object", "properties": {
            "reason": {"type": "string", "description": "One of a hint's reasons."},
            "params": {"type": "object", "additionalProperties": true},
        }})
    }
}

impl Why {
    /// In English, for a board of this size.
    pub fn sentence(self, size: Size) -> impl fmt::Display {
        match self {
            Why::EndsGame => "It ends the game, whichever tile comes.".into(),
            Why::LosesToTile { tile, cell } => {
                let (row, column) = (cell / size.cols() + 1, cell % size.cols() + 1);
                format!("It loses to a {tile} in row {row}, column {column}.")
            }
            Why::MayEndGame { percent } => format!("It ends the game {percent}% of the time."),
            Why::LeavesCorner { tile } => format!("It pulls the {tile} out of its corner."),
            Why::ForcesMove { dir, tile, percent } => format!(
                "{percent}% of the time it leaves {dir:?} as the only move, which shifts the {tile}."
            ),
            Why::BreaksChain { tile, next } => format!("It pulls the {tile} away from the {next}."),
            Why::ShiftsTile { tile } => {
                format!("It moves the {tile}, which the best move leaves in place.")
            }
            Why::MissesCorner { tile } => {
                format!("It passes up bringing the {tile} into a corner.")
            }
            Why::OpensRow { tile } => format!("It leaves the edge with the {tile} free to slide."),
            Why::MissesMerge { tile } => format!("It passes up the merge that makes {tile}."),
            Why::LosesSoon { moves, percent, best } => format!(
                "It loses within {moves} moves about {percent}% of the time, and the best move {best}%."
            ),
            Why::PartsPair { tile } => {
                format!("The best move leaves two {tile}s side by side, and this one does not.")
            }
            Why::LessRoom { empty, best } => {
                format!("It leaves fewer empty cells: {empty}, where the best move leaves {best}.")
            }
            Why::WorseAhead => "The boards that follow it are harder to play.".into(),
            Why::OnlyMove => "It is the only move.".into(),
            Why::OnlySafe => "Any other move can end the game at once.".into(),
            Why::Safest { moves, percent, next } => format!(
                "It loses within {moves} moves about {percent}% of the time, and the next best move {next}%."
            ),
            Why::Merges { tile } => format!("It merges two {}s into {tile}.", tile / 2),
            Why::ToCorner { tile } => format!("It brings the {tile} into a corner."),
            Why::KeepsCorner { tile } => format!("It keeps the {tile} in its corner."),
            Why::KeepsMoves { dir } => {
                format!("It cannot leave {dir:?} as the only move, as the next best move can.")
            }
            Why::KeepsTile { tile } => format!("It leaves the {tile} in place."),
            Why::LocksRow { tile } => {
                format!("It leaves the edge with the {tile} full, so that it cannot slide.")
            }
            Why::LinesUp { tile } => format!("It leaves two {tile}s side by side, ready to merge."),
            Why::MostRoom { empty } => format!("It leaves the most empty cells: {empty}."),
            Why::BestAhead => String::from("It leads to the boards that are easiest to play."),
        }
    }
}

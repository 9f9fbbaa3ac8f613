//! A game at one ply.

use serde::{Deserialize, Serialize};

use crate::Board;

/// A game at one ply. Cells alone do not tell their size, so a `Position<String>` is what is read
/// from JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(description = "A game at one ply."))]
pub struct Position<Cells = Board> {
    pub ply: usize,
    pub score: u64,
    pub cells: Cells,
    pub won: bool,
    pub over: bool,
}

impl From<Position> for Position<String> {
    fn from(Position { ply, score, cells, won, over }: Position) -> Self {
        Position { ply, score, cells: cells.to_string(), won, over }
    }
}

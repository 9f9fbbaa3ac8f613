//! What the solver needs to know of a game.

use crate::grid::Grid;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Move {
    Blocked,
    /// Play ends, and is worth this much.
    Ends(f32),
    /// The board before its spawn, and what the move itself is worth.
    Leads(u64, f32),
}

/// A game with at most 12 cells that can change.
pub trait Problem: Clone + Send + Sync + 'static {
    /// A table stores each value as a 16-bit multiple of this.
    const UNIT: f32;

    /// Equal problems have equal names, and share a table. The table's file has this name too.
    fn name(&self) -> String;

    fn grid(&self) -> Grid;

    /// For each of `Dir::ALL`.
    fn moves(&self, board: u64) -> [Move; 4];

    /// The most boards that one solving may add.
    fn limit(&self) -> usize;

    /// Whether a solving in the background goes on when nobody asks for it any more.
    const IS_ALWAYS_WANTED: bool = false;

    /// Boards that are solved along with any other, so that one table serves every game.
    fn starts(&self) -> Vec<u64> {
        Vec::new()
    }
}

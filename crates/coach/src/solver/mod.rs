//! Perfect play, by tables. The sum of the tiles rises with every spawn, so the boards that can
//! follow a position fall into layers: they are listed going up, and valued coming down.

mod cache;
mod endgame;
mod layers;
mod tables;
mod three;

use std::ops::ControlFlow;

pub use cache::set_cache_folder;
pub use endgame::{Endgame, Unsolvable};
pub use tables::background_progress;
pub use three::three_by_three;

use crate::grid::Grid;

/// How far the solver has got. Boards are first found, and then valued.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    pub found: usize,
    pub valued: usize,
}

/// How long a caller waits for a table that is not there yet.
pub enum Wait<'a> {
    /// Until it is solved. The function hears the progress, and may cancel.
    Solved(&'a mut dyn FnMut(Progress) -> ControlFlow<()>),
    /// This long. The work then goes on in the background, so that a later call finds it done.
    For(std::time::Duration),
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Move {
    Blocked,
    /// Play ends, and is worth this much.
    Ends(f32),
    /// The board before its spawn, and what the move itself is worth.
    Leads(u64, f32),
}

/// A game with at most 12 cells that can change.
trait Problem: Clone + Send + Sync + 'static {
    /// What a table's step of 1 is worth. It has 65,535 of them.
    const UNIT: f32;

    /// Equal problems have equal names, and share a table. It is a file's name too.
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

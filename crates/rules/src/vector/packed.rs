//! What the fast fold needs of a board.

use crate::{Board, Dir};

/// A board held in registers. A *slot* is a cell's index there; slots are in cells order.
///
/// # Safety
/// Every method needs AVX2 and BMI2.
pub trait Packed: Copy {
    unsafe fn pack(board: &Board) -> Self;
    unsafe fn unpack(self, board: &mut Board);
    /// `None` if the move is blocked.
    unsafe fn slide(self, dir: Dir) -> Option<Self>;
    /// A bit for the slot of each empty cell.
    unsafe fn empties(self) -> u64;
    unsafe fn with(self, slot: u32, exponent: u8) -> Self;
    unsafe fn is_won(self) -> bool;
    /// A bit for the slot of every cell.
    fn slots(self) -> u64;
}

//! The tile that is at stake on a board, and how far away it is.

use tilefold_rules::Board;

use crate::shape;

/// The sum of the tiles is taken to be this much higher, so that a small tile which is about to be
/// made gives way to the next one.
const MARGIN: u64 = 64;

/// Each cell's value; 0 if it is empty.
pub fn tiles(board: &Board) -> impl Iterator<Item = u64> {
    board.exponents().iter().map(|&exponent| (1 << exponent) & !1)
}

/// The largest new tile that the board has once its sum has passed the next multiple of 512, or of
/// 256 on a smaller board. That is at most about 260 moves away.
pub fn at_stake(board: &Board) -> u64 {
    let unit = if board.size().cells() < 16 { 256 } else { 512 };
    let sum = (tiles(board).sum::<u64>() + MARGIN + 1).next_multiple_of(unit);
    let present = tiles(board).fold(0, |bits, tile| bits | tile);
    1 << (sum & !present).ilog2()
}

/// What an endgame is played for. Its table doubles the smallest held tile into `doubled`, which
/// then merges with each held tile that lies next in the chain.
pub fn end_of_chain(board: &Board, held: &[usize], doubled: u64) -> u64 {
    let holding = |tile: u64| held.iter().find(|&&cell| 1 << board.exponents()[cell] == tile);
    let mut tile = doubled;
    while let Some((&last, &next)) = holding(tile / 2).zip(holding(tile))
        && shape::are_neighbours(board.size(), last, next)
    {
        tile *= 2;
    }
    tile
}

/// What must still spawn before the smaller tiles add up to `tile`. At 0, only merging is left.
pub fn lacking(board: &Board, tile: u64) -> u64 {
    tile.saturating_sub(tiles(board).filter(|&other| other < tile).sum())
}

/// Whether smaller tiles have merged into `tile` on the way from `before` to `after`.
pub fn is_made(before: &Board, after: &Board, tile: u64) -> bool {
    let large = |board| tiles(board).filter(|&other| other >= tile).sum::<u64>();
    large(after) > large(before)
}

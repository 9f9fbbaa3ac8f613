//! Boards of up to 4x4 in 64 bits, with their rules: what the searches and the solver work on.

use tilefold_rules::{Board, Rules, Size, WINNING_EXPONENT};

use crate::bitboard::Bitboard;

/// The lowest bit of every cell.
pub const EVERY_CELL: u64 = 0x1111_1111_1111_1111;

/// A smaller board lies in the top left corner of a 4x4 one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Grid {
    pub rules: Rules,
    pub size: Size,
    /// The lowest bit of each cell where a tile may appear.
    pub cells: u64,
}

impl Grid {
    /// `None` if the size has a side longer than 4.
    pub fn new(rules: Rules, size: Size) -> Option<Grid> {
        let grid = Grid { rules, size, cells: 0 };
        (size.rows() <= 4 && size.cols() <= 4)
            .then(|| Grid { cells: grid.pack(&vec![1; size.cells()]), ..grid })
    }

    /// The board's grid and its bits. Huge tiles are halved above a missing value, which keeps
    /// equal tiles equal and the others apart. `None` if it has too few such gaps.
    pub fn of(rules: Rules, board: &Board) -> Option<(Grid, u64)> {
        let (grid, mut cells) = (Grid::new(rules, board.size())?, board.exponents().to_vec());
        // Two tiles of 15 could not merge within four bits.
        let most = usize::from(board.size() == Size::STANDARD);
        loop {
            let top = *cells.iter().max()?;
            if top <= 15 && cells.iter().filter(|&&exponent| exponent == 15).count() <= most {
                return Some((grid, grid.pack(&cells)));
            }
            let gap = (3..top).rev().find(|exponent| !cells.contains(exponent))?;
            cells.iter_mut().for_each(|exponent| *exponent -= u8::from(*exponent > gap));
        }
    }

    /// Where a cell's four bits start.
    pub fn shift(self, cell: usize) -> usize {
        16 * (cell / self.size.cols()) + 4 * (cell % self.size.cols())
    }

    pub fn pack(self, exponents: &[u8]) -> u64 {
        let cells = exponents.iter().enumerate();
        cells.map(|(cell, &exponent)| u64::from(exponent) << self.shift(cell)).sum()
    }

    /// For each of `Dir::ALL`, the board before its spawn, and the points. `None` if blocked.
    #[inline]
    pub fn slides(self, board: u64) -> [Option<(u64, u32)>; 4] {
        let [left, up, right, down] = Bitboard(board).slid();
        let right = (right.0 >> (4 * (4 - self.size.cols())), right.1);
        let down = (down.0 >> (16 * (4 - self.size.rows())), down.1);
        [left, up, right, down].map(|slid| (slid.0 != board).then_some(slid))
    }

    #[inline]
    pub fn empties(self, board: u64) -> u64 {
        Bitboard(board).empties() & self.cells
    }

    /// Whether the game ends here, with a win.
    #[inline]
    pub fn has_won(self, board: u64) -> bool {
        self.rules.ends_at_win()
            && Bitboard(board ^ (EVERY_CELL * u64::from(WINNING_EXPONENT))).empties() != 0
    }

    /// Calls `each` with every board that the spawns after a slide can make, and its chance.
    #[inline]
    pub fn spawns(self, slid: u64, mut each: impl FnMut(u64, f32)) {
        if self.rules.spawns_per_move() == 1 {
            return self.one_spawn(slid, each);
        }
        self.one_spawn(slid, |once, first| {
            self.one_spawn(once, |twice, second| each(twice, first * second))
        });
    }

    #[inline]
    fn one_spawn(self, board: u64, mut each: impl FnMut(u64, f32)) {
        let mut empties = self.empties(board);
        if empties == 0 {
            return each(board, 1.0);
        }
        let share = 1.0 / empties.count_ones() as f32;
        let four = f32::from(self.rules.percent_fours()) / 100.0;
        while empties != 0 {
            let two = empties & empties.wrapping_neg();
            empties ^= two;
            each(board | two, share * (1.0 - four));
            each(board | two << 1, share * four);
        }
    }
}

pub fn exponents(board: u64) -> [u8; 16] {
    std::array::from_fn(|cell| (board >> (4 * cell)) as u8 & 15)
}

/// The sum of the tiles.
pub fn sum(board: u64) -> u32 {
    exponents(board).into_iter().map(|exponent| (1 << exponent) & !1).sum()
}

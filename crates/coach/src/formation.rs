//! The large tiles of a board, as the network sees them.
//!
//! What makes a late game hard is how many large tiles are in the way and in what order they lie, not
//! their values. So most of the network is shown them only as "512", "the next larger" and "larger
//! still", and what it learns at one stage of a game serves at every other.

use std::cmp::Reverse;

use crate::{
    bitboard::Bitboard,
    grid::{self, EVERY_CELL},
};

/// The exponent of the smallest tile that counts as large.
pub const LARGE: u8 = 9;

/// How many values a cell can have once the large tiles are renamed.
pub const SYMBOLS: usize = LARGE as usize + 3;

/// The places of the four largest tiles. Each is one of 16 cells, or missing.
pub const ORDERS: usize = 17_usize.pow(4);

/// The risk that is charged for each move with the largest tile out of its corner, and for each large
/// tile that is not beside the next larger. Such a board is lost much later than the network looks.
const OUT_OF_CORNER: f32 = 0.002;
const BROKEN_LINK: f32 = 0.0003;

#[derive(Debug, Clone, Copy)]
pub struct Formation {
    /// The board without its smaller tiles.
    tiles: u64,
    /// Turns the board into symbols, by exclusive or.
    renaming: u64,
    /// One of [`ORDERS`], for each symmetry.
    pub orders: [u32; 8],
    pub charge: f32,
}

impl Formation {
    fn new(tiles: u64, rows: usize) -> Formation {
        let exponents = grid::exponents(tiles);
        let mut cells: Vec<usize> = (0..16).filter(|&cell| exponents[cell] > 0).collect();
        cells.sort_by_key(|&cell| Reverse(exponents[cell]));

        let next_larger = exponents.into_iter().filter(|&exponent| exponent > LARGE).min();
        let symbol = |exponent| {
            LARGE
                + u8::from(exponent > LARGE)
                + u8::from(Some(exponent) > next_larger && exponent > LARGE)
        };
        let symbols: u64 =
            cells.iter().map(|&cell| u64::from(symbol(exponents[cell])) << (4 * cell)).sum();

        let mut orders = [0; 8];
        for rank in 0..4 {
            let places = Bitboard(cells.get(rank).map_or(0, |cell| 1 << (4 * cell))).symmetries();
            orders =
                std::array::from_fn(|turn| 17 * orders[turn] + places[turn].trailing_zeros() / 4);
        }

        let is_out_of_corner =
            cells.first().is_some_and(|cell| ![0, 3, 4 * rows - 4, 4 * rows - 1].contains(cell));
        let distance = |a: usize, b: usize| (a / 4).abs_diff(b / 4) + (a % 4).abs_diff(b % 4);
        let broken = cells.windows(2).filter(|pair| distance(pair[0], pair[1]) > 1).count();
        let charge = OUT_OF_CORNER * f32::from(is_out_of_corner) + BROKEN_LINK * broken as f32;
        Formation { tiles, renaming: tiles ^ symbols, orders, charge }
    }

    #[inline]
    pub fn symbols(&self, board: u64) -> Bitboard {
        Bitboard(board ^ self.renaming)
    }
}

/// The tiles of a 4x4 board, falling in size from a corner, in a block of random shape. Many people
/// keep theirs so, where the network keeps one chain. `below` gives a random number under its argument.
pub fn block(board: u64, mut below: impl FnMut(u32) -> u32) -> u64 {
    let (mut tiles, row_step) = (grid::exponents(board), 100 + below(250));
    tiles.sort_unstable_by_key(|&tile| Reverse(tile));
    let mut cells = Vec::from_iter(0..16_u32);
    cells[1..].sort_by_cached_key(|cell| cell / 4 * row_step + cell % 4 * 100 + below(170));
    cells.iter().zip(tiles).map(|(cell, tile)| u64::from(tile) << (4 * cell)).sum()
}

/// The formations that were seen last. Few moves shift a large tile, so nearly every board's formation is among them.
pub struct Formations {
    rows: usize,
    known: Box<[Formation; 256]>,
}

impl Formations {
    pub fn new(rows: usize) -> Formations {
        Formations { rows, known: Box::new([Formation::new(0, rows); 256]) }
    }

    #[inline]
    pub fn of(&mut self, board: u64) -> &Formation {
        // An exponent of 9 or more has its top bit set, and at least one other bit.
        let large = board >> 3 & (board >> 2 | board >> 1 | board) & EVERY_CELL;
        let tiles = board & (15 * large);
        let known = &mut self.known[(tiles.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize];
        if known.tiles != tiles {
            *known = Formation::new(tiles, self.rows);
        }
        known
    }
}

//! The shapes of the n-tuple networks, and the files that hold their weights.
//!
//! In each of its symmetries, a board has one weight for each of four groups of six cells, read as
//! [symbols](crate::formation), and of four groups of four, read as they are. On 4x4 it has one more,
//! for the places of the largest tiles. Their sum gives the board's *risk* after a slide, as log-odds.

use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec};
use tilefold_rules::{Rules, Size};

use crate::{
    bitboard::Bitboard,
    formation::{Formation, ORDERS, SYMBOLS},
    grid::Grid,
};

const SIXES: usize = SYMBOLS.pow(6);
const FOURS: usize = 1 << 16;
pub const WEIGHTS: usize = 4 * SIXES + 4 * FOURS + ORDERS;

/// A risk is the chance of losing soon: a loss that is one move further off counts for this much less,
/// so the network looks about a hundred moves ahead.
pub const DISCOUNT: f32 = 0.99;

/// The log-odds of a board that has never been seen.
const PRIOR: f32 = -3.0;

#[inline]
pub fn risk(sum_of_weights: f32) -> f32 {
    1.0 / (1.0 + (-PRIOR - sum_of_weights).exp())
}

/// A size of board that has a network, with `N` features.
pub trait Shape<const N: usize> {
    /// There are always four columns.
    const ROWS: usize;

    fn grid() -> Grid {
        let size = Size::new(Self::ROWS, 4).ok();
        size.and_then(|size| Grid::new(Rules::Classic, size)).expect("the size is at most 4x4")
    }

    /// The index of each weight that counts for this board.
    fn features(board: u64, formation: &Formation) -> [u32; N];
}

pub struct FourByFour;
pub struct ThreeByFour;

impl Shape<72> for FourByFour {
    const ROWS: usize = 4;

    #[inline]
    fn features(board: u64, formation: &Formation) -> [u32; 72] {
        let (symbols, plain) =
            (formation.symbols(board).symmetries(), Bitboard(board).symmetries());
        let mut features = [0; 72];
        for (turn, features) in features.chunks_exact_mut(9).enumerate() {
            let (view, plain) = (View::new(symbols[turn]), plain[turn]);
            let sixes = [
                [view.pair(0), view.pair(2), view.pair(4)],
                [view.pair(4), view.pair(6), view.pair(8)],
                [view.pair(0), view.pair(4), view.cells(2, 6)],
                [view.pair(4), view.pair(8), view.cells(6, 10)],
            ];
            index(
                features,
                sixes,
                [row(plain), row(plain >> 16), square(plain), square(plain >> 16)],
            );
            features[8] = (WEIGHTS - ORDERS) as u32 + formation.orders[turn];
        }
        features
    }
}

impl Shape<32> for ThreeByFour {
    const ROWS: usize = 3;

    #[inline]
    fn features(board: u64, formation: &Formation) -> [u32; 32] {
        // A flip leaves the board against the far edge.
        let turns = |board: Bitboard| {
            let [same, mirrored, flipped, both, ..] = board.symmetries();
            [same, mirrored, flipped >> 16, both >> 16]
        };
        let (symbols, plain) = (turns(formation.symbols(board)), turns(Bitboard(board)));
        let mut features = [0; 32];
        for (turn, features) in features.chunks_exact_mut(8).enumerate() {
            let (view, plain) = (View::new(symbols[turn]), plain[turn]);
            let sixes = [
                [view.pair(0), view.pair(2), view.pair(4)],
                [view.pair(0), view.pair(4), view.cells(2, 6)],
                [view.pair(0), view.pair(4), view.pair(8)],
                [view.cells(1, 2), view.cells(5, 6), view.cells(9, 10)],
            ];
            index(
                features,
                sixes,
                [row(plain), row(plain >> 16), square(plain), square(plain >> 4)],
            );
        }
        features
    }
}

/// A board of symbols, read two cells at a time as a number in base [`SYMBOLS`].
struct View {
    symbols: u64,
    pairs: u64,
}

impl View {
    #[inline]
    fn new(symbols: u64) -> View {
        const EVEN_CELLS: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        View {
            symbols,
            pairs: (symbols & EVEN_CELLS) + SYMBOLS as u64 * (symbols >> 4 & EVEN_CELLS),
        }
    }

    /// An even cell and the next.
    #[inline]
    fn pair(&self, cell: u32) -> u32 {
        (self.pairs >> (4 * cell)) as u32 & 0xff
    }

    #[inline]
    fn cells(&self, first: u32, second: u32) -> u32 {
        let symbol = |cell: u32| (self.symbols >> (4 * cell)) as u32 & 15;
        symbol(first) + SYMBOLS as u32 * symbol(second)
    }
}

#[inline]
fn row(bits: u64) -> u32 {
    bits as u32 & 0xffff
}

#[inline]
fn square(bits: u64) -> u32 {
    bits as u32 & 0xff | (bits >> 8) as u32 & 0xff00
}

/// Fills in the first eight features. Each group has weights of its own.
#[inline]
fn index(features: &mut [u32], sixes: [[u32; 3]; 4], fours: [u32; 4]) {
    const PAIRS: u32 = SYMBOLS.pow(2) as u32;
    for group in 0..4 {
        let [a, b, c] = sixes[group];
        features[group] = (group * SIXES) as u32 + a + PAIRS * (b + PAIRS * c);
        features[4 + group] = (4 * SIXES + group * FOURS) as u32 + fours[group];
    }
}

/// In four running sums, so that no addition waits for the one before.
#[inline]
pub fn sum<const N: usize>(features: &[u32; N], weight: impl Fn(usize) -> f32) -> f32 {
    let (mut a, mut b, mut c, mut d) = (0.0, 0.0, 0.0, 0.0);
    for four in features.as_chunks::<4>().0 {
        a += weight(four[0] as usize);
        b += weight(four[1] as usize);
        c += weight(four[2] as usize);
        d += weight(four[3] as usize);
    }
    (a + b) + (c + d)
}

/// The weight that a stored byte stands for. The steps are finest near 0, where most weights are.
pub fn weight(byte: u8) -> f32 {
    let level = f32::from(byte as i8);
    level * (1.0 + level.abs() / 32.0) / 256.0
}

pub fn encode(weights: impl Iterator<Item = f32>) -> Vec<u8> {
    let level = |weight: f32| (16.0 * ((1.0 + 32.0 * weight.abs()).sqrt() - 1.0)).copysign(weight);
    let bytes: Vec<u8> = weights.map(|weight| level(weight).round() as i8 as u8).collect();
    compress_to_vec(&bytes, 9)
}

pub fn decode(file: &[u8]) -> Option<Box<[u8; WEIGHTS]>> {
    decompress_to_vec(file).ok()?.into_boxed_slice().try_into().ok()
}

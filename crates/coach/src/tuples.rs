//! The shape of the n-tuple network, and the file that holds its weights.
//!
//! A board's value is the sum of 32 weights: one for each of four groups of five cells, in each of
//! the board's eight symmetries. It estimates the points still to come after a slide.

use miniz_oxide::{deflate::compress_to_vec, inflate::decompress_to_vec};

use crate::bitboard::Bitboard;

const PER_TUPLE: usize = 1 << 20;
pub const WEIGHTS: usize = 4 * PER_TUPLE;
pub const FEATURES: usize = 32;

/// Weights are stored as 16-bit multiples of this many points.
pub const UNIT: f32 = 4.0;

/// The index of each weight that counts for this board.
#[inline]
pub fn features(board: Bitboard) -> [u32; FEATURES] {
    // A row and the cell below its first; three cells of a row and the two below the first two.
    let hook = |bits: u64| bits as u32 & 0xf_ffff;
    let block = |bits: u64| bits as u32 & 0xfff | (bits >> 4) as u32 & 0xf_f000;
    let symmetries = board.symmetries();
    let mut features = [0; FEATURES];
    for (i, bits) in symmetries.into_iter().enumerate() {
        let tuples = [hook(bits), hook(bits >> 16), block(bits), block(bits >> 16)];
        for (tuple, index) in tuples.into_iter().enumerate() {
            features[8 * tuple + i] = (tuple * PER_TUPLE) as u32 + index;
        }
    }
    features
}

/// All the low bytes and then all the high bytes, which deflate better apart.
pub fn encode(weights: &[f32]) -> Vec<u8> {
    let rounded = || weights.iter().map(|weight| ((weight / UNIT).round() as i16).to_le_bytes());
    let planes: Vec<u8> = rounded().map(|w| w[0]).chain(rounded().map(|w| w[1])).collect();
    compress_to_vec(&planes, 9)
}

pub fn decode(file: &[u8]) -> Option<Box<[i16; WEIGHTS]>> {
    let planes = decompress_to_vec(file).ok()?;
    let (low, high) = planes.split_at(planes.len() / 2);
    let weights = low.iter().zip(high).map(|(&low, &high)| i16::from_le_bytes([low, high]));
    weights.collect::<Box<[_]>>().try_into().ok()
}

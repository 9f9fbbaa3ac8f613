//! Boards up to 8x8 in two registers, a row to each 64-bit lane. Columns slide as the rows of the
//! transposed board.

use std::{arch::x86_64::*, mem::transmute};

use super::packed::Packed;
use crate::{Board, Dir, Size, WINNING_EXPONENT};

type Rows = [__m256i; 2];

#[derive(Clone, Copy)]
pub(super) struct Large {
    rows: Rows,
    slots: u64,
    size: Size,
}

const fn vectors(bytes: [u8; 64]) -> Rows {
    // SAFETY: both types are 64 bytes, and every bit pattern is valid for both.
    unsafe { transmute(bytes) }
}

/// Each slot's own number.
const SLOTS: Rows = {
    let (mut bytes, mut slot) = ([0; 64], 0);
    while slot < 64 {
        bytes[slot] = slot as u8;
        slot += 1;
    }
    vectors(bytes)
};

#[inline]
#[target_feature(enable = "avx2")]
fn transpose([top, bottom]: Rows) -> Rows {
    // Interleaves rows in pairs, then fours, then all eight.
    let pairs = _mm_setr_epi8(0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15);
    let pairs = _mm256_broadcastsi128_si256(pairs);
    let (top, bottom) = (_mm256_shuffle_epi8(top, pairs), _mm256_shuffle_epi8(bottom, pairs));
    let first = _mm256_permute2x128_si256::<0x20>(top, bottom);
    let second = _mm256_permute2x128_si256::<0x31>(top, bottom);
    let eights = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    [
        _mm256_permutevar8x32_epi32(_mm256_unpacklo_epi16(first, second), eights),
        _mm256_permutevar8x32_epi32(_mm256_unpackhi_epi16(first, second), eights),
    ]
}

/// Moves each line's tiles to its low end. A tile moves by the number of gaps below it, one bit of
/// that number at a time, and in that order no two tiles ever meet.
#[inline]
#[target_feature(enable = "avx2")]
fn compact(mut lines: __m256i) -> __m256i {
    let empty = _mm256_cmpeq_epi8(lines, _mm256_setzero_si256());
    let mut gaps = _mm256_abs_epi8(empty);
    gaps = _mm256_add_epi8(gaps, _mm256_slli_epi64::<8>(gaps));
    gaps = _mm256_add_epi8(gaps, _mm256_slli_epi64::<16>(gaps));
    gaps = _mm256_add_epi8(gaps, _mm256_slli_epi64::<32>(gaps));
    gaps = _mm256_andnot_si256(empty, gaps);
    for distance in [1, 2, 4] {
        let bit = _mm256_set1_epi8(distance);
        let moving = _mm256_cmpeq_epi8(_mm256_and_si256(gaps, bit), bit);
        let bits = _mm_cvtsi32_si128(8 * i32::from(distance));
        let shift = |bytes| {
            let moved = _mm256_srl_epi64(_mm256_and_si256(moving, bytes), bits);
            _mm256_or_si256(_mm256_andnot_si256(moving, bytes), moved)
        };
        (lines, gaps) = (shift(lines), shift(gaps));
    }
    lines
}

/// Slides four lines towards their low byte.
#[inline]
#[target_feature(enable = "avx2")]
fn slide_lines(lines: __m256i) -> __m256i {
    let lines = compact(lines);
    let equal = _mm256_cmpeq_epi8(lines, _mm256_srli_epi64::<8>(lines));
    let equal = _mm256_andnot_si256(_mm256_cmpeq_epi8(lines, _mm256_setzero_si256()), equal);
    // In a run of equal neighbours every other one merges, counted from the run's first. Adding 1
    // at the runs that start on an even byte carries through them, which tells them from the rest.
    let starts = _mm256_andnot_si256(_mm256_slli_epi64::<8>(equal), equal);
    let carried = _mm256_add_epi64(equal, _mm256_and_si256(starts, _mm256_set1_epi16(1)));
    let merges = _mm256_and_si256(equal, _mm256_xor_si256(carried, _mm256_set1_epi16(0xff)));
    compact(_mm256_andnot_si256(_mm256_slli_epi64::<8>(merges), _mm256_sub_epi8(lines, merges)))
}

/// For each line length, the shuffle that reverses a line. Length 0 leaves lines as they are.
const REVERSALS: [Rows; 9] = {
    let (mut all, mut length) = ([SLOTS; 9], 0);
    while length <= 8 {
        let (mut bytes, mut i) = ([0; 64], 0);
        while i < 64 {
            let depth = if i % 8 < length { length - 1 - i % 8 } else { i % 8 };
            bytes[i] = ((i & 8) + depth) as u8;
            i += 1;
        }
        all[length] = vectors(bytes);
        length += 1;
    }
    all
};

/// The top bit of each of the 64 bytes.
#[inline]
#[target_feature(enable = "avx2")]
fn bits([top, bottom]: Rows) -> u64 {
    u64::from(_mm256_movemask_epi8(top) as u32) | (_mm256_movemask_epi8(bottom) as u64) << 32
}

impl Packed for Large {
    unsafe fn pack(board: &Board) -> Large {
        let (size, mut bytes, mut slots) = (board.size(), [0; 64], 0);
        for (row, cells) in board.exponents().chunks(size.cols()).enumerate() {
            bytes[8 * row..][..cells.len()].copy_from_slice(cells);
            slots |= ((1 << cells.len()) - 1) << (8 * row);
        }
        Large { rows: vectors(bytes), slots, size }
    }

    unsafe fn unpack(self, board: &mut Board) {
        // SAFETY: both types are 64 bytes, and every bit pattern is valid for both.
        let bytes: [u8; 64] = unsafe { transmute(self.rows) };
        let rows = board.cells[..self.size.cells()].chunks_mut(self.size.cols());
        for (cells, row) in rows.zip(bytes.chunks(8)) {
            cells.copy_from_slice(&row[..cells.len()]);
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn slide(self, dir: Dir) -> Option<Large> {
        // Moves are too random to predict, so both ways are computed and one is picked.
        let vertical = _mm256_set1_epi8(-i8::from(!dir.is_horizontal()));
        let turn = |rows: Rows| {
            let turned = transpose(rows);
            [0, 1].map(|half| _mm256_blendv_epi8(rows[half], turned[half], vertical))
        };
        let lengths = [0, 0, self.size.cols(), self.size.rows()];
        let [reversal, _] = REVERSALS[lengths[dir as usize]];
        let slide = |lines| {
            _mm256_shuffle_epi8(slide_lines(_mm256_shuffle_epi8(lines, reversal)), reversal)
        };
        let [top, bottom] = turn(self.rows);
        let rows = turn([slide(top), slide(bottom)]);
        let same = [0, 1].map(|half| _mm256_cmpeq_epi8(rows[half], self.rows[half]));
        (bits(same) != u64::MAX).then_some(Large { rows, ..self })
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn empties(self) -> u64 {
        bits(self.rows.map(|rows| _mm256_cmpeq_epi8(rows, _mm256_setzero_si256()))) & self.slots
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn with(self, slot: u32, exponent: u8) -> Large {
        let (slot, tile) = (_mm256_set1_epi8(slot as i8), _mm256_set1_epi8(exponent as i8));
        let place = |half: usize| {
            _mm256_blendv_epi8(self.rows[half], tile, _mm256_cmpeq_epi8(SLOTS[half], slot))
        };
        Large { rows: [place(0), place(1)], ..self }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn is_won(self) -> bool {
        let below = _mm256_set1_epi8(WINNING_EXPONENT as i8 - 1);
        bits(self.rows.map(|rows| _mm256_cmpgt_epi8(rows, below))) != 0
    }

    fn slots(self) -> u64 {
        self.slots
    }
}

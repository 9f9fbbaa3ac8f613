//! Boards up to 4x4 in one register. A shuffle turns any move into four 32-bit lines that slide
//! towards their low byte, so no branch depends on the direction.

use std::{arch::x86_64::*, mem::transmute, sync::LazyLock};

use super::packed::Packed;
use crate::{Board, Dir, Size, WINNING_EXPONENT};

/// In a shuffle, this index gives a zero byte.
const NONE: u8 = 0x80;

/// For each move, the shuffle from cells to lines and the one back.
type Shuffles = [[[u8; 16]; 2]; 4];

static SHUFFLES: LazyLock<[[Shuffles; 3]; 3]> = LazyLock::new(|| {
    [2, 3, 4].map(|rows| {
        [2, 3, 4].map(|cols| {
            let size = Size::new(rows, cols).expect("these sizes are valid");
            Dir::ALL.map(|dir| {
                let (mut to_lines, mut to_cells) = ([NONE; 16], [NONE; 16]);
                let (lines, length) = size.lines(dir);
                for (line, depth) in (0..lines).flat_map(|l| (0..length).map(move |d| (l, d))) {
                    let cell = size.cell(dir, line, depth);
                    to_lines[4 * line + depth] = cell as u8;
                    to_cells[cell] = (4 * line + depth) as u8;
                }
                [to_lines, to_cells]
            })
        })
    })
});

#[derive(Clone, Copy)]
pub(super) struct Small {
    cells: __m128i,
    slots: u64,
    shuffles: &'static Shuffles,
}

const fn vector(bytes: [u8; 16]) -> __m128i {
    // SAFETY: both types are 16 bytes, and every bit pattern is valid for both.
    unsafe { transmute(bytes) }
}

/// Where `holes` marks byte `AT` of a line, moves the bytes above it down by one.
#[inline]
#[target_feature(enable = "avx2")]
fn close_hole<const AT: usize>(lines: __m128i, holes: __m128i) -> __m128i {
    let spread = const {
        let (mut indexes, mut i) = ([NONE; 16], 0);
        while i < 16 {
            if i % 4 >= AT {
                indexes[i] = (i / 4 * 4 + AT) as u8;
            }
            i += 1;
        }
        vector(indexes)
    };
    _mm_blendv_epi8(lines, _mm_srli_epi32::<8>(lines), _mm_shuffle_epi8(holes, spread))
}

impl Packed for Small {
    unsafe fn pack(board: &Board) -> Small {
        let size = board.size();
        Small {
            cells: vector(std::array::from_fn(|cell| board.cells[cell])),
            slots: (1 << size.cells()) - 1,
            shuffles: &SHUFFLES[size.rows() - 2][size.cols() - 2],
        }
    }

    unsafe fn unpack(self, board: &mut Board) {
        // SAFETY: both types are 16 bytes, and every bit pattern is valid for both.
        let bytes: [u8; 16] = unsafe { transmute(self.cells) };
        board.cells[..16].copy_from_slice(&bytes);
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn slide(self, dir: Dir) -> Option<Small> {
        let [to_lines, to_cells] = self.shuffles[dir as usize];
        let zero = _mm_setzero_si128();
        let before = _mm_shuffle_epi8(self.cells, vector(to_lines));

        let holes = _mm_cmpeq_epi8(before, zero);
        let lines = close_hole::<0>(close_hole::<1>(close_hole::<2>(before, holes), holes), holes);

        // A tile equal to the next one merges, unless the tile before it already took it.
        let equal = _mm_cmpeq_epi8(lines, _mm_srli_epi32::<8>(lines));
        let equal = _mm_andnot_si128(_mm_cmpeq_epi8(lines, zero), equal);
        let first = _mm_andnot_si128(_mm_slli_epi32::<8>(equal), equal);
        let merges = _mm_andnot_si128(_mm_slli_epi32::<8>(first), equal);
        let holes = _mm_slli_epi32::<8>(merges);
        let lines = _mm_andnot_si128(holes, _mm_sub_epi8(lines, merges));
        let lines = close_hole::<1>(close_hole::<2>(lines, holes), holes);

        let moved = _mm_movemask_epi8(_mm_cmpeq_epi8(lines, before)) != 0xffff;
        moved.then_some(Small { cells: _mm_shuffle_epi8(lines, vector(to_cells)), ..self })
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn empties(self) -> u64 {
        _mm_movemask_epi8(_mm_cmpeq_epi8(self.cells, _mm_setzero_si128())) as u64 & self.slots
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn with(self, slot: u32, exponent: u8) -> Small {
        let slots = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        let here = _mm_cmpeq_epi8(slots, _mm_set1_epi8(slot as i8));
        let tile = _mm_and_si128(here, _mm_set1_epi8(exponent as i8));
        Small { cells: _mm_or_si128(self.cells, tile), ..self }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    unsafe fn is_won(self) -> bool {
        let won = _mm_cmpgt_epi8(self.cells, _mm_set1_epi8(WINNING_EXPONENT as i8 - 1));
        _mm_movemask_epi8(won) != 0
    }

    fn slots(self) -> u64 {
        self.slots
    }
}

//! A 4x4 board in 64 bits, four to a cell.

use std::sync::LazyLock;

use tilefold_rules::{Board, Dir, Size};

/// The largest exponent that may still merge: the result has to fit in four bits.
const LARGEST: u8 = 14;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

/// For each row: the row after sliding left, after sliding right, and the points of either.
static ROWS: LazyLock<Box<[(u16, u16, u32); 1 << 16]>> = LazyLock::new(|| {
    let slide = |row: u16, dir| {
        let board = Bitboard(row.into()).to_board();
        match board.slide(dir) {
            Some((next, points)) if next.top() <= LARGEST + 1 => {
                (Bitboard::pack(next.exponents()).0 as u16, points as u32)
            }
            _ => (row, 0),
        }
    };
    let entry = |row| {
        let ((left, points), (right, _)) = (slide(row, Dir::Left), slide(row, Dir::Right));
        (left, right, points)
    };
    let rows: Box<[_]> = (0..=u16::MAX).map(entry).collect();
    rows.try_into().expect("there is an entry for every row")
});

impl Bitboard {
    /// Huge tiles are made smaller by closing gaps in the exponents, which keeps equal tiles equal
    /// and the others apart. `None` if the board is not 4x4, or has too few gaps.
    pub fn new(board: &Board) -> Option<Bitboard> {
        let mut cells: [u8; 16] = board.exponents().try_into().ok()?;
        if board.size() != Size::STANDARD {
            return None;
        }
        for top in (LARGEST + 1..=board.top()).rev() {
            let gap = (3..top).rev().find(|exponent| !cells.contains(exponent))?;
            cells = cells.map(|exponent| exponent - u8::from(exponent > gap));
        }
        Some(Bitboard::pack(&cells))
    }

    fn pack(cells: &[u8]) -> Bitboard {
        Bitboard(cells.iter().rev().fold(0, |bits, &exponent| bits << 4 | u64::from(exponent)))
    }

    fn to_board(self) -> Board {
        let cells: [u8; 16] = std::array::from_fn(|cell| (self.0 >> (4 * cell)) as u8 & 15);
        Board::new(Size::STANDARD, &cells).expect("four bits are a valid exponent")
    }

    /// For each of [`Dir::ALL`], the board before its spawn and the points. A blocked move gives the same board.
    #[inline]
    pub fn slid(self) -> [(u64, u32); 4] {
        let rows = &**ROWS;
        let both_ways = |board: Bitboard| {
            [0, 16, 32, 48].iter().fold((0, 0, 0), |(left, right, points), shift| {
                let row = rows[usize::from((board.0 >> shift) as u16)];
                (
                    left | u64::from(row.0) << shift,
                    right | u64::from(row.1) << shift,
                    points + row.2,
                )
            })
        };
        let (left, right, across) = both_ways(self);
        let (up, down, along) = both_ways(self.transposed());
        let (up, down) = (Bitboard(up).transposed(), Bitboard(down).transposed());
        [(left, across), (up.0, along), (right, across), (down.0, along)]
    }

    /// The lowest bit of each empty cell.
    #[inline]
    pub fn empties(self) -> u64 {
        let any = self.0 | self.0 >> 2;
        !(any | any >> 1) & 0x1111_1111_1111_1111
    }

    /// All eight turns and reflections.
    #[inline]
    pub fn symmetries(self) -> [u64; 8] {
        let mirror = |b: u64| {
            let b = (b & 0x00ff_00ff_00ff_00ff) << 8 | (b >> 8) & 0x00ff_00ff_00ff_00ff;
            (b & 0x0f0f_0f0f_0f0f_0f0f) << 4 | (b >> 4) & 0x0f0f_0f0f_0f0f_0f0f
        };
        let flip = |b: u64| {
            ((b & 0x0000_ffff_0000_ffff) << 16 | (b >> 16) & 0x0000_ffff_0000_ffff).rotate_left(32)
        };
        let (a, b) = (self.0, self.transposed().0);
        [a, mirror(a), flip(a), flip(mirror(a)), b, mirror(b), flip(b), flip(mirror(b))]
    }

    #[inline]
    pub fn transposed(self) -> Bitboard {
        let swap = |bits: u64, mask: u64, distance: u32| {
            let differing = (bits ^ bits >> distance) & mask;
            bits ^ differing ^ differing << distance
        };
        Bitboard(swap(swap(self.0, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24))
    }
}

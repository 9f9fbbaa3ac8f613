//! Tiles on a grid, and how they slide.

use std::fmt::{self, Write};

use serde::{Serialize, Serializer};

use crate::{Dir, Error, Size, Spawn, WINNING_EXPONENT};

/// An exponent for each cell, row by row from the top left; 0 is empty.
/// As text (its *cells*) it is one base-36 digit a cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board {
    size: Size,
    /// Zero beyond `size.cells()`.
    pub(crate) cells: [u8; Size::MAX_CELLS],
}

impl Board {
    pub const fn empty(size: Size) -> Board {
        Board { size, cells: [0; Size::MAX_CELLS] }
    }

    pub fn new(size: Size, exponents: &[u8]) -> Result<Board, Error> {
        if exponents.len() != size.cells() {
            return Err(size.wrong_count(exponents.len()));
        }
        if let Some(cell) = exponents.iter().position(|&exponent| exponent >= 36) {
            return Err(Error::CellDigit(cell + 1));
        }
        let mut board = Board::empty(size);
        board.cells[..exponents.len()].copy_from_slice(exponents);
        Ok(board)
    }

    pub fn parse(size: Size, cells: &str) -> Result<Board, Error> {
        let exponent = |digit: char| digit.to_digit(36).map_or(u8::MAX, |value| value as u8);
        let digits = cells.trim().chars();
        // Counted first, since the text may be most of a huge file.
        match digits.clone().count() {
            found if found != size.cells() => Err(size.wrong_count(found)),
            _ => Board::new(size, &digits.map(exponent).collect::<Vec<_>>()),
        }
    }

    pub const fn size(&self) -> Size {
        self.size
    }

    pub fn exponents(&self) -> &[u8] {
        &self.cells[..self.size.cells()]
    }

    /// The exponent of the largest tile.
    pub fn top(&self) -> u8 {
        self.cells.into_iter().max().unwrap_or(0)
    }

    pub fn is_won(&self) -> bool {
        self.top() >= WINNING_EXPONENT
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = u8> + '_ {
        self.exponents().iter().zip(0..).filter(|(exponent, _)| **exponent == 0).map(|(_, i)| i)
    }

    pub fn has_move(&self) -> bool {
        if self.exponents().contains(&0) {
            return self.top() > 0;
        }
        [Dir::Left, Dir::Up].into_iter().any(|dir| self.slide(dir).is_some())
    }

    /// This board with a new tile. The cell must be one of [`Board::empty_cells`].
    #[must_use]
    pub fn with(mut self, Spawn(cell, exponent): Spawn) -> Board {
        self.cells[usize::from(cell)] = exponent;
        self
    }

    /// The board after a move, before its spawn, and the points scored. `None` if it is blocked.
    #[inline]
    pub fn slide(&self, dir: Dir) -> Option<(Board, u64)> {
        self.slide_traced(dir, |_, _, _| {})
    }

    /// [`Board::slide`], telling `trace` each tile's cell before and after, and whether it merged
    /// into the tile before it.
    #[inline]
    pub(crate) fn slide_traced(
        &self,
        dir: Dir,
        mut trace: impl FnMut(u8, u8, bool),
    ) -> Option<(Board, u64)> {
        let mut next = Board::empty(self.size);
        let mut points = 0;
        let (lines, length) = self.size.lines(dir);
        for line in 0..lines {
            let mut filled = 0;
            // The last tile put down in this line, while it may still merge.
            let mut open = 0;
            for depth in 0..length {
                let from = self.size.cell(dir, line, depth);
                let tile = self.cells[from];
                if tile == 0 {
                    continue;
                }
                let merges = tile == open;
                if merges {
                    points += 2u64 << tile;
                    open = 0;
                } else {
                    filled += 1;
                    open = tile;
                }
                let to = self.size.cell(dir, line, filled - 1);
                next.cells[to] = tile + u8::from(merges);
                trace(from as u8, to as u8, merges);
            }
        }
        (next.cells != self.cells).then_some((next, points))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.exponents()
            .iter()
            .try_for_each(|&e| f.write_char(char::from_digit(e.into(), 36).unwrap_or('z')))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {self}", self.size)
    }
}

impl Serialize for Board {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

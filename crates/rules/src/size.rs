//! The shape of a board.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{Dir, Error, error::excerpt};

/// Rows by columns, each from 2 to 8.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct Size {
    rows: u8,
    cols: u8,
}

impl Size {
    pub const STANDARD: Size = Size { rows: 4, cols: 4 };
    pub const MAX_CELLS: usize = 64;

    pub fn new(rows: usize, cols: usize) -> Result<Size, Error> {
        if (2..=8).contains(&rows) && (2..=8).contains(&cols) {
            Ok(Size { rows: rows as u8, cols: cols as u8 })
        } else {
            Err(Error::Size(format!("{rows}x{cols}")))
        }
    }

    /// The square size with this many cells, if there is one.
    pub fn square(cells: usize) -> Option<Size> {
        let side = cells.isqrt();
        Size::new(side, side).ok().filter(|size| size.cells() == cells)
    }

    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    pub const fn cols(self) -> usize {
        self.cols as usize
    }

    pub const fn cells(self) -> usize {
        self.rows() * self.cols()
    }

    /// The error for `found` cells on a board of this size.
    pub(crate) fn wrong_count(self, found: usize) -> Error {
        Error::CellCount { rows: self.rows(), cols: self.cols(), found }
    }

    /// How many lines slide in this move, and how long each is.
    pub const fn lines(self, dir: Dir) -> (usize, usize) {
        if dir.is_horizontal() { (self.rows(), self.cols()) } else { (self.cols(), self.rows()) }
    }

    /// The cell of `line` that is `depth` cells from the wall that `dir` moves towards.
    pub const fn cell(self, dir: Dir, line: usize, depth: usize) -> usize {
        let (rows, cols) = (self.rows(), self.cols());
        match dir {
            Dir::Left => line * cols + depth,
            Dir::Right => line * cols + (cols - 1 - depth),
            Dir::Up => depth * cols + line,
            Dir::Down => (rows - 1 - depth) * cols + line,
        }
    }
}

impl Default for Size {
    fn default() -> Size {
        Size::STANDARD
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}x{}", self.rows, self.cols))
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Size, Error> {
        let parse = || {
            let (rows, cols) = text.split_once(['x', 'X', '×'])?;
            Size::new(rows.trim().parse().ok()?, cols.trim().parse().ok()?).ok()
        };
        parse().ok_or_else(|| Error::Size(excerpt(text)))
    }
}

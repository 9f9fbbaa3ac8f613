//! The four moves.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{Error, error::excerpt};

/// A move. The numbers are stored in files, so they never change.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
#[repr(u8)]
pub enum Dir {
    Left = 0,
    Up = 1,
    Right = 2,
    Down = 3,
}

impl Dir {
    pub const ALL: [Dir; 4] = [Dir::Left, Dir::Up, Dir::Right, Dir::Down];

    /// The move that the two lowest bits stand for.
    pub const fn from_bits(bits: u8) -> Dir {
        Dir::ALL[(bits & 3) as usize]
    }

    pub const fn letter(self) -> char {
        b"LURD"[self as usize] as char
    }

    pub const fn name(self) -> &'static str {
        ["Left", "Up", "Right", "Down"][self as usize]
    }

    pub fn from_letter(letter: char) -> Option<Dir> {
        Dir::ALL.into_iter().find(|dir| dir.letter() == letter.to_ascii_uppercase())
    }

    pub const fn is_horizontal(self) -> bool {
        matches!(self, Dir::Left | Dir::Right)
    }

    /// Reads a log such as `LURD`, in either case. White space is skipped.
    pub fn parse_log(text: &str) -> Result<Vec<Dir>, Error> {
        let letters = text.chars().filter(|letter| !letter.is_whitespace());
        letters
            .zip(1..)
            .map(|(found, number)| {
                Dir::from_letter(found).ok_or(Error::MoveLetter { number, found })
            })
            .collect()
    }
}

impl fmt::Display for Dir {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.letter().fmt(f)
    }
}

impl FromStr for Dir {
    type Err = Error;

    fn from_str(text: &str) -> Result<Dir, Error> {
        text.parse().ok().and_then(Dir::from_letter).ok_or_else(|| Error::Dir(excerpt(text)))
    }
}

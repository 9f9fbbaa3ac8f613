//! The three rule sets.

use std::{fmt, str::FromStr};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{Board, Error, error::excerpt};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    SerializeDisplay,
    DeserializeFromStr,
)]
pub enum Rules {
    #[default]
    Classic,
    /// Half of the spawns are 4s, and 2048 ends the game.
    Sprint,
    /// Two spawns after each move.
    Double,
}

impl Rules {
    pub const ALL: [Rules; 3] = [Rules::Classic, Rules::Sprint, Rules::Double];

    pub const fn name(self) -> &'static str {
        match self {
            Rules::Classic => "classic",
            Rules::Sprint => "sprint",
            Rules::Double => "double",
        }
    }

    pub const fn percent_fours(self) -> u8 {
        if matches!(self, Rules::Sprint) { 50 } else { 10 }
    }

    pub const fn spawns_per_move(self) -> usize {
        if matches!(self, Rules::Double) { 2 } else { 1 }
    }

    pub const fn ends_at_win(self) -> bool {
        matches!(self, Rules::Sprint)
    }

    pub fn is_over(self, board: &Board) -> bool {
        (self.ends_at_win() && board.is_won()) || !board.has_move()
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rules, Error> {
        Rules::ALL
            .into_iter()
            .find(|rules| rules.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| Error::Rules(excerpt(text)))
    }
}

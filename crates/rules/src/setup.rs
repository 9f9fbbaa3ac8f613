//! Everything about a game that is fixed before its first move.

use std::{fmt, str::FromStr, sync::Arc};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::{
    Board, Error, MAX_START_EXPONENT, MAX_START_SCORE, Rules, Size, Spawn, error::excerpt,
};

/// Decides every spawn of a game. It is a decimal string in JSON, whose numbers cannot hold it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, SerializeDisplay, DeserializeFromStr)]
pub struct Seed(pub u64);

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Seed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Seed, Error> {
        text.trim().parse().map(Seed).map_err(|_| Error::Seed(excerpt(text)))
    }
}

/// Where new tiles come from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Spawns {
    Seeded(Seed),
    /// Every spawn after the start position, in order. Such a game cannot be extended.
    Recorded(Arc<[Spawn]>),
}

/// Unchecked until `Game::new` takes it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setup {
    pub rules: Rules,
    pub size: Size,
    /// Without one, the game starts with two spawns.
    pub start: Option<Board>,
    pub start_score: u64,
    pub spawns: Spawns,
}

impl Setup {
    pub fn seeded(rules: Rules, size: Size, seed: Seed) -> Setup {
        Setup { rules, size, start: None, start_score: 0, spawns: Spawns::Seeded(seed) }
    }

    pub fn recorded(rules: Rules, start: Board, start_score: u64, spawns: Vec<Spawn>) -> Setup {
        let spawns = Spawns::Recorded(spawns.into());
        Setup { rules, size: start.size(), start: Some(start), start_score, spawns }
    }

    pub fn seed(&self) -> Option<Seed> {
        match self.spawns {
            Spawns::Seeded(seed) => Some(seed),
            Spawns::Recorded(_) => None,
        }
    }

    pub fn recorded_spawns(&self) -> Option<&[Spawn]> {
        match &self.spawns {
            Spawns::Seeded(_) => None,
            Spawns::Recorded(spawns) => Some(spawns),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.start_score > MAX_START_SCORE {
            return Err(Error::StartScore);
        }
        match self.start {
            None if self.seed().is_none() => Err(Error::NoStart),
            Some(start) if start.size() != self.size => {
                Err(self.size.wrong_count(start.size().cells()))
            }
            Some(start) if start.top() == 0 => Err(Error::EmptyStart),
            Some(start) if start.top() > MAX_START_EXPONENT => Err(Error::StartTile(start.top())),
            _ => Ok(()),
        }
    }
}

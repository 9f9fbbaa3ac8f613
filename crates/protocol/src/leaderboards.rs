//! HTTP bodies and queries of leaderboards and players' pages. Times are milliseconds.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use tilefold_rules::{Name, Rules, Size};

use crate::{Code, Id, RaceInfo, Refusal};

/// What a leaderboard is ordered by. It is written as `score`, or as a tile such as `2048`.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    SerializeDisplay,
    DeserializeFromStr,
)]
pub enum Measure {
    #[default]
    Score,
    /// The least time to the tile with this exponent.
    TimeTo(u8),
}

impl Measure {
    /// The smallest tile that has a leaderboard is 512.
    pub const FIRST_EXPONENT: u8 = 9;
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Measure::Score => f.pad("score"),
            Measure::TimeTo(exponent) => (1u64 << exponent).fmt(f),
        }
    }
}

impl FromStr for Measure {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Measure, Refusal> {
        let first = 1 << Measure::FIRST_EXPONENT;
        match text.parse::<u64>() {
            _ if text == "score" => Ok(Measure::Score),
            Ok(tile) if tile.is_power_of_two() && tile >= first => {
                Ok(Measure::TimeTo(tile.ilog2() as u8))
            }
            _ => Err(Code::BadRequest
                .because(format!("a leaderboard is by score, or by a tile from {first} up"))),
        }
    }
}

/// The week starts on Monday, and both it and the month go by UTC.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LeaderboardPeriod {
    #[default]
    All,
    Month,
    Week,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct LeaderboardQuery {
    pub rules: Rules,
    pub size: Size,
    /// `score`, or a tile from 512 up for the least time to it.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub by: Measure,
    pub period: LeaderboardPeriod,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Leaderboard {
    /// The players on it.
    pub total: usize,
    /// One page, and after it the key's own row if that is not on the page.
    pub rows: Vec<LeaderboardRow>,
    /// The key's own best games of those that could be on it, the best first.
    pub my_games: Vec<RankedResult>,
}

/// A player, with their best game.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LeaderboardRow {
    /// Equal results share a rank.
    pub rank: usize,
    /// A public id, from which no key or follow link can be worked out.
    pub player: Id,
    pub name: Name,
    #[serde(flatten)]
    pub result: RankedResult,
    pub mine: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RankedResult {
    pub game: Id,
    pub score: u64,
    /// From the first move to the leaderboard's tile; by score, to the last move.
    pub time: u64,
    /// The moment of the last move, since 1970. It decides the week and the month.
    pub ended_at: i64,
}

/// Where a game stands on each leaderboard on which it is its player's row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Placings {
    /// Whether the game counts: it is ranked, has ended, and has not been taken off.
    pub counts: bool,
    /// By score first, and the longest period first.
    pub placings: Vec<Placing>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Placing {
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub by: Measure,
    pub period: LeaderboardPeriod,
    pub rank: usize,
    pub total: usize,
    /// The rank that the player would have without this game, if any.
    pub rank_without: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerPage {
    pub player: Id,
    pub name: Name,
    pub mine: bool,
    /// Their row on each all-time leaderboard.
    pub bests: Vec<RankedBest>,
    /// The listed races in which they came first, second or third, the newest first. The standings
    /// of each are their row alone.
    pub podiums: Vec<RaceInfo>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RankedBest {
    pub rules: Rules,
    pub size: Size,
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub by: Measure,
    pub rank: usize,
    #[serde(flatten)]
    pub result: RankedResult,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewName {
    pub name: Name,
}

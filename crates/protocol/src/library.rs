//! HTTP bodies and queries for importing, exporting several games, and a player's progress.

use std::{collections::BTreeSet, path::Path};

use jiff::{
    Timestamp,
    tz::{Offset, TimeZone},
};
use serde::{Deserialize, Serialize};
use tilefold_replay::Replay;
use tilefold_rules::{Rules, Size};

use crate::{BestSplit, Code, GameInfo, Id, MAX_TITLE_CHARS, Position, Refusal};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ImportOptions {
    /// The file's name, which titles a game that brings no title.
    pub file: Option<String>,
    /// An imported game with the same moves and tiles is the same game, even if only one of the two
    /// has its seed.
    pub by_tiles: bool,
}

impl ImportOptions {
    /// The file's own title, or else its name without folders and ending.
    pub fn title_for(&self, own: &str) -> String {
        let stem = self.file.as_ref().and_then(|file| Path::new(file).file_stem()?.to_str());
        // AndStatus gives its files two endings.
        let stem = stem.map(|stem| stem.trim_end_matches(".game2048"));
        let title = if own.trim().is_empty() { stem.unwrap_or_default() } else { own };
        String::from_iter(title.trim().chars().take(MAX_TITLE_CHARS)).trim_end().into()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Imported {
    #[serde(flatten)]
    pub game: GameInfo,
    /// The library had this game, so no other was added.
    #[serde(default)]
    pub already_here: bool,
    /// The file was a longer copy of that game, which now has its moves.
    #[serde(default)]
    pub extended: bool,
}

/// What a file holds.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Preview {
    pub rules: Rules,
    pub size: Size,
    pub title: String,
    #[serde(flatten)]
    pub position: Position,
}

impl From<Replay> for Preview {
    fn from(replay: Replay) -> Preview {
        let (setup, position) = (replay.game.setup(), replay.game.position().into());
        Preview { rules: setup.rules, size: setup.size, title: replay.title, position }
    }
}

/// Games to export together.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewArchive {
    pub games: Vec<Id>,
    /// The minutes east of UTC at which the files are dated. Without it, the server's own zone is used.
    pub utc_offset: Option<i16>,
}

impl NewArchive {
    pub const MAX_GAMES: usize = 500;

    pub fn zone(&self) -> TimeZone {
        let offset =
            self.utc_offset.and_then(|minutes| Offset::from_seconds(i32::from(minutes) * 60).ok());
        offset.map_or_else(TimeZone::system, TimeZone::fixed)
    }

    /// Each game once, in the archive's order.
    pub fn checked(self) -> Result<BTreeSet<Id>, Refusal> {
        if !(1..=Self::MAX_GAMES).contains(&self.games.len()) {
            let why = format!("an archive holds 1 to {} games", Self::MAX_GAMES);
            return Err(Code::BadRequest.because(why));
        }
        Ok(BTreeSet::from_iter(self.games))
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ProgressQuery {
    /// With `size`, it picks the games. Without them, they are those of the commonest kind.
    pub rules: Option<Rules>,
    pub size: Option<Size>,
    /// Counts in the imported games that start from a new board.
    pub imported: bool,
}

/// How a player has done with one rule set and size.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct PlayerProgress {
    /// Every rule set and size that has games which count, the commonest first.
    pub kinds: Vec<KindCount>,
    /// How many games of any kind `imported` counts in, or would.
    pub imported: usize,
    /// How many of those have these rules and this size.
    pub imported_of_kind: usize,
    pub rules: Rules,
    pub size: Size,
    pub games: usize,
    /// The games that are over.
    pub finished: usize,
    /// The mean score of those.
    pub average: Option<f64>,
    pub best: u64,
    pub best_unaided: u64,
    /// The games that have an accuracy, and its mean.
    pub analysed: usize,
    pub accuracy: Option<f64>,
    /// The scores of the games that are over, in the order of play.
    pub scores: Vec<Period>,
    /// The accuracies of the games that are analysed, in the order of play.
    pub accuracies: Vec<Period>,
    /// For each tile up to the largest.
    pub reached: Vec<Reached>,
    /// The shortest time to each top tile.
    pub best_splits: Vec<BestSplit>,
    /// The games that `best_splits` leaves out so far. Each request works through more.
    pub untimed: usize,
    /// How the games that are over ended, by their two largest tiles.
    pub endings: Vec<Ending>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct KindCount {
    pub rules: Rules,
    pub size: Size,
    pub games: usize,
}

/// Games in a row, as one point of a plot.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Period {
    /// When the last was played.
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub until: Timestamp,
    pub games: usize,
    pub average: f64,
    /// The best of these and of all before them.
    pub best: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reached {
    pub exponent: u8,
    /// The games that made this tile.
    pub games: usize,
    /// Those, and the ones that ended without it.
    pub of: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Ending {
    /// Exponents.
    pub top: u8,
    pub second: u8,
    pub games: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DeletedGames {
    /// The latest first.
    pub games: Vec<DeletedGame>,
}

/// A game whose deletion can still be undone.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DeletedGame {
    #[serde(flatten)]
    pub game: GameInfo,
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub deleted_at: Timestamp,
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub expires_at: Timestamp,
}

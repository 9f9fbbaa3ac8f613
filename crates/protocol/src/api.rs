//! HTTP bodies and queries about games, a player and the server.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Name, Rules, Seed, Size};

use crate::{FoundNote, Id, Key, Position, Refusal, Repair};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NewGame {
    pub rules: Rules,
    pub size: Size,
    pub seed: Option<Seed>,
    pub start: Option<String>,
    pub start_score: u64,
    pub name: Option<Name>,
    pub public: bool,
    /// Labels the game as a bot's.
    pub bot: bool,
    /// Deals a game for the leaderboards, under a race's restrictions. It takes no seed or start.
    pub ranked: bool,
}

/// How a game came to be. Only `Standard` games count towards best scores.
/// The store keeps a variant's index in this list, so new ones go last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Standard,
    ChosenSeed,
    Fork,
    Imported,
    Bot,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameInfo {
    pub id: Id,
    pub rules: Rules,
    pub size: Size,
    /// Only for the owner, until the game is over.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Seed"))]
    pub seed: Option<Seed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub start: Option<String>,
    pub start_score: u64,
    pub origin: Origin,
    /// The spawns are recorded, so the game cannot be played on.
    pub recorded: bool,
    pub mine: bool,
    #[serde(default)]
    pub rights: Rights,
    /// The race that it is an entrant's game in.
    pub race: Option<Id>,
    /// Whether that race is a ranked game's, which has no other entrant.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ranked: bool,
    pub name: Name,
    /// Empty if it has none, or if the viewer may not read it. Like a name, it may hold any character.
    #[serde(default)]
    pub title: String,
    /// Whether others may read its title and its notes.
    #[serde(default)]
    pub share_notes: bool,
    /// For its owner: where it was forked. That game may have been deleted since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "ForkedFrom"))]
    pub parent: Option<ForkedFrom>,
    pub public: bool,
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub played_at: Timestamp,
    pub undos: u64,
    pub hints: u64,
    /// The score before the first undo or hint.
    pub unaided: u64,
    /// Milliseconds played.
    pub time: u64,
    /// What its clock shows, if time has been spent since its last move. A list leaves it out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "u64"))]
    pub clock: Option<u64>,
    #[serde(flatten)]
    pub position: Position,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ForkedFrom {
    pub game: Id,
    pub ply: usize,
}

/// What the key that asks may do with a game, as it stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Rights {
    /// Play it as a person. A bot's game is played by the bot.
    pub play: bool,
    /// Undo and redo.
    #[serde(default)]
    pub undo: bool,
    /// Rename it, make it public, or delete it.
    pub edit: bool,
    pub hint: bool,
    pub analyse: bool,
    /// Whether an analysis would count as a hint.
    pub analysis_is_hint: bool,
    pub fork: bool,
    /// See its seed.
    pub seed: bool,
    /// Whether it counts towards its owner's bests.
    pub counts: bool,
}

/// A game among its owner's games that count, with the same rules and size.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameRank {
    /// Its place by score, if it counts. Equal scores share a place.
    pub rank: Option<usize>,
    pub of: usize,
    /// The score that the place goes by: the highest that the game has had.
    #[serde(default)]
    pub peak: u64,
    /// The best score of the others; 0 if there are none.
    pub best: u64,
    /// The others' shortest time to each top tile.
    pub best_splits: Vec<BestSplit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct BestSplit {
    pub exponent: u8,
    /// Milliseconds played.
    pub time: u64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameEdit {
    pub name: Option<Name>,
    pub public: Option<bool>,
    /// An empty one removes it.
    pub title: Option<String>,
    pub share_notes: Option<bool>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewFork {
    pub at: usize,
    /// With `moves`, it keeps a line that was tried.
    pub seed: Option<Seed>,
    pub moves: Option<String>,
    pub name: Option<Name>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct ListQuery {
    pub sort: Sort,
    pub rules: Option<Rules>,
    pub size: Option<Size>,
    pub status: Option<Status>,
    pub origin: Option<Origin>,
    /// Leaves out standard games in which no move was ever made.
    pub played: bool,
    /// Each of its words must be in the title or in a note, in upper or lower case.
    pub search: Option<String>,
    pub offset: usize,
    pub limit: usize,
}

impl ListQuery {
    pub const MAX_LIMIT: usize = 1000;
}

impl Default for ListQuery {
    fn default() -> ListQuery {
        let sort = Sort::Newest;
        ListQuery {
            sort,
            rules: None,
            size: None,
            status: None,
            origin: None,
            played: false,
            search: None,
            offset: 0,
            limit: 50,
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    Newest,
    Oldest,
    Score,
    Top,
    Moves,
    // Like `newest`, but an imported game goes by when it was imported.
    Added,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Unfinished,
    Won,
    Over,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameList {
    /// How many games pass the filters.
    pub total: usize,
    pub games: Vec<GameInfo>,
    pub damaged: Vec<Id>,
    #[serde(default)]
    pub notes: Vec<FoundNote>,
}

/// A player's standard games with one rule set and size.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Stats {
    pub rules: Rules,
    pub size: Size,
    pub games: usize,
    /// The games that are won or over. The win rate is `wins / decided`.
    pub decided: usize,
    pub wins: usize,
    pub best: u64,
    pub best_unaided: u64,
    /// The newest games' times and scores, oldest first.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<(String, u64)>"))]
    pub scores: Vec<(Timestamp, u64)>,
}

/// What the server knows of the key that asks.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Me {
    /// The player's public id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Id"))]
    pub player: Option<Id>,
    /// The player's name, once they have given one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Name"))]
    pub name: Option<Name>,
    pub channel: Id,
    /// The game that was played last.
    pub current: Option<Id>,
    /// The address for links, where it differs from the one that was asked.
    pub link_base: Option<String>,
    /// Only the local key gets this, because only it can switch sharing.
    pub share: Option<Share>,
    /// For the local key: the last repair of the data folder, until it is dismissed.
    pub repair: Option<Repair>,
    /// Whether games can only be read for now, as on a full disk.
    #[serde(default)]
    pub read_only: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Share {
    pub on: bool,
    pub url: Option<String>,
    /// An SVG of the QR code for the owner's channel at `url`.
    pub qr: Option<String>,
    /// Whether it is switched on again at each start.
    #[serde(default)]
    pub keep: bool,
    /// `url` with the machine's name in place of its address, if it has a name on the network.
    #[serde(default)]
    pub named_url: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ShareSwitch {
    pub on: bool,
    /// Whether to share again at each start. Left out, that stays as it is. Switching off ends it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keep: Option<bool>,
}

/// The key in a browser's cookie.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct KeptKey {
    pub key: Option<Key>,
    /// The keys that the browser used before, newest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<Key>,
}

/// What a browser's cookie is to keep beside its present key.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct EarlierKeys {
    /// Newest first. The first 20 are kept.
    #[serde(default)]
    pub earlier: Vec<Key>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Channel {
    pub game: Option<Id>,
}

/// A follow link that has taken the place of the last.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewChannel {
    pub channel: Id,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct LobbyGame {
    #[serde(flatten)]
    pub game: GameInfo,
    pub watchers: u32,
    /// Whether its player is connected.
    #[serde(default)]
    pub playing: bool,
    /// Whether it had a move in the last 30 seconds, and is not over.
    #[serde(default)]
    pub moving: bool,
}

/// A board to get a hint for, which belongs to no game.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewAdvice {
    pub cells: String,
    /// Without it, the square that the cells fill.
    pub size: Option<Size>,
    #[serde(default)]
    pub rules: Rules,
    /// The cells whose tiles to hold, counted row by row from 0. With none, the coach chooses.
    #[serde(default)]
    pub held: Vec<usize>,
}

impl NewAdvice {
    pub fn board(&self) -> Result<Board, Refusal> {
        crate::boards::board_of(&self.cells, self.size)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewBot {
    #[serde(default)]
    pub rules: Rules,
    #[serde(default)]
    pub size: Size,
    /// Moves a second.
    pub pace: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Health {
    pub version: String,
    /// New at each start. It tells this server from another that took the same port.
    pub instance: Id,
}

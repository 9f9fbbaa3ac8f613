//! HTTP bodies and websocket messages of races. Moments are milliseconds since 1970.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Name, Rules, Size};

use crate::{Id, Key, Refusal};

/// Without one, the most points at game over win.
// The store keeps a variant's index in this list, so new ones go last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    /// The quickest to make this tile; the rest by points.
    Tile(u64),
    /// The most points in this time.
    Seconds(u64),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NewRace {
    pub rules: Rules,
    pub size: Size,
    pub goal: Option<Goal>,
    /// All start together. Otherwise the race is open for seven days.
    pub live: bool,
    /// A game of the host's, which gives the rules, size, start, seed and the score to beat.
    pub from: Option<Id>,
    pub title: Option<String>,
    /// Lets anyone find the race and its rematches. Its podium is then on its players' pages.
    pub listed: bool,
    /// Whom a challenge is from. It becomes the player's name.
    pub name: Option<Name>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct NewEntry {
    /// It becomes the player's name. By default it is the one that they have.
    pub name: Option<Name>,
}

// The store keeps a variant's index in this list, so new ones go last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    Easy,
    Medium,
    Hard,
    /// The host's best game with the race's rules and size, at its own pace.
    Ghost,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewRaceBot {
    pub strength: Strength,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum RaceState {
    /// A live race before `starts_at`, so during its countdown too.
    Waiting,
    Running,
    Finished,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RaceInfo {
    pub id: Id,
    pub title: String,
    pub rules: Rules,
    pub size: Size,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Goal"))]
    pub goal: Option<Goal>,
    pub live: bool,
    pub state: RaceState,
    /// Whether the key that asks is the host.
    pub host: bool,
    /// Whether that key may delete the race: it is the host, and no other person has entered.
    #[serde(default)]
    pub deletable: bool,
    /// The race's clock, to count down by. It falls behind the time of day by any outage that it gave back.
    pub now: i64,
    pub created_at: i64,
    /// Of a live race, once its host has started it.
    pub starts_at: Option<i64>,
    /// When it finishes at the latest, if that is known.
    pub ends_at: Option<i64>,
    /// The day of a daily.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub date: Option<Date>,
    pub to_beat: Option<ToBeat>,
    /// The race that follows this one.
    pub rematch: Option<Id>,
    /// Of a rematch: the running score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Series"))]
    pub series: Option<Series>,
    /// Whether it is a ranked game's.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ranked: bool,
    /// Whether anyone can find it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub listed: bool,
    /// Whether its host finished it early.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ended_by_host: bool,
    /// Whether the host has removed the key that asks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub removed: bool,
    /// Of a live race under way: the milliseconds without a move that count as leaving.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "i64"))]
    pub idle_limit: Option<i64>,
    pub entrants: usize,
    /// One page, and after it the viewer's own row if that is not on the page.
    pub standings: Vec<RaceRow>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Series {
    /// This race's number in the series, from 1.
    pub round: usize,
    /// The most wins first. This race is counted once it has finished.
    pub scores: Vec<SeriesScore>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct SeriesScore {
    pub player: Id,
    pub name: Name,
    pub bot: Option<Strength>,
    /// A first place that is shared is a win for each.
    pub wins: usize,
    pub mine: bool,
}

/// The game that a challenge was made from.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ToBeat {
    pub name: Name,
    pub score: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RaceRow {
    /// Names the row. It is not the game's id.
    pub entrant: Id,
    /// The public id of a person's player.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Id"))]
    pub player: Option<Id>,
    /// Whether it is the game to beat, which has no `game` and no `time`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub challenger: bool,
    /// Whether the entrant is done because they made no move for too long.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub idle: bool,
    /// Equal results share a rank.
    pub rank: usize,
    pub name: Name,
    pub score: u64,
    pub ply: usize,
    /// Milliseconds from the entrant's start to their last move.
    pub time: u64,
    pub done: bool,
    /// Whether the goal's tile is made.
    pub reached: bool,
    pub mine: bool,
    /// When the entrant's clock started, or will.
    pub began_at: Option<i64>,
    pub bot: Option<Strength>,
    /// Where the viewer may watch it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Id"))]
    pub game: Option<Id>,
    /// The board, where the viewer may see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub cells: Option<String>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Page {
    pub offset: usize,
    pub limit: Option<usize>,
}

impl Page {
    pub const FIRST: Page = Page { offset: 0, limit: None };
}

impl Default for Page {
    fn default() -> Page {
        Page::FIRST
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct RaceList {
    pub total: usize,
    /// Newest first. The standings of each are its leader and the key's own row.
    pub races: Vec<RaceInfo>,
}

/// Newest first. The standings of each are its first three rows and the key's own.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ListedRaces {
    /// Those that are waiting or running.
    pub current: Vec<RaceInfo>,
    pub finished: Vec<RaceInfo>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Daily {
    #[serde(flatten)]
    pub race: RaceInfo,
    /// The days in a row that the key has played, up to this day or the one before it.
    pub streak: usize,
}

/// The score of the game to beat after each of its moves, from ply 0.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Pace {
    pub scores: Vec<u64>,
}

/// The one message that a race's client may send. The answer is `race` again, as this key sees it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "t", rename_all = "snake_case")]
pub enum RaceClientMessage {
    Join { key: Option<Key> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "t", rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schemars(transform = schemars::transform::RemoveRefSiblings::default()))]
pub enum RaceMessage {
    /// It replaces all that came before.
    Race(Box<RaceInfo>),
    Boards(Boards),
    Error(Refusal),
    /// A message from a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

/// What has changed in a live race since the last message.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Boards {
    pub now: i64,
    pub moved: Vec<Moved>,
    /// Every entrant's rank, in the alphabetical order of their `entrant`.
    pub ranks: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Moved {
    pub entrant: Id,
    pub score: u64,
    pub ply: usize,
    pub time: u64,
    pub done: bool,
    pub reached: bool,
    pub cells: String,
}

impl RaceInfo {
    /// Brings a live race up to date.
    pub fn apply(&mut self, Boards { now, moved, ranks }: Boards) {
        self.now = now;
        self.standings.sort_by_key(|row| row.entrant);
        self.standings.iter_mut().zip(ranks).for_each(|(row, rank)| row.rank = rank);
        for Moved { entrant, score, ply, time, done, reached, cells } in moved {
            if let Ok(index) = self.standings.binary_search_by_key(&entrant, |row| row.entrant) {
                let row = &mut self.standings[index];
                (row.score, row.ply, row.time) = (score, ply, time);
                (row.done, row.reached, row.cells) = (done, reached, Some(cells));
            }
        }
        self.standings.sort_by_key(|row| row.rank);
    }
}

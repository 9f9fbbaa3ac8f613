//! HTTP bodies for a device that holds a game's log, and plays on without the server.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Name, Rules, Seed, Size, Spawn};

use crate::{Action, ClientName, ForkedFrom, GameInfo, Id, Origin};

/// All that it takes to fold a game and to play on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct GameLog {
    pub rules: Rules,
    pub size: Size,
    /// Without it, the game is a recording of `start` and `spawns`.
    pub seed: Option<Seed>,
    pub start: Option<String>,
    pub start_score: u64,
    pub spawns: Vec<Spawn>,
    /// `L`, `U`, `R` and `D`. The last `redo` of them have been undone.
    pub moves: String,
    pub redo: usize,
    /// The milliseconds before each move, where they are known.
    pub ms: Vec<Option<u32>>,
    pub undos: u64,
    pub hints: u64,
    /// The score at the first undo or hint.
    pub unaided: Option<u64>,
}

/// A game and its log, as of one moment.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct GameWithLog {
    pub game: GameInfo,
    pub log: GameLog,
}

/// A device's copy of a game.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DeviceCopy {
    /// Any 1 to 64 characters that cannot be guessed, the same each time that this copy is sent.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub branch: ClientName,
    /// The client that is about to join and play on.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub client: Option<ClientName>,
    /// Whether it is the game that the device played last, which the player's channel then follows.
    #[serde(default)]
    pub latest: bool,
    /// The game as the server last had it, or at its start.
    pub log: GameLog,
    /// What the device has played since.
    #[serde(default)]
    pub commands: Vec<Action>,
    /// Whether the game began on the device, and the server has not answered for it yet.
    #[serde(default)]
    pub is_new: bool,
    /// This and the rest count only if the server lacks the game.
    pub origin: Origin,
    #[serde(default)]
    pub name: Name,
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub played_at: Timestamp,
    pub parent: Option<ForkedFrom>,
}

impl DeviceCopy {
    /// These bound the work of one upload. Nobody plays so many by hand between two connections.
    pub const MAX_COMMANDS: usize = 1_000_000;
    /// An undo folds up to 2,000 moves.
    pub const MAX_UNDOS: usize = 50_000;
}

/// The ids under which a branch can become a game, in the order in which they are tried. A game that
/// begins on a device has the first. No device can choose an id, and so take that of another game.
pub fn ids_of_branch(branch: &ClientName) -> impl Iterator<Item = Id> {
    (0_u32..).map(move |n| Id::of(format!("branch {n} {}", branch.as_str()).as_bytes()))
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct CopyReceipt {
    /// The game that now has the copy's moves. It has another id if the copy went another way.
    pub game: GameInfo,
    /// Whether that game has gone on beyond the copy.
    pub ahead: bool,
}

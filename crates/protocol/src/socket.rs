//! The websocket: JSON text messages, tagged by `t`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use tilefold_rules::{Dir, Name, Size, Step};

use crate::{ClientName, Code, Id, Key, Position, Refusal};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "t", rename_all = "snake_case")]
pub enum ClientMessage {
    Join(Join),
    Move {
        n: u64,
        dir: Dir,
        #[serde(default, deserialize_with = "whole_ms", skip_serializing_if = "Option::is_none")]
        ms: Option<u32>,
    },
    Undo {
        n: u64,
    },
    /// Plays the move that was last undone, for a client that does not remember it.
    Redo {
        n: u64,
    },
}

/// The first message. With a key it asks to play; without, to watch.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Join {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<Key>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub client: Option<ClientName>,
    /// An automatic reconnect, which never takes play from another client.
    pub resume: bool,
    /// The `turn` of the last `state` that this client heard. If the game's `turn` has changed since,
    /// another client has played, and the answer is not `resumed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u64>,
    /// Asks for a `presence` message whenever the audience changes.
    pub presence: bool,
    /// Asks for a `slides` message whenever the player's commands have been applied.
    pub slides: bool,
    /// Watches without being counted as a watcher, as a list of games does.
    pub preview: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "t", rename_all = "snake_case")]
// Older tools ignore whatever stands beside a `$ref`, which here is the tag.
#[cfg_attr(feature = "schema", schemars(transform = schemars::transform::RemoveRefSiblings::default()))]
pub enum ServerMessage {
    State(State),
    Frame(Frame),
    Blocked {
        n: u64,
    },
    Saved {
        n: u64,
    },
    Presence(Presence),
    /// Where each legal move after command `n` would take the tiles. With it a page that knows no
    /// rules can start a slide at the key press, however far away the server is.
    Slides {
        n: u64,
        paths: BTreeMap<Dir, Vec<[u8; 2]>>,
    },
    Error(Refusal),
    /// A message from a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

/// What a channel's websocket sends. Its client sends nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "t", rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schemars(transform = schemars::transform::RemoveRefSiblings::default()))]
pub enum ChannelMessage {
    /// The player's game: at once, on each change, and every 3 seconds.
    Channel {
        game: Option<Id>,
    },
    Error(Refusal),
    /// A message from a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

/// The whole game as it stands. It replaces everything before it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct State {
    pub n: u64,
    pub resumed: bool,
    /// How often play has passed to another client.
    pub turn: u64,
    #[serde(flatten)]
    pub position: Position,
    pub size: Size,
    /// How many undone moves can be played again.
    pub redo: usize,
    /// Milliseconds played.
    pub time: u64,
    /// About how many more the player has spent since, which their next move will add.
    #[serde(default)]
    pub thinking: u64,
    #[serde(flatten)]
    pub presence: Presence,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Frame {
    pub n: u64,
    #[serde(flatten)]
    pub position: Position,
    /// For an undo, this is the move that was taken back.
    #[serde(flatten)]
    pub step: Step,
    pub undo: bool,
    pub redo: usize,
    pub time: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Presence {
    pub name: Name,
    /// Whether the player is connected.
    pub playing: bool,
    pub watchers: u32,
    /// Whether the game is listed in the lobby.
    #[serde(default)]
    pub public: bool,
    #[serde(default)]
    pub undos: u64,
    #[serde(default)]
    pub hints: u64,
    /// The milliseconds that the game's clock shows: its `time`, and what has been spent since.
    #[serde(default)]
    pub clock: u64,
    /// Whether the clock runs.
    #[serde(default)]
    pub running: bool,
}

/// What the player's page says when its clock starts or stops, and every 5 s without a move between.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ClockReport {
    /// The milliseconds that the clock shows.
    pub time: u64,
    pub running: bool,
}

/// What a command asks for, apart from its number. Servers that share a store pass these on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub enum Action {
    Move(Dir, Option<u32>),
    Undo,
    Redo,
}

impl ClientMessage {
    pub fn parse(text: &str) -> Result<ClientMessage, Refusal> {
        serde_json::from_str(text)
            .map_err(|why| Code::BadMessage.because(format!("bad message: {why}")))
    }

    pub fn command(n: u64, action: Action) -> ClientMessage {
        match action {
            Action::Move(dir, ms) => ClientMessage::Move { n, dir, ms },
            Action::Undo => ClientMessage::Undo { n },
            Action::Redo => ClientMessage::Redo { n },
        }
    }

    /// The number and action, unless this is a join.
    pub fn as_command(&self) -> Option<(u64, Action)> {
        match *self {
            ClientMessage::Join(_) => None,
            ClientMessage::Move { n, dir, ms } => Some((n, Action::Move(dir, ms))),
            ClientMessage::Undo { n } => Some((n, Action::Undo)),
            ClientMessage::Redo { n } => Some((n, Action::Redo)),
        }
    }
}

/// JavaScript's clocks give fractions of a millisecond.
fn whole_ms<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u32>, D::Error> {
    Ok(Option::<f64>::deserialize(deserializer)?.map(|ms| ms.round() as u32))
}

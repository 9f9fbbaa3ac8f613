//! All that is stored of a game apart from its log. The order of the fields is the format.

use serde::{Deserialize, Serialize};
use tilefold_protocol::{ClientName, Id, Origin, Position};
use tilefold_rules::{Name, Rules, Size};

use crate::{
    codec::unseal,
    error::{Error, Result},
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Head {
    pub rules: Rules,
    pub size: Size,
    /// `None` if the spawns are recorded.
    pub seed: Option<u64>,
    pub start: Option<String>,
    pub start_score: u64,
    pub origin: Origin,
    pub name: Name,
    pub public: bool,
    /// Milliseconds since 1970.
    pub played_at: i64,
    /// The last command applied.
    pub n: u64,
    /// Who joined last to play, and how many such joins there have been.
    pub client: Option<ClientName>,
    pub seat: u64,
    /// How often play has passed to another client.
    pub turn: u64,
    pub undos: u64,
    pub hints: u64,
    /// The score at the first undo or hint.
    pub unaided: Option<u64>,
    /// The highest score so far, and whether 2048 was ever made. Undo takes back neither.
    pub peak: u64,
    pub ever_won: bool,
    /// The log is the first `ply` of the `kept` stored moves; the rest are there for redo.
    pub ply: usize,
    pub kept: usize,
    pub summary: Summary,
}

/// What the fold gave when the head was written, so that a list need not read logs.
/// It is never played on: loading a game folds its log, and must arrive at the same.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub score: u64,
    pub cells: String,
    pub won: bool,
    pub over: bool,
    pub time: u64,
}

impl Head {
    pub fn decode(id: Id, bytes: &[u8]) -> Result<Head> {
        unseal(bytes).ok_or_else(|| Error::Damaged(id, "its head cannot be read".into()))
    }

    /// The score before the first undo or hint, or `whole` if there was none. An imported
    /// game does not say when its undos were made, so its unaided score is 0.
    pub fn unaided_or(&self, whole: u64) -> u64 {
        self.unaided.unwrap_or(if self.undos > 0 { 0 } else { whole })
    }

    pub fn position(&self) -> Position {
        let Summary { score, ref cells, won, over, .. } = self.summary;
        Position { ply: self.ply, score, cells: cells.clone(), won, over }
    }
}

//! What came of rebuilding a damaged data folder.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Id;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Repair {
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub at: Timestamp,
    /// How many games came back whole.
    pub games: usize,
    /// Games that did not come back, or lack their latest moves.
    pub lost: Vec<Id>,
    /// Whether play may be missing that cannot be named: some of what came after `backup_at`.
    pub unknown_loss: bool,
    /// When the newest good backup was made.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>", extend("format" = "date-time")))]
    pub backup_at: Option<Timestamp>,
    /// Where the damaged database is kept.
    pub set_aside: String,
}

impl Repair {
    pub fn has_loss(&self) -> bool {
        self.unknown_loss || !self.lost.is_empty()
    }
}

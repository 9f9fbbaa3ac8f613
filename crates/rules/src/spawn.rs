//! A new tile.

use serde::{Deserialize, Serialize};

/// A new tile: its cell, then its exponent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(with = "[u8; 2]"))]
pub struct Spawn(pub u8, pub u8);

impl Spawn {
    /// The byte that files hold for a legal spawn: the cell, and above it a bit for a 4.
    pub const fn to_byte(self) -> u8 {
        self.0 | (self.1 - 1) << 6
    }

    pub const fn from_byte(byte: u8) -> Spawn {
        Spawn(byte & 63, (byte >> 6) + 1)
    }
}

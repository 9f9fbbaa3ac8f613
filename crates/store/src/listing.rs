//! What an index of a player's games is made from.

use tilefold_protocol::{Id, Owner};

use crate::record::RawRecord;

/// A game without its log.
#[derive(Debug, Clone, PartialEq)]
pub struct Listing {
    pub id: Id,
    pub owner: Owner,
    /// The encoded [`Head`](crate::Head).
    pub head: Vec<u8>,
    /// The game's records whose names have one of the prefixes that were asked for, in order.
    /// Removed ones are left out.
    pub records: Vec<RawRecord>,
    /// The [bytes](RawRecord::bytes) of all the game's records.
    pub record_bytes: u64,
}

/// The starts of records' names.
pub type Prefixes = &'static [&'static str];

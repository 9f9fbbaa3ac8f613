//! sled's keys. Each starts with a letter that says what it holds:
//!
//! | Key | Value |
//! |---|---|
//! | `h` id | The version (8 bytes, little-endian), the owner (32 bytes) and the head |
//! | `l` id, chunk number (4 bytes, big-endian) | A chunk of the log |
//! | `o` owner, id | Nothing: it lists an owner's games |
//! | `c` channel | The id of the game that the channel follows |
//! | `a` id, name; `g` id, name | An attachment of a game; of a group |
//! | `n` | The number of the last commit (8 bytes, little-endian) |
//!
//! Version 1 has the first four, so its database is one of version 2 with no commit yet.

use tilefold_protocol::{Id, Owner};

use crate::Parent;

pub const HEADS: u8 = b'h';
pub const OWNERS: u8 = b'o';
pub const GROUPS: u8 = b'g';
pub const COMMIT: &[u8] = b"n";

pub const ID_BYTES: usize = 20;

pub fn of(letter: u8, id: Id) -> Vec<u8> {
    [&[letter], id.as_str().as_bytes()].concat()
}

pub fn chunk(id: Id, chunk: u32) -> Vec<u8> {
    [&of(b'l', id)[..], &chunk.to_be_bytes()].concat()
}

pub fn owned(owner: Owner, id: &str) -> Vec<u8> {
    [&[OWNERS], &owner.0[..], id.as_bytes()].concat()
}

pub fn channel(channel: Id) -> Vec<u8> {
    of(b'c', channel)
}

pub fn attachment(parent: Parent, name: &[u8]) -> Vec<u8> {
    let prefix = match parent {
        Parent::Game(id) => of(b'a', id),
        Parent::Group(id) => of(GROUPS, id),
    };
    [&prefix, name].concat()
}

/// The id that starts at byte `start`.
pub fn id_at(bytes: &[u8], start: usize) -> Option<Id> {
    str::from_utf8(bytes.get(start..start + ID_BYTES)?).ok()?.parse().ok()
}

/// The value under `h`.
#[derive(PartialEq)]
pub struct Entry {
    pub version: u64,
    pub owner: Owner,
    pub head: Vec<u8>,
}

impl Entry {
    pub fn encode(&self) -> Vec<u8> {
        [&self.version.to_le_bytes()[..], &self.owner.0, &self.head].concat()
    }

    /// Bytes that are too short give an empty head, which is reported as damage when it is read.
    pub fn decode(bytes: &[u8]) -> Entry {
        let (version, rest) = bytes.split_first_chunk().unwrap_or((&[1; 8], &[]));
        let (owner, head) = rest.split_first_chunk().unwrap_or((&[0; 32], &[]));
        Entry { version: u64::from_le_bytes(*version), owner: Owner(*owner), head: head.to_vec() }
    }
}

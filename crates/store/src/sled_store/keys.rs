//! sled's keys. Each starts with a letter that says what it holds:
//!
//! | Key | Value |
//! |---|---|
//! | `h` id | The version (8 bytes, little-endian), the owner (32 bytes) and the head |
//! | `l` id, chunk number (4 bytes, big-endian) | A chunk of the log |
//! | `o` owner, id | Nothing: it lists an owner's games |
//! | `A` id, name; `G` id, name; `T` name | A record: its [`RecordHeader`] and its first part |
//! | `P`, a record's key, 0, a number (4 bytes, big-endian) | A further part of that record |
//! | `n` | The number of the last commit, and its [tally](super::tally) (8 bytes each, little-endian) |

use tilefold_protocol::{Id, Owner};

use crate::record::Parent;

/// sled never syncs a page of 16 larger values, so a longer record is cut into parts.
pub const PART_BYTES: usize = 4096;

pub const HEADS: u8 = b'h';
pub const OWNERS: u8 = b'o';
pub const GROUPS: u8 = b'G';
pub const RECORDS: [u8; 3] = *b"AGT";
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

pub fn record(parent: Parent, name: &str) -> Vec<u8> {
    (parent.key() + name).into()
}

/// The start of the keys of all further parts of a parent's records.
pub fn parts(parent: Parent) -> Vec<u8> {
    format!("P{}", parent.key()).into()
}

pub fn part(parent: Parent, name: &str, number: usize) -> Vec<u8> {
    [&parts(parent), name.as_bytes(), &[0], &(number as u32).to_be_bytes()].concat()
}

/// The id that starts at byte `start`.
pub fn id_at(bytes: &[u8], start: usize) -> Option<Id> {
    str::from_utf8(bytes.get(start..start + ID_BYTES)?).ok()?.parse().ok()
}

/// The value under `h`.
#[derive(PartialEq)]
pub struct StoredHead {
    pub version: u64,
    pub owner: Owner,
    pub head: Vec<u8>,
}

impl StoredHead {
    pub fn encode(&self) -> Vec<u8> {
        [&self.version.to_le_bytes()[..], &self.owner.0, &self.head].concat()
    }

    /// Bytes that are too short give an empty head, which is reported as damage when it is read.
    pub fn decode(bytes: &[u8]) -> StoredHead {
        let (version, rest) = bytes.split_first_chunk().unwrap_or((&[1; 8], &[]));
        let (owner, head) = rest.split_first_chunk().unwrap_or((&[0; 32], &[]));
        StoredHead {
            version: u64::from_le_bytes(*version),
            owner: Owner(*owner),
            head: head.to_vec(),
        }
    }
}

/// The version (8 bytes, little-endian), and the length (4 bytes; all ones for a removal).
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RecordHeader {
    pub version: u64,
    pub length: Option<usize>,
}

impl RecordHeader {
    /// The first part is always there, though it may be empty.
    pub fn parts(self) -> usize {
        self.length.unwrap_or(0).div_ceil(PART_BYTES).max(1)
    }

    pub fn encode(self, first_part: &[u8]) -> Vec<u8> {
        let length = self.length.map_or(u32::MAX, |length| length as u32);
        [&self.version.to_le_bytes()[..], &length.to_le_bytes(), first_part].concat()
    }

    /// Also returns the first part. Bytes that are too short give an empty value, which is reported
    /// as damage when it is read.
    pub fn decode(bytes: &[u8]) -> (RecordHeader, &[u8]) {
        let (version, rest) = bytes.split_first_chunk().unwrap_or((&[0; 8], &[]));
        let (length, first_part) = rest.split_first_chunk().unwrap_or((&[0; 4], &[]));
        let length = Some(u32::from_le_bytes(*length)).filter(|&length| length != u32::MAX);
        let length = length.map(|length| length as usize);
        (RecordHeader { version: u64::from_le_bytes(*version), length }, first_part)
    }
}

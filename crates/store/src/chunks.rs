//! The chunks that a game's log is stored in.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tilefold_rules::{Dir, Spawn};
use tilefold_sync::Log;

use crate::codec::{seal, unseal};

/// A chunk stays under 2 KiB. That matters: sled never syncs a page that outgrows 128 KiB, and a
/// page holds up to 16 values. A key for each move would take 144 bytes a move.
const MOVES_PER_CHUNK: usize = 256;
const SPAWNS_PER_CHUNK: usize = 2 * MOVES_PER_CHUNK;

#[derive(Serialize, Deserialize)]
struct Chunk {
    /// LEB128 for each move: its two bits, and above them its milliseconds plus one, or 0.
    events: Vec<u8>,
    /// A byte for each recorded spawn. They fill the chunks from the first, at their own pace.
    spawns: Vec<u8>,
}

pub fn count(log: &Log) -> u32 {
    log.moves.len().div_ceil(MOVES_PER_CHUNK) as u32
}

/// The numbered chunks that hold any of the moves in `changed`.
pub fn encode(log: &Log, changed: Range<usize>, spawns: &[Spawn]) -> Vec<(u32, Vec<u8>)> {
    let end = changed.end.min(log.moves.len());
    if changed.start >= end {
        return Vec::new();
    }
    let encode = |index: usize| {
        let first = index * MOVES_PER_CHUNK;
        let mut events = Vec::new();
        for (&dir, ms) in log.moves[first..].iter().zip(&log.ms[first..]).take(MOVES_PER_CHUNK) {
            let event = ms.map_or(0, |ms| u64::from(ms) + 1) << 2 | dir as u64;
            leb128::write::unsigned(&mut events, event).expect("a Vec takes every write");
        }
        let spawns = spawns.chunks(SPAWNS_PER_CHUNK).nth(index).unwrap_or_default();
        let spawns = spawns.iter().map(|spawn| spawn.to_byte()).collect();
        (index as u32, seal(&Chunk { events, spawns }))
    };
    (changed.start / MOVES_PER_CHUNK..end.div_ceil(MOVES_PER_CHUNK)).map(encode).collect()
}

/// The log and the recorded spawns, or the number of the first chunk that cannot be read.
pub fn decode(chunks: &[Vec<u8>]) -> Result<(Log, Vec<Spawn>), usize> {
    let most = chunks.len() * MOVES_PER_CHUNK;
    let mut log = Log { moves: Vec::with_capacity(most), ms: Vec::with_capacity(most) };
    let mut spawns = Vec::new();
    for (index, chunk) in chunks.iter().enumerate() {
        let chunk: Chunk = unseal(chunk).ok_or(index)?;
        let mut events = &chunk.events[..];
        while !events.is_empty() {
            let event = leb128::read::unsigned(&mut events).map_err(|_| index)?;
            log.moves.push(Dir::from_bits(event as u8));
            log.ms.push((event >> 2).checked_sub(1).map(|ms| ms as u32));
        }
        spawns.extend(chunk.spawns.into_iter().map(Spawn::from_byte));
    }
    Ok((log, spawns))
}

//! `.tfold`: the magic number, a version byte, the body's length, a bincode [`Body`], and a CRC-32
//! of all that. Numbers outside the body are 32 bits, little-endian. In version 2 the body goes on
//! with a title and a list of notes. Version 3 is the same, for a game that a program helped to play.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Game, MAX_MOVES, Name, Rules, Seed, Setup, Size, Spawn, Spawns};

use crate::{
    error::{Error, malformed, too_many},
    limits::MAX_SPAWNS,
    replay::{NoteList, Replay},
};

/// The first byte is no text, so no other format can start like this.
const MAGIC: &[u8] = b"\x89TFOLD";
/// A game without a title or notes is written in the first version, which every release reads.
const PLAIN: u8 = 1;
const WITH_NOTES: u8 = 2;
const AIDED: u8 = 3;
const HEADER_BYTES: usize = MAGIC.len() + 1 + 4;

/// Bounds the strings, which bincode allocates before it reads them. Slices are borrowed.
const DECODE_LIMIT: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Body<'a> {
    rules: Rules,
    size: Size,
    seed: Option<u64>,
    start: Option<&'a [u8]>,
    start_score: u64,
    ply: u32,
    /// Four to a byte, the first in the lowest bits.
    moves: &'a [u8],
    /// A byte each; empty if there is a seed.
    spawns: &'a [u8],
    /// LEB128 of the milliseconds plus one, or of 0 if unknown; empty if none is known.
    times: &'a [u8],
    undos: u64,
    name: Name,
    played_at: Option<Timestamp>,
    final_score: u64,
    final_cells: &'a str,
}

pub(crate) fn recognises(file: &[u8]) -> bool {
    !file.is_empty() && (file.starts_with(MAGIC) || MAGIC.starts_with(file))
}

pub(crate) fn read(file: &[u8]) -> Result<Replay, Error> {
    let (version, bytes) = unwrap(file)?;
    let (body, title, notes): (Body, String, NoteList) = match version {
        PLAIN => (decode(bytes)?, String::new(), Vec::new().into()),
        _ => decode(bytes)?,
    };
    Replay { aided: version == AIDED, ..read_body(body)? }.with_notes(title, notes)
}

fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Error> {
    let config = bincode::config::standard().with_limit::<DECODE_LIMIT>();
    match bincode::serde::borrow_decode_from_slice(bytes, config) {
        Ok((contents, length)) if length == bytes.len() => Ok(contents),
        _ => malformed("the .tfold file's contents are not a game"),
    }
}

fn read_body(body: Body) -> Result<Replay, Error> {
    let ply = body.ply as usize;
    if ply > MAX_MOVES {
        return too_many(format_args!("{ply} moves"));
    }
    if body.spawns.len() > MAX_SPAWNS {
        return too_many(format_args!("{} spawns", body.spawns.len()));
    }
    if body.moves.len() != ply.div_ceil(4) {
        return malformed("the .tfold file's move count does not match its moves");
    }
    let moves = (0..ply).map(|i| Dir::from_bits(body.moves[i / 4] >> (i % 4 * 2))).collect();
    let setup = Setup {
        rules: body.rules,
        size: body.size,
        start: body.start.map(|cells| Board::new(body.size, cells)).transpose()?,
        start_score: body.start_score,
        spawns: match body.seed {
            Some(seed) => Spawns::Seeded(Seed(seed)),
            None => Spawns::Recorded(body.spawns.iter().map(|&b| Spawn::from_byte(b)).collect()),
        },
    };
    let mut replay = Replay {
        undos: body.undos,
        name: body.name,
        played_at: body.played_at,
        ..Replay::new(Game::new(setup, moves)?)
    };
    if !body.times.is_empty() {
        replay = replay.with_times(read_times(body.times, ply)?)?;
    }
    replay.ending_on(body.final_score, body.final_cells)
}

/// The version and the body, once they, the length and the checksum are right.
fn unwrap(file: &[u8]) -> Result<(u8, &[u8]), Error> {
    let cut_off = || Error::CutOff(format!("after {} bytes", file.len()));
    let ([.., version, a, b, c, d], rest) =
        file.split_first_chunk::<HEADER_BYTES>().ok_or_else(cut_off)?;
    if !matches!(*version, PLAIN | WITH_NOTES | AIDED) {
        return Err(Error::Version((*version).into()));
    }
    let length = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
    let (body, checksum) = rest.split_at_checked(length).ok_or_else(cut_off)?;
    match checksum.len() {
        ..4 => Err(cut_off()),
        4 if checksum == crc32fast::hash(&file[..HEADER_BYTES + length]).to_le_bytes() => {
            Ok((*version, body))
        }
        _ => malformed("the .tfold file is damaged: its checksum does not match"),
    }
}

fn read_times(mut bytes: &[u8], moves: usize) -> Result<Vec<Option<u32>>, Error> {
    let mut times = Vec::with_capacity(moves);
    while !bytes.is_empty() && times.len() <= moves {
        let number = leb128::read::unsigned(&mut bytes).ok();
        match number.and_then(|number| number.checked_sub(1).map(u32::try_from).transpose().ok()) {
            Some(ms) => times.push(ms),
            None => return malformed(format!("move {} has a bad time", times.len() + 1)),
        }
    }
    Ok(times)
}

pub fn write(replay: &Replay) -> Vec<u8> {
    let (setup, end) = (replay.game.setup(), replay.game.position());
    let pack = |four: &[Dir]| four.iter().rev().fold(0, |byte, &dir| byte << 2 | dir as u8);
    let moves: Vec<u8> = replay.game.moves().chunks(4).map(pack).collect();
    let spawns: Vec<u8> =
        setup.recorded_spawns().unwrap_or_default().iter().map(|spawn| spawn.to_byte()).collect();
    let mut times = Vec::new();
    if replay.has_times() {
        for ms in &replay.ms {
            leb128::write::unsigned(&mut times, ms.map_or(0, |ms| u64::from(ms) + 1))
                .expect("a Vec takes every write");
        }
    }
    let body = Body {
        rules: setup.rules,
        size: setup.size,
        seed: setup.seed().map(|seed| seed.0),
        start: setup.start.as_ref().map(Board::exponents),
        start_score: setup.start_score,
        ply: end.ply as u32,
        moves: &moves,
        spawns: &spawns,
        times: &times,
        undos: replay.undos,
        name: replay.name.clone(),
        played_at: replay.played_at,
        final_score: end.score,
        final_cells: &end.cells.to_string(),
    };
    let config = bincode::config::standard();
    let (version, body) = if replay.title.is_empty() && replay.notes.is_empty() && !replay.aided {
        (PLAIN, bincode::serde::encode_to_vec(body, config))
    } else {
        let contents = (body, &replay.title, &replay.notes);
        (
            if replay.aided { AIDED } else { WITH_NOTES },
            bincode::serde::encode_to_vec(contents, config),
        )
    };
    let body = body.expect("a replay is plain data");
    let mut file = [MAGIC, &[version], &(body.len() as u32).to_le_bytes(), &body].concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

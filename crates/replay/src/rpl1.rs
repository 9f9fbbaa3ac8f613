//! RPL1, which 2048-next and 2048EndgameTablebase export: as bytes, or as base64 after a prefix.

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};
use jiff::Timestamp;
use tilefold_rules::{
    Board, Dir, Error as RulesError, Game, Illegal, MAX_MOVES, Rules, Setup, Size, Spawn,
};

use crate::{
    error::{Error, bad_move, malformed, too_many},
    replay::Replay,
};

const MAGIC: &[u8] = b"RPL1";
pub const TEXT_PREFIX: &str = "REPLAY_v1RPL_B64_";

const HAS_START_TIME: u8 = 1;
const WIDE_START_TILES: u8 = 8;

const UNDO: u8 = 0x80;
const UNDOS: u8 = 0x81;
const CHECKPOINT: u8 = 0x82;
const EXTENSION: u8 = 0x83;
const END: u8 = 0x84;
const WIDE_MOVE: u8 = 0x85;

/// The types of extension that change the game.
const MODE: u64 = 1;
const RULE_SET: u64 = 2;
const OTHER_SPAWN: u64 = 8;
const AI_USED: u64 = 102;

const DIRS: [Dir; 4] = [Dir::Up, Dir::Right, Dir::Down, Dir::Left];

pub fn recognises(file: &[u8]) -> bool {
    file.starts_with(MAGIC)
}

pub fn read_text(encoded: &str) -> Result<Replay, Error> {
    let encoded: String = encoded.split_whitespace().collect();
    match STANDARD_NO_PAD.decode(encoded.trim_end_matches('=')) {
        Ok(file) if recognises(&file) => read(&file),
        Ok(_) => malformed(format!("what follows {TEXT_PREFIX} is no RPL1 replay")),
        Err(why) => {
            malformed(format!("what follows {TEXT_PREFIX} is cut off, or is not base64: {why}"))
        }
    }
}

/// The rest of the file, and the game so far.
struct Reader<'a> {
    rest: &'a [u8],
    moves: Vec<Dir>,
    spawns: Vec<Spawn>,
    ms: Vec<Option<u32>>,
    undos: u64,
    rules: Rules,
    aided: bool,
    /// `None` until the first checkpoint, in a game without start tiles.
    start: Option<Board>,
}

pub fn read(file: &[u8]) -> Result<Replay, Error> {
    let sound =
        file.split_last_chunk().filter(|(body, crc)| crc32fast::hash(body).to_le_bytes() == **crc);
    let Some(rest) = sound.and_then(|(body, _)| body.strip_prefix(MAGIC)) else {
        return malformed("the RPL1 replay is cut off or damaged: its checksum does not match");
    };
    let mut reader = Reader {
        rest,
        moves: vec![],
        spawns: vec![],
        ms: vec![],
        undos: 0,
        rules: Rules::Classic,
        aided: false,
        start: None,
    };
    let [sides, flags, tiles] = [reader.byte()?, reader.byte()?, reader.byte()?];
    let size = Size::new((sides >> 4).into(), (sides & 15).into())?;
    let started = (flags & HAS_START_TIME != 0).then(|| reader.varint()).transpose()?;
    let mut start = Board::empty(size);
    for number in 1..=tiles {
        let tile = match flags & WIDE_START_TILES {
            0 => reader.byte().map(|tile| spawn((tile & 15).into(), tile & 16 != 0))?,
            _ => reader.varint().map(|tile| spawn(tile / 2, tile % 2 == 1))?,
        };
        if !start.empty_cells().any(|cell| cell == tile.0) {
            return malformed(format!("start tile {number} is not on an empty cell"));
        }
        start = start.with(tile);
    }
    reader.start = (tiles > 0).then_some(start);
    while !reader.rest.is_empty() {
        match reader.byte()? {
            END => break,
            tag => reader.event(tag, size)?,
        }
    }
    let Reader { moves, spawns, ms, undos, rules, aided, start: begun, .. } = reader;
    let game = match Game::new(Setup::recorded(rules, begun.unwrap_or(start), 0, spawns), moves) {
        Err(RulesError::Move { number, why: Illegal::Over, .. }) if rules == Rules::Sprint => {
            return refuse(number, "even odds of a 4 (spawn50) beyond 2048");
        }
        game => game?,
    };
    let played_at = started.and_then(|ms| Timestamp::from_millisecond(ms.try_into().ok()?).ok());
    Replay { undos, aided, played_at, ..Replay::new(game) }.with_times(ms)
}

/// A checkpoint has five bits for each cell, lowest first.
fn unpack(size: Size, packed: &[u8]) -> Result<Board, Error> {
    let bit = |at: usize| packed[at / 8] >> (at % 8) & 1;
    let exponent = |cell: usize| (0..5).map(|place| bit(5 * cell + place) << place).sum::<u8>();
    Ok(Board::new(size, &Vec::from_iter((0..size.cells()).map(exponent)))?)
}

fn refuse<T>(number: usize, mode: &str) -> Result<T, Error> {
    let message = format!("from move {number} the game has {mode}, which Tilefold's rules lack");
    Err(Error::OtherRules { number, message })
}

/// A cell number that is too large for a byte becomes 255, which the fold refuses.
fn spawn(cell: u64, is_four: bool) -> Spawn {
    Spawn(cell.try_into().unwrap_or(u8::MAX), 1 + u8::from(is_four))
}

impl<'a> Reader<'a> {
    /// Reads one move, undo, checkpoint or extension. `tag` is its first byte.
    fn event(&mut self, tag: u8, size: Size) -> Result<(), Error> {
        match tag {
            ..UNDO => self.play(tag & 3, spawn((tag >> 2 & 15).into(), tag & 64 != 0)),
            WIDE_MOVE => {
                let (dir, cell, is_four) = (self.byte()?, self.varint()?, self.byte()? != 0);
                self.play(dir, spawn(cell, is_four))
            }
            UNDO => self.undo(1),
            UNDOS => self.varint().and_then(|count| self.undo(count)),
            CHECKPOINT => {
                let packed = self.take((size.cells() as u64 * 5).div_ceil(8))?;
                if self.start.is_none() && self.moves.is_empty() {
                    self.start = Some(unpack(size, packed)?);
                }
                Ok(())
            }
            EXTENSION => {
                let (kind, length) = (self.varint()?, self.varint()?);
                match (kind, self.take(length)?) {
                    // The number in a mode's name is the percentage of 2s.
                    (MODE, mode) if mode.starts_with(b"spawn50") => {
                        self.rules = Rules::Sprint;
                        Ok(())
                    }
                    (MODE, mode) if mode.starts_with(b"spawn") && !mode.starts_with(b"spawn90") => {
                        let mode = String::from_utf8_lossy(&mode[..mode.len().min(40)]);
                        self.refuse_mode(&format!("the odds of the mode {mode:?}"))
                    }
                    (AI_USED, _) => {
                        self.aided = true;
                        Ok(())
                    }
                    (RULE_SET, b"pow2") => Ok(()),
                    (RULE_SET, b"fibonacci") => self.refuse_mode("Fibonacci tiles"),
                    (RULE_SET, _) => self.refuse_mode("an unknown set of rules"),
                    (OTHER_SPAWN, _) => self.refuse_mode("new tiles other than 2 and 4"),
                    _ => Ok(()),
                }
            }
            _ => {
                let number = self.moves.len() + 1;
                bad_move(number, format!("move {number} has the unknown record {tag:#x}"))
            }
        }
    }

    fn play(&mut self, dir: u8, spawn: Spawn) -> Result<(), Error> {
        let Some(&dir) = DIRS.get(usize::from(dir)) else {
            return self.refuse_mode("diagonal moves");
        };
        if self.moves.len() == MAX_MOVES {
            return too_many("the replay's moves");
        }
        let ms = u32::try_from(self.varint()?).ok().filter(|&ms| ms != u32::MAX);
        self.moves.push(dir);
        self.spawns.push(spawn);
        self.ms.push(ms);
        Ok(())
    }

    fn undo(&mut self, count: u64) -> Result<(), Error> {
        let (_ms, moves) = (self.varint()?, self.moves.len());
        let Some(left) = usize::try_from(count).ok().and_then(|count| moves.checked_sub(count))
        else {
            return bad_move(moves + 1, format!("{count} moves are undone after move {moves}"));
        };
        self.undos += count;
        self.moves.truncate(left);
        self.spawns.truncate(left);
        self.ms.truncate(left);
        Ok(())
    }

    fn refuse_mode(&self, mode: &str) -> Result<(), Error> {
        refuse(self.moves.len() + 1, mode)
    }

    fn cut_off(&self) -> Error {
        Error::CutOff(format!("after move {}", self.moves.len()))
    }

    fn take(&mut self, length: u64) -> Result<&'a [u8], Error> {
        let taken = usize::try_from(length).ok().and_then(|length| self.rest.split_off(..length));
        taken.ok_or_else(|| self.cut_off())
    }

    fn byte(&mut self) -> Result<u8, Error> {
        Ok(self.take(1)?[0])
    }

    fn varint(&mut self) -> Result<u64, Error> {
        leb128::read::unsigned(&mut self.rest).map_err(|_| self.cut_off())
    }
}

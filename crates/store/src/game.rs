//! A game as a store holds it, and the writes that change it.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tilefold_protocol::{Action, Id, Owner, time_played};
use tilefold_rules::{Board, Game, Seed, Setup, Spawns};
use tilefold_sync::Log;

use crate::{
    chunks,
    codec::seal,
    error::{Error, Result},
    head::{Head, Summary},
};

/// A game as it is stored. The order of the fields is the format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameBytes {
    pub id: Id,
    pub owner: Owner,
    pub version: u64,
    pub head: Vec<u8>,
    pub chunks: Vec<Vec<u8>>,
}

/// A game's bytes, decoded and folded.
#[derive(Debug, Clone)]
pub struct StoredGame {
    pub id: Id,
    pub owner: Owner,
    /// 0 until it is first written.
    pub version: u64,
    pub head: Head,
    pub log: Log,
    /// The fold of the log, up to the head's ply.
    pub game: Game,
}

#[derive(Debug, Clone)]
pub struct GameWrite {
    pub id: Id,
    /// The version that this write follows; 0 if the game must be new. The game gets the next version.
    pub after: u64,
    pub owner: Owner,
    pub head: Vec<u8>,
    /// The chunks that changed, by number.
    pub chunks: Vec<(u32, Vec<u8>)>,
    /// Chunks from this number on are dropped.
    pub chunk_count: u32,
    /// The commands since the last version, if they are all that changed the log.
    pub commands: Option<Vec<Command>>,
}

/// What a player's command became on the server that took it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Play(Action),
    /// The game's race did not allow it. It takes a number, and changes nothing else.
    Blocked,
}

/// What another server needs in order to follow a write without reading the game again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub id: Id,
    pub version: u64,
    /// The commands and the new head. Without them the game has to be read.
    pub details: Option<(Vec<Command>, Vec<u8>)>,
}

impl GameWrite {
    pub fn change(&self) -> Change {
        let details = self.commands.clone().map(|commands| (commands, self.head.clone()));
        Change { id: self.id, version: self.after + 1, details }
    }
}

impl Change {
    /// A change of a game's records alone. No game has its version.
    pub fn of_records(id: Id) -> Change {
        Change { id, version: 0, details: None }
    }

    pub fn is_of_records(&self) -> bool {
        self.version == 0
    }

    /// A deletion has no version of its own, so it has one that no game reaches.
    pub fn deletion(id: Id) -> Change {
        Change { id, version: u64::MAX, details: None }
    }
}

impl GameBytes {
    /// Folds the whole log, and checks it against the head.
    pub fn decode(&self) -> Result<StoredGame> {
        let damaged = |why: String| Error::Damaged(self.id, why);
        let head = Head::decode(self.id, &self.head)?;
        let (log, spawns) = chunks::decode(&self.chunks)
            .map_err(|chunk| damaged(format!("chunk {chunk} of its log cannot be read")))?;
        if log.moves.len() != head.kept || head.ply > head.kept {
            return Err(damaged(format!("its log has {} of {} moves", log.moves.len(), head.kept)));
        }
        let fold = || {
            let setup = Setup {
                rules: head.rules,
                size: head.size,
                start: head
                    .start
                    .as_ref()
                    .map(|cells| Board::parse(head.size, cells))
                    .transpose()?,
                start_score: head.start_score,
                spawns: match head.seed {
                    Some(seed) => Spawns::Seeded(Seed(seed)),
                    None => Spawns::Recorded(spawns.into()),
                },
            };
            Game::new(setup, log.moves[..head.ply].to_vec())
        };
        let game = fold().map_err(|why| damaged(why.to_string()))?;
        if head.position() != game.position().into() {
            return Err(damaged(
                "its log does not fold to the position that it was left in".into(),
            ));
        }
        Ok(StoredGame { id: self.id, owner: self.owner, version: self.version, head, log, game })
    }

    /// A write that puts these bytes in place of version `after`.
    pub fn into_write(self, after: u64) -> GameWrite {
        let GameBytes { id, owner, head, chunks, .. } = self;
        let chunk_count = chunks.len() as u32;
        let chunks = (0..).zip(chunks).collect();
        GameWrite { id, after, owner, head, chunks, chunk_count, commands: None }
    }
}

impl StoredGame {
    /// A game that is not stored yet. `ms` has the time before each of its moves.
    pub fn new(
        id: Id,
        owner: Owner,
        origin: tilefold_protocol::Origin,
        game: Game,
        ms: Vec<Option<u32>>,
    ) -> StoredGame {
        let setup = game.setup();
        let head = Head {
            rules: setup.rules,
            size: setup.size,
            seed: setup.seed().map(|seed| seed.0),
            start: setup.start.map(|board| board.to_string()),
            start_score: setup.start_score,
            origin,
            name: Default::default(),
            public: false,
            played_at: 0,
            n: 0,
            client: None,
            seat: 0,
            turn: 0,
            undos: 0,
            hints: 0,
            unaided: None,
            peak: 0,
            ever_won: false,
            ply: 0,
            kept: 0,
            summary: Summary { time: time_played(&ms), ..Summary::default() },
        };
        let log = Log { moves: game.moves().to_vec(), ms };
        let mut stored = StoredGame { id, owner, version: 0, head, log, game };
        stored.summarise();
        stored
    }

    /// Brings the head up to date with the game and the log.
    pub fn summarise(&mut self) {
        let (head, end) = (&mut self.head, self.game.position());
        (head.ply, head.kept) = (end.ply, self.log.moves.len());
        head.peak = head.peak.max(end.score);
        head.ever_won |= end.won;
        let (cells, time) = (end.cells.to_string(), head.summary.time);
        head.summary = Summary { score: end.score, cells, won: end.won, over: end.over, time };
    }

    /// A write of the head and of the chunks that hold the moves in `changed`.
    pub fn write(&self, changed: Range<usize>, commands: Option<Vec<Command>>) -> GameWrite {
        let spawns = self.game.setup().recorded_spawns().unwrap_or_default();
        GameWrite {
            id: self.id,
            after: self.version,
            owner: self.owner,
            head: seal(&self.head),
            chunks: chunks::encode(&self.log, changed, spawns),
            chunk_count: chunks::count(&self.log),
            commands,
        }
    }

    pub fn write_whole(&self) -> GameWrite {
        self.write(0..self.log.moves.len(), None)
    }
}

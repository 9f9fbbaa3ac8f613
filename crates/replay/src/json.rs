//! Tilefold's own JSON.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Game, Name, Rules, Seed, Setup, Size, Spawn, Spawns};

use crate::{Error, Replay, error::malformed};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    tilefold: u64,
    #[serde(default)]
    rules: Rules,
    #[serde(default)]
    size: Size,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<Seed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_score: Option<u64>,
    moves: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    spawns: Option<Vec<Spawn>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms: Option<Vec<Option<u32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undos: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    played_at: Option<Timestamp>,
    #[serde(rename = "final")]
    end: Option<End>,
}

#[derive(Serialize, Deserialize)]
struct End {
    score: u64,
    cells: String,
}

pub(crate) fn read(version: u64, text: &str) -> Result<Replay, Error> {
    if version != VERSION {
        return Err(Error::Version(version));
    }
    let file: File = serde_json::from_str(text)?;
    let setup = Setup {
        rules: file.rules,
        size: file.size,
        start: file.start.map(|cells| Board::parse(file.size, &cells)).transpose()?,
        start_score: file.start_score.unwrap_or(0),
        spawns: match (file.seed, file.spawns) {
            (Some(seed), None) => Spawns::Seeded(seed),
            (None, Some(spawns)) => Spawns::Recorded(spawns.into()),
            (Some(_), Some(_)) => return malformed("a replay has a seed or spawns, not both"),
            (None, None) => return malformed("the replay has neither a seed nor spawns"),
        },
    };
    let mut replay = Replay {
        undos: file.undos.unwrap_or(0),
        name: file.name.unwrap_or_default(),
        played_at: file.played_at,
        ..Replay::new(Game::new(setup, Dir::parse_log(&file.moves)?)?)
    };
    if let Some(ms) = file.ms {
        replay = replay.with_times(ms)?;
    }
    match file.end {
        Some(end) => replay.ending_on(end.score, &end.cells),
        None => Ok(replay),
    }
}

pub fn write(replay: &Replay) -> Vec<u8> {
    let (setup, end) = (replay.game.setup(), replay.game.position());
    let file = File {
        tilefold: VERSION,
        rules: setup.rules,
        size: setup.size,
        seed: setup.seed(),
        start: setup.start.map(|board| board.to_string()),
        start_score: Some(setup.start_score).filter(|&score| score > 0),
        moves: replay.game.moves().iter().map(|dir| dir.letter()).collect(),
        spawns: setup.recorded_spawns().map(<[_]>::to_vec),
        ms: replay.has_times().then(|| replay.ms.clone()),
        undos: Some(replay.undos).filter(|&undos| undos > 0),
        name: Some(replay.name.clone()).filter(|name| !name.is_empty()),
        played_at: replay.played_at,
        end: Some(End { score: end.score, cells: end.cells.to_string() }),
    };
    let mut bytes = serde_json::to_vec(&file).expect("a replay is plain data");
    bytes.push(b'\n');
    bytes
}

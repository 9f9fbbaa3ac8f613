//! Tilefold's own JSON.

use std::{borrow::Cow, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Game, MAX_MOVES, Setup, Size, Spawn, Spawns};

use crate::{
    error::{Error, malformed, too_many},
    limits::MAX_SPAWNS,
    lists::Bounded,
    replay::{NoteList, Replay},
};

/// A reader passes over fields that it does not know, so a title and notes need no other version.
const VERSION: u64 = 1;

/// Texts are parsed after the JSON, so that a bad one gives the rules' own error.
#[derive(Serialize, Deserialize)]
struct File<'a> {
    tilefold: u64,
    #[serde(borrow)]
    rules: Option<Text<'a>>,
    size: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    start_score: Option<u64>,
    moves: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spawns: Option<Bounded<Spawn, MAX_SPAWNS>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ms: Option<Bounded<Option<u32>, MAX_MOVES>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undos: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aided: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Text<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    played_at: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    notes: Option<NoteList>,
    #[serde(rename = "final")]
    end: Option<End<'a>>,
}

#[derive(Serialize, Deserialize)]
struct End<'a> {
    score: u64,
    #[serde(borrow)]
    cells: Text<'a>,
}

/// Borrowed from the file where it can be, since it may be nearly all of it.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

fn text(value: impl ToString) -> Text<'static> {
    Text(value.to_string().into())
}

fn parse<T: FromStr>(text: Option<Text>) -> Result<Option<T>, T::Err> {
    text.map(|text| text.0.parse()).transpose()
}

pub(crate) fn read(version: u64, text: &str) -> Result<Replay, Error> {
    if version != VERSION {
        return Err(Error::Version(version));
    }
    let file: File = serde_json::from_str(text)?;
    let moves = file.moves.0.chars().filter(|letter| !letter.is_whitespace()).count();
    if moves > MAX_MOVES {
        return too_many(format_args!("{moves} moves"));
    }
    let ms = file.ms.map(Bounded::whole).transpose();
    let ms = ms.or_else(|count| too_many(format_args!("{count} times (ms)")))?;
    let spawns = file.spawns.map(Bounded::whole).transpose();
    let spawns = spawns.or_else(|count| too_many(format_args!("{count} spawns")))?;
    let size: Size = parse(file.size)?.unwrap_or_default();
    let setup = Setup {
        rules: parse(file.rules)?.unwrap_or_default(),
        size,
        start: file.start.map(|cells| Board::parse(size, &cells.0)).transpose()?,
        start_score: file.start_score.unwrap_or(0),
        spawns: match (parse(file.seed)?, spawns) {
            (Some(seed), None) => Spawns::Seeded(seed),
            (None, Some(spawns)) => Spawns::Recorded(spawns.into()),
            (Some(_), Some(_)) => return malformed("a replay has a seed or spawns, not both"),
            (None, None) => return malformed("the replay has neither a seed nor spawns"),
        },
    };
    let mut replay = Replay {
        undos: file.undos.unwrap_or(0),
        aided: file.aided.unwrap_or(false),
        name: parse(file.name)?.unwrap_or_default(),
        played_at: file.played_at,
        ..Replay::new(Game::new(setup, Dir::parse_log(&file.moves.0)?)?)
    };
    if let Some(ms) = ms {
        replay = replay.with_times(ms)?;
    }
    if let Some(end) = file.end {
        replay = replay.ending_on(end.score, &end.cells.0)?;
    }
    let (title, notes) = (file.title.unwrap_or_default(), file.notes.unwrap_or(Vec::new().into()));
    replay.with_notes(title, notes)
}

pub fn write(replay: &Replay) -> Vec<u8> {
    let (setup, end) = (replay.game.setup(), replay.game.position());
    let file = File {
        tilefold: VERSION,
        rules: Some(text(setup.rules)),
        size: Some(text(setup.size)),
        seed: setup.seed().map(text),
        start: setup.start.map(text),
        start_score: Some(setup.start_score).filter(|&score| score > 0),
        moves: Text(replay.game.moves().iter().map(|dir| dir.letter()).collect()),
        spawns: setup.recorded_spawns().map(|spawns| spawns.to_vec().into()),
        ms: replay.has_times().then(|| replay.ms.clone().into()),
        undos: Some(replay.undos).filter(|&undos| undos > 0),
        aided: replay.aided.then_some(true),
        name: (!replay.name.is_empty()).then(|| text(replay.name.clone())),
        played_at: replay.played_at,
        title: (!replay.title.is_empty()).then(|| replay.title.clone()),
        notes: (!replay.notes.is_empty()).then(|| replay.notes.clone().into()),
        end: Some(End { score: end.score, cells: text(end.cells) }),
    };
    let mut bytes = serde_json::to_vec(&file).expect("a replay is plain data");
    bytes.push(b'\n');
    bytes
}

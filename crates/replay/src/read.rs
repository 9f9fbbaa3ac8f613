//! Tells a file's format by its content, and hands the file to that format's reader.

use serde::{Deserialize, de::IgnoredAny};
use tilefold_rules::MAX_MOVES;

use crate::{
    andstatus,
    error::{self, Error},
    json,
    limits::MAX_FILE_BYTES,
    original,
    position::board,
    replay::Replay,
    rpl1, text, tfold, typed, verse,
};

/// The longest text in a replay is its moves, which may have white space between them.
const MAX_STRING_BYTES: usize = 4 * MAX_MOVES;

/// Enough of a file's start to tell its format by.
const START_BYTES: usize = 4096;

/// Reads a replay in any known format.
///
/// ```
/// use tilefold_replay::{Error, read};
///
/// // A 2048verse replay, a bare board, and a replay whose second move is spoilt.
/// assert_eq!(read("2x2-1_¾ú0¾úg0Fm".as_bytes())?.game.ply(), 1);
/// assert!(read(b"2x4 23451679")?.is_position());
/// assert!(matches!(read("2x2-1_¾ú0¾úg0Fm0!0".as_bytes()), Err(Error::Move { number: 2, .. })));
/// # Ok::<(), Error>(())
/// ```
pub fn read(file: &[u8]) -> Result<Replay, Error> {
    if file.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    if tfold::recognises(file) {
        return tfold::read(file);
    }
    if rpl1::recognises(file) {
        return rpl1::read(file);
    }
    if file.starts_with(b"PK\x03\x04") {
        return Err(Error::Archive);
    }
    // Only a JSON replay can be this large. Decoding anything else as text could triple its size.
    if file.len() > verse::MAX_BYTES {
        let start = text::decode(&file[..START_BYTES]);
        let start = start.trim_start().trim_start_matches(['"', '\'', '`']);
        if verse::recognises(start) || start.starts_with(rpl1::TEXT_PREFIX) {
            return error::too_many("the replay's moves");
        } else if !start.trim_start_matches("json").trim_start().starts_with('{') {
            return Err(Error::Unknown);
        } else if text::is_binary(file) {
            return error::malformed("the file starts like JSON, but is not text");
        }
    }
    let whole = text::decode(file);
    let text = text::unquote(&whole);
    if text.trim().is_empty() {
        Err(Error::Empty)
    } else if text.starts_with('{') {
        read_json(&text)
    } else if let Some(encoded) = text.strip_prefix(rpl1::TEXT_PREFIX) {
        rpl1::read_text(encoded)
    } else if verse::recognises(&text) {
        verse::read(file, &text)
    } else {
        let starts_with_comment =
            ["#", "//", "/*", "<!--"].iter().any(|mark| text.starts_with(mark));
        match board(&whole, None) {
            Some(Ok(board)) => Replay::position(board, 0),
            Some(Err(error)) if !(starts_with_comment && text.contains('{')) => Err(error),
            _ if starts_with_comment => Err(Error::Comment),
            _ => Err(Error::Unknown),
        }
    }
}

/// Whether a file reads as a board that somebody typed. A stray text may, by chance.
pub fn is_typed_board(file: &[u8]) -> bool {
    file.len() <= typed::MAX_BYTES
        && !tfold::recognises(file)
        && !text::unquote(&text::decode(file)).starts_with('{')
        && read(file).is_ok_and(|replay| replay.is_position())
}

fn read_json(text: &str) -> Result<Replay, Error> {
    // The parser copies a string to unescape it, and again to quote it in an error.
    if text.len() > MAX_STRING_BYTES && text::longest_string(text) > MAX_STRING_BYTES {
        return error::too_many("the characters of one text in the file");
    }
    #[derive(Deserialize)]
    struct Marks {
        tilefold: Option<u64>,
        #[serde(rename = "type")]
        kind: Option<String>,
        grid: Option<IgnoredAny>,
    }
    match Marks::deserialize(&mut serde_json::Deserializer::from_str(text))? {
        Marks { tilefold: Some(version), .. } => json::read(version, text),
        Marks { kind: Some(kind), .. } if kind.starts_with(andstatus::TYPE) => {
            andstatus::read(text)
        }
        Marks { grid: Some(_), .. } => original::read(text),
        _ => Err(Error::Unknown),
    }
}

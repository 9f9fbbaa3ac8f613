//! Replay files in and out, one module a format. Every move that is read is checked by the fold.
//!
//! ```
//! let replay = tilefold_replay::read(br#"{"tilefold": 1, "seed": "42", "moves": "LURD"}"#)?;
//! assert_eq!(replay.game.score(), 12);
//! assert_eq!(tilefold_replay::read(&tilefold_replay::tfold::write(&replay))?, replay);
//! # Ok::<(), tilefold_replay::Error>(())
//! ```

mod andstatus;
mod annotations;
mod cells;
mod error;
pub mod json;
mod lists;
mod original;
mod rpl1;
mod text;
pub mod tfold;
mod typed;
pub mod verse;

pub use annotations::{Annotated, Annotations, Note};
pub use error::{Error, Fault, Flaw};
use jiff::Timestamp;
use serde::{Deserialize, de::IgnoredAny};
use tilefold_rules::{Board, Game, MAX_MOVES, Name, Rules, Setup, Size};

/// The largest replay file. An AndStatus file takes about 550 bytes a move.
pub const MAX_FILE_BYTES: usize = 128 << 20;

/// The double rules make two spawns a move.
const MAX_SPAWNS: usize = 2 * MAX_MOVES;

/// The longest text in a replay is its moves, which may have white space between them.
const MAX_STRING_BYTES: usize = 4 * MAX_MOVES;

/// Enough of a file's start to tell its format by.
const START_BYTES: usize = 4096;

/// A game as a file holds it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Replay {
    pub game: Game,
    /// For each move, the milliseconds before it, where they are known.
    pub ms: Vec<Option<u32>>,
    pub undos: u64,
    pub name: Name,
    pub played_at: Option<Timestamp>,
}

impl Replay {
    pub fn new(game: Game) -> Replay {
        Replay {
            ms: vec![None; game.ply()],
            game,
            undos: 0,
            name: Name::default(),
            played_at: None,
        }
    }

    pub fn has_times(&self) -> bool {
        self.ms.iter().any(Option::is_some)
    }

    /// Whether this is only a board, with no moves and no seed to go on with.
    pub fn is_position(&self) -> bool {
        self.game.ply() == 0 && self.game.setup().seed().is_none()
    }

    fn position(board: Board, score: u64) -> Result<Replay, Fault> {
        Ok(Replay::new(Game::new(Setup::recorded(Rules::Classic, board, score, vec![]), vec![])?))
    }

    fn with_times(mut self, ms: Vec<Option<u32>>) -> Result<Replay, Fault> {
        if ms.len() != self.game.ply() {
            return Err(Error::Times { times: ms.len(), moves: self.game.ply() }.into());
        }
        self.ms = ms;
        Ok(self)
    }

    /// Checks that the fold ends where the file says that it does.
    fn ending_on(self, score: u64, cells: &str) -> Result<Replay, Fault> {
        let end = self.game.position();
        if end.score == score && Board::parse(end.cells.size(), cells) == Ok(end.cells) {
            return Ok(self);
        }
        Err(Error::Final { score, cells: cells.chars().take(64).collect(), end: Box::new(end) }
            .into())
    }
}

/// Reads a replay in any known format, which is told by the content.
///
/// ```
/// // A 2048verse replay, and a bare board.
/// assert_eq!(tilefold_replay::read("2x2-1_¾ú0¾úg0Fm".as_bytes())?.game.ply(), 1);
/// assert!(tilefold_replay::read(b"2x4 23451679")?.is_position());
/// # Ok::<(), tilefold_replay::Error>(())
/// ```
pub fn read(file: &[u8]) -> Result<Replay, Error> {
    examine(file).map_err(|fault| fault.error)
}

/// [`read`], for a caller that says what is wrong in its own words.
///
/// ```
/// use tilefold_replay::{Flaw, examine};
///
/// let fault = examine("2x2-1_¾ú0¾úg0Fm0!0".as_bytes()).unwrap_err();
/// assert_eq!(fault.flaw, Some(Flaw::Move(2)));
/// assert_eq!(fault.to_string(), "move 2 has '!', which is no 2048verse digit");
/// ```
pub fn examine(file: &[u8]) -> Result<Replay, Fault> {
    examine_annotated(file).map(|annotated| annotated.replay)
}

/// [`examine`], with the file's title and notes.
///
/// ```
/// let file = br#"{"tilefold": 1, "seed": "42", "moves": "LU", "notes": [{"ply": 1, "text": "Why?"}]}"#;
/// assert_eq!(tilefold_replay::examine_annotated(file)?.annotations.notes[0].text, "Why?");
/// # Ok::<(), tilefold_replay::Fault>(())
/// ```
pub fn examine_annotated(file: &[u8]) -> Result<Annotated, Fault> {
    if file.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge.into());
    }
    if tfold::recognises(file) {
        return tfold::read(file);
    }
    if rpl1::recognises(file) {
        return rpl1::read(file).map(Annotated::from);
    }
    // Only JSON can be this large, and anything else may take three times its size as text.
    if file.len() > verse::MAX_BYTES {
        let start = text::decode(&file[..START_BYTES]);
        let start = start.trim_start().trim_start_matches(['"', '\'', '`']);
        if verse::recognises(start) || start.starts_with(rpl1::TEXT_PREFIX) {
            return error::too_many("the replay's moves");
        } else if !start.trim_start_matches("json").trim_start().starts_with('{') {
            return Err(Error::Unknown.into());
        } else if text::is_binary(file) {
            return error::malformed("the file starts like JSON, but is not text");
        }
    }
    let whole = text::decode(file);
    let text = text::unquote(&whole);
    if text.trim().is_empty() {
        Err(Error::Empty.into())
    } else if text.starts_with('{') {
        read_json(&text)
    } else if let Some(encoded) = text.strip_prefix(rpl1::TEXT_PREFIX) {
        rpl1::read_text(encoded).map(Annotated::from)
    } else if verse::recognises(&text) {
        verse::read(file, &text).map(Annotated::from)
    } else {
        match (
            board(&whole, None),
            ["#", "//", "/*", "<!--"].iter().any(|mark| text.starts_with(mark)),
        ) {
            (Some(Ok(board)), _) => Replay::position(board, 0).map(Annotated::from),
            (_, true) => error::flawed(
                Flaw::Comment,
                "the file starts with a comment: take that line out".into(),
            ),
            (Some(Err(fault)), _) => Err(fault),
            (None, _) => Err(Error::Unknown.into()),
        }
    }
}

/// Reads a board as people give one: its cells, or its tiles' values in rows or in a list.
///
/// ```
/// use tilefold_replay::read_board;
///
/// assert_eq!(read_board("[[2048, 0], [4, 2]]", None)?.to_string(), "b021");
/// assert_eq!(read_board("2x2 b021", None)?, read_board("2048 . / 4 2", None)?);
/// # Ok::<(), tilefold_replay::Fault>(())
/// ```
pub fn read_board(text: &str, size: Option<Size>) -> Result<Board, Fault> {
    board(text, size).unwrap_or_else(|| {
        // Where cells are asked for, they are taken for cells even if they look like a word.
        let cells = text.trim().rsplit(' ').next().unwrap_or_default();
        let size = size.or(text.split_whitespace().next().and_then(|first| first.parse().ok()));
        match (
            cells.chars().position(|digit| !digit.is_ascii_alphanumeric()),
            size.or(Size::square(cells.len())),
        ) {
            (Some(cell), _) => Err(tilefold_rules::Error::CellDigit(cell + 1).into()),
            (None, Some(size)) => Ok(Board::parse(size, cells)?),
            (None, None) => error::flawed(
                Flaw::NotSquare(cells.len()),
                format!("{} cells are no square board", cells.len()),
            ),
        }
    })
}

fn board(text: &str, size: Option<Size>) -> Option<Result<Board, Fault>> {
    let unquoted = text::unquote(text);
    // Tabs at the start are empty cells, so text that was in no quotes is taken as it came.
    let rows = if unquoted == text.trim_start() { text } else { &unquoted };
    cells::read(&unquoted, size).or_else(|| typed::read(rows, size))
}

fn read_json(text: &str) -> Result<Annotated, Fault> {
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
        Marks { grid: Some(_), .. } => original::read(text).map(Annotated::from),
        _ => Err(Error::Unknown.into()),
    }
}

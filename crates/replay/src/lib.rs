//! Replay files in and out, one module a format. Every move that is read is checked by the fold.
//!
//! ```
//! let replay = tilefold_replay::read(br#"{"tilefold": 1, "seed": "42", "moves": "LURD"}"#)?;
//! assert_eq!(replay.game.score(), 12);
//! assert_eq!(tilefold_replay::read(&tilefold_replay::tfold::write(&replay))?, replay);
//! # Ok::<(), tilefold_replay::Error>(())
//! ```

mod andstatus;
mod cells;
mod error;
pub mod json;
mod original;
mod text;
pub mod tfold;
pub mod verse;

pub use error::Error;
use jiff::Timestamp;
use serde::{Deserialize, de::IgnoredAny};
use tilefold_rules::{Board, Game, Name, Rules, Setup};

/// The largest replay file. An AndStatus file takes about 550 bytes a move.
pub const MAX_FILE_BYTES: usize = 128 << 20;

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

    fn position(board: Board, score: u64) -> Result<Replay, Error> {
        Ok(Replay::new(Game::new(Setup::recorded(Rules::Classic, board, score, vec![]), vec![])?))
    }

    fn with_times(mut self, ms: Vec<Option<u32>>) -> Result<Replay, Error> {
        if ms.len() != self.game.ply() {
            return Err(Error::Times { times: ms.len(), moves: self.game.ply() });
        }
        self.ms = ms;
        Ok(self)
    }

    /// Checks that the fold ends where the file says that it does.
    fn ending_on(self, score: u64, cells: &str) -> Result<Replay, Error> {
        let end = self.game.position();
        if end.score == score && Board::parse(end.cells.size(), cells) == Ok(end.cells) {
            return Ok(self);
        }
        Err(Error::Final { score, cells: cells.chars().take(64).collect(), end: Box::new(end) })
    }
}

/// Reads a replay in any known format, which is told by the content.
pub fn read(file: &[u8]) -> Result<Replay, Error> {
    if file.len() > MAX_FILE_BYTES {
        return Err(Error::TooLarge);
    }
    if tfold::recognises(file) {
        return tfold::read(file);
    }
    let text = text::decode(file);
    let text = text::unquote(text.trim_start());
    if text.trim().is_empty() {
        Err(Error::Empty)
    } else if text.starts_with('{') {
        read_json(&text)
    } else {
        verse::read(&text).or_else(|| cells::read(&text)).unwrap_or(Err(Error::Unknown))
    }
}

fn read_json(text: &str) -> Result<Replay, Error> {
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

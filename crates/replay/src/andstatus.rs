//! AndStatus 2048 games, versions 1 and 2: a header object, then an object for each of their plies.

use jiff::Timestamp;
use serde::Deserialize;
use tilefold_rules::{Board, Dir, Game, Rules, Setup, Size, Spawn};

use crate::{Error, Replay, error::malformed};

pub const TYPE: &str = "org.andstatus.game2048:GameRecord:";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    start: Option<String>,
    final_board: FinalBoard,
    #[serde(default)]
    players_moves: Vec<Ply>,
}

#[derive(Deserialize)]
struct FinalBoard {
    pieces: Vec<u8>,
    score: u64,
}

/// A move or a spawn.
#[derive(Deserialize)]
struct Ply {
    #[serde(default, alias = "moveEnum")]
    ply: Kind,
    seconds: Option<u32>,
    moves: Vec<Change>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Place,
    Left,
    Up,
    Right,
    Down,
}

/// What one tile, or one pair, did in a ply.
#[derive(Deserialize)]
struct Change {
    first: Option<Piece>,
    second: Option<Piece>,
    merged: Option<Piece>,
    destination: Option<Square>,
}

#[derive(Deserialize, Clone, Copy)]
struct Piece {
    piece: u8,
    square: Square,
}

#[derive(Deserialize, Clone, Copy)]
struct Square {
    x: u8,
    y: u8,
}

/// The game so far, as the file tells it.
struct Reader {
    board: Board,
    start: Option<Board>,
    moves: Vec<Dir>,
    spawns: Vec<Spawn>,
    ms: Vec<Option<u32>>,
    seconds: u32,
}

pub fn read(text: &str) -> Result<Replay, Error> {
    let mut objects = serde_json::Deserializer::from_str(text);
    let header = Header::deserialize(&mut objects)?;
    let pieces = &header.final_board.pieces;
    let Some(size) = Size::square(pieces.len()) else {
        return malformed(format!("{} pieces are no square board of 2x2 to 8x8", pieces.len()));
    };
    let end = Board::new(size, pieces)?;
    let board = Board::empty(size);
    let mut reader =
        Reader { board, start: None, moves: vec![], spawns: vec![], ms: vec![], seconds: 0 };
    for ply in header.players_moves.into_iter().map(Ok).chain(objects.into_iter()) {
        match ply {
            Ok(ply) => reader.take(&ply)?,
            Err(error) => {
                let (moves, error) = (reader.moves.len(), Error::from(error));
                return malformed(format!("after move {moves}: {error}"));
            }
        }
    }
    let start = reader.start.unwrap_or(reader.board);
    let game = Game::new(Setup::recorded(Rules::Classic, start, 0, reader.spawns), reader.moves)?;
    // Older files count half of the usual score, under the same version.
    let halved = game.score() / 2 == header.final_board.score;
    let score = if halved { game.score() } else { header.final_board.score };
    let played_at = header.start.and_then(|time| time.parse::<Timestamp>().ok());
    Replay { played_at, ..Replay::new(game) }
        .with_times(reader.ms)?
        .ending_on(score, &end.to_string())
}

impl Reader {
    fn take(&mut self, ply: &Ply) -> Result<(), Error> {
        let dir = match ply.ply {
            Kind::Place => return self.place(ply),
            Kind::Left => Dir::Left,
            Kind::Up => Dir::Up,
            Kind::Right => Dir::Right,
            Kind::Down => Dir::Down,
        };
        // The app has rule options that its files do not record, so each move is compared.
        let slid = self.board.slide(dir).map(|(board, _)| board);
        let Some(slid) = slid.filter(|&board| Some(board) == self.changed(&ply.moves)) else {
            return malformed(format!(
                "move {} ({dir:?}) {}: the game may have been played with other rule options",
                self.moves.len() + 1,
                if slid.is_none() { "moves no tile" } else { "differs from the standard rules" },
            ));
        };
        self.start.get_or_insert(self.board);
        self.board = slid;
        self.moves.push(dir);
        self.ms.push(ply.seconds.map(|now| now.saturating_sub(self.seconds).saturating_mul(1000)));
        self.seconds = ply.seconds.unwrap_or(self.seconds);
        Ok(())
    }

    fn place(&mut self, ply: &Ply) -> Result<(), Error> {
        let piece = ply.moves.first().and_then(|change| change.first);
        let spawn =
            piece.and_then(|piece| Some(Spawn(self.cell(piece.square)? as u8, piece.piece)));
        let free = |spawn: &Spawn| self.board.empty_cells().any(|cell| cell == spawn.0);
        let Some(spawn) = spawn.filter(|spawn| free(spawn) && matches!(spawn.1, 1 | 2)) else {
            let moves = self.moves.len();
            return malformed(format!("the tile after move {moves} is no 2 or 4 on an empty cell"));
        };
        self.board = self.board.with(spawn);
        if self.start.is_some() {
            self.spawns.push(spawn);
        }
        Ok(())
    }

    /// The board after the changes that the file lists; `None` if they make no sense.
    fn changed(&self, changes: &[Change]) -> Option<Board> {
        let mut cells = self.board.exponents().to_vec();
        for change in changes {
            let Some(first) = change.first else { continue };
            for gone in [Some(first), change.second].into_iter().flatten() {
                cells[self.cell(gone.square)?] = 0;
            }
            let moved = change.destination.map(|square| Piece { square, ..first });
            let result = change.merged.or(moved)?;
            cells[self.cell(result.square)?] = result.piece;
        }
        Board::new(self.board.size(), &cells).ok()
    }

    fn cell(&self, square: Square) -> Option<usize> {
        let (size, x, y) = (self.board.size(), usize::from(square.x), usize::from(square.y));
        (x < size.cols() && y < size.rows()).then_some(y * size.cols() + x)
    }
}

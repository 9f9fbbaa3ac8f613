//! AndStatus 2048 games, versions 1 and 2: a header object, then an object for each of their plies.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use tilefold_rules::{Board, Dir, Game, Rules, Setup, Size, Spawn};

use crate::{
    error::{Error, bad_move, malformed},
    lists::{self, Bounded},
    replay::{Note, Replay},
};

pub const TYPE: &str = "org.andstatus.game2048:GameRecord:";

/// A ply lists a change for each tile, and may list delays between them.
const MAX_CHANGES: usize = 4 * Size::MAX_CELLS;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header<'a> {
    start: Option<String>,
    final_board: FinalBoard,
    /// Read later and one by one, since as a list they would take several times the file's size.
    #[serde(borrow)]
    players_moves: Option<&'a RawValue>,
    /// A game is not refused for a bad note or bookmark, so these two are parsed last.
    note: Option<&'a RawValue>,
    bookmarks: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Bookmark {
    /// Counts moves and spawns alike.
    #[serde(alias = "moveNumber")]
    ply_number: Option<usize>,
    pieces: Bounded<u8, { Size::MAX_CELLS }>,
}

#[derive(Deserialize)]
struct FinalBoard {
    pieces: Bounded<u8, { Size::MAX_CELLS }>,
    score: u64,
    #[serde(default)]
    retries: u64,
}

/// A move or a spawn.
#[derive(Deserialize)]
struct Ply {
    #[serde(default, alias = "moveEnum")]
    ply: Kind,
    seconds: Option<u32>,
    moves: Bounded<Change, MAX_CHANGES>,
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

/// The most boards that a game with undos may be in at once. A few moves settle which it is.
const MAX_GUESSES: usize = 1024;

/// A board that the game may be in. After an undo the app leaves out a spawn, and after a second
/// undo at that spot the move too. So there are several boards, until later moves rule out all but one.
#[derive(Clone)]
struct Guess {
    board: Board,
    /// Each spawn that was left out, and its place among the spawns.
    filled_in: Vec<(usize, Spawn)>,
    /// Each move that was left out, and its place among the moves.
    lost_moves: Vec<(usize, Dir)>,
}

/// The game so far, as the file tells it.
struct Reader {
    /// Never empty.
    guesses: Vec<Guess>,
    undos: u64,
    /// How often the header says that a move was taken back.
    retries: u64,
    start: Option<Board>,
    moves: Vec<Dir>,
    spawns: Vec<Spawn>,
    ms: Vec<Option<u32>>,
    seconds: u32,
}

pub fn read(text: &str) -> Result<Replay, Error> {
    let mut objects = serde_json::Deserializer::from_str(text);
    let header = Header::deserialize(&mut objects)?;
    let not_square = |count| malformed(format!("{count} pieces are no square board of 2x2 to 8x8"));
    let pieces = match header.final_board.pieces.whole() {
        Ok(pieces) => pieces,
        Err(count) => return not_square(count),
    };
    let Some(size) = Size::square(pieces.len()) else { return not_square(pieces.len()) };
    let end = Board::new(size, &pieces)?;
    let guesses = vec![Guess { board: Board::empty(size), filled_in: vec![], lost_moves: vec![] }];
    let mut reader = Reader {
        guesses,
        undos: 0,
        retries: header.final_board.retries,
        start: None,
        moves: vec![],
        spawns: vec![],
        ms: vec![],
        seconds: 0,
    };
    if let Some(nested) = header.players_moves {
        let mut taken = Ok(());
        let listed = lists::each(nested, |ply| {
            taken = reader.take(Ok(ply));
            taken.is_ok()
        });
        taken?;
        listed.map(drop).or_else(|error| reader.take(Err(error)))?;
    }
    objects.into_iter().try_for_each(|ply| reader.take(ply))?;
    reader.guesses.sort_by_key(|guess| guess.board != end);
    let start = reader.start.unwrap_or(reader.guesses[0].board);
    reader.settle();
    let game = Game::new(Setup::recorded(Rules::Classic, start, 0, reader.spawns), reader.moves)?;
    // Older releases count half of the usual score, and a game may have been played in both.
    let halved = (game.score() / 2..game.score()).contains(&header.final_board.score);
    let score = if halved { game.score() } else { header.final_board.score };
    let played_at = header.start.and_then(|time| time.parse::<Timestamp>().ok());
    let replay = Replay { played_at, undos: reader.undos, ..Replay::new(game) }
        .with_times(reader.ms)?
        .ending_on(score, &end.to_string())?;
    let note = header.note.and_then(|note| serde_json::from_str::<String>(note.get()).ok());
    let bookmarks = header.bookmarks.map(|list| bookmarked(&replay.game, list)).unwrap_or_default();
    let (title, notes) =
        title_and_notes(note.unwrap_or_default().trim(), bookmarks, replay.game.ply());
    Ok(Replay { title, notes, ..replay })
}

/// The plies of a list of bookmarks. The app's ply numbers are off by one for each spawn that it left
/// out, so a bookmark is found by its board, which occurs only once in a game.
fn bookmarked(game: &Game, list: &RawValue) -> Vec<usize> {
    let mut wanted = HashMap::new();
    let _unreadable = lists::each(list, |bookmark: Bookmark| {
        let counted = bookmark.ply_number.map(|number| number / 2);
        wanted.extend(bookmark.pieces.whole().map(|pieces| (pieces, counted)));
        wanted.len() < Replay::MAX_NOTES
    });
    if wanted.is_empty() {
        return Vec::new();
    }
    for position in [game.position_at(0)].into_iter().chain(game.walk(0).map(|step| step.0)) {
        if let Some(ply) = wanted.get_mut(position.cells.exponents()) {
            *ply = Some(position.ply);
        }
    }
    wanted.into_values().flatten().filter(|&ply| ply <= game.ply()).collect()
}

/// The app's one note is the title if it fits. Otherwise it is a note on the start, which runs on
/// over the first moves if it has to.
fn title_and_notes(note: &str, bookmarks: Vec<usize>, moves: usize) -> (String, Vec<Note>) {
    let is_title =
        note.chars().count() <= Replay::MAX_TITLE_CHARS && !note.contains(char::is_control);
    let (title, mut rest) = if is_title { (note, "".chars()) } else { ("", note.chars()) };
    let mut notes = BTreeMap::new();
    for ply in (0..=moves).take(Replay::MAX_NOTES) {
        let text: String = rest.by_ref().take(Note::MAX_CHARS).collect();
        if text.is_empty() {
            break;
        }
        notes.insert(ply, Note { ply, text, bookmark: false });
    }
    for ply in bookmarks {
        notes.entry(ply).or_insert(Note { ply, ..Note::default() }).bookmark = true;
    }
    let notes = notes.into_values().take(Replay::MAX_NOTES).collect();
    (title.into(), notes)
}

impl Reader {
    fn take(&mut self, ply: serde_json::Result<Ply>) -> Result<(), Error> {
        let number = self.moves.len() + 1;
        let ply = ply.or_else(|error| {
            bad_move(number, format!("after move {}: {}", number - 1, Error::from(error)))
        })?;
        let changes = ply.moves.whole().or_else(|count| {
            let why = format!("move {number} has {count} changes; the limit is {MAX_CHANGES}");
            bad_move(number, why)
        })?;
        let dir = match ply.ply {
            Kind::Place => return self.place(&changes),
            Kind::Left => Dir::Left,
            Kind::Up => Dir::Up,
            Kind::Right => Dir::Right,
            Kind::Down => Dir::Down,
        };
        if self.spawns.len() < self.moves.len() {
            self.guess_spawn()?;
        }
        let before = self.guesses[0].board;
        // The app has rule options that its files do not record, so each move is compared.
        let played = |board: &Board| {
            let slid = board.slide(dir).map(|(board, _)| board);
            slid.filter(|&slid| Some(slid) == changed(board, &changes))
        };
        if self.retries >= self.undos + 2
            && self.guesses.iter().all(|guess| played(&guess.board).is_none())
        {
            self.guess_lost_move(|board| played(board).is_some())?;
        }
        self.guesses
            .retain_mut(|guess| played(&guess.board).map(|slid| guess.board = slid).is_some());
        if self.guesses.is_empty() {
            return Err(Error::OtherRules {
                number,
                message: format!(
                    "move {number} ({dir:?}) {}: the game may have been played with other rule options",
                    if before.slide(dir).is_none() {
                        "moves no tile"
                    } else {
                        "differs from the standard rules"
                    },
                ),
            });
        }
        if self.guesses.len() == 1 {
            self.settle();
        }
        self.start.get_or_insert(before);
        self.moves.push(dir);
        self.ms.push(ply.seconds.map(|now| now.saturating_sub(self.seconds).saturating_mul(1000)));
        self.seconds = ply.seconds.unwrap_or(self.seconds);
        Ok(())
    }

    /// Called when the file's next move fits no guess. Tries each move and spawn that the app may have
    /// left out before it, and keeps the boards on which the next move `fits`.
    fn guess_lost_move(&mut self, fits: impl Fn(&Board) -> bool) -> Result<(), Error> {
        let mut guesses = Vec::new();
        for (guess, dir) in self.guesses.iter().flat_map(|guess| Dir::ALL.map(|dir| (guess, dir))) {
            let Some((slid, _)) = guess.board.slide(dir) else { continue };
            for spawn in spawns(&slid).filter(|&spawn| fits(&slid.with(spawn))) {
                let mut next = Guess { board: slid.with(spawn), ..guess.clone() };
                next.filled_in.push((self.spawns.len(), spawn));
                next.lost_moves.push((self.moves.len(), dir));
                guesses.push(next);
            }
        }
        if guesses.is_empty()
            || guesses.len() > MAX_GUESSES
            || guesses[0].filled_in.len() > Size::MAX_CELLS
        {
            return Err(Error::LostMoves { number: self.moves.len() + 1 });
        }
        self.guesses = guesses;
        // `settle` puts the right move and spawn in these places.
        self.moves.push(Dir::Left);
        self.spawns.push(Spawn(0, 1));
        self.ms.push(None);
        self.undos += 2;
        Ok(())
    }

    fn guess_spawn(&mut self) -> Result<(), Error> {
        let (place, mut guesses) = (self.spawns.len(), Vec::<Guess>::new());
        for Guess { board, filled_in, lost_moves } in &self.guesses {
            for spawn in spawns(board) {
                guesses.push(Guess {
                    board: board.with(spawn),
                    filled_in: [&filled_in[..], &[(place, spawn)]].concat(),
                    lost_moves: lost_moves.clone(),
                });
            }
            if guesses.len() > MAX_GUESSES || filled_in.len() > Size::MAX_CELLS {
                let why = format!("too many new tiles are missing before move {}", place + 2);
                return bad_move(place + 2, why);
            }
        }
        self.guesses = guesses;
        self.spawns.push(Spawn(0, 1));
        self.undos += 1;
        Ok(())
    }

    /// Writes the spawns and moves of the first guess into the game.
    fn settle(&mut self) {
        for (place, spawn) in self.guesses[0].filled_in.drain(..) {
            self.spawns[place] = spawn;
        }
        for (place, dir) in self.guesses[0].lost_moves.drain(..) {
            self.moves[place] = dir;
        }
    }

    fn place(&mut self, changes: &[Change]) -> Result<(), Error> {
        let piece = changes.first().and_then(|change| change.first);
        let size = self.guesses[0].board.size();
        let spawn =
            piece.and_then(|piece| Some(Spawn(cell(size, piece.square)? as u8, piece.piece)));
        let spawn = spawn.filter(|spawn| matches!(spawn.1, 1 | 2));
        self.guesses.retain(|guess| {
            guess.board.empty_cells().any(|free| spawn.is_some_and(|spawn| spawn.0 == free))
        });
        let Some(spawn) = spawn.filter(|_| !self.guesses.is_empty()) else {
            let moves = self.moves.len();
            return bad_move(
                moves.max(1),
                format!("the tile after move {moves} is no 2 or 4 on an empty cell"),
            );
        };
        self.guesses.iter_mut().for_each(|guess| guess.board = guess.board.with(spawn));
        if self.start.is_some() {
            self.spawns.push(spawn);
        }
        Ok(())
    }
}

fn spawns(board: &Board) -> impl Iterator<Item = Spawn> {
    board.empty_cells().flat_map(|cell| [Spawn(cell, 1), Spawn(cell, 2)])
}

/// The board after the changes that the file lists; `None` if they make no sense.
fn changed(board: &Board, changes: &[Change]) -> Option<Board> {
    let (size, mut cells) = (board.size(), board.exponents().to_vec());
    for change in changes {
        let Some(first) = change.first else { continue };
        for gone in [Some(first), change.second].into_iter().flatten() {
            let there = std::mem::take(&mut cells[cell(size, gone.square)?]);
            (there == gone.piece).then_some(())?;
        }
        let moved = change.destination.map(|square| Piece { square, ..first });
        let result = change.merged.or(moved)?;
        cells[cell(size, result.square)?] = result.piece;
    }
    Board::new(size, &cells).ok()
}

fn cell(size: Size, square: Square) -> Option<usize> {
    let (x, y) = (usize::from(square.x), usize::from(square.y));
    (x < size.cols() && y < size.rows()).then_some(y * size.cols() + x)
}

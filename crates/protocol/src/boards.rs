//! HTTP bodies about boards that belong to no game: reading one, and moving on one.

use serde::{Deserialize, Serialize};
use tilefold_replay::{Error as ReplayError, read_board};
use tilefold_rules::{Board, Dir, Game, MAX_START_EXPONENT, Rules, Seed, Setup, Size, Step};

use crate::{Code, Refusal, random_u64};

/// A position as it travels, with its cells as text.
pub type Position = tilefold_rules::Position<String>;

fn bad_board(error: ReplayError) -> Refusal {
    Refusal { code: Code::BadRequest, ..error.into() }
}

/// A board with at least one tile, as its cells or in any typed form.
pub(crate) fn board_of(text: &str, size: Option<Size>) -> Result<Board, Refusal> {
    let board = read_board(text, size).map_err(bad_board)?;
    if board.top() == 0 { Err(tilefold_rules::Error::EmptyStart.into()) } else { Ok(board) }
}

/// A board as somebody typed or pasted it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TypedBoard {
    pub text: String,
    /// Used only if the text has no shape of its own, and is no square.
    pub size: Option<Size>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Readings {
    /// More than one if the text or the picture holds several boards, or if `f` may mean several things.
    pub boards: Vec<Reading>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reading {
    pub cells: String,
    pub size: Size,
    /// How the text was read, if there is more than one reading.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "ReadAs"))]
    pub read_as: Option<ReadAs>,
    /// The cells to hold, counted row by row from 0.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<usize>"))]
    pub held: Option<Vec<usize>>,
    /// For a picture, the cells that hold only a guess.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<usize>"))]
    pub unsure: Option<Vec<usize>>,
    /// For a picture, the board's left, top, width and height, as shares of the picture's sides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<f32>"))]
    pub area: Option<Vec<f32>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum ReadAs {
    /// Each `f` is a wall around a smaller board.
    Walls,
    /// Each `f` is a 32768.
    Tiles,
    /// Each `f` is a different large tile, which is held.
    Held,
    /// One of several boards in the text.
    Part,
    /// All the rows of the text are one board.
    Whole,
}

impl Reading {
    pub fn of(board: &Board, read_as: Option<ReadAs>) -> Reading {
        let (cells, size) = (board.to_string(), board.size());
        Reading { cells, size, read_as, held: None, unsure: None, area: None }
    }

    /// Endgame trainers write `f` for any large tile that cannot merge. The tile that is being built
    /// is held too, so that the goal is to double it.
    fn with_large_tiles(board: &Board) -> Option<Reading> {
        const F: u8 = 15;
        let mut cells = board.exponents().to_vec();
        let mut held = Vec::from_iter((0..cells.len()).filter(|&cell| cells[cell] == F));
        let (built, &largest) = cells
            .iter()
            .enumerate()
            .filter(|(_, tile)| **tile != F)
            .max_by_key(|(_, tile)| **tile)?;
        if held.len() < 2 || largest > F {
            return None;
        }
        let smallest = (largest + 1).max(4).max((F + 1).saturating_sub(held.len() as u8));
        if smallest as usize + held.len() - 1 > MAX_START_EXPONENT.into() {
            return None;
        }
        held.iter().rev().zip(smallest..).for_each(|(&cell, exponent)| cells[cell] = exponent);
        held.extend((largest > 2).then_some(built));
        held.sort_unstable();
        let board = Board::new(board.size(), &cells).ok()?;
        Some(Reading { held: Some(held), ..Reading::of(&board, Some(ReadAs::Held)) })
    }
}

impl TypedBoard {
    pub fn read(&self) -> Result<Readings, Refusal> {
        let read = |size| read_board(&self.text, size).map_err(bad_board);
        let boards = match read_board(&self.text, None) {
            // A text with a size in it, or with tiles' values, is meant as it stands.
            Ok(board) => match Reading::with_large_tiles(&board).filter(|_| self.is_bare_cells()) {
                Some(held) => vec![Reading::of(&board, Some(ReadAs::Tiles)), held],
                None => vec![Reading::of(&board, None)],
            },
            Err(ReplayError::Walls { inner, .. }) => vec![
                Reading::of(&inner, Some(ReadAs::Walls)),
                Reading::of(&read(Some(Size::STANDARD))?, Some(ReadAs::Tiles)),
            ],
            Err(ReplayError::Boards { each, joined }) => {
                let whole = joined.map(|board| Reading::of(&board, Some(ReadAs::Whole)));
                each.iter()
                    .map(|board| Reading::of(board, Some(ReadAs::Part)))
                    .chain(whole)
                    .collect()
            }
            Err(error @ ReplayError::NotSquare { .. }) => {
                vec![Reading::of(&read(self.size).map_err(|_| bad_board(error))?, None)]
            }
            Err(error) => return Err(bad_board(error)),
        };
        Ok(Readings { boards })
    }

    fn is_bare_cells(&self) -> bool {
        let first = self.text.split_whitespace().next().unwrap_or_default();
        self.text.contains(['f', 'F']) && first.parse::<Size>().is_err()
    }
}

/// Asks for the lines that show why `dir` is worse than `best`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewLines {
    pub cells: String,
    /// Without it, the square that the cells fill.
    pub size: Option<Size>,
    #[serde(default)]
    pub rules: Rules,
    pub dir: Dir,
    /// Without it, the coach's move.
    pub best: Option<Dir>,
}

impl NewLines {
    pub fn board(&self) -> Result<Board, Refusal> {
        board_of(&self.cells, self.size)
    }
}

/// One move on any board. Nothing is stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewMove {
    pub cells: String,
    /// Without it, the square that the cells fill.
    pub size: Option<Size>,
    #[serde(default)]
    pub rules: Rules,
    pub dir: Dir,
    /// With `false` the tiles only slide.
    pub spawn: Option<bool>,
    /// Deals the tiles that a game with this seed and this start would. Without it they are random.
    pub seed: Option<Seed>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct MoveResult {
    pub cells: String,
    pub won: bool,
    pub over: bool,
    /// `None` if the move is blocked.
    pub step: Option<Step>,
    /// How many new tiles were left out.
    pub owed: usize,
}

impl NewMove {
    pub fn play(&self) -> Result<MoveResult, Refusal> {
        let before = board_of(&self.cells, self.size)?;
        let mut game = game_from(self.rules, before, self.seed)?;
        let mut step = game.play(self.dir).ok();
        match (&mut step, before.slide(self.dir)) {
            (Some(slide), Some((slid, _))) if self.spawn == Some(false) => {
                let owed = slide.spawns.drain(..).count();
                Ok(MoveResult { owed, ..MoveResult::to(self.rules, &slid, step) })
            }
            _ => Ok(MoveResult::to(self.rules, &game.position().cells, step)),
        }
    }
}

impl MoveResult {
    pub(crate) fn to(rules: Rules, board: &Board, step: Option<Step>) -> MoveResult {
        let (won, over) = (board.is_won(), rules.is_over(board));
        MoveResult { cells: board.to_string(), won, over, step, owed: 0 }
    }
}

pub(crate) fn game_from(rules: Rules, start: Board, seed: Option<Seed>) -> Result<Game, Refusal> {
    let setup = Setup::seeded(rules, start.size(), seed.unwrap_or_else(|| Seed(random_u64())));
    Ok(Game::new(Setup { start: Some(start), ..setup }, Vec::new())?)
}

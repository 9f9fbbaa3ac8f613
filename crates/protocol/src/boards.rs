//! HTTP bodies about boards that belong to no game: reading one, and moving on one.

use serde::{Deserialize, Serialize};
use tilefold_replay::{Error as ReplayError, read_board};
use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup, Size, Step};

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
    /// One board, or two if `f` may be a wall or a 32768. The one with walls comes first.
    pub boards: Vec<Reading>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Reading {
    pub cells: String,
    pub size: Size,
}

impl TypedBoard {
    pub fn read(&self) -> Result<Readings, Refusal> {
        let read = |size| read_board(&self.text, size).map_err(bad_board);
        let boards = match read_board(&self.text, None) {
            Ok(board) => vec![board],
            Err(ReplayError::Walls { inner, .. }) => {
                vec![inner, read(Some(Size::STANDARD))?]
            }
            Err(error @ ReplayError::NotSquare { .. }) => {
                vec![read(self.size).map_err(|_| bad_board(error))?]
            }
            Err(error) => return Err(bad_board(error)),
        };
        let reading = |board: &Board| Reading { cells: board.to_string(), size: board.size() };
        Ok(Readings { boards: boards.iter().map(reading).collect() })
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

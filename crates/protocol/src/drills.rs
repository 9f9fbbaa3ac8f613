//! Drills: a position and a goal, tried again and again with new tiles.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Game, Rules, Seed, Size, Step, WINNING_EXPONENT};

use crate::{
    ClientName, Code, Id, MoveResult, Reason, Refusal,
    boards::{board_of, game_from},
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Drill {
    pub cells: String,
    #[serde(default)]
    pub size: Size,
    #[serde(default)]
    pub rules: Rules,
    pub goal: DrillGoal,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum DrillGoal {
    /// The endgame that holds the tiles in these cells.
    Held(Vec<usize>),
    /// A merge that makes this tile, or a larger one.
    Tile(u64),
    /// This many moves, with one still left after them.
    Moves(usize),
}

impl DrillGoal {
    pub const MAX_MOVES: usize = 1000;
}

/// How an attempt has ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum DrillOutcome {
    Success,
    /// No move is left.
    Stuck,
    /// A held cell has changed in the wrong way.
    Unheld,
    /// A free tile has grown larger than the smallest held one.
    Outgrown,
}

/// A drill that can be played, in the one form that equal drills have.
#[derive(Debug, Clone)]
pub struct CheckedDrill {
    drill: Drill,
    start: Board,
}

impl Drill {
    pub fn check(mut self) -> Result<CheckedDrill, Refusal> {
        let start = board_of(&self.cells, Some(self.size))?;
        if game_from(self.rules, start, None)?.position().over {
            let why = "the game is over on this board, so there is nothing to drill";
            return Err(Code::Over.because(why).with(Reason::GameOver));
        }
        self.cells = start.to_string();
        let (fits, rule) = match &mut self.goal {
            DrillGoal::Held(cells) => {
                cells.sort_unstable();
                cells.dedup();
                let tiles = start.exponents();
                // A cell beyond the board gives `None`, which is less than any tile.
                let smallest = cells.iter().map(|&cell| tiles.get(cell)).min().flatten();
                let fits_free = |cell| cells.contains(&cell) || Some(&tiles[cell]) <= smallest;
                let fits = smallest >= Some(&3) && (0..tiles.len()).all(fits_free);
                (fits, "hold the largest tiles, each 8 or more".into())
            }
            DrillGoal::Tile(tile) => {
                let most = if self.rules.ends_at_win() { 1 << WINNING_EXPONENT } else { 1 << 30 };
                let fits = tile.is_power_of_two() && (4..=most).contains(tile);
                (fits, format!("the tile must be a power of two from 4 to {most}"))
            }
            DrillGoal::Moves(moves) => {
                let most = DrillGoal::MAX_MOVES;
                ((1..=most).contains(moves), format!("the moves must be from 1 to {most}"))
            }
        };
        if !fits {
            let why = format!("this drill cannot have that goal: {rule}");
            return Err(Code::BadRequest.because(why).with(Reason::BadDrillGoal));
        }
        Ok(CheckedDrill { drill: self, start })
    }
}

impl CheckedDrill {
    pub fn drill(&self) -> &Drill {
        &self.drill
    }

    /// An attempt, before its first move.
    pub fn attempt(&self, seed: Seed) -> Game {
        game_from(self.drill.rules, self.start, Some(seed)).expect("the start was checked")
    }

    /// How the attempt ends, if it does, when `step` is move number `ply` and has led to `board`.
    pub fn outcome(&self, board: &Board, step: &Step, ply: usize) -> Option<DrillOutcome> {
        let (rules, now) = (self.drill.rules, board.exponents());
        let is_reached = match &self.drill.goal {
            DrillGoal::Held(held) => {
                let was = self.start.exponents();
                let smallest = held.iter().map(|&cell| was[cell]).min()?;
                let changed = Vec::from_iter(held.iter().filter(|&&cell| now[cell] != was[cell]));
                let is_doubled = matches!(changed[..], [&cell] if (was[cell], now[cell]) == (smallest, smallest + 1));
                if !is_doubled && !changed.is_empty() {
                    return Some(DrillOutcome::Unheld);
                }
                if (0..now.len()).any(|cell| !held.contains(&cell) && now[cell] > smallest) {
                    return Some(DrillOutcome::Outgrown);
                }
                is_doubled
            }
            DrillGoal::Tile(tile) => {
                step.merges.iter().any(|&cell| 1 << now[usize::from(cell)] >= *tile)
            }
            DrillGoal::Moves(moves) => {
                (ply >= *moves && board.has_move()) || (rules.ends_at_win() && board.is_won())
            }
        };
        match is_reached {
            true => Some(DrillOutcome::Success),
            false => rules.is_over(board).then_some(DrillOutcome::Stuck),
        }
    }
}

/// A move of an attempt. Nothing is stored.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DrillMove {
    pub drill: Drill,
    /// Where the attempt stands, and after how many moves.
    pub cells: String,
    pub ply: usize,
    pub dir: Dir,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DrillMoveResult {
    #[serde(flatten)]
    pub moved: MoveResult,
    /// `None` while the attempt goes on.
    pub outcome: Option<DrillOutcome>,
}

impl DrillMove {
    pub fn play(self) -> Result<DrillMoveResult, Refusal> {
        let (rules, size) = (self.drill.rules, self.drill.size);
        let drill = self.drill.check()?;
        let mut game = game_from(rules, board_of(&self.cells, Some(size))?, None)?;
        let (step, board) = (game.play(self.dir).ok(), game.position().cells);
        let ply = self.ply.saturating_add(1);
        let outcome = step.as_ref().and_then(|step| drill.outcome(&board, step, ply));
        Ok(DrillMoveResult { moved: MoveResult::to(rules, &board, step), outcome })
    }
}

/// Where an attempt stands, and after how many moves.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DrillPosition {
    pub drill: Drill,
    pub cells: String,
    #[serde(default)]
    pub ply: usize,
}

impl DrillPosition {
    pub fn board(&self) -> Result<Board, Refusal> {
        board_of(&self.cells, Some(self.drill.size))
    }
}

/// An attempt that has ended.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct NewAttempt {
    pub drill: Drill,
    pub success: bool,
    /// Any 1 to 64 characters. If they are those of the drill's last attempt, it is not counted again.
    #[cfg_attr(feature = "schema", schemars(with = "Option<String>"))]
    pub name: Option<ClientName>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DrillRate {
    pub attempts: u64,
    pub successes: u64,
}

impl DrillRate {
    pub fn count(&mut self, success: bool) {
        self.attempts += 1;
        self.successes += u64::from(success);
    }
}

/// How one player has done in one drill.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DrillHistory {
    pub id: Id,
    pub drill: Drill,
    #[serde(flatten)]
    pub rate: DrillRate,
    /// Whether each of the last attempts succeeded, oldest first.
    pub recent: Vec<bool>,
    #[cfg_attr(feature = "schema", schemars(with = "String", extend("format" = "date-time")))]
    pub tried_at: Timestamp,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct DrillList {
    /// The one that was tried last comes first.
    pub drills: Vec<DrillHistory>,
}

//! The quick answer: the best move by one method, at a fixed depth.

use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Game, Rules};

use crate::{
    exact, network, search,
    values::{Values, below_best},
};

/// Moves to look ahead, the first one included.
pub const DEFAULT_DEPTH: u8 = 3;

/// Each level takes about ten times as long as the last.
pub const MAX_DEPTH: u8 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Boards of up to 8 cells, solved.
    Exact,
    /// Classic 4x4 and 3x4: expectimax over a trained network.
    Network,
    /// Anything else: expectimax over a rule of thumb.
    Search,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Advice {
    pub best: Dir,
    pub method: Method,
    /// The points still to come under perfect play. Only the exact method knows them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub expected: Option<f64>,
    #[serde(skip)]
    pub(crate) values: Values,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the game is over on this board, so there is no move to advise")]
pub struct Over;

/// The best move, by the strongest method for the board. The first call for 2x4 takes seconds.
pub fn advise(rules: Rules, board: &Board, depth: u8) -> Result<Advice, Over> {
    if rules.is_over(board) {
        return Err(Over);
    }
    let depth = depth.clamp(1, MAX_DEPTH);
    let solved = (board.size().cells() <= exact::MAX_CELLS)
        .then(|| exact::solve(rules, board).ok())
        .flatten();
    let (method, values) = match (solved, network::Position::of(rules, board)) {
        (Some(values), _) => (Method::Exact, values),
        (_, Some(position)) => (Method::Network, position.values(depth)),
        _ => (Method::Search, search::values(rules, board, depth)),
    };
    Advice::new(method, values)
}

/// Plays a game to its end, or to the limit on its length. `on_move` sees it after each move.
pub fn play_out(game: &mut Game, depth: u8, mut on_move: impl FnMut(&Game)) {
    while let Ok(advice) = advise(game.setup().rules, &game.position().cells, depth) {
        if game.play(advice.best).is_err() {
            break;
        }
        on_move(game);
    }
}

impl Advice {
    pub(crate) fn new(method: Method, values: Values) -> Result<Advice, Over> {
        let legal = Dir::ALL.into_iter().zip(values).filter_map(|(dir, value)| Some((dir, value?)));
        let (best, value) = legal.min_by(|a, b| b.1.total_cmp(&a.1)).ok_or(Over)?;
        Ok(Advice { best, method, expected: (method == Method::Exact).then_some(value), values })
    }

    /// The share of the position's worth that each move gives away.
    pub(crate) fn shares_lost(&self) -> Values {
        // Without a floor, any move in a game that is lost anyway would be a blunder.
        let whole = match self.method {
            Method::Exact => self.value(self.best) + 16.0,
            Method::Network | Method::Search => self.value(self.best) + 0.05,
        };
        below_best(self.values).map(|gap| Some(gap? / whole))
    }

    pub(crate) fn value(&self, dir: Dir) -> f64 {
        self.values[dir as usize].unwrap_or(0.0)
    }
}

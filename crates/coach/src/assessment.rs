//! All that the coach makes of one position: its move, and what each other move gives away. Hints and
//! grades are both read from this, so they agree.

use std::array::from_fn;

use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Rules};

use crate::{
    Advice, DEFAULT_DEPTH, Method, Over, danger, deep,
    fitting::Solved,
    grading::{Grade, grade_of},
    grid::Grid,
    leaving::Held,
    network::{OVERSTATEMENT, Position},
    search,
    values::{Values, below_best, highest},
};

/// An exact chance that counts as certain.
const SURE: f64 = 0.9999;

/// A position is calm if its best move is this likely to survive, and it is in less danger than this.
const SAFE: f64 = 0.995;
const CALM: f64 = 0.15;

/// What the moves' chances are chances of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "goal", rename_all = "snake_case")]
pub enum Goal {
    /// Of making `tile` in an endgame, which holds every tile of at least half that in its cell.
    Tile { tile: u64 },
    /// Of surviving this many moves.
    Survive { horizon: u8 },
    /// The board is too large for chances, and the advice is only a guess.
    Guess,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// A shallow search, and no chances.
    Draft,
    /// Where the deep search is slow, it is used only if this move looks poor.
    ToGrade(Dir),
    Deep,
}

pub struct Choice {
    pub advice: Advice,
    /// Whether the move is that of a table.
    pub exact: bool,
}

pub struct Assessment {
    pub choice: Choice,
    /// The share that each move gives away. The chosen move's is 0.
    pub costs: Values,
    pub goal: Goal,
    pub chances: Values,
    /// For each move, whether its cost is from a table, and is no estimate.
    pub from_table: [bool; 4],
    /// Whether the position is out of danger. Without chances, any roomy board counts as calm.
    pub is_calm: bool,
    /// How likely the position is to be lost soon.
    pub danger: f64,
}

impl Assessment {
    /// Whether a move more than doubles the position's danger. Always false without chances.
    pub fn doubles_danger(&self, played: Dir) -> bool {
        self.chances[played as usize].is_some_and(|own| highest(self.chances) - own > self.danger)
    }
}

/// The strongest search that there is for a board.
fn searched(rules: Rules, board: &Board, solved: &Solved) -> Result<Advice, Over> {
    let most = if matches!(solved, Solved::NotYet) { deep::STOPGAP } else { usize::MAX };
    match (Position::of(rules, board), Grid::of(rules, board)) {
        (Some(position), _) => Advice::new(Method::Network, position.deep_values()),
        (None, Some((grid, bits))) => Advice::new(Method::Search, deep::values(grid, bits, most)),
        (None, None) => Advice::new(Method::Search, search::values(rules, board, DEFAULT_DEPTH)),
    }
}

pub fn choose(rules: Rules, board: &Board, solved: &Solved) -> Result<Choice, Over> {
    match *solved {
        Solved::Points(points) => {
            Ok(Choice { advice: Advice::new(Method::Exact, points)?, exact: true })
        }
        Solved::Endgame { tile, chances, ref held, insisted } => {
            let held = Held { rules, board, cells: held, tile, chances };
            Ok(in_endgame(&held, searched(rules, board, solved)?, insisted, false)?.0)
        }
        Solved::NotYet | Solved::No => {
            Ok(Choice { advice: searched(rules, board, solved)?, exact: false })
        }
    }
}

/// The move, and each move's chance. A player who has `insisted` on the held tiles gets the table's
/// chances alone.
fn in_endgame(
    held: &Held,
    search: Advice,
    insisted: bool,
    to_grade: bool,
) -> Result<(Choice, Values), Over> {
    let exact = held.chances;
    let estimated = if insisted { exact } else { held.with_estimates(&search, to_grade) };
    let choice = if highest(estimated) > highest(exact) {
        Choice { advice: Advice::new(search.method, estimated)?, exact: false }
    } else if highest(exact) <= SURE {
        Choice { advice: Advice::new(Method::Search, exact)?, exact: true }
    } else {
        // Of several moves that are sure to succeed, one may leave a much better board.
        let if_sure =
            |dir: usize| Some(if exact[dir]? > SURE { 1.0 + search.values[dir]? } else { 0.0 });
        Choice { advice: Advice::new(Method::Search, from_fn(if_sure))?, exact: true }
    };
    Ok((choice, estimated.map(|chance| Some(chance?.min(1.0)))))
}

pub fn assess(
    rules: Rules,
    board: &Board,
    solved: &Solved,
    depth: Depth,
) -> Result<Assessment, Over> {
    let grid = Grid::of(rules, board).filter(|_| depth != Depth::Draft);
    let survival = grid.map(|(grid, bits)| danger::chances(grid, bits));
    let (safety, position) = (survival.map_or(1.0, highest), Position::of(rules, board));

    let (mut from_table, mut endgame) = ([matches!(solved, Solved::Points(_)); 4], None);
    let (choice, costs) = match (solved, depth) {
        (Solved::Points(_), _) => {
            let choice = choose(rules, board, solved)?;
            let costs = choice.advice.shares_lost();
            (choice, costs)
        }
        (_, Depth::Draft) => {
            let advice = match position {
                Some(position) => Advice::new(Method::Network, position.values(2))?,
                None => Advice::new(Method::Search, search::values(rules, board, 2))?,
            };
            let costs = advice.shares_lost();
            (Choice { advice, exact: false }, costs)
        }
        (&Solved::Endgame { tile, chances, ref held, insisted }, _) => {
            let held = Held { rules, board, cells: held, tile, chances };
            let (choice, chances) =
                in_endgame(&held, searched(rules, board, solved)?, insisted, true)?;
            from_table = Dir::ALL.map(|dir| insisted || !held.leaves(dir));
            endgame = Some((Goal::Tile { tile }, chances));
            (choice, below_best(chances))
        }
        _ if position.is_some() => {
            let choice = choose(rules, board, solved)?;
            let costs = with_risks(choice.advice.shares_lost(), choice.advice.best, survival);
            (choice, costs)
        }
        _ => by_rule_of_thumb(rules, board, solved, survival, depth)?,
    };
    let costs =
        from_fn(|dir| if dir == choice.advice.best as usize { Some(0.0) } else { costs[dir] });

    let (goal, chances) = endgame.unwrap_or(match survival {
        Some(chances) => (Goal::Survive { horizon: danger::HORIZON }, chances),
        None => (Goal::Guess, Values::default()),
    });
    let foreseen = match (goal, choice.advice.method) {
        (Goal::Tile { .. }, _) => 1.0 - highest(chances),
        (_, Method::Network) => (1.0 - highest(choice.advice.values)) / OVERSTATEMENT,
        _ => 0.0,
    };
    let danger = foreseen.max(1.0 - safety);
    let is_calm = match survival.is_some() || position.is_some() {
        true => safety >= SAFE && danger < CALM,
        false => 4 * board.empty_cells().count() >= board.size().cells(),
    };
    Ok(Assessment { choice, costs, goal, chances, from_table, is_calm, danger })
}

/// A move costs at least what it gives away of the best move's chance of surviving.
fn with_risks(costs: Values, best: Dir, survival: Option<Values>) -> Values {
    let chance = |dir: usize| survival.and_then(|chances| chances[dir]).unwrap_or(0.0);
    from_fn(|dir| Some(costs[dir]?.max(chance(best as usize) - chance(dir))))
}

/// For boards without a network. A move costs what it gives away of the board's worth to the quick
/// search, scaled by the chance of surviving. If a move looks poor, the deep search decides.
fn by_rule_of_thumb(
    rules: Rules,
    board: &Board,
    solved: &Solved,
    survival: Option<Values>,
    depth: Depth,
) -> Result<(Choice, Values), Over> {
    let quick = Advice::new(Method::Search, search::values(rules, board, DEFAULT_DEPTH))?;
    let safety = survival.map_or(1.0, highest);
    let worth = quick.shares_lost().map(|share| Some(share? * safety));
    let risks = survival.map_or(worth, below_best);
    let looks_fine = |dir: Dir| {
        [worth, risks]
            .iter()
            .all(|costs| costs[dir as usize].is_some_and(|cost| grade_of(cost) <= Grade::Good))
    };
    if survival.is_none() || matches!(depth, Depth::ToGrade(played) if looks_fine(played)) {
        let costs = with_risks(worth, quick.best, survival);
        return Ok((Choice { advice: quick, exact: false }, costs));
    }
    let advice = searched(rules, board, solved)?;
    let gaps = below_best(advice.values);
    let worth =
        from_fn(|dir| Some(if gaps[dir]? < deep::SLIGHT { 0.0 } else { worth[dir]? }.max(1e-3)));
    let costs = with_risks(worth, advice.best, survival);
    Ok((Choice { advice, exact: false }, costs))
}

//! The coach's best advice, with a chance for every move.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use tilefold_rules::{Board, Dir, Rules, Size};

use crate::{
    Advice, DEFAULT_DEPTH, Effort, Endgame, Grade, Method, Over, Unsolvable, Values, Wait, danger,
    deep, exact,
    grading::{highest, judge},
    grid::Grid,
    search, solver,
};

/// The free cells of the endgames that are tried, in order. Eight are solved within a second.
const FREE_CELLS: [usize; 2] = [8, 9];

/// With a lower chance than this in an endgame, the search may do better by giving it up.
const WORTH_HOLDING: f64 = 0.2;

/// What the chances of a [`Hint`] are chances of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "goal", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Goal {
    /// Of making `tile`, with every tile of at least half that held in its cell.
    Tile { tile: u64 },
    /// Of surviving this many moves.
    Survive { horizon: u8 },
    /// The board is too large for chances, and the advice is only a guess.
    Guess,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Outlook {
    /// From 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// The points still to come under perfect play, on a board that is solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<f64>,
    /// The grade that playing it would get.
    pub grade: Grade,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Hint {
    #[serde(flatten)]
    pub advice: Advice,
    #[serde(flatten)]
    pub goal: Goal,
    /// Whether the best move, and the numbers that it was chosen by, are those of perfect play.
    pub exact: bool,
    /// Whether a table is being solved, so that asking again may give a better answer.
    pub solving: bool,
    /// How far that has got, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64")]
    pub progress: Option<f64>,
    /// The cells whose tiles an exact endgame holds, counted row by row from 0.
    pub held: Vec<usize>,
    /// An entry for each legal direction.
    pub moves: BTreeMap<Dir, Outlook>,
}

/// What the tables say of a board.
pub(crate) enum Solved {
    Points(Values),
    Endgame { tile: u64, chances: Values, held: Vec<usize> },
    NotYet,
    No,
}

impl Wait<'_> {
    /// For a player who is waiting: long enough for the smaller tables.
    pub const BRIEFLY: Wait<'static> = Wait::For(std::time::Duration::from_millis(100));

    pub(crate) fn again(&mut self) -> Wait<'_> {
        match self {
            Wait::Solved(report) => Wait::Solved(*report),
            Wait::For(timeout) => Wait::For(*timeout),
        }
    }
}

pub(crate) fn solved(rules: Rules, board: &Board, mut wait: Wait) -> Solved {
    if board.size().cells() <= exact::MAX_CELLS {
        return match wait {
            Wait::Solved(_) => Solved::Points(exact::solve(rules, board)),
            Wait::For(timeout) => {
                exact::solve_within(rules, board, timeout).map_or(Solved::NotYet, Solved::Points)
            }
        };
    }
    if let Some(points) = solver::three_by_three(rules, board, wait.again()) {
        return points.map_or(Solved::NotYet, Solved::Points);
    }
    for free in FREE_CELLS {
        let mut found: Option<(Endgame, Values)> = None;
        for endgame in endgames(rules, board, free) {
            match endgame.values(wait.again()) {
                Ok(chances)
                    if highest(chances)
                        > found.as_ref().map_or(WORTH_HOLDING, |(_, other)| highest(*other)) =>
                {
                    found = Some((endgame, chances));
                }
                Err(Unsolvable::NotYet | Unsolvable::Cancelled) => return Solved::NotYet,
                _ => {}
            }
        }
        if let Some((endgame, chances)) = found {
            return Solved::Endgame { tile: endgame.goal(), chances, held: endgame.held_cells() };
        }
    }
    Solved::No
}

/// The ways to hold the largest tiles and leave `free` cells. There are none if two of those could
/// merge, or if the smallest is so easily doubled that holding the others would only be in the way.
/// There are two if it has a twin already, as either may be the one to stay.
fn endgames(rules: Rules, board: &Board, free: usize) -> Vec<Endgame> {
    let (cells, mut sorted) = (board.exponents(), board.exponents().to_vec());
    sorted.sort_unstable();
    let Some(held @ [smallest, _, _, ..]) = sorted.get(free..) else { return Vec::new() };
    if rules != Rules::Classic
        || usize::from(*smallest) + 1 < free
        || held.windows(2).any(|pair| pair[0] == pair[1])
    {
        return Vec::new();
    }
    let stays = (0..cells.len()).filter(|&cell| cells[cell] == *smallest);
    let holding =
        |stays| (0..cells.len()).map(|cell| cell == stays || cells[cell] > *smallest).collect();
    stays.filter_map(|stays| Endgame::holding(rules, board, holding(stays)).ok()).collect()
}

/// Before 8192 the network is as safe as the search, and quicker. The two arrange a board
/// differently, so play passes from one to the other only once, when that merge has cleared it.
fn suits_the_network(rules: Rules, board: &Board) -> bool {
    rules == Rules::Classic && board.size() == Size::STANDARD && board.top() <= 12
}

/// The search's values, for a board that no table has.
pub(crate) fn searched(rules: Rules, board: &Board) -> Values {
    match Grid::of(rules, board) {
        Some((grid, bits)) => deep::values(grid, bits),
        None => search::values(rules, board, DEFAULT_DEPTH),
    }
}

/// The move that [`hint`] gives, without the cost of the chances.
pub fn best_move(rules: Rules, board: &Board, wait: Wait) -> Result<Dir, Over> {
    if rules.is_over(board) {
        return Err(Over);
    }
    Ok(choose(rules, board, &solved(rules, board, wait))?.best)
}

fn choose(rules: Rules, board: &Board, solved: &Solved) -> Result<Advice, Over> {
    match *solved {
        Solved::Points(points) => Advice::new(Method::Exact, points),
        // Of several moves that are sure to succeed, one may leave a much better board.
        Solved::Endgame { chances, .. } if highest(chances) > 0.9999 => {
            let mut values = searched(rules, board);
            for (value, chance) in values.iter_mut().zip(chances) {
                *value = value.map(|value| if chance > Some(0.9999) { 1.0 + value } else { 0.0 });
            }
            Advice::new(Method::Search, values)
        }
        Solved::Endgame { chances, .. } => Advice::new(Method::Search, chances),
        Solved::No if suits_the_network(rules, board) => crate::advise(rules, board, DEFAULT_DEPTH),
        Solved::NotYet | Solved::No => Advice::new(Method::Search, searched(rules, board)),
    }
}

/// Advice from the solver where a table fits, and otherwise from the strongest search.
///
/// ```
/// use tilefold_coach::{Wait, hint};
/// use tilefold_rules::{Board, Dir, Rules};
///
/// let board = Board::parse("4x4".parse()?, "cba2567645431121")?;
/// let hint = hint(Rules::Classic, &board, Wait::BRIEFLY)?;
/// assert!(hint.moves[&Dir::Left].chance > hint.moves[&Dir::Right].chance);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn hint(rules: Rules, board: &Board, wait: Wait) -> Result<Hint, Over> {
    if rules.is_over(board) {
        return Err(Over);
    }
    explain(rules, board, solved(rules, board, wait))
}

impl Endgame {
    /// A hint that holds this endgame's tiles, whichever the coach would have chosen.
    pub fn hint(&self, wait: Wait) -> Result<Hint, Unsolvable> {
        let solved = match self.values(wait) {
            Ok(chances) => Solved::Endgame { tile: self.goal(), chances, held: self.held_cells() },
            Err(Unsolvable::NotYet) => Solved::NotYet,
            Err(why) => return Err(why),
        };
        explain(self.rules, &self.board, solved).map_err(|Over| Unsolvable::Over)
    }
}

fn explain(rules: Rules, board: &Board, solved: Solved) -> Result<Hint, Over> {
    let advice = choose(rules, board, &solved)?;
    let (goal, chances) = match (&solved, Grid::of(rules, board)) {
        (&Solved::Endgame { tile, chances, .. }, _) => (Goal::Tile { tile }, chances),
        (_, Some((grid, bits))) => {
            (Goal::Survive { horizon: danger::HORIZON }, danger::chances(grid, bits))
        }
        (_, None) => (Goal::Guess, Values::default()),
    };
    let outlook = |dir: Dir| {
        let value = advice.values[dir as usize]?;
        let chance = chances[dir as usize].map(|chance| (chance * 1e4).round() / 1e4);
        let grade = judge(rules, board, dir, &solved, Effort::Draft)?.grade;
        let grade = if dir == advice.best { Grade::Best } else { grade };
        Some((dir, Outlook { chance, expected: advice.expected.map(|_| value), grade }))
    };
    Ok(Hint {
        moves: Dir::ALL.into_iter().filter_map(outlook).collect(),
        advice,
        goal,
        exact: matches!(solved, Solved::Points(_) | Solved::Endgame { .. }),
        solving: matches!(solved, Solved::NotYet),
        progress: matches!(solved, Solved::NotYet).then(solver::background_progress),
        held: if let Solved::Endgame { held, .. } = solved { held } else { Vec::new() },
    })
}

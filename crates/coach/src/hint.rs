//! The coach's best advice, with a chance for every move.

use std::collections::BTreeMap;

use serde::Serialize;
use tilefold_rules::{Board, Dir, Rules};

use crate::{
    Advice, Endgame, Goal, Grade, Over, Unsolvable, Wait,
    assessment::{Assessment, Choice, Depth, assess, choose},
    fitting::{Solved, solved},
    grading::grade_of,
    solver,
    values::rounded,
};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Outlook {
    /// From 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
    /// The points still to come under perfect play, on a board that is solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<f64>,
    /// The grade that playing it would get.
    pub grade: Grade,
    /// The share that playing it would give away, from 0 to 1.
    pub cost: f64,
    /// Whether these numbers are from a table. A move that leaves an endgame's formation has an estimate.
    pub exact: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    #[cfg_attr(feature = "schema", schemars(with = "f64"))]
    pub progress: Option<f64>,
    /// The cells whose tiles an exact endgame holds, counted row by row from 0.
    pub held: Vec<usize>,
    /// An entry for each legal direction.
    pub moves: BTreeMap<Dir, Outlook>,
}

/// The move that [`hint`] gives, without the cost of the chances.
pub fn best_move(rules: Rules, board: &Board, wait: Wait) -> Result<Dir, Over> {
    if rules.is_over(board) {
        return Err(Over);
    }
    Ok(choose(rules, board, &solved(rules, board, wait))?.advice.best)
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
            Ok(chances) => Solved::endgame(self, chances, true),
            Err(Unsolvable::NotYet) => Solved::NotYet,
            Err(why) => return Err(why),
        };
        explain(self.rules, &self.board, solved).map_err(|Over| Unsolvable::Over)
    }
}

fn explain(rules: Rules, board: &Board, solved: Solved) -> Result<Hint, Over> {
    let Assessment {
        choice: Choice { advice, exact, .. }, costs, goal, chances, from_table, ..
    } = assess(rules, board, &solved, Depth::Deep)?;
    let outlook = |dir: Dir| {
        let (chance, cost) = (chances[dir as usize].map(rounded), costs[dir as usize]?);
        let expected = advice.expected.and(advice.values[dir as usize]);
        Some((
            dir,
            Outlook {
                chance,
                expected,
                grade: grade_of(cost),
                cost: rounded(cost),
                exact: from_table[dir as usize],
            },
        ))
    };
    let solving = matches!(solved, Solved::NotYet);
    Ok(Hint {
        moves: Dir::ALL.into_iter().filter_map(outlook).collect(),
        advice,
        goal,
        exact,
        solving,
        progress: solving.then(solver::background_progress),
        held: match solved {
            Solved::Endgame { held, .. } if exact => held,
            _ => Vec::new(),
        },
    })
}

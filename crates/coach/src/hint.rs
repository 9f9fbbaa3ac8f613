//! The coach's best advice, with a chance for every move.

use std::collections::BTreeMap;

use serde::Serialize;
use tilefold_rules::{Board, Dir, Rules};

use crate::{
    Advice, Endgame, Goal, Grade, Over, Unsolvable, Wait, Why,
    assessment::{Assessment, Depth, Question},
    fitting::{Solved, solved},
    grading::{are_close, grade_of},
    reasons::Reasons,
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
    /// The best move's chance, less this move's. On a solved board, the share of the points that it gives away.
    pub cost: f64,
    /// Whether these numbers are from a table. A move that leaves an endgame's formation has an estimate.
    pub exact: bool,
    /// What speaks for the best move, or against a worse one. Another move that is as good has none.
    #[serde(flatten)]
    #[cfg_attr(feature = "schema", schemars(with = "crate::why::OptionalWhy"))]
    pub why: Option<Why>,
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
    /// Whether the moves hardly differ.
    pub close: bool,
    /// What speaks for the best move.
    #[serde(flatten)]
    pub why: Why,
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
    let solved = &solved(rules, board, wait);
    Ok(Question { rules, board, solved, depth: Depth::ToChoose, aim: None }.assess()?.advice.best)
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
    explain(rules, board, solved(rules, board, wait), None)
}

/// A hint for a goal of the player's own. Where the coach cannot tell its chances, such as for a tile
/// beyond the one at stake, the hint names the goal that it used instead.
pub fn hint_towards(rules: Rules, board: &Board, goal: Goal, wait: Wait) -> Result<Hint, Over> {
    if rules.is_over(board) {
        return Err(Over);
    }
    let is_survival = matches!(goal, Goal::Survive { .. });
    let solved = if is_survival { Solved::No } else { solved(rules, board, wait) };
    explain(rules, board, solved, Some(goal))
}

/// What is wrong with `played`, which gives away `cost` against `best`.
pub fn fault(rules: Rules, board: &Board, played: Dir, best: Dir, cost: f64) -> Why {
    Reasons::new(rules, board).fault(played, best, cost)
}

impl Endgame {
    /// A hint that holds this endgame's tiles, whichever the coach would have chosen.
    pub fn hint(&self, wait: Wait) -> Result<Hint, Unsolvable> {
        let solved = match self.values(wait) {
            Ok(chances) => Solved::endgame(self, chances, true),
            Err(Unsolvable::NotYet) => Solved::NotYet,
            Err(why) => return Err(why),
        };
        explain(self.rules, &self.board, solved, None).map_err(|Over| Unsolvable::Over)
    }
}

fn explain(rules: Rules, board: &Board, solved: Solved, aim: Option<Goal>) -> Result<Hint, Over> {
    let seen = Question { rules, board, solved: &solved, depth: Depth::Deep, aim }.assess()?;
    let (exact, reasons) = (seen.is_exact(), Reasons::new(rules, board));
    let Assessment { advice, costs, goal, chances, from_table, .. } = seen;
    let others = Dir::ALL.into_iter().filter(|&dir| dir != advice.best);
    let others = Vec::from_iter(others.filter_map(|dir| Some((dir, costs[dir as usize]?))));
    let next = others.iter().copied().min_by(|a, b| a.1.total_cmp(&b.1));
    let why = reasons.merit(advice.best, next);
    let outlook = |dir: Dir| {
        let (chance, cost) = (chances[dir as usize].map(rounded), costs[dir as usize]?);
        let outlook = Outlook {
            chance,
            expected: advice.expected.and(advice.values[dir as usize]),
            grade: grade_of(cost),
            cost: rounded(cost),
            exact: from_table[dir as usize],
            why: match grade_of(cost) {
                _ if dir == advice.best => Some(why),
                Grade::Best => None,
                _ => Some(reasons.fault(dir, advice.best, cost)),
            },
        };
        Some((dir, outlook))
    };
    let solving = matches!(solved, Solved::NotYet);
    Ok(Hint {
        moves: Dir::ALL.into_iter().filter_map(outlook).collect(),
        advice,
        goal,
        exact,
        close: are_close(costs),
        why,
        solving,
        progress: solving.then(solver::background_progress),
        held: match solved {
            Solved::Endgame { held, .. } if exact => held,
            _ => Vec::new(),
        },
    })
}

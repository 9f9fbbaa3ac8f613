//! The grade of one move. It follows from the share that the move gave away: of the points or the
//! chance in a table if one fits, and otherwise of the chance of surviving or of the board's worth.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use tilefold_rules::{Board, Dir, Rules};

use crate::{
    Advice, DEFAULT_DEPTH, Effort, Goal, Method, Values, advise, danger, deep,
    grid::Grid,
    hint::{Solved, searched},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

pub fn grade_of(share_lost: f64) -> Grade {
    match share_lost {
        ..1e-6 => Grade::Best,
        ..0.05 => Grade::Good,
        ..0.12 => Grade::Inaccuracy,
        ..0.25 => Grade::Mistake,
        _ => Grade::Blunder,
    }
}

impl Advice {
    /// The share of the position's worth that each move gives away.
    fn shares_lost(&self) -> Values {
        // Without a floor, any move in a game that is lost anyway would be a blunder.
        let floor = match self.method {
            Method::Exact => 16.0,
            Method::Network => 2000.0,
            Method::Search => 0.05,
        };
        below_best(self.values).map(|gap| Some(gap? / (self.value(self.best) + floor)))
    }

    fn value(&self, dir: Dir) -> f64 {
        self.values[dir as usize].unwrap_or(0.0)
    }

    /// The grade of playing `dir` instead, and what that gives away in the method's own unit.
    pub fn grade(&self, dir: Dir) -> (Grade, f64) {
        let share = self.shares_lost()[dir as usize];
        (share.map_or(Grade::Blunder, grade_of), self.value(self.best) - self.value(dir))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Verdict {
    pub method: Method,
    pub best: Dir,
    pub grade: Grade,
    /// The share that the move gave away, and the share that the worst move would have.
    pub cost: f64,
    pub at_stake: f64,
    /// Points given away, on a board that is solved for points.
    pub lost: Option<f64>,
    /// The safest move's chance of surviving; 1 where that is not known.
    pub safety: f64,
    pub lead: f64,
    pub danger: f64,
    pub exact: bool,
    pub goal: Goal,
    pub chances: Values,
}

pub fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

pub fn by_direction(chances: Values) -> BTreeMap<Dir, f64> {
    Dir::ALL.into_iter().filter_map(|dir| Some((dir, rounded(chances[dir as usize]?)))).collect()
}

pub fn highest(values: Values) -> f64 {
    values.into_iter().flatten().fold(0.0, f64::max)
}

pub fn below_best(values: Values) -> Values {
    values.map(|value| Some(highest(values) - value?))
}

fn least(costs: Values) -> Option<Dir> {
    let legal = Dir::ALL.into_iter().filter_map(|dir| Some((dir, costs[dir as usize]?)));
    legal.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(dir, _)| dir)
}

/// `None` if the move cannot be played.
pub fn judge(
    rules: Rules,
    board: &Board,
    played: Dir,
    solved: &Solved,
    effort: Effort,
) -> Option<Verdict> {
    let survival = Grid::of(rules, board).map(|(grid, bits)| danger::chances(grid, bits));
    let advice = match solved {
        Solved::Points(points) => Advice::new(Method::Exact, *points),
        _ if effort == Effort::Draft => advise(rules, board, 2),
        _ => advise(rules, board, DEFAULT_DEPTH),
    };
    let advice = advice.ok()?;
    let costs = match solved {
        Solved::Points(_) => advice.shares_lost(),
        Solved::Endgame { chances, .. } => below_best(*chances),
        Solved::NotYet | Solved::No => {
            estimated_costs(rules, board, played, &advice, survival, effort)
        }
    };
    let cost = costs[played as usize]?;
    let grade = grade_of(cost);
    let (goal, chances) = match (solved, survival) {
        (&Solved::Endgame { tile, chances, .. }, _) => (Goal::Tile { tile }, chances),
        (_, Some(chances)) => (Goal::Survive { horizon: danger::HORIZON }, chances),
        (_, None) => (Goal::Guess, Values::default()),
    };
    let mut ranked: Vec<f64> = costs.into_iter().flatten().collect();
    ranked.sort_by(f64::total_cmp);
    Some(Verdict {
        lead: ranked.get(1).copied().unwrap_or(0.0),
        danger: if goal == Goal::Guess { 0.0 } else { 1.0 - highest(chances) },
        exact: matches!(solved, Solved::Points(_) | Solved::Endgame { .. }),
        goal,
        chances,
        method: advice.method,
        best: if grade == Grade::Best { played } else { least(costs)? },
        grade,
        cost,
        at_stake: highest(costs),
        lost: advice.expected.map(|_| advice.grade(played).1),
        safety: survival.map_or(1.0, highest),
    })
}

/// A move costs the more of what it gives away in worth and in the chance of surviving, against the
/// move that does best by that. A move that looks poor is looked at again by the strongest search.
fn estimated_costs(
    rules: Rules,
    board: &Board,
    played: Dir,
    advice: &Advice,
    survival: Option<Values>,
    effort: Effort,
) -> Values {
    let (worth, risk) = (advice.shares_lost(), survival.map(below_best).unwrap_or_default());
    let mut costs: Values =
        std::array::from_fn(|dir| Some(worth[dir]?.max(risk[dir].unwrap_or(0.0))));
    let floor = costs.into_iter().flatten().fold(f64::MAX, f64::min);
    costs = costs.map(|cost| Some(cost? - floor));
    let looks_poor = costs[played as usize].is_some_and(|cost| grade_of(cost) > Grade::Good);
    if looks_poor && effort == Effort::Full && survival.is_some() {
        match below_best(searched(rules, board))[played as usize] {
            Some(0.0) => costs[played as usize] = Some(0.0),
            Some(..deep::SLIGHT) => {
                costs[played as usize] = risk[played as usize].map(|risk| risk.max(1e-3))
            }
            _ => {}
        }
    }
    costs
}

//! Grades each move of a game by the share of the position's worth that it gave away.

use std::{collections::BTreeMap, ops::ControlFlow};

use schemars::JsonSchema;
use serde::Serialize;
use tilefold_rules::{Dir, Game};

use crate::{Advice, DEFAULT_DEPTH, Method, advise};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Graded {
    /// The move's number, from 1.
    pub ply: usize,
    pub played: Dir,
    pub best: Dir,
    pub grade: Grade,
    /// Points given away, only where the board is solved: a network's values overstate them.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "f64")]
    pub lost: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Analysis {
    /// `None` if there are no moves.
    pub method: Option<Method>,
    /// How much of the gap between the worst and the best moves the player won, in percent.
    /// Moves at random give about 50.
    pub accuracy: f64,
    /// The worst mistake that the game never recovered from; failing that, the worst of all.
    pub turning_point: Option<usize>,
    pub counts: BTreeMap<Grade, usize>,
    pub moves: Vec<Graded>,
}

/// Finds the turning point. A mistake counts as recovered once half of its cost is won back.
#[derive(Default)]
struct Turning {
    /// Each mistake's ply and cost, and the prospects at which it counts as recovered.
    open: Vec<(usize, f64, f64)>,
    worst: Option<(usize, f64)>,
}

impl Turning {
    fn note(&mut self, ply: usize, prospects: f64, mistake: Option<f64>) {
        self.open.retain(|&(_, _, mended_at)| prospects < mended_at);
        if let Some(cost) = mistake {
            self.open.push((ply, cost, prospects - cost / 2.0));
            self.worst = self.worst.filter(|&(_, worst)| worst >= cost).or(Some((ply, cost)));
        }
    }

    fn point(&self) -> Option<usize> {
        let open = self.open.iter().map(|&(ply, cost, _)| (ply, cost));
        open.max_by(|a, b| a.1.total_cmp(&b.1)).or(self.worst).map(|(ply, _)| ply)
    }
}

impl Advice {
    /// What the whole game is worth from here, so that two positions of it can be compared.
    fn prospects(&self, score: u64) -> f64 {
        let scored = if self.method == Method::Search { 0.0 } else { score as f64 };
        scored + self.value(self.best)
    }

    /// The share of the position's worth that a move of this value gives away.
    fn share_lost(&self, value: f64) -> f64 {
        // Without a floor, any move in a game that is lost anyway would be a blunder.
        let floor = match self.method {
            Method::Exact => 16.0,
            Method::Network => 2000.0,
            Method::Search => 0.05,
        };
        (self.value(self.best) - value) / (self.value(self.best) + floor)
    }

    fn value(&self, dir: Dir) -> f64 {
        self.values[dir as usize].unwrap_or(0.0)
    }

    /// The grade of playing `dir` instead, and what that gives away in the method's own unit.
    pub fn grade(&self, dir: Dir) -> (Grade, f64) {
        let grade = match self.share_lost(self.value(dir)) {
            ..1e-6 => Grade::Best,
            ..0.05 => Grade::Good,
            ..0.12 => Grade::Inaccuracy,
            ..0.25 => Grade::Mistake,
            _ => Grade::Blunder,
        };
        (grade, self.value(self.best) - self.value(dir))
    }
}

/// `progress` is told how many moves are graded. If it breaks, the result is `None`.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use tilefold_rules::{Dir, Game, Rules, Seed, Setup, Size};
///
/// let setup = Setup::seeded(Rules::Classic, Size::STANDARD, Seed(42));
/// let game = Game::new(setup, Dir::parse_log("LURD")?)?;
/// let analysis = tilefold_coach::analyse(&game, |_| ControlFlow::Continue(())).unwrap();
/// assert_eq!(analysis.moves.len(), 4);
/// # Ok::<(), tilefold_rules::Error>(())
/// ```
pub fn analyse(
    game: &Game,
    mut progress: impl FnMut(usize) -> ControlFlow<()>,
) -> Option<Analysis> {
    let mut before = game.position_at(0);
    let (mut method, mut turning) = (None, Turning::default());
    let (mut counts, mut moves) = (BTreeMap::new(), Vec::with_capacity(game.ply()));
    let (mut given_away, mut at_stake) = (0.0, 0.0_f64);
    for (after, step) in game.walk(0) {
        progress(moves.len()).continue_value()?;
        let advice = advise(game.setup().rules, &before.cells, DEFAULT_DEPTH).ok()?;
        let (grade, lost) = advice.grade(step.dir);
        turning.note(
            after.ply,
            advice.prospects(before.score),
            (grade >= Grade::Mistake).then_some(lost),
        );
        let worst = advice.values.into_iter().flatten().fold(f64::MAX, f64::min);
        given_away += advice.share_lost(advice.value(step.dir));
        at_stake += advice.share_lost(worst);
        method.get_or_insert(advice.method);
        *counts.entry(grade).or_default() += 1;
        let best = if grade == Grade::Best { step.dir } else { advice.best };
        let lost = advice.expected.map(|_| lost);
        moves.push(Graded { ply: after.ply, played: step.dir, best, grade, lost });
        before = after;
    }
    let accuracy = 100.0 - 100.0 * given_away / at_stake.max(f64::MIN_POSITIVE);
    Some(Analysis { method, accuracy, turning_point: turning.point(), counts, moves })
}

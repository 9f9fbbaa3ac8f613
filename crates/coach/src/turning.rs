//! Finds the move at which a game was lost.

use crate::grading::{Grade, grade_of};

/// A game has recovered from its mistakes after this many calm positions in a row.
const RECOVERY_MOVES: usize = 20;

/// Moves that were worse than good.
#[derive(Default)]
struct Slips {
    /// The ply and the cost of the worst.
    worst: Option<(usize, f64)>,
    total: f64,
}

impl Slips {
    fn add(&mut self, ply: usize, cost: f64) {
        self.worst = self.worst.filter(|&(_, worst)| worst >= cost).or(Some((ply, cost)));
        self.total += cost;
    }
}

#[derive(Default)]
pub struct Turning {
    since_recovery: Slips,
    ever: Slips,
    calm_moves: usize,
}

impl Turning {
    pub fn note(&mut self, ply: usize, is_calm: bool, cost: f64) {
        self.calm_moves = if is_calm { self.calm_moves + 1 } else { 0 };
        if self.calm_moves >= RECOVERY_MOVES {
            self.since_recovery = Slips::default();
        }
        if grade_of(cost) > Grade::Good {
            self.calm_moves = 0;
            self.since_recovery.add(ply, cost);
            self.ever.add(ply, cost);
        }
    }

    /// The worst slip since the last recovery, if those add up to a mistake. For a game that is not
    /// lost, it is otherwise the worst mistake of all.
    pub fn point(&self, is_lost: bool) -> Option<usize> {
        let is_mistake = |cost| grade_of(cost) >= Grade::Mistake;
        let last = self.since_recovery.worst.filter(|_| is_mistake(self.since_recovery.total));
        last.or(self.ever.worst.filter(|&(_, cost)| !is_lost && is_mistake(cost)))
            .map(|(ply, _)| ply)
    }
}

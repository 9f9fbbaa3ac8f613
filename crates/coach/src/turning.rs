//! Finds the move at which a game was lost.

use crate::{
    danger::HORIZON,
    grading::{Grade, grade_of},
};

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
    ply: usize,
    /// The last slip that more than doubled the danger.
    gamble: Option<usize>,
}

impl Turning {
    pub fn note(&mut self, ply: usize, is_calm: bool, cost: f64, doubles_danger: bool) {
        self.ply = ply;
        self.calm_moves = if is_calm { self.calm_moves + 1 } else { 0 };
        if self.calm_moves >= RECOVERY_MOVES {
            self.since_recovery = Slips::default();
        }
        if grade_of(cost) > Grade::Good {
            self.calm_moves = 0;
            self.since_recovery.add(ply, cost);
            self.ever.add(ply, cost);
            self.gamble = if doubles_danger { Some(ply) } else { self.gamble };
        }
    }

    /// The worst slip since the last recovery, if those slips add up to a mistake. Failing that, a
    /// lost game turned at a gamble just before its end, and any other game at its worst mistake.
    pub fn point(&self, is_lost: bool) -> Option<usize> {
        let is_mistake = |cost| grade_of(cost) >= Grade::Mistake;
        let last = self.since_recovery.worst.filter(|_| is_mistake(self.since_recovery.total));
        last.map(|(ply, _)| ply).or(match is_lost {
            true => self.gamble.filter(|ply| self.ply - ply < usize::from(HORIZON)),
            false => self.ever.worst.filter(|&(_, cost)| is_mistake(cost)).map(|(ply, _)| ply),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Turning;

    #[test]
    fn a_small_slip_is_blamed_only_if_it_was_most_of_the_risk_and_the_loss_came_soon() {
        let point = |doubles_danger, moves, is_lost| {
            let mut turning = Turning::default();
            turning.note(1, false, 0.1, doubles_danger);
            (2..=moves).for_each(|ply| turning.note(ply, false, 0.0, false));
            turning.point(is_lost)
        };
        assert_eq!(point(true, 12, true), Some(1));
        assert_eq!(
            [point(true, 13, true), point(false, 1, true), point(true, 1, false)],
            [None; 3]
        );
    }
}

//! The chance of surviving the next moves, for a player who wants nothing else.

use rustc_hash::FxHashMap;

use crate::{Values, grid::Grid};

/// How many moves are to be survived, the first one included.
pub const HORIZON: u8 = 12;

/// A slide that leaves so many empty cells for each spawn is taken to have escaped, which makes the
/// chance an estimate, and quick. Each pass is stricter, and the first that finds the move safer
/// than its second number is the last.
const PASSES: [(u32, f32); 3] = [(3, 0.998), (4, 0.98), (5, 0.0)];

/// Beyond this many boards, a pass takes the rest to survive.
const MOST_BOARDS: usize = 100_000;

/// A move this safe is taken without trying the others.
const SAFE: f32 = 0.998;

struct Pass {
    grid: Grid,
    escaped: u32,
    known: FxHashMap<(u64, u8), f32>,
}

pub fn chances(grid: Grid, board: u64) -> Values {
    let mut passes =
        PASSES.map(|(escaped, safe)| (Pass { grid, escaped, known: FxHashMap::default() }, safe));
    grid.slides(board).map(|slid| {
        let (slid, _) = slid?;
        let mut chances =
            passes.iter_mut().map(|(pass, safe)| (pass.expand(slid, HORIZON - 1), *safe));
        chances.find(|(chance, safe)| chance >= safe).map(|(chance, _)| f64::from(chance).min(1.0))
    })
}

impl Pass {
    #[inline]
    fn after_slide(&mut self, slid: u64, moves: u8) -> f32 {
        let room = self.grid.empties(slid).count_ones() / self.grid.rules.spawns_per_move() as u32;
        if moves == 0 || room >= self.escaped.min(u32::from(moves) + 1) {
            return 1.0;
        }
        self.expand(slid, moves)
    }

    fn expand(&mut self, slid: u64, moves: u8) -> f32 {
        if let Some(&chance) = self.known.get(&(slid, moves)) {
            return chance;
        }
        if self.grid.has_won(slid) || self.known.len() >= MOST_BOARDS {
            return 1.0;
        }
        let (grid, mut mean) = (self.grid, 0.0);
        grid.spawns(slid, |next, odds| {
            let mut slides = grid.slides(next);
            slides.sort_by_key(|slid| slid.map(|(slid, _)| grid.empties(slid).count_zeros()));
            let mut best = 0.0_f32;
            for (slid, _) in slides.into_iter().flatten() {
                best = best.max(self.after_slide(slid, moves - 1));
                if best >= SAFE {
                    break;
                }
            }
            mean += odds * best;
        });
        self.known.insert((slid, moves), mean);
        mean
    }
}

//! The chance of surviving the next moves, for a player who wants nothing else.

use rustc_hash::FxHashMap;

use crate::{grid::Grid, values::Values};

/// How many moves are to be survived, the first one included.
pub const HORIZON: u8 = 12;

/// How thoroughly one search looks. Stopping at roomy boards makes the chance an estimate, and quick.
#[derive(Clone, Copy)]
struct Strictness {
    /// A board with this many empty cells for each spawn counts as having survived.
    roomy: u32,
    /// A chance of at least this is accepted. A lower one is worked out again by a stricter search.
    accepted: f32,
}

const PASSES: [Strictness; 3] = [
    Strictness { roomy: 3, accepted: 0.998 },
    Strictness { roomy: 4, accepted: 0.98 },
    Strictness { roomy: 5, accepted: 0.0 },
];

/// Once a pass has looked at this many boards, it counts every further board as surviving.
const MOST_BOARDS: usize = 100_000;

/// A move this safe is taken without trying the others.
const SAFE: f32 = 0.998;

struct Pass {
    grid: Grid,
    strictness: Strictness,
    known: FxHashMap<(u64, u8), f32>,
}

pub fn chances(grid: Grid, board: u64, horizon: u8) -> Values {
    let mut passes =
        PASSES.map(|strictness| Pass { grid, strictness, known: FxHashMap::default() });
    grid.slides(board).map(|slid| {
        let (slid, _) = slid?;
        if horizon <= 1 {
            return Some(1.0);
        }
        passes.iter_mut().find_map(|pass| {
            let chance = pass.expand(slid, horizon - 1);
            (chance >= pass.strictness.accepted).then(|| f64::from(chance).min(1.0))
        })
    })
}

impl Pass {
    #[inline]
    fn after_slide(&mut self, slid: u64, moves: u8) -> f32 {
        let room = self.grid.empties(slid).count_ones() / self.grid.rules.spawns_per_move() as u32;
        if moves == 0 || room >= self.strictness.roomy.min(u32::from(moves) + 1) {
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

//! Classic 3x3, solved for the most points.

use tilefold_rules::{Board, Rules};

use super::{
    problem::{Move, Problem},
    tables,
};
use crate::{
    Unsolvable, Wait,
    bitboard::Bitboard,
    grid::{self, Grid},
    values::Values,
};

/// The most that the tiles of a game can add up to. Only a board that was set up has more.
const MAX_SUM: u32 = 2044;

#[derive(Clone)]
struct ThreeByThree(Grid);

/// The points still to come after each move. `None` for any other kind of board.
pub fn three_by_three(
    rules: Rules,
    board: &Board,
    wait: Wait,
) -> Option<Result<Values, Unsolvable>> {
    let (grid, bits) = Grid::of(rules, board)?;
    // A browser has no disk to keep so large a table on, and a phone has no memory for it.
    let fits = cfg!(not(target_family = "wasm"))
        && rules == Rules::Classic
        && (grid.size.rows(), grid.size.cols()) == (3, 3)
        && board.top() <= 10;
    (fits && grid::sum(bits) <= MAX_SUM).then(|| tables::values(&ThreeByThree(grid), bits, wait))
}

/// The least of a board's turns and reflections.
#[inline]
fn canonical(board: u64) -> u64 {
    let [a, b, c, d, e, f, g, h] = Bitboard(board).symmetries();
    // A reflection leaves the board against the far edge.
    [a, b >> 4, c >> 16, d >> 20, e, f >> 4, g >> 16, h >> 20].into_iter().fold(u64::MAX, u64::min)
}

impl Problem for ThreeByThree {
    const UNIT: f32 = 0.25;
    const IS_ALWAYS_WANTED: bool = true;

    fn name(&self) -> String {
        "classic-3x3".into()
    }

    fn grid(&self) -> Grid {
        self.0
    }

    #[inline]
    fn moves(&self, board: u64) -> [Move; 4] {
        let step = |(slid, points): (u64, u32)| Move::Leads(canonical(slid), points as f32);
        self.0.slides(board).map(|slid| slid.map_or(Move::Blocked, step))
    }

    fn limit(&self) -> usize {
        60_000_000
    }

    fn starts(&self) -> Vec<u64> {
        let mut starts = Vec::new();
        self.0.spawns(0, |one, _| self.0.spawns(one, |two, _| starts.push(two)));
        starts
    }
}

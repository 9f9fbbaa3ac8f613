//! Moves that leave an endgame's formation. The table counts them as failing, but the game goes on,
//! so each gets an estimate of what it leads to, on the scale of the table's chances.

use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup};

use crate::{
    Advice, Grade, Method, advise,
    grading::grade_of,
    network::OVERSTATEMENT,
    values::{Values, highest},
};

/// A leaving move is advised only if its estimate beats the table's best move by this much.
const WORTH_GIVING_UP: f64 = 0.03;

/// The games that are played out from a move, their greatest length, and the depth that they are played at.
const ROLLOUTS: u64 = 32;
const ROLLOUT_MOVES: usize = 100;
const ROLLOUT_DEPTH: u8 = 3;

/// An endgame, and what its table says of each move.
pub struct Held<'a> {
    pub rules: Rules,
    pub board: &'a Board,
    pub cells: &'a [usize],
    /// Twice the smallest held tile.
    pub tile: u64,
    pub chances: Values,
}

fn tiles(board: &Board) -> impl Iterator<Item = u64> {
    board.exponents().iter().map(|&exponent| (1 << exponent) & !1)
}

impl Held<'_> {
    /// Whether a move fails in the table only because it shifts a held tile or outgrows one.
    pub fn leaves(&self, dir: Dir) -> bool {
        let Some((slid, _)) = self.board.slide(dir) else { return false };
        let breaks = |(cell, (before, after)): (usize, (u64, u64))| {
            if self.cells.contains(&cell) { after != before } else { after >= self.tile }
        };
        self.chances[dir as usize] == Some(0.0)
            && tiles(self.board).zip(tiles(&slid)).enumerate().any(breaks)
    }

    /// The table's chances, with an estimate for each leaving move. An estimate may be above 1.
    /// A move that could not become the advice is played out only if it is `to_grade`.
    pub fn with_estimates(&self, search: &Advice, to_grade: bool) -> Values {
        let best = highest(self.chances);
        Dir::ALL.map(|dir| {
            if !self.leaves(dir) {
                return self.chances[dir as usize];
            }
            let estimate = self.estimate(search, dir, to_grade || best + WORTH_GIVING_UP < 1.0);
            Some(if estimate > best + WORTH_GIVING_UP { estimate } else { estimate.min(best) })
        })
    }

    /// The table's best chance, less the risk that the network sees added by leaving.
    fn estimate(&self, search: &Advice, dir: Dir, may_play_out: bool) -> f64 {
        let (best, risk) = (highest(self.chances), self.added_risk(search, dir));
        if !self.is_within_reach() {
            return (best - risk).max(0.0);
        }
        // Making the tile is now the smaller worry, so the risk counts as it does outside endgames.
        let cost = if risk > 0.0 { risk / OVERSTATEMENT } else { risk };
        let count = |board: &Board| tiles(board).filter(|&tile| tile == self.tile).count();
        let makes_it =
            self.board.slide(dir).is_some_and(|(slid, _)| count(&slid) > count(self.board));
        let estimate = if makes_it && grade_of(cost) <= Grade::Good { 1.0 } else { 0.0 };
        let estimate = f64::max(estimate, best - cost);
        // The network misjudges a long chain of merges that is about to happen.
        if may_play_out && estimate + WORTH_GIVING_UP < 1.0 {
            self.by_rollouts(dir, estimate)
        } else {
            estimate
        }
    }

    /// Against the safest move that stays. Without a network, everything is at risk.
    fn added_risk(&self, search: &Advice, dir: Dir) -> f64 {
        if search.method != Method::Network {
            return OVERSTATEMENT;
        }
        let value = |dir: Dir| search.values[dir as usize].unwrap_or(0.0);
        let staying = Dir::ALL.into_iter().filter(|&dir| !self.leaves(dir));
        staying.map(value).fold(0.0, f64::max) - value(dir)
    }

    /// Whether the free tiles add up to the smallest held one, so that only merging is left.
    fn is_within_reach(&self) -> bool {
        let free = tiles(self.board).enumerate().filter(|(cell, _)| !self.cells.contains(cell));
        free.map(|(_, tile)| tile).sum::<u64>() >= self.tile / 2
    }

    /// The share of games that make the tile, and merge it on with each held tile that it then
    /// equals. Making the tile is worth little if that wrecks the chain which it was made for.
    /// The result is at least `floor`, and the games stop once they cannot beat that.
    fn by_rollouts(&self, dir: Dir, floor: f64) -> f64 {
        let mut last = self.tile;
        while tiles(self.board).any(|tile| tile == last) {
            last *= 2;
        }
        let succeeds = |seed| {
            let seeded = Setup::seeded(self.rules, self.board.size(), Seed(seed));
            let Ok(mut game) = Game::new(Setup { start: Some(*self.board), ..seeded }, vec![dir])
            else {
                return false;
            };
            loop {
                let board = game.position().cells;
                if tiles(&board).any(|tile| tile == last) {
                    return true;
                }
                let next = advise(self.rules, &board, ROLLOUT_DEPTH);
                if game.ply() == ROLLOUT_MOVES
                    || !next.is_ok_and(|advice| game.play(advice.best).is_ok())
                {
                    return false;
                }
            }
        };
        let mut share = 1.0;
        for _failure in (0..ROLLOUTS).filter(|&seed| !succeeds(seed)) {
            share -= 1.0 / ROLLOUTS as f64;
            if share <= floor {
                return floor;
            }
        }
        share
    }
}

//! A second look at each move that would be a mistake. A strong player seldom errs, so many such moves
//! are only boards that the network misjudges, and a dozen moves later it no longer does.

use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup};

use crate::{
    estimate,
    formation::LARGE,
    grading::{Grade, grade_of},
    network::{Position, Searcher},
    shape, stake,
    values::{Values, highest, leader},
};

const GAMES: u64 = 64;
const MOVES: usize = 12;
const DEPTH: u8 = 2;

/// Such short games clear a move, but are too few to make it the best, or a rival of the best.
const LEAST_COST: f64 = 0.04;

/// The chances, in which no mistake costs more than it does in short games.
pub fn soften(board: &Board, position: Position, tile: u64, chances: Values) -> Values {
    let (most, mut searcher, mut best) = (highest(chances), None, None);
    Dir::ALL.map(|dir| {
        let chance = chances[dir as usize]?;
        if grade_of(most - chance) < Grade::Mistake || is_plainly_poor(board, dir) {
            return Some(chance);
        }
        let searcher = searcher.get_or_insert_with(|| Searcher::new(position));
        let mut mean = |dir| {
            let games =
                (0..GAMES).filter_map(|seed| chance_after(searcher, board, dir, tile, seed));
            games.sum::<f64>() / GAMES as f64
        };
        let leader = leader(chances)?;
        let cost = *best.get_or_insert_with(|| mean(leader)) - mean(dir);
        Some(chance.max(most - cost.max(LEAST_COST)))
    })
}

/// Whether the next tile is likely to end the game, or large tiles that lie in a corner are dragged out.
fn is_plainly_poor(board: &Board, dir: Dir) -> bool {
    shape::slid(board, dir).is_none_or(|after| {
        shape::sudden_loss(Rules::Classic, &after) > 0.5
            || (shape::are_packed(board, LARGE) && shape::shifted(board, &after) >= Some(LARGE))
    })
}

/// The chance of making `tile` at the end of one short game. `None` if that game is lost.
fn chance_after(
    searcher: &mut Searcher,
    board: &Board,
    dir: Dir,
    tile: u64,
    seed: u64,
) -> Option<f64> {
    let seeded = Setup::seeded(Rules::Classic, board.size(), Seed(seed));
    let mut game = Game::new(Setup { start: Some(*board), ..seeded }, vec![dir]).ok()?;
    loop {
        let now = game.position().cells;
        if stake::is_made(board, &now, tile) {
            return Some(1.0);
        }
        let values = searcher.values(Position::of(Rules::Classic, &now)?, DEPTH);
        if game.ply() == MOVES {
            return Some(highest(estimate::chances(&now, tile, values)));
        }
        game.play(leader(values)?).ok()?;
    }
}

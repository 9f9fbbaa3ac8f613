//! A check on the chances, once only merging is left. The network misjudges a long chain of merges
//! that is about to happen, and a table counts it as failing if it moves a held tile. Games from
//! such a board are short, and a chance is at least what they achieve.

use rustc_hash::FxHashSet;
use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup};

use crate::{
    grid::Grid,
    network::{Position, Searcher},
    stake,
    values::{Values, highest, leader},
};

/// A chance this high is not checked.
pub const NEARLY_SURE: f64 = 0.97;

/// The games stop at each of these counts unless they are doing better than the chance says.
const STAGES: [u64; 4] = [8, 20, 48, 128];

const MOST_MOVES: usize = 100;
const DEPTH: u8 = 2;

/// The games head straight for the tile, by any move that adds less than this to the network's risk.
/// Some merges need the first, and others the second.
const DARINGS: [f64; 2] = [0.2, 0.05];

/// The boards that are looked at for a way to the tile.
const MOST_WAYS: usize = 400;

/// For each move, the share of games that make `tile`, if that is clearly above its chance.
pub fn corrections(board: &Board, position: Position, tile: u64, chances: Values) -> Values {
    if stake::lacking(board, tile) > 0 {
        return Values::default();
    }
    let mut searcher = Searcher::new(position);
    Dir::ALL.map(|dir| {
        let (chance, mut found) = (chances[dir as usize]?, None);
        for daring in DARINGS {
            let succeeds = |seed| makes(&mut searcher, board, dir, tile, daring, seed).is_some();
            found = share_above(found.unwrap_or(chance), succeeds).or(found);
        }
        found
    })
}

/// The share of the seeds that succeed, if that is clearly above `chance`.
fn share_above(chance: f64, mut succeeds: impl FnMut(u64) -> bool) -> Option<f64> {
    if chance >= NEARLY_SURE {
        return None;
    }
    let (mut made, mut played) = (0, 0);
    for games in STAGES {
        made += (played..games).filter(|&seed| succeeds(seed)).count();
        played = games;
        let error = (chance * (1.0 - chance) / games as f64).sqrt();
        // More games call for more proof: up to two standard errors.
        if made as f64 / games as f64 <= chance + error * (games as f64 / 32.0).sqrt() {
            return None;
        }
    }
    Some(made as f64 / played as f64)
}

fn makes(
    searcher: &mut Searcher,
    board: &Board,
    dir: Dir,
    tile: u64,
    daring: f64,
    seed: u64,
) -> Option<()> {
    let seeded = Setup::seeded(Rules::Classic, board.size(), Seed(seed));
    let mut game = Game::new(Setup { start: Some(*board), ..seeded }, vec![dir]).ok()?;
    while game.ply() <= MOST_MOVES {
        let now = game.position().cells;
        let finishes = |dir| now.slide(dir).is_some_and(|(it, _)| stake::is_made(board, &it, tile));
        if Dir::ALL.into_iter().any(finishes) {
            return Some(());
        }
        let values = searcher.values(Position::of(Rules::Classic, &now)?, DEPTH);
        let is_sound = |dir: &Dir| values[*dir as usize] >= Some(highest(values) - daring);
        let sound = Vec::from_iter(Dir::ALL.into_iter().filter(is_sound));
        game.play(shortest_way(&now, &sound, tile).or(leader(values))?).ok()?;
    }
    None
}

/// Of the `first` moves, the one that would make `tile` soonest if no new tiles came.
fn shortest_way(board: &Board, first: &[Dir], tile: u64) -> Option<Dir> {
    let (grid, bits) = Grid::of(Rules::Classic, board)?;
    let slides = grid.slides(bits);
    let mut ways =
        Vec::from_iter(first.iter().filter_map(|&dir| Some((slides[dir as usize]?.0, dir))));
    let (mut seen, mut next) =
        (FxHashSet::with_capacity_and_hasher(MOST_WAYS, Default::default()), 0);
    while let Some(&(bits, dir)) = ways.get(next).filter(|_| next < MOST_WAYS) {
        for (slid, points) in grid.slides(bits).into_iter().flatten() {
            if u64::from(points) >= tile {
                return Some(dir);
            }
            ways.extend(seen.insert(slid).then_some((slid, dir)));
        }
        next += 1;
    }
    None
}

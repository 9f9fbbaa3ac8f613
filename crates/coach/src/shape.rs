//! How the tiles lie, and what a slide does to that: corners, chains, rows and pairs. Tiles are
//! exponents here. Nothing here searches.

use tilefold_rules::{Board, Dir, Rules, Size};

use crate::odds;

/// A smaller tile than 16 is not worth keeping in any place.
pub const NOTABLE: u8 = 4;

pub fn slid(board: &Board, dir: Dir) -> Option<Board> {
    Some(board.slide(dir)?.0)
}

pub fn legal(board: &Board) -> impl Iterator<Item = (Dir, Board)> {
    Dir::ALL.into_iter().filter_map(|dir| Some((dir, slid(board, dir)?)))
}

pub fn cells_of(board: &Board, tile: u8) -> impl Iterator<Item = usize> {
    (0..board.size().cells()).filter(move |&cell| board.exponents()[cell] == tile)
}

pub fn are_neighbours(size: Size, a: usize, b: usize) -> bool {
    let cols = size.cols();
    (a / cols).abs_diff(b / cols) + (a % cols).abs_diff(b % cols) == 1
}

/// The corner that has the largest tile.
pub fn corner(board: &Board) -> Option<usize> {
    let (cols, cells) = (board.size().cols(), board.size().cells());
    [0, cols - 1, cells - cols, cells - 1]
        .into_iter()
        .find(|&cell| board.exponents()[cell] == board.top())
}

/// Whether the largest tile slides out of its corner. Merging it is no such thing.
pub fn leaves_corner(before: &Board, after: &Board) -> bool {
    after.top() == before.top()
        && corner(before).is_some_and(|cell| after.exponents()[cell] != before.top())
}

/// The way that leads along the largest tile's *row*, away from its corner. Of the two edges that
/// meet in that corner, the row is the one with more on it.
pub fn row(board: &Board) -> Option<(Dir, Vec<u8>)> {
    let (size, corner) = (board.size(), corner(board)?);
    let (row, col) = (corner / size.cols(), corner % size.cols());
    let across = if col == 0 { Dir::Right } else { Dir::Left };
    let along = if row == 0 { Dir::Down } else { Dir::Up };
    let edges = [(along, col), (across, row)].map(|(dir, line)| {
        let tiles = (0..size.lines(dir).1).map(|at| board.exponents()[size.cell(dir, line, at)]);
        (dir, Vec::from_iter(tiles))
    });
    edges.into_iter().max_by_key(|(_, tiles)| tiles.iter().map(|&tile| 1_u64 << tile).sum::<u64>())
}

/// Whether the largest tile's row is full and has no pair, so that it cannot slide.
pub fn is_locked(board: &Board) -> bool {
    row(board).is_some_and(|(_, tiles)| {
        !tiles.contains(&0) && tiles.windows(2).all(|pair| pair[0] != pair[1])
    })
}

/// Whether the tiles of `least` or more are packed into a corner, so that two directions move none of them.
pub fn are_packed(board: &Board, least: u8) -> bool {
    let size = board.size();
    let is_packed = |dir| {
        let (lines, length) = size.lines(dir);
        let is_large = |line, depth| board.exponents()[size.cell(dir, line, depth)] >= least;
        (0..lines).all(|line| (0..length).is_sorted_by_key(|depth| !is_large(line, depth)))
    };
    (is_packed(Dir::Left) || is_packed(Dir::Right)) && (is_packed(Dir::Up) || is_packed(Dir::Down))
}

pub fn are_linked(board: &Board, a: u8, b: u8) -> bool {
    cells_of(board, a).any(|a| cells_of(board, b).any(|b| are_neighbours(board.size(), a, b)))
}

/// The different notable tiles, largest first.
pub fn chain(board: &Board) -> Vec<u8> {
    (NOTABLE..=board.top()).rev().filter(|tile| board.exponents().contains(tile)).collect()
}

/// The largest tile that is pulled away from the next larger one, and that one.
pub fn broken_link(before: &Board, after: &Board) -> Option<(u8, u8)> {
    let is_kept = |tile| cells_of(before, tile).count() == cells_of(after, tile).count();
    chain(before).windows(2).map(|pair| (pair[1], pair[0])).find(|&(tile, next)| {
        is_kept(tile)
            && is_kept(next)
            && are_linked(before, tile, next)
            && !are_linked(after, tile, next)
    })
}

pub fn stays(before: &Board, after: &Board, tile: u8) -> bool {
    cells_of(before, tile).all(|cell| after.exponents()[cell] == tile)
}

/// The largest notable tile that slides without merging.
pub fn shifted(before: &Board, after: &Board) -> Option<u8> {
    chain(before).into_iter().find(|&tile| {
        !stays(before, after, tile) && merged(before, after).all(|made| made != tile + 1)
    })
}

/// The tiles that the merges have made, largest first.
pub fn merged(before: &Board, after: &Board) -> impl Iterator<Item = u8> {
    let mass = |board: &Board, least: u8| -> u64 {
        board.exponents().iter().filter(|&&tile| tile >= least).map(|&tile| 1 << tile).sum()
    };
    (2..=after.top()).rev().filter(move |&tile| mass(after, tile) > mass(before, tile))
}

/// The largest tile of which two lie side by side.
pub fn pair(board: &Board) -> Option<u8> {
    (1..=board.top()).rev().find(|&tile| are_linked(board, tile, tile))
}

/// The share of the spawns after a slide for which `test` holds.
pub fn share(rules: Rules, slid: &Board, test: impl Fn(&Board) -> bool) -> f64 {
    let spawns = rules.spawns_per_move();
    odds::mean(rules, slid, spawns, Size::MAX_CELLS, &mut |next| f64::from(test(next)))
}

/// The chance that the game is lost straight after a slide.
pub fn sudden_loss(rules: Rules, slid: &Board) -> f64 {
    let has_won = rules.ends_at_win() && slid.is_won();
    if has_won || slid.empty_cells().count() > rules.spawns_per_move() {
        return 0.0;
    }
    share(rules, slid, |next| !next.has_move())
}

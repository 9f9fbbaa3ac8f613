//! Finds the table that fits a board, if one does, and chooses the tiles to hold.

use tilefold_rules::{Board, Rules};
use web_time::Instant;

use crate::{
    Endgame, Unsolvable, Wait, exact, solver,
    values::{Values, highest},
};

/// The free cells of the endgames that are tried, in order. Eight are solved within a second.
const FREE_CELLS: [usize; 2] = [8, 9];

/// With a lower chance than this in an endgame, the search may do better by giving it up.
const WORTH_HOLDING: f64 = 0.2;

/// What the tables say of a board.
pub enum Solved {
    Points(Values),
    /// `insisted` is set if the player chose the held tiles. Moving one of them then counts as failing.
    Endgame {
        tile: u64,
        chances: Values,
        held: Vec<usize>,
        insisted: bool,
    },
    NotYet,
    /// A table would fit the board, but there is no memory for it.
    Refused,
    No,
}

impl Solved {
    pub fn endgame(endgame: &Endgame, chances: Values, insisted: bool) -> Solved {
        Solved::Endgame { tile: endgame.goal(), chances, held: endgame.held_cells(), insisted }
    }
}

pub fn solved(rules: Rules, board: &Board, mut wait: Wait) -> Solved {
    let start = Instant::now();
    let points = match wait {
        _ if board.size().cells() > exact::MAX_CELLS => {
            solver::three_by_three(rules, board, wait.left(start))
        }
        Wait::Solved(_) => Some(exact::solve(rules, board)),
        Wait::For(timeout) => Some(exact::solve_within(rules, board, timeout)),
    };
    match points {
        Some(Ok(points)) => return Solved::Points(points),
        Some(Err(Unsolvable::NotYet | Unsolvable::Cancelled)) => return Solved::NotYet,
        Some(Err(Unsolvable::NoMemory)) => return Solved::Refused,
        Some(Err(_)) => return Solved::No,
        None => {}
    }
    // A smaller board has so many formations of nine free cells that play would wait for table after table.
    let tried = if board.size().cells() < 16 { &FREE_CELLS[..1] } else { &FREE_CELLS };
    let mut otherwise = Solved::No;
    for &free in tried {
        let mut found: Option<(Endgame, Values)> = None;
        for endgame in endgames(rules, board, free) {
            match endgame.values(wait.left(start)) {
                Ok(chances)
                    if highest(chances)
                        > found.as_ref().map_or(WORTH_HOLDING, |(_, other)| highest(*other)) =>
                {
                    found = Some((endgame, chances));
                }
                Err(Unsolvable::NotYet | Unsolvable::Cancelled) => return Solved::NotYet,
                Err(Unsolvable::NoMemory) => otherwise = Solved::Refused,
                _ => {}
            }
        }
        if let Some((endgame, chances)) = found {
            return Solved::endgame(&endgame, chances, false);
        }
    }
    otherwise
}

/// The endgames that hold the largest tiles and leave `free` cells. There are none if two held tiles
/// are equal, or if the smallest held tile is too easy to double to be worth a table. If a free tile
/// equals the smallest held tile, there are two endgames, since either tile may be the held one.
fn endgames(rules: Rules, board: &Board, free: usize) -> Vec<Endgame> {
    let (cells, mut sorted) = (board.exponents(), board.exponents().to_vec());
    sorted.sort_unstable();
    let Some(held @ [smallest, _, _, ..]) = sorted.get(free..) else { return Vec::new() };
    // One tile smaller is worth a table if a whole chain merges after it.
    let is_whole_chain = held.windows(2).all(|pair| pair[0] + 1 == pair[1]);
    let easiest = free - 1 - usize::from(is_whole_chain && held.len() >= 8);
    if rules != Rules::Classic
        || usize::from(*smallest) < easiest
        || held.windows(2).any(|pair| pair[0] == pair[1])
    {
        return Vec::new();
    }
    let stays = (0..cells.len()).filter(|&cell| cells[cell] == *smallest);
    let holding =
        |stays| (0..cells.len()).map(|cell| cell == stays || cells[cell] > *smallest).collect();
    stays.filter_map(|stays| Endgame::holding(rules, board, holding(stays)).ok()).collect()
}

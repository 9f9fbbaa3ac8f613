//! The original game's saved state: the `gameState` value from its local storage.

use serde::Deserialize;
use serde_json::Value;
use tilefold_rules::{Board, Size};

use crate::{
    error::{Error, malformed},
    replay::Replay,
};

/// Far more than a pretty-printed 8x8 state, and it bounds what parsing allocates.
const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
struct State {
    grid: Grid,
    score: Value,
}

#[derive(Deserialize)]
struct Grid {
    size: usize,
    /// Column first.
    cells: Vec<Vec<Option<Tile>>>,
}

#[derive(Deserialize)]
struct Tile {
    value: u64,
}

pub fn read(text: &str) -> Result<Replay, Error> {
    if text.len() > MAX_BYTES {
        return malformed("the file is too large to be a saved state of the original game");
    }
    let State { grid, score } = serde_json::from_str(text)?;
    let size = Size::new(grid.size, grid.size)?;
    if grid.cells.len() != grid.size || grid.cells.iter().any(|column| column.len() != grid.size) {
        return malformed(format!("the saved state's cells do not make a {size} grid"));
    }
    let mut exponents = vec![0; size.cells()];
    for (cell, exponent) in exponents.iter_mut().enumerate() {
        let (x, y) = (cell % grid.size, cell / grid.size);
        match grid.cells[x][y] {
            None => {}
            Some(Tile { value: value @ 2.. }) if value.is_power_of_two() => {
                *exponent = value.ilog2() as u8;
            }
            Some(Tile { value }) => {
                return malformed(format!("{value} at x {x}, y {y} is no tile"));
            }
        }
    }
    match score.as_u64().or_else(|| score.as_str()?.trim().parse().ok()) {
        Some(score) => Replay::position(Board::new(size, &exponents)?, score),
        None => malformed("the saved state's score is not a whole number"),
    }
}

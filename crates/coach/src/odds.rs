//! What may spawn after a slide, and how likely each outcome is.

use tilefold_rules::{Board, Rules, Spawn};

/// The mean of `value` over the boards that `spawns` new tiles can make.
/// With more than `most_cells` empty cells, an even spread of that many stands for them all.
pub fn mean(
    rules: Rules,
    board: &Board,
    spawns: usize,
    most_cells: usize,
    value: &mut dyn FnMut(&Board) -> f64,
) -> f64 {
    let empties = if spawns == 0 { 0 } else { board.empty_cells().count() };
    if empties == 0 {
        return value(board);
    }
    let four = f64::from(rules.percent_fours()) / 100.0;
    let stride = empties.div_ceil(most_cells);
    let mut sum = 0.0;
    for cell in board.empty_cells().step_by(stride) {
        for (exponent, chance) in [(1, 1.0 - four), (2, four)] {
            let next = board.with(Spawn(cell, exponent));
            sum += chance * mean(rules, &next, spawns - 1, most_cells, value);
        }
    }
    sum / empties.div_ceil(stride) as f64
}

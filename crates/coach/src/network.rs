//! Classic 4x4: expectimax, with the trained network's values at the leaves.

use std::sync::LazyLock;

use tilefold_rules::Rules;

use crate::{
    Values,
    bitboard::Bitboard,
    tuples::{self, UNIT, WEIGHTS},
};

const FOUR: f32 = Rules::Classic.percent_fours() as f32 / 100.0;

/// Added to every board that still has a move. The network undervalues boards unlike those that it
/// trained on, and without this it would risk losing the game to avoid one.
const ALIVE: f32 = 150_000.0;

static NETWORK: LazyLock<Box<[i16; WEIGHTS]>> = LazyLock::new(|| {
    tuples::decode(include_bytes!("../weights.bin")).expect("weights.bin fits the network")
});

pub fn values(board: Bitboard, depth: u8) -> Values {
    let weights = &**NETWORK;
    board.slides().map(|slide| {
        let (slid, points) = slide?;
        Some(f64::from(points as f32 + after_slide(weights, slid, depth - 1)))
    })
}

/// The points still to come, looking `depth` more moves ahead.
fn after_slide(weights: &[i16; WEIGHTS], board: Bitboard, depth: u8) -> f32 {
    if depth == 0 {
        let features = tuples::features(board).into_iter();
        let sum: i32 = features.map(|feature| i32::from(weights[feature as usize])).sum();
        return sum.max(0) as f32 * UNIT + ALIVE;
    }
    let best = |board: Bitboard| {
        let slides = board.slides().into_iter().flatten();
        let value = |(slid, points)| points as f32 + after_slide(weights, slid, depth - 1);
        slides.map(value).fold(0.0, f32::max)
    };
    let (mut empties, mut sum) = (board.empties(), 0.0);
    let count = empties.count_ones();
    while empties != 0 {
        let two = empties & empties.wrapping_neg();
        empties ^= two;
        sum += (1.0 - FOUR) * best(Bitboard(board.0 | two))
            + FOUR * best(Bitboard(board.0 | two << 1));
    }
    sum / count as f32
}

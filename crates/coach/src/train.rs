//! Makes the network's weights by self-play: TD(0) on the boards after each slide, with temporal
//! coherence learning rates. One thread, so that a seed always gives the same file.

use rand_pcg::{Pcg64, rand_core::Rng};
use tilefold_rules::Rules;

use crate::{
    bitboard::Bitboard,
    tuples::{self, FEATURES, WEIGHTS},
};

/// Every board starts out worth this much, so that play explores what it has not seen.
const OPTIMISM: f32 = 160_000.0;

/// The share of the moves that use a fixed learning rate, before temporal coherence takes over.
const FIXED_RATE_SHARE: f64 = 0.6;
const FIXED_RATE: f32 = 0.1;

struct Trainer {
    weights: Vec<f32>,
    /// For each weight, the sum of its errors and of their sizes.
    errors: Vec<(f32, f32)>,
    coherent: bool,
    generator: Pcg64,
}

/// Trains on `moves` moves and returns the weights file.
/// `report` is told the moves played so far and the score of each game.
pub fn train(seed: u64, moves: u64, mut report: impl FnMut(u64, u64)) -> Vec<u8> {
    let mut trainer = Trainer {
        weights: vec![OPTIMISM / FEATURES as f32; WEIGHTS],
        errors: vec![(0.0, 0.0); WEIGHTS],
        coherent: false,
        generator: Pcg64::new(seed.into(), 0),
    };
    let mut played = 0;
    while played < moves {
        trainer.coherent = played as f64 > moves as f64 * FIXED_RATE_SHARE;
        let (path, score) = trainer.play();
        trainer.learn(&path);
        played += path.len() as u64;
        report(played, score);
    }
    tuples::encode(&trainer.weights)
}

impl Trainer {
    fn value(&self, features: &[u32; FEATURES]) -> f32 {
        let mut sums = [0.0; 8];
        for (i, &feature) in features.iter().enumerate() {
            sums[i % 8] += self.weights[feature as usize];
        }
        sums.iter().sum()
    }

    fn spawn(&mut self, board: Bitboard) -> Bitboard {
        let mut empties = board.empties();
        for _ in 0..self.generator.next_u32() % empties.count_ones() {
            empties &= empties - 1;
        }
        let four = self.generator.next_u32() % 100 < u32::from(Rules::Classic.percent_fours());
        Bitboard(board.0 | 1 << (empties.trailing_zeros() + u32::from(four)))
    }

    /// Plays a game greedily. Returns each slide with its points, and the score.
    fn play(&mut self) -> (Vec<(Bitboard, u32)>, u64) {
        let mut path = Vec::new();
        let mut board = self.spawn(Bitboard(0));
        loop {
            let slides = self.spawn(board).slides().into_iter().flatten();
            let valued = slides.map(|s| (s, s.1 as f32 + self.value(&tuples::features(s.0))));
            let Some((best, _)) = valued.max_by(|a, b| a.1.total_cmp(&b.1)) else {
                let score = path.iter().map(|&(_, points)| u64::from(points)).sum();
                return (path, score);
            };
            path.push(best);
            board = best.0;
        }
    }

    /// Goes through a game from its end, so that each board learns from an updated successor.
    fn learn(&mut self, path: &[(Bitboard, u32)]) {
        let mut target = 0.0;
        for &(board, points) in path.iter().rev() {
            let features = tuples::features(board);
            let error = target - self.value(&features);
            for feature in features.map(|feature| feature as usize) {
                let mut rate = FIXED_RATE;
                if self.coherent {
                    let (sum, size) = &mut self.errors[feature];
                    (*sum, *size) = (*sum + error, *size + error.abs());
                    rate = if *size > 0.0 { sum.abs() / *size } else { 0.0 };
                }
                self.weights[feature] += rate * error / FEATURES as f32;
            }
            target = points as f32 + self.value(&features);
        }
    }
}

//! Makes the network's weights by self-play: TD(λ) on the boards after each slide, with Adagrad.
//! One thread, so that a seed always gives the same file.
//!
//! A whole game would spend nearly all its moves out of danger. So play goes a *stage* at a time, in
//! which the tiles' sum rises by 512, from a board that earlier play left at the start of that stage.
//! The more large tiles a stage has, the more often it is played.

use rand_pcg::{Pcg64, rand_core::Rng};

use crate::{
    formation::{Formations, LARGE, block},
    grid::{self, Grid},
    tuples::{self, DISCOUNT, FourByFour, Shape, ThreeByFour, WEIGHTS},
};

/// A stage is played this far into the next, as its last merges come only there.
const OVERLAP: u32 = 64;

/// How much more often a stage is played for each large tile.
const FOCUS: f64 = 2.2;

/// The starts that are kept for a stage. Until it has a fifth of them, the stage before is played more.
const STARTS: usize = 1000;

/// Play without search wrecks its formation far more often than the coach does, so only one in this
/// many such boards starts a stage.
const WRECKS_KEPT: u32 = 8;

/// So that the network can judge people's games, one stage in this many on 4x4 starts from a [`block`].
const BLOCKS: u32 = 5;

const LAMBDA: f32 = 0.4;

/// The learning rate at the start and at the end, and what a weight's sum of squared errors starts at.
const RATES: (f32, f32) = (0.018, 0.004);
const FIRST_ERRORS: f32 = 0.01;

/// A weight that has met fewer errors than this is mostly noise. Coarse steps for those take a quarter
/// off the file, and nothing off the score.
const RARE_ERRORS: f32 = 0.03;
const RARE_STEP: f32 = 0.05;

#[derive(Clone, Copy)]
struct Position {
    /// After a slide.
    board: u64,
    score: u32,
}

/// A slide that was played.
struct Step<const N: usize> {
    features: [u32; N],
    charge: f32,
}

struct Trainer<const N: usize> {
    /// Each weight, and the sum of its squared errors.
    weights: Box<[(f32, f32); WEIGHTS]>,
    starts: Vec<Vec<Position>>,
    formations: Formations,
    grid: Grid,
    path: Vec<Step<N>>,
    generator: Pcg64,
}

/// Trains the network of classic 4x4 on `moves` moves, and returns the weights file.
/// `report` is told the moves played so far and the score of each game that is lost.
pub fn train(seed: u64, moves: u64, report: impl FnMut(u64, u64)) -> Vec<u8> {
    train_up_to::<_, FourByFour>(32768, seed, moves, report)
}

/// [`train`], for classic 3x4.
pub fn train_three_by_four(seed: u64, moves: u64, report: impl FnMut(u64, u64)) -> Vec<u8> {
    train_up_to::<_, ThreeByFour>(4096, seed, moves, report)
}

/// The last stage is the one after `tile` is made.
fn train_up_to<const N: usize, S: Shape<N>>(
    tile: usize,
    seed: u64,
    moves: u64,
    mut report: impl FnMut(u64, u64),
) -> Vec<u8> {
    let mut trainer = Trainer {
        weights: vec![(0.0, FIRST_ERRORS); WEIGHTS].try_into().expect("it has that length"),
        starts: vec![Vec::new(); (tile >> LARGE) + 1],
        formations: Formations::new(S::ROWS),
        grid: S::grid(),
        path: Vec::new(),
        generator: Pcg64::new(seed.into(), 0),
    };
    let mut played = 0;
    while played < moves {
        let stage = trainer.choose_stage();
        let lost_with = trainer.play::<S>(stage);
        played += trainer.path.len() as u64;
        let rate = RATES.0 + (RATES.1 - RATES.0) * (played as f64 / moves as f64) as f32;
        trainer.learn(lost_with.is_some(), rate);
        if let Some(score) = lost_with {
            report(played, score.into());
        }
    }
    let stored = |&(weight, errors): &(f32, f32)| match errors < RARE_ERRORS {
        true => (weight / RARE_STEP).round() * RARE_STEP,
        false => weight,
    };
    tuples::encode(trainer.weights.iter().map(stored))
}

impl<const N: usize> Trainer<N> {
    fn below(&mut self, limit: u32) -> u32 {
        ((u64::from(self.generator.next_u32()) * u64::from(limit)) >> 32) as u32
    }

    #[inline]
    fn sum(&self, features: &[u32; N]) -> f32 {
        tuples::sum(features, |feature| self.weights[feature].0)
    }

    /// The board with a new tile, and that tile.
    fn spawn(&mut self, board: u64) -> (u64, u32) {
        let mut empties = self.grid.empties(board);
        for _ in 0..self.below(empties.count_ones()) {
            empties &= empties - 1;
        }
        let four = u32::from(self.below(100) < self.grid.rules.percent_fours().into());
        (board | 1 << (empties.trailing_zeros() + four), 2 << four)
    }

    fn choose_stage(&mut self) -> usize {
        let share = |stage: usize| match self.starts.get(stage + 1) {
            _ if stage > 0 && self.starts[stage].is_empty() => 0.0,
            Some(next) if next.len() < STARTS / 5 => FOCUS.powi(6),
            // The first stage after a great merge has few large tiles, but has that merge to finish.
            _ => FOCUS.powi(stage.count_ones().max(stage.trailing_zeros().min(6) / 2) as i32),
        };
        let shares: Vec<f64> = (0..self.starts.len()).map(share).collect();
        let mut left =
            f64::from(self.generator.next_u32()) / 2_f64.powi(32) * shares.iter().sum::<f64>();
        let is_chosen = |share: &f64| {
            left -= share;
            left < 0.0
        };
        shares.iter().position(is_chosen).unwrap_or(0)
    }

    /// Plays a stage greedily, into `path`. Returns the score if the game is lost.
    fn play<S: Shape<N>>(&mut self, stage: usize) -> Option<u32> {
        let mut now = match self.starts[stage].len() as u32 {
            0 => Position { board: self.spawn(0).0, score: 0 },
            count => {
                let chosen = self.below(count) as usize;
                self.starts[stage][chosen]
            }
        };
        let is_block = S::ROWS == 4 && stage > 0 && self.below(BLOCKS) == 0;
        if is_block {
            now.board = block(now.board, |limit| self.below(limit));
        }
        let (mut sum, next_stage) = (grid::sum(now.board), (stage as u32 + 1) << LARGE);
        let mut leaves_a_start = !is_block;
        self.path.clear();
        while sum < next_stage + OVERLAP + OVERLAP / 2 {
            let (board, tile) = self.spawn(now.board);
            // All the features come first, so that the memory fetches their weights together.
            let slides = self.grid.slides(board).map(|slide| {
                let (slid, points) = slide?;
                let formation = self.formations.of(slid);
                let features = S::features(slid, formation);
                Some((slid, points, Step { features, charge: formation.charge }))
            });
            let sums = slides
                .each_ref()
                .map(|slide| slide.as_ref().map_or(f32::MAX, |slide| self.sum(&slide.2.features)));
            let best = (0..4).min_by(|&a, &b| sums[a].total_cmp(&sums[b])).unwrap_or(0);
            let Some((slid, points, step)) = slides.into_iter().nth(best).flatten() else {
                return Some(now.score);
            };
            (now, sum) = (Position { board: slid, score: now.score + points }, sum + tile);
            if sum >= next_stage + OVERLAP && std::mem::take(&mut leaves_a_start) {
                self.keep(stage + 1, now, step.charge > 0.0);
            }
            self.path.push(step);
        }
        None
    }

    fn keep(&mut self, stage: usize, start: Position, is_wrecked: bool) {
        if stage == self.starts.len() || is_wrecked && self.below(WRECKS_KEPT) > 0 {
            return;
        }
        let place = self.below(STARTS as u32) as usize;
        match &mut self.starts[stage] {
            starts if starts.len() < STARTS => starts.push(start),
            starts => starts[place] = start,
        }
    }

    /// Goes through the path from its end, so that each board learns from an updated successor.
    fn learn(&mut self, is_lost: bool, rate: f32) {
        let mut target = match self.path.pop_if(|_| !is_lost) {
            Some(last) => DISCOUNT * tuples::risk(self.sum(&last.features)),
            None => 1.0,
        };
        for Step { features, charge } in self.path.iter().rev() {
            target += charge * (1.0 - target);
            let risk = tuples::risk(self.sum(features));
            let (error, mut moved) = (target - risk, 0.0);
            for group in features.chunks_exact(8) {
                let errors: [f32; 8] =
                    std::array::from_fn(|i| self.weights[group[i] as usize].1 + error * error);
                let steps = errors.map(|errors| rate * error / errors.sqrt());
                for i in 0..8 {
                    let weight = &mut self.weights[group[i] as usize];
                    *weight = (weight.0 + steps[i], errors[i]);
                }
                moved += steps.iter().sum::<f32>();
            }
            let learnt =
                (risk + moved * risk * (1.0 - risk)).clamp(risk.min(target), risk.max(target));
            target = DISCOUNT * (LAMBDA * target + (1.0 - LAMBDA) * learnt);
        }
    }
}

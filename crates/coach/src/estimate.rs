//! From a network's risk to the chance of making a tile.
//!
//! A risk looks about a hundred moves ahead, for a player without search, and includes charges for
//! an untidy board. So it is only the main term of a logistic regression, which was
//! [fitted](crate::calibration) to games that the coach played out. The other terms are the same for
//! all moves of a position, so the chances have the order of the risks.

use tilefold_rules::{Board, Dir, Rules};

use crate::{
    formation::LARGE,
    shape, stake,
    values::{Values, highest},
};

pub const TERMS: usize = 12;

const FOUR_BY_FOUR: [f64; TERMS] =
    [-5.35, 0.908, 1.582, -0.598, 0.518, 0.029, 0.144, 0.518, -0.075, 0.066, -0.332, 0.405];
const THREE_BY_FOUR: [f64; TERMS] =
    [-7.395, 1.426, 1.908, -1.399, 0.933, 0.006, 0.289, 1.368, -0.263, 0.148, -0.636, 0.941];

/// In a formation that the network has seldom seen, this share of a small gap between two moves is
/// put down to its error: players who keep such formations are often right where it objects. The
/// doubt is greatest at half of `SURE_GAP`, and is gone at that.
const DOUBT: f64 = 0.65;
const SURE_GAP: f64 = 0.45;

/// What the regression knows of a position and its tile.
pub struct Journey {
    /// The logarithm of how far the tile is, and whether only merging is left.
    distance: f64,
    is_in_reach: f64,
    /// The different tiles that crowd the board just before the tile is made.
    crowd: f64,
    /// The number of large tiles, and of those that are not beside the next larger.
    large: f64,
    unlinked: f64,
    /// The exponents of the largest tile and of the one to make, less their usual values.
    top: f64,
    tile: f64,
    weights: &'static [f64; TERMS],
    /// Whether the large tiles are a chain from a corner, of a size that the network has trained on.
    is_familiar: bool,
}

pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub fn dot(a: &[f64; TERMS], b: &[f64; TERMS]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Journey {
    pub fn new(board: &Board, tile: u64) -> Journey {
        let is_small = board.size().cells() < 16;
        // A board with a row less is as crowded by tiles a quarter of the size.
        let less = 2 * u8::from(is_small);
        let lacking = stake::lacking(board, tile);
        let eve = stake::tiles(board).sum::<u64>() + lacking.saturating_sub(2);
        let large =
            Vec::from_iter(shape::chain(board).into_iter().filter(|&it| it >= LARGE - less));
        let unlinked =
            large.windows(2).filter(|pair| !shape::are_linked(board, pair[0], pair[1])).count();
        let is_tidy = unlinked == 0 && shape::corner(board).is_some();
        // No game that it was fitted to had a larger tile, or more large ones.
        let exponent = |exponent: u8| f64::from(exponent.min(15 - 2 * less));
        Journey {
            distance: ((lacking as f64 + 16.0) / 128.0).ln(),
            is_in_reach: f64::from(lacking == 0),
            crowd: f64::from((eve >> (6 - less)).count_ones()),
            large: large.len().min(if is_small { 5 } else { 7 }) as f64,
            unlinked: unlinked as f64,
            top: exponent(board.top()) - 11.0,
            tile: exponent(tile.ilog2() as u8) - 9.0,
            weights: if is_small { &THREE_BY_FOUR } else { &FOUR_BY_FOUR },
            is_familiar: large.is_empty() || (is_tidy && board.top() < 15),
        }
    }

    pub fn terms(&self, risk: f64) -> [f64; TERMS] {
        let risk = risk.clamp(1e-5, 1.0 - 1e-4);
        let Journey { distance, is_in_reach, crowd, large, unlinked, top, tile, .. } = *self;
        [
            1.0,
            risk.ln(),
            -(1.0 - risk).ln(),
            distance,
            crowd,
            crowd * top,
            crowd * distance,
            large,
            large * large,
            unlinked * tile,
            is_in_reach * risk.ln(),
            is_in_reach * tile,
        ]
    }

    fn chance(&self, risk: f64) -> f64 {
        logistic(-dot(self.weights, &self.terms(risk)))
    }
}

/// Each move's chance of making `tile`, from its value to the network.
pub fn chances(board: &Board, tile: u64, values: Values) -> Values {
    let journey = Journey::new(board, tile);
    let best = journey.chance(1.0 - highest(values));
    Dir::ALL.map(|dir| {
        let (after, value) = (shape::slid(board, dir)?, values[dir as usize]?);
        let survives = 1.0 - shape::sudden_loss(Rules::Classic, &after);
        let is_made = stake::is_made(board, &after, tile);
        let chance = journey.chance(1.0 - value);
        let gap = best - chance;
        let doubt =
            if journey.is_familiar { 0.0 } else { DOUBT * gap.min(SURE_GAP - gap).max(0.0) };
        // A loss to the next tile is in no doubt.
        let chance = (chance + doubt).min(chance.max(best * survives));
        Some(if is_made { 1.0 } else { chance.min(survives) })
    })
}

//! From a network's risk to the chance of making a tile.
//!
//! A risk looks about a hundred moves ahead, for a player without search, and includes charges for
//! an untidy board. So it is only the main term of a logistic regression, which was
//! [fitted](crate::calibration) to games that the coach played out. The other terms are the same for
//! all moves of a position, so the chances have the order of the risks.

use std::array::from_fn;

use tilefold_rules::{Board, Dir, Rules};

use crate::{
    formation::LARGE,
    network::Position,
    shape, stake,
    values::{Values, highest},
};

pub const TERMS: usize = 13;

const FOUR_BY_FOUR: [f64; TERMS] =
    [-4.371, 1.066, 1.534, -0.526, 0.431, 0.040, 0.134, 0.181, -0.020, 0.040, -0.325, 0.360, 0.249];
const THREE_BY_FOUR: [f64; TERMS] = [
    -7.189, 1.492, 1.872, -1.582, 0.928, -0.012, 0.312, 1.329, -0.260, 0.180, -0.514, 0.459, -0.119,
];

/// A move that gives away this much is nearly a mistake.
const POOR: f64 = 0.1;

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
    /// Whether they are packed into a corner, but are no chain from it. The charges for that overstate the risk.
    is_block: f64,
    /// The exponents of the largest tile and of the one to make, less their usual values.
    top: f64,
    tile: f64,
    weights: &'static [f64; TERMS],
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
        let is_chain = large.is_empty() || (unlinked == 0 && shape::corner(board).is_some());
        // No game that it was fitted to had a larger tile, or more large ones.
        let exponent = |exponent: u8| f64::from(exponent.min(15 - 2 * less));
        Journey {
            distance: ((lacking as f64 + 16.0) / 128.0).ln(),
            is_in_reach: f64::from(lacking == 0),
            crowd: f64::from((eve >> (6 - less)).count_ones()),
            large: large.len().min(if is_small { 5 } else { 7 }) as f64,
            unlinked: unlinked as f64,
            is_block: f64::from(!is_chain && shape::are_packed(board, LARGE - less)),
            top: exponent(board.top()) - 11.0,
            tile: exponent(tile.ilog2() as u8) - 9.0,
            weights: if is_small { &THREE_BY_FOUR } else { &FOUR_BY_FOUR },
        }
    }

    pub fn terms(&self, risk: f64) -> [f64; TERMS] {
        let risk = risk.clamp(1e-5, 1.0 - 1e-4);
        let Journey { distance, is_in_reach, crowd, large, unlinked, is_block, top, tile, .. } =
            *self;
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
            is_block * risk.ln(),
        ]
    }

    fn chance(&self, value: f64) -> f64 {
        logistic(-dot(self.weights, &self.terms(1.0 - value)))
    }
}

/// The network's values. A move that looks poor is searched further too, since the network
/// often objects to a board that a few more moves put right.
pub fn searched(board: &Board, position: Position) -> Values {
    let journey = Journey::new(board, stake::at_stake(board));
    let may_recover =
        Dir::ALL.map(|dir| shape::slid(board, dir).is_some_and(|it| survival(&it) > 0.5));
    position.deep_values(|values| {
        let least = journey.chance(highest(values)) - POOR;
        from_fn(|dir| may_recover[dir] && values[dir].is_some_and(|it| journey.chance(it) <= least))
    })
}

/// Each move's chance of making `tile`, from its value to the network.
pub fn chances(board: &Board, tile: u64, values: Values) -> Values {
    let journey = Journey::new(board, tile);
    Dir::ALL.map(|dir| {
        let (after, value) = (shape::slid(board, dir)?, values[dir as usize]?);
        let is_made = stake::is_made(board, &after, tile);
        Some(if is_made { 1.0 } else { journey.chance(value).min(survival(&after)) })
    })
}

/// The chance that the next tile does not end the game.
fn survival(slid: &Board) -> f64 {
    1.0 - shape::sudden_loss(Rules::Classic, slid)
}

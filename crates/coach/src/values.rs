//! A number for each of the four moves.

use std::collections::BTreeMap;

use tilefold_rules::Dir;

/// What each of [`Dir::ALL`] is worth; `None` if it is blocked. Never negative, and 0 is death.
pub type Values = [Option<f64>; 4];

pub fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

pub fn by_direction(chances: Values) -> BTreeMap<Dir, f64> {
    Dir::ALL.into_iter().filter_map(|dir| Some((dir, rounded(chances[dir as usize]?)))).collect()
}

pub fn highest(values: Values) -> f64 {
    values.into_iter().flatten().fold(0.0, f64::max)
}

/// The first of the moves that are worth most.
pub fn leader(values: Values) -> Option<Dir> {
    Dir::ALL.into_iter().find(|&dir| values[dir as usize] == Some(highest(values)))
}

pub fn below_best(values: Values) -> Values {
    values.map(|value| Some(highest(values) - value?))
}

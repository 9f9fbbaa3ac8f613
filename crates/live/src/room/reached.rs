//! The top tiles that a game made and took back. They count for bests, as its highest score does.

use serde::{Deserialize, Serialize};
use tilefold_store::Record;

/// Each tile's exponent, and the least milliseconds in which it was made.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct UndoneTiles(pub Vec<(u8, u32)>);

impl Record for UndoneTiles {
    const PREFIX: &str = "undone tiles";
}

impl UndoneTiles {
    pub fn add(&mut self, exponent: u8, time: u64) {
        let time = time.try_into().unwrap_or(u32::MAX);
        match self.0.iter_mut().find(|(known, _)| *known == exponent) {
            Some((_, least)) => *least = time.min(*least),
            None => self.0.push((exponent, time)),
        }
    }
}

//! The time played up to any ply, without adding up the whole log.

use tilefold_protocol::time_played;

/// Moves between totals. An answer adds up at most this many times.
const EVERY: usize = 1024;

/// The total at ply 0 and at each multiple of [`EVERY`].
pub struct Times(Vec<u64>);

impl Times {
    /// `ms` has the time before each move that stands, here and below.
    pub fn new(ms: &[Option<u32>]) -> Times {
        let mut times = Times(vec![0]);
        times.follow(ms);
        times
    }

    /// Must be called after each move or undo.
    pub fn follow(&mut self, ms: &[Option<u32>]) {
        self.0.truncate(ms.len() / EVERY + 1);
        for run in ms[(self.0.len() - 1) * EVERY..].chunks_exact(EVERY) {
            self.0.push(self.0[self.0.len() - 1] + time_played(run));
        }
    }

    pub fn at(&self, ms: &[Option<u32>], ply: usize) -> u64 {
        self.0[ply / EVERY] + time_played(&ms[ply / EVERY * EVERY..ply])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_totals_follow_moves_that_are_taken_back_and_played_at_another_pace() {
        let mut ms: Vec<_> = (0..2 * EVERY as u32 + 5).map(|n| (n % 7 > 0).then_some(n)).collect();
        let mut times = Times::new(&ms);
        for _ in 0..10 {
            ms.pop();
            times.follow(&ms);
        }
        for _ in 0..EVERY + 20 {
            ms.push(Some(3));
            times.follow(&ms);
        }
        (0..=ms.len()).for_each(|ply| assert_eq!(times.at(&ms, ply), time_played(&ms[..ply])));
    }
}

//! Bots to race against. Each plays its whole game at once, with the times that it would have taken.

use std::time::Duration;

use rand_pcg::{Pcg64, rand_core::Rng};
use tilefold_rules::{Dir, Game};
use web_time::Instant;

use crate::advise;

/// A game on a large board may never end, so a rival stops at either of these.
const MAX_MOVES: usize = 5000;
const MAX_THINKING: Duration = Duration::from_secs(10);

#[derive(Debug, Clone, Copy)]
pub struct Rival {
    depth: u8,
    /// Of 100 moves, how many it makes at random.
    careless: u64,
    /// The mean milliseconds for a move.
    ms: u32,
}

impl Rival {
    pub const EASY: Rival = Rival { depth: 1, careless: 80, ms: 1200 };
    pub const MEDIUM: Rival = Rival { depth: 1, careless: 10, ms: 600 };
    pub const HARD: Rival = Rival { depth: 2, careless: 0, ms: 300 };

    /// Plays `game` until it is over or `is_done`, which is also given the milliseconds played.
    /// `seed` decides the careless moves and the times. Returns each move's milliseconds.
    pub fn play(
        self,
        game: &mut Game,
        seed: u64,
        is_done: impl Fn(&Game, u64) -> bool,
    ) -> Vec<Option<u32>> {
        let mut dice = Pcg64::new(seed.into(), 0);
        let (started, mut ms, mut time) = (Instant::now(), Vec::new(), 0);
        while game.ply() < MAX_MOVES && started.elapsed() < MAX_THINKING && !is_done(game, time) {
            if self.choose(game, &mut dice).is_none_or(|dir| game.play(dir).is_err()) {
                break;
            }
            let took = self.ms / 2 + dice.next_u32() % self.ms;
            ms.push(Some(took));
            time += u64::from(took);
        }
        ms
    }

    /// It sees the board, and not the seed.
    fn choose(self, game: &Game, dice: &mut Pcg64) -> Option<Dir> {
        let (rules, board) = (game.setup().rules, game.position().cells);
        if dice.next_u64() % 100 >= self.careless {
            return advise(rules, &board, self.depth).ok().map(|advice| advice.best);
        }
        let legal = Vec::from_iter(Dir::ALL.into_iter().filter(|&dir| board.slide(dir).is_some()));
        legal.get(dice.next_u64() as usize % legal.len().max(1)).copied()
    }
}

//! Bots to race against. Each plays its whole game at once, with the times that it would have taken.

use std::time::{Duration, Instant};

use tilefold_protocol::{Goal, Strength, random_u64};
use tilefold_replay::Replay;
use tilefold_rules::{Dir, Game};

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
    /// `None` for the ghost, which is a recording.
    pub fn of(strength: Strength) -> Option<Rival> {
        match strength {
            Strength::Easy => Some(Rival { depth: 1, careless: 80, ms: 1200 }),
            Strength::Medium => Some(Rival { depth: 1, careless: 10, ms: 600 }),
            Strength::Hard => Some(Rival { depth: 2, careless: 0, ms: 300 }),
            Strength::Ghost => None,
        }
    }

    /// Plays `game`, which has no moves yet, until it is over or the goal is met.
    pub fn play(self, mut game: Game, goal: Option<Goal>) -> Replay {
        let (started, mut ms, mut time) = (Instant::now(), Vec::new(), 0);
        while game.ply() < MAX_MOVES && started.elapsed() < MAX_THINKING {
            let is_met = match goal {
                Some(Goal::Tile(tile)) => 1 << game.position().cells.top() >= tile,
                Some(Goal::Seconds(seconds)) => time >= seconds * 1000,
                None => false,
            };
            if is_met || self.choose(&game).is_none_or(|dir| game.play(dir).is_err()) {
                break;
            }
            let took = self.ms / 2 + (random_u64() % u64::from(self.ms)) as u32;
            ms.push(Some(took));
            time += u64::from(took);
        }
        Replay { ms, ..Replay::new(game) }
    }

    /// It sees the board, and not the seed.
    fn choose(self, game: &Game) -> Option<Dir> {
        let (rules, board) = (game.setup().rules, game.position().cells);
        if random_u64() % 100 >= self.careless {
            return tilefold_coach::advise(rules, &board, self.depth)
                .ok()
                .map(|advice| advice.best);
        }
        let legal = Vec::from_iter(Dir::ALL.into_iter().filter(|&dir| board.slide(dir).is_some()));
        legal.get(random_u64() as usize % legal.len().max(1)).copied()
    }
}

//! The time that a player has spent since their last move, for the clock of a watcher who joins.

use std::{mem, time::Duration};

use tilefold_protocol::Frame;
use tokio::time::Instant;

/// The page's clock stops this long after a move, so a game left open does not count the night.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(120);

pub struct Thinking {
    /// Since the last frame, while the player could play.
    idle: Duration,
    /// Before that frame, if it was an undo: what was taken back is still time spent.
    undone_ms: u64,
    /// The game's time as of that frame.
    time: u64,
    counted_at: Instant,
}

impl Thinking {
    pub fn new(time: u64) -> Thinking {
        Thinking { idle: Duration::ZERO, undone_ms: 0, time, counted_at: Instant::now() }
    }

    /// Counts the time since the last call, if the player can play.
    pub fn count(&mut self, can_play: bool) {
        let passed = mem::replace(&mut self.counted_at, Instant::now()).elapsed();
        if can_play {
            self.idle = LONGEST_PAUSE.min(self.idle + passed);
        }
    }

    /// It reads no clock, since it is on the way of every move. So it may be a tick out.
    pub fn note(&mut self, frame: &Frame) {
        let spent = self.ms() + self.time.saturating_sub(frame.time);
        self.undone_ms = if frame.undo { spent } else { 0 };
        (self.idle, self.time) = (Duration::ZERO, frame.time);
    }

    pub fn ms(&self) -> u64 {
        self.undone_ms + self.idle.as_millis() as u64
    }
}

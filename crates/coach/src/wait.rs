//! Waiting for the solver: for how long, how far it has got, and why it may give no answer.

use std::{ops::ControlFlow, time::Duration};

use web_time::Instant;

/// How far the solver has got. Boards are first found, and then valued.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Progress {
    pub found: usize,
    pub valued: usize,
}

impl Progress {
    /// From 0 to 1. How many boards there are to find is not known beforehand, so the first half is a guess.
    pub fn share(self) -> f64 {
        let (found, valued) = (self.found as f64, self.valued as f64);
        let half = [3e6, 1e8].map(|usual| 0.25 * found / (found + usual)).iter().sum::<f64>();
        half + (1.0 - half) * valued / found.max(1.0)
    }
}

/// How long a caller waits for a table that is not there yet.
pub enum Wait<'a> {
    /// Until it is solved. The function hears the progress, and may cancel.
    Solved(&'a mut dyn FnMut(Progress) -> ControlFlow<()>),
    /// This long. The work then goes on in the background, so that a later call finds it done.
    /// WebAssembly has no background, so there this solves nothing.
    For(Duration),
}

impl Wait<'_> {
    /// For a player who is waiting: long enough for the smaller tables.
    pub const BRIEFLY: Wait<'static> = Wait::For(Duration::from_millis(100));

    /// What is left of a wait that began at `start`. All tables that a board tries share it.
    pub(crate) fn left(&mut self, start: Instant) -> Wait<'_> {
        match self {
            Wait::Solved(report) => Wait::Solved(*report),
            Wait::For(timeout) => Wait::For(timeout.saturating_sub(start.elapsed())),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unsolvable {
    #[error("endgames are solved on boards of up to 4x4")]
    Size,
    #[error("no tile is large enough to be held")]
    NothingHeld,
    #[error("a held tile must be 8 or more, as a smaller one could spawn")]
    HeldTooSmall,
    #[error("this endgame is too large to solve: hold more tiles, so that fewer cells are free")]
    TooLarge,
    #[error("there is no memory to solve this endgame: hold more tiles")]
    NoMemory,
    #[error("the solving was cancelled")]
    Cancelled,
    #[error("the endgame is still being solved")]
    NotYet,
    #[error("a held cell must be on the board, and have a tile")]
    HeldEmpty,
    #[error("a free tile is larger than a held one: hold it too")]
    FreeTooLarge,
    #[error("the game is over on this board")]
    Over,
}

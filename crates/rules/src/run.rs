//! Chooses between the vector fold and the plain one.

use crate::{Dir, Error, Fold, Setup};

impl Fold {
    /// Plays `moves` with the fastest code that this processor runs.
    pub fn run(&mut self, setup: &Setup, moves: &[Dir]) -> Result<(), Error> {
        // The vector fold stops before any move that may be illegal, so every error comes from the plain one.
        #[cfg(target_arch = "x86_64")]
        let moves = &moves[crate::vector::run(self, setup, moves)..];
        self.run_plain(setup, moves)
    }
}

//! What one move did, in enough detail to animate it without knowing the rules.

use serde::{Deserialize, Serialize};

use crate::{Dir, Spawn};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Step {
    pub dir: Dir,
    /// `[from, to]` for each tile that slid or merged. The others stayed where they were.
    pub paths: Vec<[u8; 2]>,
    /// The cells where two tiles became one.
    pub merges: Vec<u8>,
    pub spawns: Vec<Spawn>,
    pub gained: u64,
}

impl Step {
    pub(crate) fn new(dir: Dir) -> Step {
        Step {
            dir,
            paths: Vec::with_capacity(16),
            merges: Vec::new(),
            spawns: Vec::new(),
            gained: 0,
        }
    }
}

/// Is told the parts of a move as the fold plays it. `()` ignores them, at no cost.
pub(crate) trait Trace {
    fn tile(&mut self, _from: u8, _to: u8, _merges: bool) {}
    fn points(&mut self, _points: u64) {}
    fn spawn(&mut self, _spawn: Spawn) {}
}

impl Trace for () {}

impl Trace for Vec<Spawn> {
    fn spawn(&mut self, spawn: Spawn) {
        self.push(spawn);
    }
}

impl Trace for Step {
    fn tile(&mut self, from: u8, to: u8, merges: bool) {
        if merges {
            self.merges.push(to);
            // The tile that it merged into gets a path too, even if that one did not move.
            if self.paths.last().is_none_or(|&[_, last]| last != to) {
                self.paths.push([to, to]);
            }
        }
        if from != to {
            self.paths.push([from, to]);
        }
    }

    fn points(&mut self, points: u64) {
        self.gained = points;
    }

    fn spawn(&mut self, spawn: Spawn) {
        self.spawns.push(spawn);
    }
}

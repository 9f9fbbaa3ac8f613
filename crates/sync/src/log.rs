//! A game's moves with their times, and what a command does to them.

use tilefold_protocol::Action;
use tilefold_rules::{Dir, Game, Illegal, Step};

/// Every kept move, the undone ones too.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Log {
    pub moves: Vec<Dir>,
    /// For each move, the milliseconds before it.
    pub ms: Vec<Option<u32>>,
}

/// How moves that arrive stand to those of the same game here.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Contained,
    Extends,
    Diverges,
}

impl Log {
    /// Applies a command to this log and to `game`, its fold. Returns the move that was made or
    /// taken back, and its milliseconds.
    pub fn apply(&mut self, game: &mut Game, action: Action) -> Result<(Step, u64), Illegal> {
        let ply = game.ply();
        let (step, ms) = match action {
            Action::Undo => (game.undo().ok_or(Illegal::Blocked)?, self.ms[ply - 1]),
            Action::Redo => {
                (game.play(*self.moves.get(ply).ok_or(Illegal::Blocked)?)?, self.ms[ply])
            }
            Action::Move(dir, ms) => {
                let step = game.play(dir)?;
                if self.moves.get(ply) == Some(&dir) {
                    self.ms[ply] = ms;
                } else {
                    // Only a different move ends what was kept for redo.
                    self.moves.splice(ply.., [dir]);
                    self.ms.splice(ply.., [ms]);
                }
                (step, ms)
            }
        };
        Ok((step, ms.unwrap_or(0).into()))
    }

    /// The moves that are kept for redo here count as played, so that no arrival loses them.
    pub fn relation(&self, arriving: &[Dir]) -> Relation {
        if self.moves.starts_with(arriving) {
            Relation::Contained
        } else if arriving.starts_with(&self.moves) {
            Relation::Extends
        } else {
            Relation::Diverges
        }
    }
}

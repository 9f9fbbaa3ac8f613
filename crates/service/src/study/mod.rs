//! Learning from games: analyses, puzzles and drills.

mod analyses;
mod drills;
mod puzzles;
mod records;

pub use analyses::Analyses;
pub use drills::Drills;
pub use puzzles::Puzzles;

//! Learning from games: analyses, puzzles and drills.

mod analyses;
mod coach_attempts;
mod drills;
mod mistakes;
mod puzzles;
mod records;
mod turn;

pub use analyses::{Analyses, AnalysisStep};
pub use coach_attempts::coach_rate;
pub use drills::Drills;
pub use puzzles::Puzzles;

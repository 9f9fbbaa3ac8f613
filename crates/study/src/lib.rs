//! Advice, analyses, drills and puzzles, from a request to its reply. It stores nothing, so the
//! server and the page's worker both answer with it.

mod advice;
mod analysis;
mod attempts;
mod coach_attempts;
mod mistakes;
mod puzzles;
mod turn;

pub use advice::{BoardHint, GameHabit, advise, advise_in_drill, habit, lines};
pub use analysis::{AnalysisLine, AnalysisQuery, Fingerprint, analyse, check_length, fingerprint};
pub use attempts::{Attempts, MAX_DRILLS, add_older};
pub use coach_attempts::coach_rate;
pub use mistakes::{mistakes, why_no_puzzle};
pub use puzzles::{MAX_PUZZLES, Queued, no_such_puzzle, puzzles_of, queue};

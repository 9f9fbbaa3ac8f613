//! Hints and grades. The coach is given boards and rules, never a seed.
//!
//! ```
//! use tilefold_coach::{DEFAULT_DEPTH, Method, advise};
//! use tilefold_rules::{Board, Rules};
//!
//! let board = Board::parse("2x2".parse()?, "1100")?;
//! let advice = advise(Rules::Classic, &board, DEFAULT_DEPTH)?;
//! assert_eq!(advice.method, Method::Exact);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod analysis;
mod assessment;
mod bitboard;
mod calibration;
mod danger;
mod deep;
mod estimate;
mod exact;
mod fitting;
mod formation;
mod grading;
mod grid;
mod habit;
mod hint;
mod lines;
mod memory;
mod network;
mod odds;
mod reasons;
mod rival;
mod rollouts;
mod search;
mod second_look;
mod shape;
mod solver;
mod stake;
mod train;
mod tuples;
mod turning;
mod values;
mod wait;
mod weights;
mod why;

pub use advice::{Advice, DEFAULT_DEPTH, MAX_DEPTH, Method, Over, advise, play_out};
pub use analysis::{Analysis, CLEAR_LEAD, Effort, Graded, NoPuzzle, VERSION, analyse};
pub use assessment::Goal;
pub use calibration::fit_estimates;
pub use grading::Grade;
pub use habit::{Habit, HabitDrill, HabitName, TileGoal, habit};
pub use hint::{Hint, Outlook, best_move, fault, hint, hint_towards};
pub use lines::{Killer, LineEnd, ShownLine, ShownLines, ShownMove, lines};
pub use memory::set_memory_account;
pub use rival::Rival;
pub use solver::Endgame;
#[cfg(not(target_family = "wasm"))]
pub use solver::set_cache_folder;
pub use stake::is_made;
pub use train::{train, train_three_by_four};
pub use wait::{Progress, Unsolvable, Wait};
#[cfg(target_family = "wasm")]
pub use weights::set_weights;
pub use weights::{WEIGHT_FILES, weights};
pub use why::Why;

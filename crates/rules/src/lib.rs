//! The rules of 2048. A game is a seed and a log of moves, and every board is a fold of that log.
//! There is no I/O, clock or async here.
//!
//! ```
//! use tilefold_rules::{Dir, Game, Rules, Seed, Setup, Size};
//!
//! let setup = Setup::seeded(Rules::Classic, Size::STANDARD, Seed(42));
//! let mut game = Game::new(setup, Dir::parse_log("LURD")?)?;
//! assert_eq!(game.position().cells.to_string(), "0001000000030011");
//! assert_eq!(game.position().score, 12);
//!
//! game.undo();
//! assert_eq!(game.ply(), 3);
//! # Ok::<(), tilefold_rules::Error>(())
//! ```

mod board;
mod dir;
mod error;
mod fold;
mod game;
mod name;
mod rules;
#[cfg(feature = "schema")]
mod schema;
mod setup;
mod size;
mod step;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod vector;

pub use board::Board;
pub use dir::Dir;
pub use error::{Error, Illegal};
pub use fold::Fold;
pub use game::{Game, Position};
pub use name::Name;
pub use rules::Rules;
pub use setup::{Seed, Setup, Spawn, Spawns};
pub use size::Size;
pub use step::Step;

/// The longest log. It bounds the memory and the time that one game can take.
pub const MAX_MOVES: usize = 5_000_000;

/// The largest exponent in a start position. No game from there outgrows one base-36 digit a cell.
pub const MAX_START_EXPONENT: u8 = 24;

/// The largest start score. Every later score is then still exact as a JavaScript number.
pub const MAX_START_SCORE: u64 = 1 << 50;

/// The exponent of 2048.
pub const WINNING_EXPONENT: u8 = 11;

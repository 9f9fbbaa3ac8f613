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
mod limits;
mod name;
mod position;
mod rules;
mod run;
#[cfg(feature = "schema")]
mod schema;
mod setup;
mod size;
mod spawn;
mod step;
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod vector;

pub use board::Board;
pub use dir::Dir;
pub use error::{Error, Illegal};
pub use fold::Fold;
pub use game::Game;
pub use limits::{MAX_MOVES, MAX_START_EXPONENT, MAX_START_SCORE, WINNING_EXPONENT};
pub use name::Name;
pub use position::Position;
pub use rules::Rules;
pub use setup::{Seed, Setup, Spawns};
pub use size::Size;
pub use spawn::Spawn;
pub use step::Step;

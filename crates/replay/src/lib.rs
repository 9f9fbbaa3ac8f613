//! Replay files in and out, one module a format. Every move that is read is checked by the fold.
//!
//! ```
//! let replay = tilefold_replay::read(br#"{"tilefold": 1, "seed": "42", "moves": "LURD"}"#)?;
//! assert_eq!(replay.game.score(), 12);
//! assert_eq!(tilefold_replay::read(&tilefold_replay::tfold::write(&replay))?, replay);
//! # Ok::<(), tilefold_replay::Error>(())
//! ```

mod andstatus;
mod cells;
mod error;
pub mod json;
mod limits;
mod lists;
mod original;
mod position;
mod read;
mod replay;
mod rpl1;
mod text;
pub mod tfold;
mod typed;
pub mod verse;

pub use error::Error;
pub use limits::MAX_FILE_BYTES;
pub use position::read_board;
pub use read::{is_typed_board, read};
pub use replay::{Note, Replay};

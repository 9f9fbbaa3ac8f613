//! Notes and bookmarks.

mod editing;
pub mod record;

pub use editing::{NoteOutcome, Notes};

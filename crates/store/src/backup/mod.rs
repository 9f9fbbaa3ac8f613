//! Every game and record of a store as one file, which is the same for every store.

mod format;
mod restore;
mod write;

pub use format::{BadBackup, Item, Reader, header};
pub use restore::{GamesOnly, Restored, Restorer, Scope};
pub use write::stream;

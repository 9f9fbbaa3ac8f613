//! The default store: sled, in a data folder that one process holds. sled is not trusted alone:
//! files beside it show when it is damaged, and automatic backups let it be built anew.

mod auto_backup;
mod backing_up;
mod commit;
mod database;
mod fault;
mod folder;
mod handle;
mod identity;
mod keys;
mod mark;
mod migration;
mod opening;
mod rebuild;
mod salvage;
mod scratch;
mod tally;
mod tree;

pub use auto_backup::{AutoBackups, full_backup_for};
pub use folder::create_private_folder;
pub use handle::Sled;

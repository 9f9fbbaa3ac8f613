//! One data folder on a desktop, which the app and the command line share with its key. Whoever
//! holds the folder's lock serves it and writes the address there; the others use that server.

mod backend;
mod backup_file;
mod backups;
mod data_folder;
mod error;
mod local_key;
mod network_name;
mod replay_files;
mod restore;
mod signal;

pub use backend::{Backend, USUAL_PORT};
pub use backups::{back_up, copy_backup};
pub use data_folder::DataFolder;
pub use error::{Error, Result};
pub use local_key::replace_key;
pub use replay_files::{MAX_FOLDER_FILES, TooManyFiles, read_replay_file, replay_files};
pub use restore::{OtherKey, has_other_key, restore, restore_into};
pub use signal::stop_signal;
pub use tilefold_store::{AutoBackups, backup::Restored};

//! Players and their devices. A device is a key, and a key that was never paired is a player by itself.

mod devices;
pub mod names;
mod pairings;
pub mod records;

pub use devices::{LOCAL_DEVICE_NAME, NamedKey, Players};
pub use pairings::Pairings;
pub use records::{device_id, player_in_backup, player_of_key};

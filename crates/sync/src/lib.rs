//! How a device and a server keep a game in step, with no I/O. The server, the client, the page and
//! the simulation all run this.
//!
//! A [`Rejoiner`] resends what a lost connection left unsaved. A device that holds a [`GameCopy`]
//! needs no connection to play: a [`Streamer`] passes its commands on while it has one, and
//! [`GameCopy::meet`] decides what becomes of those that were played without.

mod copy;
mod log;
mod played;
mod rejoin;
mod stream;

pub use copy::{GameCopy, Meeting, Upload};
pub use log::{Log, Relation};
pub use played::{BadLog, Played};
pub use rejoin::{Next, Rejoiner};
pub use stream::{Mark, Streamer};

//! A client for the command line, tests and load: [`Api`] for HTTP, and [`Live`] for a websocket
//! that reconnects and resends by itself. With the default feature `tls`, both speak TLS. [`Bot`]
//! plays a live game through them.
//!
//! ```
//! use tilefold_client::{Link, Target};
//!
//! let link: Link = "https://games.example/#/g/0123456789abcdefghjk".parse()?;
//! assert_eq!(link.server.as_str(), "https://games.example/");
//! assert_eq!(link.target, Target::Game("0123456789abcdefghjk".parse()?));
//! # Ok::<(), tilefold_client::Error>(())
//! ```

mod api;
mod bot;
mod error;
mod follow;
mod link;
mod live;
mod socket;
mod spectate;

pub use api::Api;
pub use bot::{Bot, PACES};
pub use error::{Error, Result};
pub use follow::Follow;
pub use link::{Link, Target};
pub use live::{Event, Live};
pub use spectate::Spectate;
pub use url::Url;

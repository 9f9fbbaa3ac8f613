//! Writes a replay in any export format, the same for the server and the command line.

mod clip;
mod draw;
mod export;
mod ffmpeg;
mod film;
mod format;
mod html;
mod picks;
mod plies;
mod save;
mod summary;
mod timing;

pub use clip::Clip;
pub use draw::{Card, tile_colours};
pub use export::Export;
pub use format::Format;
pub use picks::exports;
pub use save::{Draft, Visibility};
pub use summary::{Language, Summary};

//! Writes a replay in any export format, the same for the server, the command line and the page.
//! WebAssembly has no fonts, programs or files, so there only the [`Plain`] formats are written.

mod archive;
#[cfg(not(target_family = "wasm"))]
mod clip;
#[cfg(not(target_family = "wasm"))]
mod draw;
#[cfg(not(target_family = "wasm"))]
mod export;
#[cfg(not(target_family = "wasm"))]
mod ffmpeg;
#[cfg(not(target_family = "wasm"))]
mod film;
mod format;
mod html;
mod picks;
mod plain;
#[cfg(not(target_family = "wasm"))]
mod plies;
#[cfg(not(target_family = "wasm"))]
mod save;
#[cfg(not(target_family = "wasm"))]
mod summary;
#[cfg(not(target_family = "wasm"))]
mod timing;

pub use archive::{archive_name, file_name, write_archive};
pub use format::Format;
pub use html::PageFiles;
pub use picks::exports;
pub use plain::Plain;
#[cfg(not(target_family = "wasm"))]
pub use {
    clip::Clip,
    draw::{Card, tile_colours},
    export::Export,
    save::{Draft, Visibility},
    summary::{Language, Summary},
};

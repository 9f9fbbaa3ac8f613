//! Reads the 2048 board in a screenshot. No I/O, threads or clock, so it runs in a page too.
//!
//! Patches of one colour suggest a lattice of cells, the edges along the lattice give the board's
//! extent, and a small network reads the digits in each cell.

mod decode;
mod error;
mod extent;
pub mod ink;
mod lattice;
mod limits;
mod mask;
pub mod network;
mod picture;
mod reading;
mod sites;
mod tile;

pub use decode::{decode, is_picture};
pub use error::Error;
pub use limits::{MAX_BYTES, MAX_PIXELS};
pub use picture::{Colour, Picture, Rect};
pub use reading::{Sighting, find_boards};

/// The boards in a PNG, JPEG or WebP file, from left to right. There is at least one.
pub fn read(file: &[u8]) -> Result<Vec<Sighting>, Error> {
    find_boards(&decode(file)?)
}

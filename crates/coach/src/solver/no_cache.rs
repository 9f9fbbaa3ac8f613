//! Takes the place of `cache.rs` in WebAssembly, which has no disk.

use std::io;

use super::layers::Table;

pub fn bytes(_: &str) -> usize {
    0
}

pub fn read(_: &str) -> io::Result<Table> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn write(_: &str, _: &Table) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

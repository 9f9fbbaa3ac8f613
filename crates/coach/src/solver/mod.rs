//! Perfect play, by tables. The sum of the tiles rises with every spawn, so the boards that can
//! follow a position fall into layers: they are listed going up, and valued coming down.

#[cfg_attr(target_family = "wasm", path = "no_cache.rs")]
mod cache;
mod endgame;
mod keys;
mod layers;
mod problem;
mod tables;
mod three;

#[cfg(not(target_family = "wasm"))]
pub use cache::set_cache_folder;
pub use endgame::Endgame;
pub use tables::background_progress;
pub use three::three_by_three;

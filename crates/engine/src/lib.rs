//! What the page's first screen needs of the project's Rust: the fold, a device's copy of a game, and
//! the rules of rejoining. `scripts/engine` compiles it to `ui/engine/`. Whatever has parts crosses
//! as JSON text.

mod connection;
mod copy;
mod json;

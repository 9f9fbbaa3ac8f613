//! The coach and the file formats for the page, which `scripts/engine` builds into `ui/engine`.
//!
//! Each function stands in for a route. Bodies and replies are the route's own JSON, as text. A game
//! is a replay's JSON. A refusal is thrown as the JSON that the server would send.

#![cfg(target_family = "wasm")]

mod coach;
mod files;
mod practice;
mod wire;

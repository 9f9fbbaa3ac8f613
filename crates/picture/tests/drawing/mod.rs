//! Draws made-up screenshots, for the trainer, the measure of accuracy and the tests.
#![allow(dead_code, reason = "each of the three uses a part")]

mod canvas;
mod screen;

pub use canvas::*;
#[allow(unused_imports, reason = "the trainer draws single cells")]
pub use screen::*;

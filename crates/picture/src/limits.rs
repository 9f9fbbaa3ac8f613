//! How large a picture may be.

/// More than any screen has. It bounds a decoder's memory.
pub const MAX_PIXELS: usize = 50_000_000;

/// Room for a screenshot of the largest screens, with a photograph behind the board.
pub const MAX_BYTES: usize = 32 << 20;

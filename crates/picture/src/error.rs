//! Why a picture gives no board.

use crate::limits::{MAX_BYTES, MAX_PIXELS};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("this is not a PNG, JPEG or WebP picture")]
    Format,
    #[error("the picture is damaged: {0}")]
    Damaged(String),
    #[error(
        "the picture is over {} megapixels or {} MiB; crop it to the board",
        MAX_PIXELS / 1_000_000,
        MAX_BYTES >> 20
    )]
    TooLarge,
    #[error("no 2048 board was found in the picture")]
    NoBoard,
    #[error("a part of the board in the picture is hidden or cut off")]
    CutOff,
}

impl Error {
    /// The name of the API's `Reason` for this error.
    pub fn reason(&self) -> &'static str {
        match self {
            Error::Format => "picture_format",
            Error::Damaged(_) => "picture_damaged",
            Error::TooLarge => "picture_too_large",
            Error::NoBoard => "no_board_in_picture",
            Error::CutOff => "board_cut_off",
        }
    }
}

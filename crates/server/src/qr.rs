//! Links as QR codes.

use qrcode::{QrCode, render::svg};
use tilefold_protocol::{Code, Reason, Refusal};

/// Several times the longest link to a game. A denser code is too fine for a phone to read.
const MAX_BYTES: usize = 512;

/// Takes milliseconds, so call it in a chore.
pub fn svg(text: &str) -> Result<String, Refusal> {
    if text.len() > MAX_BYTES {
        let why = format!("the text is over the limit of {MAX_BYTES} bytes for a QR code");
        return Err(Code::TooLarge.because(why).with(Reason::LinkTooLong { limit: MAX_BYTES }));
    }
    let code = QrCode::new(text).map_err(|why| Code::BadRequest.because(why))?;
    Ok(code.render::<svg::Color>().build())
}

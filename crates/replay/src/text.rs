//! Text as people really have it: perhaps from Windows, and perhaps still in quotes.

use std::borrow::Cow;

/// UTF-8, or UTF-16 after a byte-order mark.
pub fn decode(file: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(file).0
}

/// Takes off the quotes that a browser's console puts around a string, with its escapes, or the
/// fence that a chat puts around code.
pub fn unquote(text: &str) -> Cow<'_, str> {
    let text = text.trim_start();
    let whole = text.trim_end();
    let fenced = whole.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    if let Some(code) = fenced {
        return code.strip_prefix("json").unwrap_or(code).trim_start().into();
    }
    if let Ok(unescaped) = serde_json::from_str::<String>(whole) {
        return unescaped.trim_start().to_owned().into();
    }
    let inside = |quote| whole.strip_prefix(quote)?.strip_suffix(quote);
    ['"', '\'', '`'].into_iter().find_map(inside).unwrap_or(text).trim_start().into()
}

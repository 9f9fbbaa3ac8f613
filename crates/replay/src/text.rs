//! Text as people really have it: in any common encoding, and perhaps still in quotes.

use std::borrow::Cow;

/// UTF-16 if it looks like it, else UTF-8 if it is valid, else Latin-1. Drops a byte-order mark.
pub fn decode(file: &[u8]) -> Cow<'_, str> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
        Cow::Owned(String::from_utf16_lossy(&units))
    };
    match file {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8_or_latin1(rest),
        // Every format starts with ASCII, so a zero byte there is half of a UTF-16 unit.
        [_, 0, ..] => utf16(file, u16::from_le_bytes),
        [0, _, ..] => utf16(file, u16::from_be_bytes),
        _ => utf8_or_latin1(file),
    }
}

fn utf8_or_latin1(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().map(|&b| char::from(b)).collect(), Cow::from)
}

/// Takes off the quotes that a browser's console puts around a string, with its escapes, or the
/// fence that a chat puts around code.
pub fn unquote(text: &str) -> Cow<'_, str> {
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

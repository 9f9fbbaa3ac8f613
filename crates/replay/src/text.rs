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

/// Whether so much of a file is not UTF-8 that decoding would swell it. UTF-16 is not counted.
pub fn is_binary(file: &[u8]) -> bool {
    const STRAY_BYTES: usize = 4096;
    let is_utf16 = matches!(file, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    !is_utf16 && file.utf8_chunks().nth(STRAY_BYTES).is_some()
}

/// The bytes in the longest string of a JSON text.
pub fn longest_string(json: &str) -> usize {
    let (mut bytes, mut opened, mut longest) = (json.bytes().enumerate(), None, 0);
    while let Some((at, byte)) = bytes.next() {
        longest = longest.max(opened.map_or(0, |start| at - start));
        match byte {
            b'"' => opened = opened.xor(Some(at)),
            b'\\' => drop(bytes.next()),
            _ => {}
        }
    }
    longest
}

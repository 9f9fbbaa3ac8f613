//! A bare board: its cells, such as `2000200000000010`, after its size unless it is square.

use tilefold_rules::{Board, Size};

use crate::{Fault, Flaw, Replay, error::flawed};

/// `None` if the text does not look like cells.
pub fn read(text: &str) -> Option<Result<Replay, Fault>> {
    let words: Vec<&str> = text.split_whitespace().take(3).collect();
    let (size, cells) = match words[..] {
        [cells] => (Size::square(cells.len()), cells),
        [size, cells] => (Some(size.parse().ok()?), cells),
        _ => return None,
    };
    // Without a digit it is far more likely to be a word than a board of huge tiles.
    let plausible = cells.len() <= Size::MAX_CELLS
        && cells.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && cells.bytes().any(|byte| byte.is_ascii_digit());
    plausible.then(|| match size {
        Some(size) => Replay::position(Board::parse(size, cells)?, 0),
        None => flawed(
            Flaw::NotSquare(cells.len()),
            format!(
                "{} cells are no square board: put the size first, as in \"2x4 23451679\"",
                cells.len()
            ),
        ),
    })
}

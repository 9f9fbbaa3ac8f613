//! A board as text, in whichever form: its cells, or its tiles' values.

use tilefold_rules::{Board, Size};

use crate::{cells, error::Error, text, typed};

/// Reads a board as people give one: its cells, or its tiles' values in rows or in a list.
///
/// ```
/// use tilefold_replay::read_board;
///
/// assert_eq!(read_board("[[2048, 0], [4, 2]]", None)?.to_string(), "b021");
/// assert_eq!(read_board("2x2 b021", None)?, read_board("2048 . / 4 2", None)?);
/// # Ok::<(), tilefold_replay::Error>(())
/// ```
pub fn read_board(text: &str, size: Option<Size>) -> Result<Board, Error> {
    board(text, size).unwrap_or_else(|| {
        // The caller expects a board, so a word without digits is tried as cells too.
        let (size, cells) = match Vec::from_iter(text.split_whitespace().take(3))[..] {
            [] => (size, ""),
            [cells] => (size, cells),
            [first, cells] if let Ok(written) = first.parse() => (size.or(Some(written)), cells),
            _ => return Err(Error::Unknown),
        };
        match (
            cells.chars().position(|digit| !digit.is_ascii_alphanumeric()),
            size.or(Size::square(cells.len())),
        ) {
            (Some(cell), _) => Err(tilefold_rules::Error::CellDigit(cell + 1).into()),
            (None, Some(size)) => Ok(Board::parse(size, cells)?),
            (None, None) => Err(Error::NotSquare {
                cells: cells.len(),
                message: format!("{} cells are no square board", cells.len()),
            }),
        }
    })
}

/// `None` if the text looks like no board at all.
pub fn board(text: &str, size: Option<Size>) -> Option<Result<Board, Error>> {
    let unquoted = text::unquote(text);
    // Tabs at the start are empty cells, so text that was in no quotes is taken as it came.
    let rows = if unquoted == text.trim_start() { text } else { &unquoted };
    cells::read(&unquoted, size).or_else(|| typed::read(rows, size))
}

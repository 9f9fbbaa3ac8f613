//! A bare board: its cells, such as `2000200000000010`, after its size unless it is square.
//! The cells may also be in groups of four, or in a 2048verse link.

use tilefold_rules::{Board, Size};

use crate::{error::Error, typed};

/// How 2048EndgameTablebase writes a small board, with `f` for a wall.
const WALLED: [(&str, &str); 3] =
    [("3x3", "...f...f...fffff"), ("2x4", "ffff........ffff"), ("3x4", "............ffff")];

/// `None` if the text does not look like cells.
pub fn read(text: &str, size: Option<Size>) -> Option<Result<Board, Error>> {
    let joined = in_fours(text);
    let text = joined.as_deref().or(in_link(text)).unwrap_or(text);
    let words: Vec<&str> = text.split_whitespace().take(3).collect();
    let (size, cells) = match words[..] {
        [cells] => (size, cells),
        [size, cells] => (Some(size.parse().ok()?), cells),
        _ => return None,
    };
    let hex =
        cells.strip_prefix("0x").or(cells.strip_prefix("0X")).filter(|digits| digits.len() == 16);
    let cells = hex.unwrap_or(cells);
    // Without a digit it is far more likely to be a word than a board of huge tiles.
    let plausible = cells.len() <= Size::MAX_CELLS
        && cells.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && cells.bytes().any(|byte| byte.is_ascii_digit());
    plausible.then(|| match (size, Size::square(cells.len())) {
        (Some(size), _) => Ok(Board::parse(size, cells)?),
        (None, Some(square)) => refuse_walls(cells).and_then(|()| Ok(Board::parse(square, cells)?)),
        (None, None) => Err(Error::NotSquare {
            cells: cells.len(),
            message: format!(
                "{} cells are no square board: put the size first, as in \"2x4 23451679\"",
                cells.len()
            ),
        }),
    })
}

/// The cells of `6400 3201 1000 0000`, on one line or on four.
fn in_fours(text: &str) -> Option<String> {
    let groups =
        text.split(|c: char| c.is_whitespace() || c == '/').filter(|group| !group.is_empty());
    let groups = Vec::from_iter(groups.take(5));
    let is_hex =
        |group: &&str| group.len() == 4 && group.bytes().all(|byte| byte.is_ascii_hexdigit());
    // `1024 2048 4096 8192` is four tiles, and still is with a slip in one.
    let values = groups.iter().filter(|group| typed::is_value(group)).count();
    (groups.len() == 4
        && groups.iter().all(is_hex)
        && values < 3
        && text.trim().lines().count() != 2)
        .then(|| groups.concat())
}

fn in_link(text: &str) -> Option<&str> {
    let (_, path) = text
        .trim()
        .split_once("2048verse.com/p/")
        .filter(|_| !text.trim().contains(char::is_whitespace))?;
    path.split(['/', '?', '#']).next()
}

fn refuse_walls(cells: &str) -> Result<(), Error> {
    for (size, pattern) in WALLED.into_iter().filter(|_| cells.len() == 16) {
        let pairs = || cells.chars().zip(pattern.chars());
        if pairs().all(|(cell, wanted)| wanted == '.' || cell.eq_ignore_ascii_case(&wanted)) {
            let inner: String =
                pairs().filter_map(|(cell, wanted)| (wanted == '.').then_some(cell)).collect();
            return Err(Error::Walls {
                inner: Board::parse(size.parse()?, &inner)?,
                cells: cells.into(),
            });
        }
    }
    Ok(())
}

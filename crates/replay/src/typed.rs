//! A board as people type or paste it: the tiles' values, in rows or in one flat list.

use tilefold_rules::{Board, Size};

use crate::error::{Error, malformed};

/// An 8x8 board with a frame, a title and a score takes a tenth of this.
const MAX_BYTES: usize = 32 << 10;

const ROW_ENDS: [char; 8] = ['\n', '\r', '/', '[', ']', '(', ')', '\u{2028}'];
const BARS: [char; 5] = ['|', '｜', '│', '┃', '║'];
const COMMAS: [char; 5] = [',', '，', ';', '；', '、'];
const MARKS: [char; 6] = ['>', '<', '*', '"', '\'', '`'];

/// A line of the text, or what a slash or brackets set apart.
struct Row<'a> {
    words: Vec<&'a str>,
    /// How many of the last words are empty, and may be no cells but separators that are left over.
    spare: usize,
}

/// The exponent that a word stands for; 0 for an empty cell.
fn exponent(word: &str) -> Option<u8> {
    if matches!(word, "" | "." | "_" | "-" | "·" | "null" | "None") {
        return Some(0);
    }
    // A spreadsheet or numpy may write 512 as `512.0` or `5.12E+02`.
    match word.parse::<f64>().ok().filter(|value| value.fract() == 0.0 && *value >= 0.0)? as u64 {
        0 => Some(0),
        tile => (tile > 1 && tile.is_power_of_two()).then(|| tile.ilog2() as u8),
    }
}

impl<'a> Row<'a> {
    /// `None` for a blank line, or a rule between two rows.
    fn parse(line: &'a str) -> Option<Row<'a>> {
        let is_rule = ["--", "==", "__", "──", "━━", "══"].iter().any(|rule| line.contains(rule));
        if is_rule && !line.contains(char::is_alphanumeric) {
            return None;
        }
        let words: Vec<_> = if line.contains(BARS) {
            let line = line.trim();
            let line = line.strip_prefix(BARS).unwrap_or(line);
            line.strip_suffix(BARS).unwrap_or(line).split(BARS).collect()
        } else if line.contains('\t') && !line.contains(COMMAS) && !line.trim().contains(' ') {
            line.split('\t').collect()
        } else if line.contains(COMMAS) {
            line.split(COMMAS).collect()
        } else {
            line.split_whitespace().collect()
        };
        let bare =
            |word: &'a str| word.trim_matches(|c: char| c.is_whitespace() || MARKS.contains(&c));
        let words: Vec<_> = words.into_iter().map(bare).collect();
        let spare = words.iter().rev().take_while(|word| word.is_empty()).count();
        // Between two bracketed rows there is one comma.
        (spare < words.len() || words.len() > 2 || line.contains(BARS))
            .then_some(Row { words, spare })
    }

    fn is_blank(&self) -> bool {
        self.spare == self.words.len()
    }

    fn filled(&self) -> usize {
        self.words.len() - self.spare
    }

    /// A title or a score. A row with one slip in it is none, or the board would lose that row unseen.
    fn is_caption(&self) -> bool {
        let is_text = |word: &&&str| exponent(word).is_none() && word.parse::<f64>().is_err();
        let texts = self.words.iter().filter(is_text).count();
        let is_lone =
            self.words.len() == 1 || (self.filled() == 1 && exponent(self.words[0]).is_none());
        is_lone || (texts > 0 && self.filled() < 3 * texts)
    }
}

/// `None` if the text does not look like a board. Without a `size`, its shape gives one.
pub fn read(text: &str, size: Option<Size>) -> Option<Result<Board, Error>> {
    if text.len() > MAX_BYTES {
        return None;
    }
    let all: Vec<Row> = text.split(ROW_ENDS).filter_map(Row::parse).collect();
    let is_tiles = |row: &Row| !row.is_caption() && !row.is_blank();
    let (first, last) = (all.iter().position(is_tiles)?, all.iter().rposition(is_tiles)?);
    let mut rows = &all[first..=last];
    // gnome-2048 saves the numbers of rows and columns above the board, and the score below.
    if let ([sides, board @ ..], Some(_score)) = (rows, all.get(last + 1))
        && sides.words
            == [board.len(), board.first().map_or(0, |row| row.words.len())]
                .map(|side| side.to_string())
    {
        rows = board;
    }
    let widest = rows.iter().map(Row::filled).max()?;
    let width = widest.max(rows.iter().map(|row| row.words.len()).min()?);
    // A spreadsheet's empty rows are part of the board as far as they make it square.
    let missing = size.map_or(width, Size::rows).saturating_sub(rows.len());
    let above = all[..first].iter().rev().take_while(|row| row.is_blank()).take(missing).count();
    let below =
        all[last + 1..].iter().take_while(|row| row.is_blank()).take(missing - above).count();
    if above + below > 0 {
        rows = &all[first - above..=last + below];
    }
    Some(match rows {
        [list] => flat(list, size),
        _ => grid(rows, width, size),
    })
}

fn flat(list: &Row, size: Option<Size>) -> Result<Board, Error> {
    let fitting = |count| size.or(Size::square(count)).filter(|size| size.cells() == count);
    let count = list.filled();
    match (count..=list.words.len()).find_map(fitting) {
        Some(size) => board(size, &list.words[..size.cells()]),
        None if size.is_some() => {
            malformed(format!("{count} values do not fill a board of that size"))
        }
        None => Err(Error::NotSquare {
            cells: count,
            message: format!("{count} values are no square board: put each row on a line"),
        }),
    }
}

fn grid(rows: &[Row], width: usize, size: Option<Size>) -> Result<Board, Error> {
    // Where every row ends in a separator, that is no further column.
    let width = if width == rows.len() + 1 && rows.iter().all(|row| row.filled() < width) {
        rows.len()
    } else {
        width
    };
    if let Some((row, short)) = (1..).zip(rows).find(|(_, row)| row.words.len() < width) {
        let column = short.words.len() + 1;
        let why = format!("row {row} has no column {column}: write 0 for an empty cell");
        return Err(Error::Tile { row, column, message: why });
    }
    let found = Size::new(rows.len(), width)?;
    if let Some(size) = size.filter(|&size| size != found) {
        return malformed(format!("the board is {found}, and not {size}"));
    }
    board(found, &Vec::from_iter(rows.iter().flat_map(|row| row.words[..width].iter().copied())))
}

fn board(size: Size, words: &[&str]) -> Result<Board, Error> {
    let tile = |(cell, word): (usize, &&str)| {
        exponent(word).map_or_else(
            || {
                let (row, column) = (cell / size.cols() + 1, cell % size.cols() + 1);
                let word: String = word.chars().take(20).collect();
                let why = format!("row {row}, column {column} has {word:?}, which is no tile: use 0, 2, 4, 8 and so on");
                Err(Error::Tile { row, column, message: why })
            },
            Ok,
        )
    };
    let exponents: Vec<u8> = words.iter().enumerate().map(tile).collect::<Result<_, _>>()?;
    Ok(Board::new(size, &exponents)?)
}

//! A board as people type or paste it: the tiles' values, in rows or in one flat list.

mod lines;
mod rows;

use tilefold_rules::{Board, Size};

use self::{
    lines::{Line, exponent},
    rows::Kind,
};
use crate::error::{Error, malformed};

/// An 8x8 board with a frame, a title and a score takes a tenth of this.
pub const MAX_BYTES: usize = 32 << 10;

/// `None` if the text does not look like a board. Without a `size`, its shape gives one.
pub fn read(text: &str, size: Option<Size>) -> Option<Result<Board, Error>> {
    if text.len() > MAX_BYTES || text.contains('\0') {
        return None;
    }
    let text = lines::normalised(text);
    let mut lines = lines::split(&text);
    // The comma between two bracketed rows is no row.
    lines.retain(|line| !(text.contains(['[', '(']) && line.is_blank() && line.words.len() == 2));
    rows::drop_gnome_sizes(&mut lines);
    rows::drop_markdown_headers(&mut lines);
    let width = rows::width(&lines)?;
    let have_labels =
        lines.iter().filter(|line| line.cells() >= width).all(|line| line.label.is_some());
    let with = |kinds: &[Kind]| {
        let rows =
            lines.iter().filter(|line| kinds.contains(&rows::kind(line, width, have_labels)));
        one_board(rows.cloned().collect(), size)
    };
    Some(match with(&[Kind::Row]) {
        Ok(board) if size.is_none() && !is_square(&board) => with(&[Kind::Row, Kind::Doubtful]),
        result => result,
    })
}

/// Whether a word is a tile's value, such as `2048`, and so probably not four cells.
pub fn is_value(word: &str) -> bool {
    !word.starts_with('0') && exponent(word).is_some()
}

fn is_square(board: &Board) -> bool {
    board.size().rows() == board.size().cols()
}

/// Rows that lie further apart than the others belong to different boards.
fn one_board(mut rows: Vec<Line>, size: Option<Size>) -> Result<Board, Error> {
    rows::drop_rules(&mut rows)?;
    let width = rows.iter().map(Line::filled).max().unwrap_or(0);
    let gap = |pair: &[Line]| pair[1].place - pair[0].place;
    let least = rows.windows(2).map(gap).min().unwrap_or(0);
    let parts: Vec<&[Line]> = match rows.len() {
        // Several flat lists.
        _ if width > 8 => rows.chunks(1).collect(),
        // Two square boards of a spreadsheet, with an empty row between them.
        count
            if count == 2 * width + 1
                && rows[width].is_blank()
                && rows[0].words.len() == width
                && size.is_none() =>
        {
            vec![&rows[..width], &rows[width + 1..]]
        }
        _ => rows.chunk_by(|a, b| b.place - a.place == least).collect(),
    };
    let parts = Vec::from_iter(
        parts.into_iter().filter(|part| !part.iter().all(Line::is_blank) || part.len() < width),
    );
    if parts.len() < 2 {
        return board(&rows, size);
    }
    let joined = board(&rows, size);
    if width > 8 || parts.iter().all(|part| part.len() > 1) {
        let boards = parts.iter().map(|part| board(part, size)).collect::<Result<_, _>>();
        return match (joined, boards) {
            (Ok(joined), _) if size.is_some() => Ok(joined),
            (joined, boards) => Err(Error::Boards {
                each: boards?,
                joined: joined.ok().filter(is_square).map(Box::new),
            }),
        };
    }
    // A stray blank line or remark within one board.
    match joined? {
        joined if size.is_some() || is_square(&joined) => Ok(joined),
        _ => {
            Err(Error::UnclearRow { row: if parts[0].len() == 1 { 1 } else { parts[0].len() + 1 } })
        }
    }
}

fn board(rows: &[Line], size: Option<Size>) -> Result<Board, Error> {
    let shortest = rows.iter().map(|row| row.words.len()).min().unwrap_or(0);
    let width = rows.iter().map(Line::filled).fold(shortest, usize::max);
    let rows = rows::trim_blanks(rows, size.map_or(width, Size::rows));
    if let Some(unlabelled) = rows.iter().position(|row| row.label.is_none())
        && let Some(labelled) = rows.iter().position(|row| row.label.is_some())
    {
        let is_rare = 2 * rows.iter().filter(|row| row.label.is_some()).count() <= rows.len();
        return Err(Error::UnclearRow { row: 1 + if is_rare { labelled } else { unlabelled } });
    }
    match rows {
        [] => Err(Error::Unknown),
        [list] => flat(list, size),
        _ => grid(rows, width, size),
    }
}

fn flat(list: &Line, size: Option<Size>) -> Result<Board, Error> {
    let fitting = |count| size.or(Size::square(count)).filter(|size| size.cells() == count);
    let count = list.filled();
    let Some(size) = (count..=list.words.len()).find_map(fitting) else {
        return match size {
            Some(_) => malformed(format!("{count} values do not fill a board of that size")),
            None => {
                let message = format!("{count} values are no square board: put each row on a line");
                Err(Error::NotSquare { cells: count, message })
            }
        };
    };
    let rows = exponents(list.words[..size.cells()].chunks(size.cols()))?;
    Ok(Board::new(size, &rows.concat())?)
}

fn grid(rows: &[Line], width: usize, size: Option<Size>) -> Result<Board, Error> {
    let tiles = exponents(rows.iter().map(|row| &row.words[..]))?;
    if let Some((row, short)) = (1..).zip(rows).find(|(_, row)| row.words.len() < width) {
        let column = short.words.len() + 1;
        let message = format!("row {row} has no column {column}: write 0 for an empty cell");
        return Err(Error::Tile { row, column, message });
    }
    let columns = columns(rows, width, size)?;
    let found = Size::new(rows.len(), columns.len())?;
    if let Some(size) = size.filter(|&size| size != found) {
        return malformed(format!("the board is {found}, and not {size}"));
    }
    let cells = tiles.iter().flat_map(|row| columns.iter().map(|&column| row[column]));
    Ok(Board::new(found, &Vec::from_iter(cells))?)
}

/// The columns that hold cells. One with nothing in it may be only an indent, or the separator that
/// ends each row.
fn columns(rows: &[Line], width: usize, size: Option<Size>) -> Result<Vec<usize>, Error> {
    let written = Vec::from_iter(
        (0..width).filter(|&column| rows.iter().any(|row| !row.words[column].is_empty())),
    );
    let words = || rows.iter().flat_map(|row| written.iter().map(|&column| row.words[column]));
    let leaves_cells_blank = words().any(str::is_empty);
    let writes_empty_cells = words().any(|word| exponent(word) == Some(0));
    let all = (0..width).collect();
    let Some(blank) = (0..width).rfind(|column| !written.contains(column)) else { return Ok(all) };
    if rows[0].has_bars || size.is_some_and(|size| size.cols() == width) {
        return Ok(all);
    }
    let (is_square, is_square_without) = (width == rows.len(), written.len() == rows.len());
    let ends_in_spare = blank == width - 1 && width == rows.len() + 1;
    if !leaves_cells_blank && (is_square_without || (writes_empty_cells && !is_square)) {
        Ok(written)
    } else if ends_in_spare && size.is_some() {
        Ok((0..blank).collect())
    } else if !ends_in_spare && (leaves_cells_blank || (is_square && !writes_empty_cells)) {
        Ok(all)
    } else {
        let column = blank + 1;
        let message = format!(
            "column {column} is empty in every row: write 0 in it, or take out its separator"
        );
        Err(Error::Tile { row: 1, column, message })
    }
}

fn exponents<'a>(rows: impl Iterator<Item = &'a [&'a str]>) -> Result<Vec<Vec<u8>>, Error> {
    let tile = |row: usize, column: usize, word: &str| {
        exponent(word).ok_or_else(|| {
            let word: String = word.chars().take(20).collect();
            let message = format!("row {row}, column {column} has {word:?}, which is no tile: use 0, 2, 4, 8 and so on");
            Error::Tile { row, column, message }
        })
    };
    let line = |(words, row): (&[&str], usize)| {
        words.iter().zip(1..).map(|(word, column)| tile(row, column, word)).collect()
    };
    rows.zip(1..).map(line).collect()
}

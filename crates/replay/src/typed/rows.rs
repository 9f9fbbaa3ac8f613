//! Decides which lines are rows, and which are captions, headers or rules. A line that may be a row
//! is kept, so that it is either read or named in an error.

use super::lines::{FILLERS, Line};
use crate::error::Error;

/// A line with one of these in it is a caption, even if it has as many words as a row.
const CAPTION_WORDS: [&str; 8] = ["score", "best", "move", "points", "game", "board", "分", "步"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Row,
    /// A caption if the board is square without it, and otherwise a row.
    Doubtful,
    Caption,
}

/// Whether a word has so many letters in a row, or any Chinese.
fn has_letters(word: &str, count: usize) -> bool {
    word.split(|c: char| !c.is_alphabetic()).any(|letters| letters.len() >= count)
}

fn is_caption_word(word: &str) -> bool {
    CAPTION_WORDS.iter().any(|known| word.to_lowercase().contains(known))
}

/// The length of the longest line of cells, or else of a line that is mostly cells. `None` if the
/// text has neither, and so is no board.
pub fn width(lines: &[Line]) -> Option<usize> {
    let longest = |is_row: fn(&Line) -> bool| {
        let rows =
            lines.iter().filter(|line| line.words.len() > 1 && !line.is_blank() && is_row(line));
        rows.map(|line| if line.has_bars { line.words.len() } else { line.filled().max(2) }).max()
    };
    longest(|line| line.cells() == line.words.len())
        .or_else(|| longest(|line| 2 * line.cells() > line.words.len()))
}

/// What a line is, among rows of `width` cells that have labels or have none.
pub fn kind(line: &Line, width: usize, rows_have_labels: bool) -> Kind {
    let mut others = Vec::from_iter(line.others());
    others.dedup();
    let is_prose = others.iter().any(|word| has_letters(word, 2));
    // A spreadsheet pads its title with empty cells.
    let is_padded = others.first().is_some_and(|&word| {
        word == line.words[0] && (has_letters(word, 4) || word.contains(' ') && is_prose)
    });
    let words = if is_padded { line.filled() } else { line.words.len() };
    let cells = line.cells() - (line.words.len() - words);
    let names_a_score = others.iter().any(|word| is_caption_word(word));
    let has_own_label = line.label.is_some_and(|label| {
        is_caption_word(label) || (!rows_have_labels && (label == "#" || has_letters(label, 2)))
    });
    match words {
        1 if is_prose || has_own_label => Kind::Caption,
        1 if width == 2 => Kind::Row,
        1 if cells == 1 => Kind::Doubtful,
        1 => Kind::Caption,
        _ if cells >= width => Kind::Row,
        _ if !is_prose && (cells > 0 || words + 1 >= width) => Kind::Row,
        _ if names_a_score => Kind::Caption,
        _ if others.len() == 1 && words >= width => Kind::Row,
        _ if words == width => Kind::Doubtful,
        _ => Kind::Caption,
    }
}

/// gnome-2048 saves the numbers of rows and columns above the board, and the score below.
pub fn drop_gnome_sizes(lines: &mut Vec<Line>) {
    if let [sizes, rows @ .., score] = &lines[..]
        && score.words.len() == 1
        && rows.len() > 1
        && sizes.words == [rows.len(), rows[0].words.len()].map(|side| side.to_string())
    {
        *lines = rows.to_vec();
    }
}

/// Drops a markdown table's `|---|` line, and the header above it unless that may be a row of tiles.
pub fn drop_markdown_headers(lines: &mut Vec<Line>) {
    let is_rule = |line: &Line| {
        line.words.iter().all(|word| word.contains('-') && word.trim_matches(['-', ':']).is_empty())
    };
    let grids = lines.chunk_by(|a, b| a.has_bars && b.has_bars && b.place == a.place + 2);
    let kept = grids.flat_map(|grid| match grid {
        [header, rule, rows @ ..]
            if is_rule(rule) && rows.len() > 1 && !rows[1].is_runs_of('-') =>
        {
            let counts_from = |first: usize| {
                header.words.iter().zip(first..).all(|(word, number)| *word == number.to_string())
            };
            let is_header = header.filled() == 0
                || header.cells() == 0
                || (rows[0].words.len() > 2 && (counts_from(0) || counts_from(1)));
            if is_header { rows } else { grid }
        }
        _ => grid,
    });
    *lines = kept.cloned().collect();
}

/// Drops the lines of `-- -- --` or `|__|__|` that are rules, and not rows of empty cells.
pub fn drop_rules(rows: &mut Vec<Line>) -> Result<(), Error> {
    for filler in FILLERS {
        let (runs, others): (Vec<_>, Vec<_>) =
            (0..rows.len()).partition(|&at| rows[at].is_runs_of(filler));
        let words = || others.iter().flat_map(|&at| &rows[at].words);
        let Some(&first) = runs.first() else { continue };
        if words().any(|word| word.len() > 1 && word.starts_with(filler)) {
            continue;
        }
        let between_all = others.len() > 1 && others.windows(2).all(|pair| pair[1] > pair[0] + 1);
        let around = first == 0 && runs.last() == Some(&(rows.len() - 1));
        let has_blank_cells = words().any(|word| word.is_empty());
        let is_long_dashes = filler == '-' && rows[first].words[0].len() > 2;
        let looks_drawn = rows[first].has_bars && (is_long_dashes || has_blank_cells);
        if looks_drawn && (between_all || around || has_blank_cells) {
            rows.retain(|row| !row.is_runs_of(filler));
        } else if looks_drawn && runs == [1] && others.len() == rows[first].words.len() {
            // A square markdown table whose header is its first row.
            rows.remove(first);
        } else if looks_drawn || between_all || around {
            return Err(Error::UnclearRow { row: first + 1 });
        }
    }
    Ok(())
}

/// A spreadsheet's empty rows at the top and the bottom count as far as they make `height` rows.
pub fn trim_blanks<'a, 'b>(rows: &'a [Line<'b>], height: usize) -> &'a [Line<'b>] {
    let first = rows.iter().position(|row| !row.is_blank()).unwrap_or(0);
    let end = rows.iter().rposition(|row| !row.is_blank()).map_or(0, |last| last + 1);
    let start = first.min(end.saturating_sub(height));
    &rows[start..end.max(start + height).min(rows.len())]
}

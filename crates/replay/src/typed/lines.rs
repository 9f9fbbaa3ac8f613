//! Cuts a typed board into lines and words, and reads a word as a tile.

use tilefold_rules::MAX_START_EXPONENT;

const LINE_ENDS: [char; 6] = ['\n', '/', '[', ']', '(', ')'];
const BARS: [char; 5] = ['|', '｜', '│', '┃', '║'];
const COMMAS: [char; 5] = [',', '，', ';', '；', '、'];
const MARKS: [char; 6] = ['>', '<', '*', '"', '\'', '`'];

/// A run of one of these is an empty cell, padding before a number, or a rule between rows.
pub const FILLERS: [char; 2] = ['_', '-'];

/// The exponent that a word stands for; 0 for an empty cell.
pub fn exponent(word: &str) -> Option<u8> {
    let word =
        word.trim_start_matches(FILLERS).trim_start_matches(MARKS).trim_start_matches(FILLERS);
    if matches!(word, "" | "." | "·" | "null" | "None") {
        return Some(0);
    }
    let (digits, unit) =
        word.strip_suffix(['K', 'k']).map_or((word, 1.0), |digits| (digits, 1024.0));
    // A spreadsheet or numpy may write 512 as `512.0` or `5.12E+02`.
    let value = digits.parse::<f64>().ok().filter(|value| value.fract() == 0.0 && *value >= 0.0)?;
    match (value * unit) as u64 {
        0 => Some(0),
        tile => (tile > 1 && tile.is_power_of_two()).then(|| tile.ilog2() as u8),
    }
}

/// The text with one kind of line end and of digit, no commas within tiles, and each list on one line.
pub fn normalised(text: &str) -> String {
    let mut text = text.replace("\r\n", "\n").replace(['\r', '\u{2028}'], "\n");
    for (wide, digit) in ('０'..='９').zip('0'..='9') {
        text = text.replace(wide, &digit.to_string());
    }
    // In `1,024` or `16,384` the last three digits are no tile, so the comma cannot part two cells.
    for tile in (10..=MAX_START_EXPONENT).rev().map(|exponent| 1u64 << exponent) {
        let with_commas = match tile / 1000 {
            thousands @ ..1000 => format!("{thousands},{:03}", tile % 1000),
            thousands => format!("{},{:03},{:03}", thousands / 1000, thousands % 1000, tile % 1000),
        };
        text = text.replace(&with_commas, &tile.to_string());
    }
    let unwrapped = |part: &str| {
        let wraps_at_commas = |list: &str| {
            list.trim().lines().rev().skip(1).all(|line| line.trim_end().ends_with(','))
        };
        match part.split_once(']') {
            Some((list, rest)) if wraps_at_commas(list) => {
                format!("{}]{rest}", list.trim().replace('\n', " "))
            }
            _ => part.into(),
        }
    };
    text.split('[').map(unwrapped).collect::<Vec<_>>().join("[")
}

/// A line of the text, or what a slash or brackets set apart.
#[derive(Clone)]
pub struct Line<'a> {
    /// Without the label. A word is empty where there is nothing between two separators.
    pub words: Vec<&'a str>,
    /// What starts the line and is no cell, such as `#` or `Row 1:`.
    pub label: Option<&'a str>,
    pub has_bars: bool,
    /// Rises with each line end, so that the gaps between rows can be compared.
    pub place: usize,
}

/// The lines that have words. Rules that cannot be taken for empty cells are left out.
pub fn split(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut place) = (Vec::new(), 0);
    for part in text.split_inclusive(LINE_ENDS) {
        lines.extend(Line::parse(part.trim_end_matches(LINE_ENDS), place));
        place += if part.ends_with('\n') { 2 } else { 1 };
    }
    lines
}

fn split_label(text: &str) -> (Option<&str>, &str) {
    if let Some(rest) = text.trim_start().strip_prefix('#') {
        return (Some("#"), rest.trim_start_matches('#'));
    }
    // Cells before a colon, as in "2 4 8 0 score: 12", are no label.
    let is_label = |label: &str| match Vec::from_iter(label.split_whitespace())[..] {
        [word] => word.chars().all(char::is_alphanumeric),
        [word, _] => word.chars().all(char::is_alphabetic) && exponent(word).is_none(),
        _ => false,
    };
    match text.split_once([':', '：']) {
        Some((label, rest)) if is_label(label) => (Some(label), rest),
        _ => (None, text),
    }
}

impl<'a> Line<'a> {
    fn parse(text: &'a str, place: usize) -> Option<Line<'a>> {
        let (label, text) = split_label(text);
        let bare =
            |word: &'a str| word.trim_matches(|c: char| c.is_whitespace() || MARKS.contains(&c));
        let has_bars = text.contains(BARS);
        let tabs_part_cells = text.contains('\t')
            && !text.contains(COMMAS)
            && text.split('\t').all(|word| !bare(word).contains(' '));
        let words: Vec<_> = if has_bars {
            let inside = bare(text).strip_prefix(BARS).unwrap_or(bare(text));
            inside.strip_suffix(BARS).unwrap_or(inside).split(BARS).map(bare).collect()
        } else if tabs_part_cells {
            text.split('\t').map(bare).collect()
        } else if text.contains(COMMAS) {
            text.split(COMMAS).map(bare).collect()
        } else {
            text.split_whitespace().map(bare).filter(|word| !word.is_empty()).collect()
        };
        let line = Line { words, label, has_bars, place };
        let is_rule = !text.contains(char::is_alphanumeric)
            && ["--", "==", "__", "──", "━━", "══"].iter().any(|rule| text.contains(rule))
            && (matches!(line.words[..], [run] if run.len() > 2)
                || (text.contains(['+', '=', '─', '━', '═']) && line.cells() == 0));
        (!is_rule && !line.words.is_empty()).then_some(line)
    }

    /// How many words are tiles or empty cells.
    pub fn cells(&self) -> usize {
        self.words.len() - self.others().count()
    }

    /// The words that are no cells.
    pub fn others(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().copied().filter(|word| exponent(word).is_none())
    }

    /// How many words there are up to the last that is not empty.
    pub fn filled(&self) -> usize {
        self.words.iter().rposition(|word| !word.is_empty()).map_or(0, |last| last + 1)
    }

    /// Only tabs or commas, as in a spreadsheet's empty row.
    pub fn is_blank(&self) -> bool {
        self.filled() == 0 && !self.has_bars
    }

    /// Whether every word is a run of `filler`. That is a row of empty cells, or a rule.
    pub fn is_runs_of(&self, filler: char) -> bool {
        self.words.iter().all(|word| word.len() > 1 && word.trim_matches([filler, ':']).is_empty())
    }
}

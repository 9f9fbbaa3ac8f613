//! Writing to a terminal: boards, progress, and other people's text.

use std::{
    fmt::Display,
    io::{self, Write},
};

use indicatif::{ProgressBar, ProgressStyle};
use tilefold_protocol::{Position, Theme};
use tilefold_rules::Size;

/// Escapes control characters and bidirectional marks, so that a name cannot steer the terminal.
pub fn plain(text: impl Display) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let spell = |c: char| if steers(c) { c.escape_default().to_string() } else { c.to_string() };
    text.to_string().chars().map(spell).collect()
}

/// Prints a line of results. Unlike `println!`, it does not panic on a closed pipe.
pub fn say(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{}", plain(line))
}

/// JSON escapes only the first 32 control characters by itself.
pub fn say_json(value: &impl serde::Serialize) -> io::Result<()> {
    let escape =
        |c: char| if c.is_control() { format!("\\u{:04x}", c as u32) } else { c.to_string() };
    writeln!(
        io::stdout(),
        "{}",
        serde_json::to_string(value)?.chars().map(escape).collect::<String>()
    )
}

pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", plain(text));
}

pub fn complain(error: &anyhow::Error) {
    note(format_args!("tilefold: {error:#}"));
}

/// Shown only if stderr is a terminal.
pub fn progress(what: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {msg}");
    let bar = ProgressBar::new(total as u64).with_style(style.expect("the template is valid"));
    bar.with_message(what).with_finish(indicatif::ProgressFinish::AndClear)
}

pub fn advance(bar: &ProgressBar, done: usize, total: usize) {
    bar.update(|bar| {
        bar.set_len(total as u64);
        bar.set_pos(done as u64);
    });
}

pub fn tile(digit: char) -> u64 {
    digit.to_digit(36).filter(|&exponent| exponent > 0).map_or(0, |exponent| 1 << exponent)
}

/// The board, and a line about it below.
pub fn board(size: Size, position: &Position, coloured: bool) -> String {
    let tiles: Vec<u64> = position.cells.chars().map(tile).collect();
    let width = tiles.iter().max().map_or(0, |top| top.to_string().len()).max(4);
    let cell = |&tile: &u64| match tile {
        0 => format!(" {:>width$} ", "."),
        _ if coloured => {
            let ([r, g, b], [ir, ig, ib]) =
                tilefold_export::tile_colours(Theme::Light, tile.ilog2() as u8);
            format!("\x1b[48;2;{r};{g};{b};38;2;{ir};{ig};{ib}m {tile:>width$} \x1b[0m")
        }
        _ => format!(" {tile:>width$} "),
    };
    let row = |row: &[u64]| row.iter().map(cell).collect::<String>().trim_end().to_owned() + "\n";
    let rows: String = tiles.chunks(size.cols()).map(row).collect();
    format!("{rows}\nscore {}, move {}{}\n", position.score, position.ply, ending(position))
}

pub fn ending(position: &Position) -> &'static str {
    match (position.won, position.over) {
        (true, true) => ", won, over",
        (true, false) => ", won",
        (false, true) => ", over",
        (false, false) => "",
    }
}

/// Whether stdout is a terminal whose user wants colour.
pub fn wants_colour() -> bool {
    io::IsTerminal::is_terminal(&io::stdout())
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

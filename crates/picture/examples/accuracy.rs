//! Measures how often a picture is read wholly right, and how often sure and wrong.
//!
//! `cargo run --release -p tilefold-picture --example accuracy -- drawn COUNT SEED FONT_FOLDER…`
//! draws the screens. Give it fonts that the network was not trained on.
//!
//! `… -- files LIST` reads real ones. Each line of the list is a file beside it and then its board,
//! as in `won.png 4x4 b220131013001000`, or `none`.

#[path = "../tests/drawing/mod.rs"]
mod drawing;

use std::{
    collections::BTreeMap,
    path::Path,
    time::{Duration, Instant},
};

use drawing::{LOOKS, Look, SIZES, any_board, between, resized, screen, to_jpeg, to_png};
use tilefold_rules::Board;

#[derive(Default)]
struct Tally {
    pictures: usize,
    right: usize,
    with_doubts: usize,
    refused: usize,
    sure_and_wrong: usize,
    slowest: Duration,
}

#[derive(Default)]
struct Tallies(BTreeMap<String, Tally>);

impl Tallies {
    /// Reads one picture, and counts the result in each group. Returns whether it was right.
    fn read(&mut self, name: &str, file: &[u8], truth: Option<Board>, groups: &[&str]) -> bool {
        let start = Instant::now();
        let result = tilefold_picture::read(file);
        let time = start.elapsed();
        let seen = result.as_ref().ok().map(|boards| &boards[0]);
        let is_right = seen.map(|seen| seen.board) == truth;
        // One wrong cell that is not marked is enough, whatever else is marked.
        let is_sure_and_wrong = seen.is_some_and(|seen| {
            let truth = truth.filter(|truth| truth.size() == seen.board.size());
            let is_wrong = |cell: usize| {
                truth.is_none_or(|truth| truth.exponents()[cell] != seen.board.exponents()[cell])
            };
            (0..seen.board.size().cells())
                .any(|cell| is_wrong(cell) && !seen.unsure.contains(&cell))
        });
        if !is_right {
            let got = seen.map(|seen| {
                format!("{} {}, unsure of {:?}", seen.board.size(), seen.board, seen.unsure)
            });
            let got = got.or(result.as_ref().err().map(ToString::to_string)).unwrap_or_default();
            let truth = truth.map_or("none".into(), |truth| truth.to_string());
            eprintln!(
                "{name}: {truth} gave {got}{}",
                if is_sure_and_wrong { ": SURE AND WRONG" } else { "" }
            );
        }
        for group in groups {
            let tally = self.0.entry(group.to_string()).or_default();
            tally.pictures += 1;
            tally.right += usize::from(is_right);
            tally.with_doubts += usize::from(seen.is_some_and(|seen| !seen.unsure.is_empty()));
            tally.refused += usize::from(seen.is_none());
            tally.sure_and_wrong += usize::from(is_sure_and_wrong);
            tally.slowest = tally.slowest.max(time);
        }
        is_right
    }

    fn print(&self) {
        println!(
            "| Pictures | Count | Wholly right | Sure and wrong | With doubts | Refused | Slowest |\n|---|---|---|---|---|---|---|"
        );
        for (group, tally) in &self.0 {
            let shares = [tally.right, tally.sure_and_wrong, tally.with_doubts, tally.refused]
                .map(|count| format!("{:.1}%", 100.0 * count as f64 / tally.pictures as f64));
            println!(
                "| {group} | {} | {} | {} ms |",
                tally.pictures,
                shares.join(" | "),
                tally.slowest.as_millis()
            );
        }
    }
}

/// With `MISREAD` set to a folder, each screen that is not read right is saved there.
fn drawn(tallies: &mut Tallies, count: u64, seed: u64, folders: &[&str]) {
    let fonts = drawing::fonts_in(folders);
    for seed in seed..seed + count {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let look = LOOKS[rng.usize(..LOOKS.len())];
        let is_over = look != Look::Terminal && rng.f32() < 0.4;
        let size = SIZES[rng.usize(..SIZES.len())].parse().unwrap();
        let (board, font) = (any_board(rng, size, is_over), &fonts[rng.usize(..fonts.len())]);
        let mut picture = screen(rng, font, look, &board, is_over);
        if rng.f32() < 0.3 {
            picture = resized(&picture, between(rng, 0.75, 1.5));
        }
        let (file, format) = if rng.f32() < 0.35 {
            (to_jpeg(&picture, rng.u8(65..95)), "jpg")
        } else {
            (to_png(&picture), "png")
        };
        let name = format!("{seed}-{look:?}.{format}");
        let groups = [
            "All",
            &format!("Look: {look:?}"),
            &format!("Format: {format}"),
            if is_over { "Veil: yes" } else { "Veil: no" },
        ];
        if !tallies.read(&name, &file, Some(board), &groups)
            && let Some(folder) = std::env::var_os("MISREAD")
        {
            std::fs::write(Path::new(&folder).join(name), file).expect("MISREAD is a folder");
        }
    }
}

fn files(tallies: &mut Tallies, list: &Path) {
    for line in std::fs::read_to_string(list).expect("the list can be read").lines() {
        let (name, truth) = match Vec::from_iter(line.split_whitespace())[..] {
            [name, "none"] => (name, None),
            [name, size, cells] => {
                (name, Some(Board::parse(size.parse().unwrap(), cells).expect(line)))
            }
            _ => panic!("not a file and its board: {line}"),
        };
        let file = std::fs::read(list.with_file_name(name)).expect(name);
        tallies.read(
            name,
            &file,
            truth,
            &[if truth.is_some() { "With a board" } else { "With none" }],
        );
    }
}

fn main() {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let mut tallies = Tallies::default();
    match &Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["drawn", count, seed, folders @ ..] => {
            drawn(&mut tallies, count.parse().unwrap(), seed.parse().unwrap(), folders)
        }
        ["files", list] => files(&mut tallies, Path::new(list)),
        _ => panic!("usage: accuracy drawn COUNT SEED FONT_FOLDER… | accuracy files LIST"),
    }
    tallies.print();
}

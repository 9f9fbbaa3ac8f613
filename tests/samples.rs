//! Other programs' files, which are not this project's to ship. They are looked for in
//! `../shared/data`, and without them these tests show as ignored.

use std::{
    fs,
    path::{Path, PathBuf},
};

use libtest_mimic::{Arguments, Trial};
use tilefold_replay::{Error, read, verse};
use tilefold_rules::{Board, Dir, Size, Spawn};

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(name)
}

fn main() {
    let tests: [(&str, fn()); 8] = [
        ("each_picture_is_read_with_at_most_its_covered_cells_in_doubt", pictures),
        ("each_pasted_board_gives_its_listed_result", pasted),
        ("rpl1_keeps_its_odds_and_that_an_ai_helped", rpl1_modes),
        ("andstatus_bookmarks_are_on_the_boards_that_they_show", bookmarks),
        ("each_typed_board_is_the_same_board", typed),
        ("each_replay_gives_its_listed_game", replays),
        ("every_row_slides_as_in_the_original_game", rows),
        ("verse_records_decode_as_the_sites_own_library_reads_them", verse_records),
    ];
    let trials = tests.map(|(name, test)| {
        let run = move || {
            test();
            Ok(())
        };
        Trial::test(name, run).with_ignored_flag(!sample("").exists())
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit();
}

fn bookmarks() {
    for (name, ply, cells) in [
        ("game1", 3542, "1ab3629311c20051"),
        ("v1-nested", 4, "0022000000001000"),
        ("v1-concatenated", 4, "0022000000001000"),
    ] {
        let file = fs::read(sample(&format!("andstatus/{name}.game2048.json"))).unwrap();
        let replay = read(&file).unwrap();
        let marks: Vec<_> = replay.notes.iter().map(|it| (it.ply, it.bookmark)).collect();
        assert_eq!(marks, [(ply, true)]);
        assert_eq!(replay.game.position_at(ply).cells.to_string(), cells);
    }
}

fn replays() {
    let (short, long) = ((93, 700, "1231341241561532"), (3436, 75208, "cba2567645431231"));
    for (file, (ply, score, cells)) in [
        ("original/game-short.json", short),
        ("original/game-long.json", long),
        ("original/state-mid.json", (0, 4552, "9654241020000010")),
        ("original/state-won.json", (0, 20200, "b220131013001000")),
        ("verse/real-2x4.vrs", (343, 5228, "23451679")),
        ("verse/real-4x4-legacy.txt", (22283, 629680, "4cdf29ba15782151")),
        ("verse/short-latin1.vrs", short),
        ("verse/short-utf8.vrs", short),
        ("verse/short-legacy.txt", short),
        ("verse/long-latin1.vrs", long),
        ("andstatus/game1.game2048.json", (3737, 80552, "234198b567c32a52")),
        ("andstatus/short-after-undo.game2048.json", (30, 132, "0021003200431241")),
        ("andstatus/short-mixed-score.game2048.json", (30, 132, "0021003200431241")),
        ("rpl1/one-move-ranked.txt", (1, 8, "3010000000000000")),
        ("rpl1/one-move-unknown-time.txt", (1, 4, "2000000000000001")),
        ("andstatus/short-two-retries.game2048.json", (30, 132, "0021003200431241")),
        ("rpl1/checkpoint-start.txt", (1, 4, "ba90200000000001")),
        ("rpl1/even-odds.txt", (1, 4, "200000002")),
        ("rpl1/ai-used.txt", (1, 4, "2000000000000001")),
        ("rpl1/short.vrs", short),
        ("rpl1/short-with-undos.txt", short),
        ("rpl1/5x5.txt", (120, 1064, "1232245420223204710021310")),
        ("andstatus/v1-nested.game2048.json", (5, 16, "0003000010000001")),
        ("andstatus/v1-concatenated.game2048.json", (5, 16, "0003000010000001")),
    ] {
        let replay = read(&fs::read(sample(file)).unwrap()).expect(file);
        let end = replay.game.position();
        assert_eq!(
            (end.ply, end.score, end.cells.to_string()),
            (ply, score, cells.into()),
            "{file}"
        );
    }
}

fn typed() {
    let files = fs::read_dir(sample("typed")).unwrap().map(|file| file.unwrap().path());
    let cells = |file: PathBuf| {
        read(&fs::read(&file).unwrap())
            .unwrap_or_else(|why| panic!("{file:?}: {why}"))
            .game
            .position()
            .cells
            .to_string()
    };
    assert_eq!(files.map(cells).collect::<Vec<_>>(), ["9630752143002001"; 9]);
}

fn pasted() {
    let files =
        Vec::from_iter(fs::read_dir(sample("pasted")).unwrap().map(|file| file.unwrap().path()));
    assert!(files.len() >= 17);
    for file in files {
        let found = match read(&fs::read(&file).unwrap()) {
            Ok(replay) => replay.game.position().cells.to_string(),
            Err(Error::Boards { each, .. }) => format!("{} boards, {}", each.len(), each[0]),
            Err(Error::Tile { row, .. }) => format!("row {row}"),
            Err(why) => why.to_string(),
        };
        let expected = match file.file_stem().unwrap().to_str().unwrap() {
            "before-after-blank" | "before-after-prompt" => "2 boards, 6400320110000000",
            "dashes-lost-row" => "0000121223417652",
            "double-underscore-lost-row" => "0000000012316542",
            "k-one-row" => "fedc89ab32101000",
            "thousands" => "a630752143002001",
            "x-row" => "row 3",
            "short-last-row" => "row 4",
            _ => "6400320110000000",
        };
        assert_eq!(found, expected, "{file:?}");
    }
}

fn pictures() {
    for (name, cells, covered) in [
        ("veiled-65536", "gdb6eca598741321", 4..12),
        ("veiled-32768", "1acf49be35781242", 4..12),
        ("terminal", "3210431052014100", 0..0),
    ] {
        let file = fs::read(sample(&format!("pictures/{name}.png"))).unwrap();
        let [seen] = &tilefold_picture::read(&file).expect(name)[..] else { panic!("{name}") };
        assert_eq!(seen.board.to_string(), cells);
        assert!(seen.unsure.iter().all(|cell| covered.contains(cell)), "{name}: {seen:?}");
    }
}

fn rpl1_modes() {
    let [even, aided] = ["rpl1/even-odds.txt", "rpl1/ai-used.txt"]
        .map(|file| read(&fs::read(sample(file)).unwrap()).unwrap());
    assert_eq!((even.game.setup().rules.percent_fours(), even.aided), (50, false));
    assert_eq!((aided.game.setup().rules.percent_fours(), aided.aided), (10, true));
}

/// Each row is tried towards each of the four walls.
fn rows() {
    let table = fs::read_to_string(sample("original/rows-left.tsv")).unwrap();
    assert_eq!(table.lines().count(), 104_976);
    for line in table.lines() {
        let fields: Vec<_> = line.split('\t').collect();
        for dir in Dir::ALL {
            let board = |row: &str| {
                let tiles = row.chars().enumerate().map(|(depth, digit)| {
                    let cell = Size::STANDARD.cell(dir, 1, depth);
                    Spawn(cell as u8, digit.to_digit(36).unwrap() as u8)
                });
                tiles.fold(Board::empty(Size::STANDARD), Board::with)
            };
            let slid = (board(fields[1]), fields[2].parse().unwrap());
            let expected = (fields[0] != fields[1]).then_some(slid);
            assert_eq!(board(fields[0]).slide(dir), expected, "{line} {dir}");
        }
    }
}

fn verse_records() {
    // Start tiles on the diagonal of an 8x8 board. No record's spawn is in the way of both pairs.
    const STARTS: [&str; 2] = ["03M04Â", "02w05Ò"];
    let table = fs::read_to_string(sample("verse/records.tsv")).unwrap();
    assert_eq!(table.lines().count(), 2048);
    for line in table.lines() {
        let fields: Vec<_> = line.split('\t').collect();
        let game = |start| read(format!("8x8-1_{start}{}", fields[0]).as_bytes()).ok();
        let replay = STARTS.into_iter().find_map(game).expect(line);
        let [tile, x, y] = [2, 3, 4].map(|field| fields[field].parse::<u8>().unwrap());
        assert_eq!(replay.game.moves(), [fields[1][..1].parse().unwrap()], "{line}");
        assert_eq!(replay.game.setup().recorded_spawns().unwrap(), [Spawn(y * 8 + x, tile / 2)]);
        assert_eq!(replay.ms, [fields[5].parse().ok()], "{line}");
        assert_eq!(read(&verse::write(&replay).unwrap()).unwrap(), replay, "{line}");
    }
}

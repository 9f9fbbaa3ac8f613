//! A typed board is read as it was meant, or is refused. It is never read as another board.

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use tilefold_replay::{Error, read, read_board};
use tilefold_rules::{Board, Size};

fn cells(text: &str) -> Result<String, Error> {
    read(text.as_bytes()).map(|replay| format!("{:?}", replay.game.position().cells))
}

#[test]
fn each_way_of_pasting_a_board_gives_that_board() {
    for text in [
        "-- -- --\n16K 1,024 --\n2 4 8",
        "__ __ __\n16384 1024 __\n2 4 8",
        "-- -- --\n16k 1K 0\n2 4 8",
        "|_____|____|____|\n|16384|1024|____|\n|____2|>__4|___8|",
        "# 0 0 0\n# 16384 1024 0\n# 2 4 8",
        "０，０，０\n１６３８４，１０２４，０\n２，４，８",
        "> 0 0 0\n> 16384 1024 0\n> 2 4 8",
        "Row 1: 0 0 0\nRow 2: 16384 1024 0\nRow 3: 2 4 8\nScore: 64",
        "0 0 0\n16384 1024 0   \n2 4 8\n** up 0.5 wins **",
        "2048\n0 0 0\n\n16384 1024 0\n2 4 8",
        "My best try\n0\t0\t0\t\n16,384\t1,024\t0\t\n2\t4\t8\t",
        "My try,,\n,,\n\"16,384\",\"1,024\",\n2,4,8",
        "| | | |\n|---|---|---|\n| | | |\n| 16384 | 1024 | |\n| 2 | 4 | 8 |",
        "| a | b | c |\n|:-:|:-:|:-:|\n| - | - | - |\n| 16384 | 1024 | - |\n| 2 | 4 | 8 |",
        "| 0 | 0 | 0 |\n|---|---|---|\n| 16384 | 1024 | 0 |\n| 2 | 4 | 8 |",
        "| 0 | 0 | 0 |\n|---|---|---|\n| 16384 | 1024 | 0 |\n|---|---|---|\n| 2 | 4 | 8 |",
        "[\n [\n  0,\n  0,\n  0\n ],\n [\n  16384,\n  1024,\n  0\n ],\n [\n  2,\n  4,\n  8\n ]\n]",
        "[0, 0, 0, 16384, 1024,\n 0, 2, 4, 8]",
        "https://2048verse.com/p/000ea0123?from=chat",
    ] {
        assert_eq!(
            cells(text).unwrap_or_else(|why| panic!("{text}: {why}")),
            "3x3 000ea0123",
            "{text}"
        );
    }
    assert_eq!(cells("9630 7521 4300 2001").unwrap(), "4x4 9630752143002001");
    assert_eq!(cells("1024 2048 4096 8192").unwrap(), "2x2 abcd");
    // As `tilefold show` prints it.
    assert_eq!(cells("2 4 8\n4 8 2\n\nscore 4, move 2, over").unwrap(), "2x3 123231");
}

#[test]
fn a_line_that_may_be_a_row_is_named() {
    for (text, named) in [
        ("2 4 8 0\n0 0 2 0\nx x x x\nx x x x", "row 3"),
        ("2 4 8 0\n0 0 2 0\n0 0 0 0\n2", "row 4"),
        ("none none none none\n2 4 8 0\n0 0 2 0\n0 0 0 0", "row 1"),
        ("two four 8 0\n2 4 8 0\n0 0 2 0\n0 0 0 0", "row 1"),
        ("2 4 8 0 score: 12\n2 4 8 0\n0 0 2 0\n0 0 0 0", "row 1"),
        ("# 2 4 8\n2 4 8\n0 0 2\n0 0 0", "row 1"),
        ("# 2 4 8\n# 0 6 2\n# 0 0 0", "row 2"),
        ("--- --- ---\n2 4 8\n0 0 2\n0 0 0\n--- --- ---", "row 1"),
        ("2 4 8\n0 0 2\n0 0 0\n\n2 4 8", "row 4"),
        ("2\t0\t\n0\t4\t\n2\t0\t", "column 3"),
        ("2\t\t8\t\n\t4\t2\t\n2\t\t\t", "column 4"),
    ] {
        let why = cells(text).expect_err(text).to_string();
        assert!(why.contains(named), "{text}: {why}");
    }
}

#[test]
fn two_boards_are_not_one() {
    for text in [
        "2 4 8\n0 0 2\n0 0 0\n\n2 4 8\n2 0 0\n0 0 4",
        "2 4 8\n0 0 2\n0 0 0\nand after left\n2 4 8\n2 0 0\n0 0 4",
        "2 4 8 / 0 0 2 / 0 0 0\n2 4 8 / 2 0 0 / 0 0 4",
        "[[2,4,8],[0,0,2],[0,0,0]] [[2,4,8],[2,0,0],[0,0,4]]",
        "2,4,8,0,0,2,0,0,0\n2,4,8,2,0,0,0,0,4",
        "2,4,8\n,,2\n0,,\n,,\n2,4,8\n2,,\n,,4",
    ] {
        let Err(Error::Boards { each, .. }) = cells(text) else {
            panic!("{text}: {:?}", cells(text))
        };
        assert_eq!(Vec::from_iter(each.iter().map(Board::to_string)), ["123001000", "123100002"]);
    }
}

/// One way to write a board.
#[derive(Debug, Clone)]
struct Form {
    /// What starts a row, parts its cells, and ends it.
    row: (&'static str, &'static str, &'static str),
    between_rows: &'static str,
    label: &'static str,
    empty: &'static str,
    above: &'static str,
    below: &'static str,
}

fn forms() -> impl Strategy<Value = Form> {
    let rows = [
        ("", " ", ""),
        ("  ", "   ", ""),
        ("", ", ", ""),
        ("", "；", "；"),
        ("", "\t", ""),
        ("| ", " | ", " |"),
        ("|", "|", "|"),
        ("[", ", ", "],"),
    ];
    (
        select(rows.to_vec()),
        select(vec!["\n", "\n", "\r\n", "\n\n", " / ", "\n+----+----+\n", "\n---------\n"]),
        select(vec!["", "", "", "# ", "> ", "Line N: "]),
        select(vec!["0", ".", "_", "-", "__", "--", "null", ""]),
        select(vec!["", "", "Board\n", "Here is the position in which I lost my game\n\n"]),
        select(vec!["", "\n", "\nScore: 512", "\n\nscore 4096, move 2, over\n"]),
    )
        .prop_map(|(row, between_rows, label, empty, above, below)| {
            // Only bars can leave a cell blank and still show where the board ends.
            let empty = if empty.is_empty() && !row.0.contains('|') { "0" } else { empty };
            Form { row, between_rows, label, empty, above, below }
        })
}

fn word(exponent: u8, style: u8, form: &Form) -> String {
    let tile = 1u32 << exponent;
    match (exponent, style) {
        (0, _) => form.empty.into(),
        (10.., 0) => format!("{}K", tile / 1024),
        (10.., 1) => format!("{},{:03}", tile / 1000, tile % 1000),
        (_, 2) => format!("{tile}.0"),
        (_, 3) => format!("*{tile}*"),
        (_, 4) if form.empty == "__" => format!("{tile:_>6}"),
        _ => tile.to_string(),
    }
}

fn write(words: &[String], columns: usize, form: &Form) -> String {
    let (start, between, end) = form.row;
    let row = |(words, number): (&[String], usize)| {
        format!(
            "{}{start}{}{end}",
            form.label.replace('N', &number.to_string()),
            words.join(between)
        )
    };
    let rows = Vec::from_iter(words.chunks(columns).zip(1..).map(row));
    format!("{}{}{}", form.above, rows.join(form.between_rows), form.below)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_board_in_any_form_is_read_and_with_a_cell_spoilt_is_never_another_board(
        (rows, columns) in prop_oneof![(2..=6usize).prop_map(|side| (side, side)), (2..=6usize, 2..=6usize)],
        tiles in vec((prop_oneof![Just(0), 1..=16u8], 0..8u8), 36),
        empty_rows in vec(prop::bool::weighted(0.2), 6),
        form in forms(),
        spoilt in 0..36usize,
        slip in select(vec!["x", "?", "6", "l6", "1O24", "abc", "3K", "2 2", "2:4", "二", ""]),
    ) {
        let size = Size::new(rows, columns).unwrap();
        let mut exponents = Vec::from_iter((0..size.cells()).map(|cell| tiles[cell].0 * u8::from(!empty_rows[cell / columns])));
        exponents[columns] = exponents[columns].max(1);
        // A full board whose rows end in a separator is also a wider board with an empty column.
        exponents[1] *= u8::from(form.row.2 != "；");
        let board = Board::new(size, &exponents).unwrap();
        let mut words = Vec::from_iter(exponents.iter().zip(&tiles).map(|(&exponent, tile)| word(exponent, tile.1, &form)));

        let text = write(&words, columns, &form);
        match read_board(&text, None) {
            Ok(found) => prop_assert_eq!(found, board, "{}", text),
            // The separator that ends each row may also make the board square.
            Err(Error::Tile { column, .. }) => prop_assert!(form.row.2 == "；" && (rows, column) == (columns + 1, rows), "{}", text),
            // A row of runs may also be a rule.
            Err(why) => prop_assert!(form.empty.len() == 2 && matches!(why, Error::UnclearRow { .. }), "{}\n{}", text, why),
        }

        // Between two commas, tabs or bars, nothing is an empty cell and no slip.
        let slip = if slip.is_empty() && !form.row.1.trim_matches(' ').is_empty() { "x" } else { slip };
        words[spoilt % size.cells()] = slip.into();
        let text = write(&words, columns, &form);
        if let Ok(found) = read_board(&text, None) {
            prop_assert_eq!(found, board, "{}", text);
        }
    }
}

//! RPL1, typed boards, and AndStatus games with an undo.

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::json;
use tilefold_replay::{Error, read, read_board};

/// 2x2 with a start time, and a 2 in each top cell.
fn rpl1(records: &[u8]) -> Vec<u8> {
    let body = [b"RPL1\x22\x01\x02\xe8\x07\x00\x01", records].concat();
    [&body[..], &crc32fast::hash(&body).to_le_bytes()].concat()
}

/// Left, and a 4 in cell 3, after 300 ms.
const LEFT: [u8; 3] = [0x4f, 0xac, 0x02];

#[test]
fn rpl1_keeps_its_times_start_and_undos_as_bytes_and_as_text() {
    let (down, undo, checkpoint, rules) =
        ([0x02, 9], [0x80, 5], [0x82, 0, 0, 0], b"\x83\x02\x04pow2");
    let wide_up = [0x85, 0, 2, 0, 0xff, 0xff, 0xff, 0xff, 0x0f];
    let file = rpl1(&[&rules[..], &down, &undo, &LEFT, &checkpoint, &wide_up, &[0x84]].concat());
    let replay = read(&file).unwrap();
    assert_eq!(replay.game.position().cells.to_string(), "2210");
    assert_eq!((&replay.ms[..], replay.undos), (&[Some(300), None][..], 1));
    assert_eq!(replay.played_at.unwrap().as_millisecond(), 1000);
    let text = format!("REPLAY_v1RPL_B64_{}", STANDARD.encode(&file));
    for text in [format!("{}\r\n {}\n", &text[..30], &text[30..]), json!(text).to_string(), text] {
        assert_eq!(read(text.as_bytes()).unwrap(), replay);
    }
}

#[test]
fn rpl1_may_start_from_a_checkpoint_have_even_odds_or_be_aided() {
    // 1024 and 1024 in the top row, and then a checkpoint that says nothing new.
    let from_checkpoint = |records: &[u8]| {
        let body =
            [b"RPL1\x22\x04\x00\x82\x4a\x01\x00", &LEFT[..], b"\x82\0\0\0", records].concat();
        read(&[&body[..], &crc32fast::hash(&body).to_le_bytes()].concat())
    };
    let plain = from_checkpoint(&[]).unwrap();
    assert_eq!((plain.game.position().cells.to_string(), plain.aided), ("b002".into(), false));
    let aided = from_checkpoint(&[0x83, 102, 0]).unwrap();
    assert!(aided.aided);
    for file in [tilefold_replay::tfold::write(&aided), tilefold_replay::json::write(&aided)] {
        assert_eq!(tilefold_replay::read(&file).unwrap(), aided);
    }

    let even = b"\x83\x01\x0bspawn50_2x2";
    assert_eq!(from_checkpoint(even).unwrap().game.setup().rules.to_string(), "sprint");
    let beyond = from_checkpoint(&[&even[..], &[0x02, 9]].concat()).unwrap_err().to_string();
    assert!(beyond.contains("from move 2 the game has even odds"), "{beyond}");
}

#[test]
fn the_move_that_andstatus_drops_after_two_retries_is_worked_out_or_blamed() {
    let piece = |x, y| json!({"piece": 1, "square": {"x": x, "y": y}});
    let place = |x, y| json!({"moves": [{"first": piece(x, y)}]});
    let slide = |x, y, to: u8| json!({"first": piece(x, y), "destination": {"x": x, "y": to}});
    // Right, and a 2 in the middle, are missing before Down.
    let game = |retries: u8, x: u8| {
        let end = json!({"pieces": [1, 0, 0, 0, 0, 0, 0, 1, 1], "score": 0, "retries": retries});
        let header = json!({"type": "org.andstatus.game2048:GameRecord:2", "finalBoard": end});
        let down = json!({"ply": "down", "moves": [slide(1, 1, 2), slide(x, 0, 2)]});
        read(format!("{header}{}{down}{}", place(0, 0), place(0, 0)).as_bytes())
    };
    let replay = game(2, 2).unwrap();
    assert_eq!((format!("{:?}", replay.game.moves()), replay.undos), ("[Right, Down]".into(), 2));
    assert!(matches!(game(2, 1), Err(Error::LostMoves { number: 1 })));
    assert!(matches!(game(0, 2), Err(Error::OtherRules { number: 1, .. })));
}

#[test]
fn a_bad_rpl1_is_refused_with_its_cause() {
    let after_left = |records: &[u8]| rpl1(&[&LEFT, records].concat());
    for (file, cause) in [
        (rpl1(b"\x83\x01\x0bspawn95_4x4"), "the odds of the mode \"spawn95_4x4\""),
        (rpl1(b"\x83\x02\x09fibonacci"), "Fibonacci tiles"),
        (after_left(&[0x85, 5, 1, 0, 1]), "from move 2 the game has diagonal moves"),
        (after_left(&[0x83, 8, 1, 3]), "new tiles other than 2 and 4"),
        (after_left(&[0x81, 2, 0]), "2 moves are undone after move 1"),
        (after_left(&[0x83, 9, 0xff, 0xff, 0x7f]), "cut off after move 1"),
        (after_left(&[0x90]), "move 2 has the unknown record 0x90"),
        (rpl1(&[0x0c, 1]), "move 1"),
        (rpl1(&LEFT)[..12].to_vec(), "checksum"),
        (b"REPLAY_v1RPL_B64_UlBM!".to_vec(), "not base64"),
    ] {
        let why = read(&file).unwrap_err().to_string();
        assert!(why.contains(cause), "{why}");
    }
}

#[test]
fn a_board_reads_the_same_however_it_is_typed() {
    for text in [
        "0 0 0\n0 8 2\n64 0 0",
        "0,0,0,0,8,2,64,0,0",
        "[[0. 0. 0.]\n [0.0 8.0 2.0]\n [6.40E+01 0 0]]",
        "- - - / _ 8 2 / 64 . .",
        "[[null, null, null],\n [null, 8, 2],\n [64, null, null]]\n",
        "\t\t\r\n\t8\t2\r\n64\t\t\r\n\t\t\r\n",
        ",,\n,8,2\n64,,\n",
        "0；0；0；\n0；8；2；\n64；0；0；",
        "My board\n+---+---+---+\n|   |   |   |\n|   | 8 |>2<|\n| 64|   |   |\n+---+---+---+\nScore: 512",
        "3 3\n0 0 0\n0 8 2\n64 0 0\n340\n",
        "# after move 40\n    .     .     .\n    .     8     2\n   64     .     .\n\nscore 340, move 40, game over\n",
        "```\n0 0 0\n0 8 2\n64 0 0\n```",
        "3x3 000031600",
    ] {
        let position =
            read(text.as_bytes()).unwrap_or_else(|why| panic!("{text}: {why}")).game.position();
        assert_eq!(format!("{:?}", position.cells), "3x3 000031600", "{text}");
    }
    assert_eq!(read_board("0x9630752143002001", None).unwrap().to_string(), "9630752143002001");
    assert_eq!(format!("{:?}", read_board("2 4 / 8 16 / 0 0", None).unwrap()), "3x2 123400");
    assert_eq!(
        format!("{:?}", read_board("2 4 8 16 0 0", "2x3".parse().ok()).unwrap()),
        "2x3 123400"
    );
}

#[test]
fn a_slip_in_a_typed_board_is_named_by_row_and_column() {
    for (text, row, column) in [
        ("2 4 8\n0 6 0\n0 0 0", 2, 2),
        ("2 4 8\n0 0\n0 0 0", 2, 3),
        ("2 4 x\n0 0 0\n0 0 0", 1, 3),
        ("2 4 8\n0 0 0\n0 l6 0", 3, 2),
        ("2,4,8,1", 2, 2),
    ] {
        let why = read(text.as_bytes()).unwrap_err();
        assert!(
            matches!(why, Error::Tile { row: r, column: c, .. } if (r, c) == (row, column)),
            "{text}: {why}"
        );
    }
    assert!(matches!(read(b"2 4 8 16 32"), Err(Error::NotSquare { cells: 5, .. })));
    assert!(matches!(read(b"// my game\n{\"tilefold\": 1}"), Err(Error::Comment)));
}

#[test]
fn walls_are_not_taken_for_tiles_unless_the_size_is_given() {
    for (cells, meant) in [
        ("112f234f567fffff", "3x3 112234567"),
        ("ffff12345678ffff", "2x4 12345678"),
        ("123400005678ffff", "3x4 123400005678"),
    ] {
        assert!(read_board(cells, None).unwrap_err().to_string().contains(meant));
        assert_eq!(read_board(cells, "4x4".parse().ok()).unwrap().to_string(), cells);
        assert_eq!(read_board(&format!("4x4 {cells}"), None).unwrap().to_string(), cells);
    }
}

#[test]
fn the_spawn_that_andstatus_drops_after_an_undo_is_worked_out() {
    let piece = |piece, x, y| json!({"piece": piece, "square": {"x": x, "y": y}});
    let place = |x, y| json!({"moves": [{"first": piece(1, x, y)}]});
    let slide = |ply, from: (u8, u8), to: (u8, u8)| json!({"ply": ply, "moves": [{"first": piece(1, from.0, from.1), "destination": {"x": to.0, "y": to.1}}]});
    // The lost tile is on the bottom row and never moves, so only the last board shows it.
    for (pieces, cells) in
        [([1, 0, 0, 0, 0, 0, 2, 0, 1], "100000201"), ([1, 0, 0, 0, 0, 0, 0, 1, 1], "100000011")]
    {
        let header = json!({"type": "org.andstatus.game2048:GameRecord:2", "finalBoard": {"pieces": pieces, "score": 0}});
        let plies = [
            place(0, 0),
            slide("right", (0, 0), (2, 0)),
            slide("down", (2, 0), (2, 2)),
            place(0, 0),
        ];
        let replay =
            read(format!("{header}{}", plies.map(|ply| ply.to_string()).concat()).as_bytes())
                .unwrap();
        assert_eq!((replay.game.position().cells.to_string(), replay.undos), (cells.into(), 1));
    }
}

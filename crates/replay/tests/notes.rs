//! Titles, notes and bookmarks in files.

use serde_json::{Value, json};
use tilefold_replay::{Note, Replay, json, read, tfold};

fn note(ply: usize, text: &str, bookmark: bool) -> Note {
    Note { ply, text: text.into(), bookmark }
}

#[test]
fn annotated_files_keep_their_meaning_and_their_bytes() {
    let json_file = &include_bytes!("golden/v1-annotated.json")[..];
    let tfold_file = &include_bytes!("golden/v2-annotated.tfold")[..];
    let replay = read(tfold_file).unwrap();
    assert_eq!(read(json_file).unwrap(), replay);
    let notes = vec![note(0, "", true), note(2, "Up?\n向上 <b>", false), note(4, "The end", true)];
    assert_eq!((&*replay.title, &replay.notes), ("First 局", &notes));
    assert_eq!(replay.game.position().cells.to_string(), "0001000000030011");
    assert_eq!(json::write(&replay), json_file);
    assert_eq!(tfold::write(&replay), tfold_file);
    let (aided, aided_file) =
        (Replay { aided: true, ..replay.clone() }, include_bytes!("golden/v3-aided.tfold"));
    assert_eq!(read(aided_file).unwrap(), aided);
    assert_eq!(tfold::write(&aided), aided_file);
    let plain = tfold::write(&Replay { title: String::new(), notes: vec![], ..replay });
    assert_eq!((plain[6], tfold_file[6]), (1, 2));
}

#[test]
fn a_bad_note_is_refused_with_its_cause() {
    let mark = json!({"ply": 1, "bookmark": true});
    for (field, value, cause) in [
        ("notes", json!([{"ply": 5, "text": "a"}]), "note on move 5 is past the end"),
        ("notes", json!([{"ply": 1, "text": "a".repeat(1001)}]), "limit of 1000 characters"),
        ("notes", json!([mark, mark]), "note on move 1 is there twice"),
        ("notes", json!(vec![&mark; 1001]), "1001 notes are over the limit"),
        ("title", json!("a".repeat(81)), "title is over the limit"),
    ] {
        let file = json!({"tilefold": 1, "seed": "42", "moves": "LURD", field: value}).to_string();
        let why = read(file.as_bytes()).unwrap_err().to_string();
        assert!(why.contains(cause), "{why}");
    }
}

/// A 2x2 game of two moves, with the boards `1000`, `1100` and `1011`.
fn andstatus(note: Value, bookmarks: Value) -> (String, Vec<Note>) {
    let piece = |x, y| json!({"piece": 1, "square": {"x": x, "y": y}});
    let place = |x, y| json!({"moves": [{"first": piece(x, y)}]});
    let slide =
        |x, to: (u8, u8)| json!({"first": piece(x, 0), "destination": {"x": to.0, "y": to.1}});
    let file = json!({
        "type": "org.andstatus.game2048:GameRecord:2", "note": note, "bookmarks": bookmarks,
        "finalBoard": {"pieces": [1, 0, 1, 1], "score": 0},
        "playersMoves": [
            place(0, 0), {"ply": "right", "moves": [slide(0, (1, 0))]},
            place(0, 0), {"ply": "down", "moves": [slide(0, (0, 1)), slide(1, (1, 1))]},
            place(0, 0),
        ],
    });
    let replay = read(file.to_string().as_bytes()).unwrap();
    (replay.title, replay.notes)
}

#[test]
fn an_andstatus_game_brings_its_note_and_bookmarks() {
    // The first one's count is off, as it is after an undo. The last is of moves that were undone.
    let bookmarks = json!([
        {"plyNumber": 5, "pieces": [1, 1, 0, 0]},
        {"moveNumber": 4, "pieces": [0, 0, 1, 1]},
        {"plyNumber": 9, "pieces": [3, 0, 0, 0]},
    ]);
    let notes = vec![note(1, "", true), note(2, "", true)];
    assert_eq!(andstatus(json!(" Mine "), bookmarks), ("Mine".into(), notes));

    let long = andstatus(json!("é".repeat(1001)), json!([{"pieces": [1, 0, 0, 0]}]));
    assert_eq!(long.1, [note(0, &"é".repeat(1000), true), note(1, "é", false)]);
    assert_eq!(andstatus(json!("a\nb"), json!(null)).1, [note(0, "a\nb", false)]);
    assert_eq!(andstatus(json!(7), json!("none")), Default::default());
}

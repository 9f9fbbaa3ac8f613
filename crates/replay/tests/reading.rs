//! Every reader, on clean files, on files as people have them, and on broken ones.

use serde_json::json;
use tilefold_replay::{Replay, read};

const OURS: &str = r#"{"tilefold":1,"size":"4x4","seed":"42","moves":"LURD","name":"Zoë"}"#;
const STATE: &str =
    r#"{"grid":{"size":2,"cells":[[{"value":8},{"value":2}],[null,{"value":4}]]},"score":"20"}"#;
/// Tiles at x 0 and x 1 of the top row; then left, and a 4 at x 1, y 1, after 65,536 ms.
const VERSE: &str = "2x2-1_¾ú0¾úg0Fm";
/// Tiles in the two bottom corners; then up, and a 2 at the bottom left; then right, the same.
const OLD_VERSE: &str = "replay_#/#C";

fn summary(replay: &Replay) -> (usize, u64, String) {
    let end = replay.game.position();
    (end.ply, end.score, end.cells.to_string())
}

fn error(file: impl AsRef<[u8]>) -> String {
    read(file.as_ref()).unwrap_err().to_string()
}

/// 2 at the top left; right; a 2 there again; then `last`, and a 2 at the bottom right.
fn andstatus(last: serde_json::Value, score: u64) -> String {
    let piece = |piece, x, y| json!({"piece": piece, "square": {"x": x, "y": y}});
    let place = |x, y| json!({"seconds": 0, "moves": [{"first": piece(1, x, y)}]});
    let header = json!({
        "type": "org.andstatus.game2048:GameRecord:2",
        "finalBoard": {"pieces": [2, 0, 0, 1], "score": score},
    });
    let slide = json!({"first": piece(1, 0, 0), "destination": {"x": 1, "y": 0}});
    let right = json!({"ply": "right", "seconds": 2, "moves": [slide]});
    format!("{header}\n{}{right}{}{last}{}", place(0, 0), place(0, 0), place(1, 1))
}

fn merge_left(into: u8) -> serde_json::Value {
    let piece = |piece, x| json!({"piece": piece, "square": {"x": x, "y": 0}});
    let merge = json!({"first": piece(1, 0), "second": piece(1, 1), "merged": piece(into, 0)});
    json!({"ply": "left", "seconds": 5, "moves": [merge]})
}

#[test]
fn each_format_reads_the_same_in_every_encoding() {
    for (text, ply, score, cells) in [
        (OURS, 4, 12, "0001000000030011"),
        (STATE, 0, 20, "3012"),
        (VERSE, 1, 4, "2002"),
        (OLD_VERSE, 2, 4, "0002000000001001"),
        (&andstatus(merge_left(2), 4), 2, 4, "2001"),
        ("B000200000000010", 0, 0, "b000200000000010"),
        ("2X4 23451679", 0, 0, "23451679"),
    ] {
        let clean = read(text.as_bytes()).expect(text);
        assert_eq!(summary(&clean), (ply, score, cells.into()), "{text}");
        let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
            text.encode_utf16().flat_map(unit).collect()
        };
        for variant in [
            format!("\u{feff}{text}").into_bytes(),
            format!("\r\n \r\n{text}\r\n  \r\n").into_bytes(),
            format!("'{text}'\n").into_bytes(),
            json!(text).to_string().into_bytes(),
            format!("```json\n{text}\n```\n").into_bytes(),
            utf16(&format!("\u{feff}{text}\r\n"), u16::to_le_bytes),
            utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        ] {
            assert_eq!(read(&variant).expect(text), clean);
        }
    }
    let shouted = OURS.replace("4x4", "4X4").replace("LURD", "lurd").replace(',', ",\r\n  ");
    assert_eq!(read(shouted.as_bytes()).unwrap(), read(OURS.as_bytes()).unwrap());
}

#[test]
fn verse_is_read_as_latin_1_and_other_files_saved_that_way_still_open() {
    let latin1 = |text: &str| -> Vec<u8> { text.chars().map(|c| c as u8).collect() };
    for text in [VERSE, "replay_#/ü"] {
        let clean = read(text.as_bytes()).expect(text);
        for variant in [text.into(), format!("\r\n'{text}'\r\n"), json!(text).to_string()] {
            assert_eq!(read(&latin1(&variant)).expect(text), clean);
        }
    }
    let (ours, clean) = (read(&latin1(OURS)).unwrap(), read(OURS.as_bytes()).unwrap());
    assert_eq!((ours.game, ours.name.to_string()), (clean.game, "Zo\u{fffd}".into()));
}

#[test]
fn a_space_at_the_end_of_an_old_verse_replay_is_a_move_if_it_is_legal() {
    assert_eq!(read(b"replay_'/ \n").unwrap().game.ply(), 1);
    assert_eq!(read(b"replay_#/ \n").unwrap().game.ply(), 0);
}

#[test]
fn andstatus_scores_may_be_halved_and_seconds_become_times() {
    let replay = read(andstatus(merge_left(2), 2).as_bytes()).unwrap();
    assert_eq!((replay.game.score(), replay.ms), (4, vec![Some(2000), Some(3000)]));
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_move() {
    let with = |field: &str| OURS.replace('}', &format!(",{field}}}"));
    for (file, cause) in [
        (" \n".into(), "empty"),
        ("Dear Sir or Madam".into(), "not a replay"),
        ("{\"a\":1}".into(), "not a replay"),
        (OURS[..40].into(), "cut off"),
        (OURS.replace(":1,", ":2,"), "version 2"),
        (with(r#""rules":"fibonacci""#), "unknown rules \"fibonacci\""),
        (OURS.replace("4x4", "9x9"), "bad size \"9x9\""),
        (OURS.replace("LURD", "LUXD"), "move 3 is 'X'"),
        (OURS.replace("Zoë", &"x".repeat(41)), "the limit is 40"),
        (with(r#""start":"1000000000000000""#), "move 1 (Left) moves no tile"),
        (with(r#""final":{"score":13,"cells":"0001000000030011"}"#), "after move 4"),
        (with(r#""ms":[1,2]"#), "2 times (ms) for 4 moves"),
        (with(r#""spawns":[]"#), "not both"),
        (STATE.replace('8', "7"), "7 at x 0, y 0 is no tile"),
        (format!("{VERSE}0"), "cut off in move 2"),
        (format!("{VERSE}0!0"), "move 2 has '!'"),
        (format!("{VERSE}00M"), "move 2 cannot spawn a 2 at x 3"),
        (andstatus(merge_left(3), 4), "move 2 (Left) differs"),
        (andstatus(json!({"ply": "up", "moves": []}), 4), "move 2 (Up) moves no tile"),
        (andstatus(merge_left(2), 6), "final position"),
        ("23451679".into(), "put the size first"),
        (format!("replay_{}", "a".repeat(5_000_100)), "limit of 5000000 moves"),
    ] {
        assert!(error(&file).contains(cause), "{file} gave: {}", error(&file));
    }
    assert!(error(vec![b' '; tilefold_replay::MAX_FILE_BYTES + 1]).contains("128 MiB"));
}

#[test]
fn a_tfold_file_that_is_cut_or_changed_anywhere_is_refused() {
    let file = tilefold_replay::tfold::write(&read(OURS.as_bytes()).unwrap());
    for at in 1..file.len() {
        assert!(error(&file[..at]).contains("cut off"));
        let mut changed = file.clone();
        changed[at] ^= 4;
        assert!(read(&changed).is_err());
    }
}

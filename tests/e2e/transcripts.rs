//! The rules of rejoining, held to `tests/transcripts`.
//!
//! | A step has | Meaning |
//! |---|---|
//! | `joins` | The client connects, with a key if `plays`, and with this `resume` and `turn`. |
//! | `hear` | The server sends this. `next` is `rejoin` or `stop`, unless the client stays. |
//! | `press` | The player gives this command, which is `taken` or not. |
//! | `lose` | The connection is lost. |
//! | `sends`, `unsaved` | The commands that the step sends, if any, and how many are then kept. |

use serde_json::from_value;
use tilefold_protocol::{ClientMessage, Join};
use tilefold_sync::{Next, Rejoiner};

use crate::support::*;

fn take(client: &mut Rejoiner, step: &Value, place: &str) {
    if let Some(expected) = step.get("joins") {
        let join = client.connect();
        assert_eq!(
            json!([join.key.is_some(), join.resume, join.turn]),
            json!([expected["plays"], expected["resume"] == true, expected["turn"]]),
            "{place}"
        );
    } else if let Some(message) = step.get("hear") {
        let expected = match step["next"].as_str() {
            Some("rejoin") => Next::Rejoin,
            Some("stop") => Next::Stop,
            _ => Next::Stay,
        };
        assert_eq!(client.hear(&from_value(message.clone()).unwrap()), expected, "{place}");
    } else if let Some(mut command) = step.get("press").cloned() {
        command["n"] = json!(0);
        let (_, action) = from_value::<ClientMessage>(command).unwrap().as_command().unwrap();
        assert_eq!(client.push(action).is_some(), step["taken"], "{place}");
    } else {
        assert_eq!(step["lose"], true, "{place}");
    }
    let sent: Vec<_> = std::iter::from_fn(|| client.next_to_send()).collect();
    assert_eq!(&json!(sent), step.get("sends").unwrap_or(&json!([])), "{place}");
    if let Some(unsaved) = step.get("unsaved") {
        assert_eq!(client.unsaved(), *unsaved, "{place}");
    }
}

#[test]
fn the_client_does_what_each_transcript_says() {
    let files = repository().join("tests/transcripts").read_dir().unwrap();
    let files: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(!files.is_empty());
    for file in files {
        let transcript: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        let key = ME.parse().ok().filter(|_| transcript["plays"] == true);
        let mut client = Rejoiner::new(Join { key, ..Join::default() });
        for (step, number) in transcript["steps"].as_array().unwrap().iter().zip(1..) {
            take(&mut client, step, &format!("step {number} of {}", file.display()));
        }
    }
}

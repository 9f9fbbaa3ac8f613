//! What nobody but a player gets to see, under default settings.

use std::{fs, os::unix::fs::PermissionsExt};

use crate::support::*;

fn has(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|part| part == text.as_bytes())
}

#[tokio::test]
async fn a_title_and_notes_are_the_owners_alone_until_they_are_shared() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"public": true, "size": "8x8"})).await;
    let (game, mut playing) = (format!("/api/games/{id}"), server.play(&id, "a").await);
    playing.perform(1, "LU").await;
    server.ok(&format!("PATCH {game}"), ME, json!({"title": "SecretTitle"})).await;
    server.ok(&format!("PUT {game}/notes/1"), ME, json!({"text": "SecretNote"})).await;
    let shows = async |key: &str| {
        let paths = ["", "/notes", "/replay.json", "/replay.tfold", "/replay.html"];
        let mut requests =
            Vec::from(paths.map(|path| server.request(&format!("GET {game}{path}"), key)));
        requests.push(server.request("GET /api/lobby", key));
        requests.push(
            server.request("POST /api/archives", key).body(json!({"games": [id]}).to_string()),
        );
        let mut shown = Vec::new();
        for request in requests {
            let response = request.send().await.unwrap().error_for_status().unwrap();
            let is_tfold = response.url().path().ends_with(".tfold");
            let mut bytes = response.bytes().await.unwrap().to_vec();
            if bytes.starts_with(b"PK") {
                let mut zip =
                    zip::ZipArchive::new(std::io::Cursor::new(bytes.split_off(0))).unwrap();
                std::io::copy(&mut zip.by_index(0).unwrap(), &mut bytes).unwrap();
                bytes = format!("{:?}", tilefold_replay::read(&bytes).unwrap()).into();
            } else if is_tfold {
                bytes = format!("{:?}", tilefold_replay::read(&bytes).unwrap()).into();
            }
            shown.push(has(&bytes, "Secret"));
        }
        shown
    };
    let share =
        async |on| server.ok(&format!("PATCH {game}"), ME, json!({"share_notes": on})).await;
    assert_eq!((shows(ME).await, shows(OTHER).await), (vec![true; 7], vec![false; 7]));
    assert_eq!(share(true).await["share_notes"], true);
    assert_eq!(shows(OTHER).await, [true; 7]);
    let fork = server.created(&format!("POST {game}/forks"), OTHER, json!({"at": 1})).await;
    assert_eq!(server.game_for(&fork, OTHER).await["title"], "");
    assert_eq!(server.get(&format!("/api/games/{fork}/notes"), OTHER).await["notes"], json!([]));
    share(false).await;
    assert_eq!(shows(OTHER).await, [false; 7]);
    assert_eq!(
        server.call(&format!("PATCH {game}"), OTHER, json!({"share_notes": true})).await.0,
        403
    );
}

#[tokio::test]
async fn the_data_folder_is_its_owners_alone_even_if_it_was_not() {
    for home in [Home::new(), golden_folder("v2")] {
        let data = home.path("data");
        let _ = fs::set_permissions(&data, fs::Permissions::from_mode(0o755));
        home.ok("list").await;
        assert_eq!(data.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    }
}

#[tokio::test]
async fn no_backup_has_a_deleted_game_that_can_still_be_undone_or_a_pairing() {
    let home = Home::new();
    let server = home.serve().await;
    let (id, _kept) = (server.create(json!({})).await, server.create(json!({})).await);
    server.ok(&format!("PUT /api/games/{id}/notes/0"), ME, json!({"text": "SecretNote"})).await;
    server.ok(&format!("DELETE /api/games/{id}?undoable=true"), ME, Value::Null).await;
    server.ok("POST /api/me/pairings", ME, Value::Null).await;
    home.ok("backup by-hand").await;
    server.stop("TERM").await;
    let automatic = format!("data/backups/{}", names(&home.path("data/backups"))[0]);
    for backup in [home.read("by-hand"), home.read(&automatic)] {
        assert!(!has(&backup, "SecretNote") && !has(&backup, "pairing"));
    }
    let server = home.serve().await;
    server.ok(&format!("POST /api/games/{id}/undelete"), ME, Value::Null).await;
    assert_has(server.get(&format!("/api/games/{id}/notes"), ME).await, "SecretNote");
}

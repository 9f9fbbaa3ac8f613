//! Notes and bookmarks, and lines that are tried from a game.

use crate::support::*;

async fn put(site: &Site, id: &str, ply: usize, edit: Value) -> (u16, Value) {
    let (status, mut note) = site.call(&format!("PUT /api/games/{id}/notes/{ply}"), ME, edit).await;
    forget_version(&mut note);
    (status, note)
}

/// Without their versions, which no test can know beforehand.
async fn notes(site: &Site, id: &str) -> Value {
    let mut notes = site.get(&format!("/api/games/{id}/notes"), ME).await["notes"].take();
    notes.as_array_mut().unwrap().iter_mut().for_each(forget_version);
    notes
}

fn forget_version(note: &mut Value) {
    note.as_object_mut().unwrap().remove("version");
}

fn note(ply: usize, text: &str, bookmark: bool) -> Value {
    json!({"ply": ply, "text": text, "bookmark": bookmark})
}

#[tokio::test]
async fn a_note_is_its_owners_to_write_and_follows_its_board_through_undo() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"seed": "42"})).await;
    let mut player = server.play(&id, "a").await;
    player.perform(1, "LURD").await;
    assert_eq!(
        put(&server, &id, 4, json!({"text": " Why? "})).await,
        (200, note(4, "Why?", false))
    );
    assert_eq!(put(&server, &id, 4, json!({"bookmark": true})).await.1, note(4, "Why?", true));
    let longest = "🀄".repeat(1000);
    assert_eq!(put(&server, &id, 0, json!({"text": longest})).await.0, 200);
    for (ply, text, reason) in [(5, "a", "no_such_move"), (1, &"a".repeat(1001), "note_too_long")] {
        assert_eq!(put(&server, &id, ply, json!({"text": text})).await.1["reason"], reason);
    }
    let route = format!("PUT /api/games/{id}/notes/1");
    assert_eq!(server.call(&route, OTHER, json!({"text": "a"})).await.0, 403);
    assert_eq!(notes(&server, &id).await, json!([note(0, &longest, false), note(4, "Why?", true)]));
    put(&server, &id, 0, json!({"text": ""})).await;

    // Undone, played another way, and then as before.
    for (n, commands, shown) in [(5, "-", 0), (6, "L", 0), (7, "-D", 1)] {
        player.perform(n, commands).await;
        assert_eq!(notes(&server, &id).await, json!(vec![note(4, "Why?", true); shown]));
        assert_eq!(server.get("/api/games?search=why", ME).await["total"], shown);
    }
}

#[tokio::test]
async fn a_title_and_notes_travel_in_exports_and_backups() {
    let (home, restored) = (Home::new(), Home::new());
    let server = home.serve().await;
    let written = json!([note(1, "</script>", false), note(3, "", true)]);
    let file =
        json!({"tilefold": 1, "seed": "42", "moves": "LURD", "title": "好", "notes": written});
    let id = server.created("POST /api/replays", ME, file.clone()).await;
    assert_eq!(notes(&server, &id).await, written);

    // The command line has another key than the one that imported the game.
    server.ok(&format!("PATCH /api/games/{id}"), ME, json!({"share_notes": true})).await;
    home.ok(&format!("export {id} game.tfold")).await;
    home.ok("convert game.tfold game.json").await;
    let copy = home.ok("import game.json").await[..20].to_owned();
    assert_ne!(copy, id);
    server.ok(&format!("PATCH /api/games/{copy}"), &home.key(), json!({"share_notes": true})).await;
    assert_eq!(server.game(&copy).await["title"], "好");
    assert_eq!(notes(&server, &copy).await, written);
    let page = server.get(&format!("/api/games/{id}/replay.html"), ME).await;
    assert_has(page.as_str().unwrap(), r#""text":"\u003c/script>""#);

    // The file again does not undo what was written since.
    put(&server, &id, 1, json!({"text": "Mine"})).await;
    server.call("POST /api/replays", ME, file).await;
    home.ok("backup all").await;
    restored.write("all", home.read("all"));
    restored.ok("restore all").await;
    let expected = json!([note(1, "Mine", false), note(3, "", true)]);
    assert_eq!(notes(&*restored.serve().await, &id).await, expected);
}

#[tokio::test]
async fn notes_count_against_the_quota_in_an_import_and_after_a_restart() {
    let home = Home::new();
    let server = home.serve_on(0, &["--quota", "1"]).await;
    let text = "🀄".repeat(1000);
    let many =
        (0..240).map(|ply| tilefold_replay::Note { ply, text: text.clone(), bookmark: true });
    let many: Vec<_> = many.collect();
    let import = async |moves| {
        let replay = tilefold_replay::Replay { notes: many.clone(), ..unrelated_replay(moves) };
        let file = tilefold_replay::tfold::write(&replay);
        answer(server.request("POST /api/replays", ME).body(file)).await.1
    };
    let game = import(300).await;
    let id = game["id"].as_str().unwrap();
    assert_eq!(notes(&server, id).await.as_array().unwrap().len(), 240);
    // A second import of it needs no room.
    assert_eq!(import(300).await["id"], id);
    // A game whose notes do not fit is not stored without them.
    assert_eq!(import(301).await["reason"], "quota_full");
    assert_eq!(server.get("/api/games", ME).await["total"], 1);
    server.stop("TERM").await;

    let server = home.serve_on(0, &["--quota", "1"]).await;
    let mut last = Value::Null;
    for ply in 240..260 {
        last = put(&server, id, ply, json!({"text": text})).await.1;
    }
    assert_eq!(last["reason"], "quota_full");
    assert_eq!(put(&server, id, 0, json!({"text": ""})).await.0, 200);
    assert_eq!(put(&server, id, 300, json!({"text": text})).await.0, 200);
}

#[tokio::test]
async fn a_line_has_tiles_of_its_own_and_is_stored_only_when_it_is_kept() {
    let home = Home::new();
    let server = home.serve().await;
    let start = |seed| json!({"seed": seed, "start": "1100000000000000", "start_score": 8});
    let (id, other) = (server.create(start("1")).await, server.create(start("2")).await);
    // Up shifts nothing.
    let line = |id| format!("/api/games/{id}/line?at=0&seed=7&moves=ULDRU");
    let end = server.get(&line(&id), "").await;
    assert_eq!((&end["ply"], &end["dir"]), (&json!(4), &json!("U")));
    assert_eq!(server.get(&line(&other), "").await, end);
    assert_eq!(server.get("/api/games", ME).await["total"], 2);

    let fork = json!({"at": 0, "seed": "7", "moves": "ULDRU"});
    let kept =
        server.game(&server.created(&format!("POST /api/games/{id}/forks"), ME, fork).await).await;
    assert_eq!(kept["origin"], "fork");
    for field in ["ply", "cells", "score"] {
        assert_eq!(kept[field], end[field]);
    }
    let long = format!("GET {}{}", line(&id), "L".repeat(2000));
    assert_eq!(server.call(&long, "", Value::Null).await.1["reason"], "line_too_long");
}

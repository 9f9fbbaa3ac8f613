//! The fixed routes and messages.

use futures_util::SinkExt;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

#[tokio::test]
async fn a_watcher_gets_the_players_frames_with_how_the_tiles_moved() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"seed": "42"})).await;
    let (mut watcher, state) = server.join(&id, json!({"t": "join"})).await;
    assert_eq!((&state["n"], &state["cells"]), (&json!(0), &json!("0010000000010000")));
    let frames = server.play(&id, "a").await.perform(1, "LURD-").await;
    for frame in &frames {
        assert_eq!(&watcher.next().await, frame);
    }
    assert_eq!(frames[0]["paths"], json!([[2, 0], [11, 8]]));
    assert_eq!(
        (&frames[3]["cells"], &frames[3]["score"]),
        (&json!("0001000000030011"), &json!(12))
    );
    assert_eq!((&frames[4]["undo"], &frames[4]["cells"]), (&json!(true), &frames[2]["cells"]));
    let at = server.get(&format!("/api/games/{id}?at=1"), "").await;
    assert_eq!((&at["cells"], &at["undos"]), (&frames[0]["cells"], &json!(1)));
}

#[tokio::test]
async fn a_player_who_asks_is_told_where_each_legal_move_would_take_the_tiles() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"size": "2x2", "start": "1100", "seed": "1"})).await;
    let join = json!({"t": "join", "key": ME, "client": "a", "slides": true});
    let (mut player, _) = server.join(&id, join).await;
    let is_slides = |message: &Value| message["t"] == "slides";
    let paths = json!({"L": [[0, 0], [1, 0]], "R": [[1, 1], [0, 1]], "D": [[0, 2], [1, 3]]});
    assert_eq!(player.until(is_slides).await, json!({"t": "slides", "n": 0, "paths": paths}));
    player.commands(1, "D").await;
    let slides = player.until(is_slides).await;
    let frame = player.perform(2, "L").await.remove(0);
    assert_eq!((&slides["n"], &slides["paths"]["L"]), (&json!(1), &frame["paths"]));
}

#[tokio::test]
async fn a_command_that_changes_nothing_is_counted_but_not_logged() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"size": "2x2", "start": "0567"})).await;
    let replies = server.play(&id, "a").await.perform(1, "-+RLU").await;
    let kinds: Vec<_> = replies
        .iter()
        .map(|reply| (reply["t"].as_str().unwrap(), reply["n"].as_u64().unwrap()))
        .collect();
    assert_eq!(
        kinds,
        [("blocked", 1), ("blocked", 2), ("blocked", 3), ("frame", 4), ("blocked", 5)]
    );
    assert_eq!(replies[3]["over"], true);
    assert_eq!(server.get(&format!("/api/games/{id}/replay.json"), ME).await["moves"], "L");
}

#[tokio::test]
async fn undo_crosses_chunks_and_redo_survives_a_restart_until_another_move() {
    let home = Home::new();
    let server = home.serve_on(0, &["--no-rate-limits"]).await;
    let id = server.create(json!({"size": "8x8", "seed": "1"})).await;
    let export = format!("/api/games/{id}/replay.json");
    let mut player = server.play(&id, "a").await;
    player.perform(1, &"LURD".repeat(150)).await;
    let whole = server.get(&export, ME).await;
    player.perform(601, &"-".repeat(500)).await;
    server.kill().await;

    let server = home.serve_on(0, &["--no-rate-limits"]).await;
    assert_eq!(server.get(&export, ME).await["moves"], "LURD".repeat(25));
    let mut player = server.play(&id, "b").await;
    player.perform(1101, &format!("L{}", "+".repeat(499))).await;
    let again = server.get(&export, ME).await;
    assert_eq!((&again["final"], &again["ms"][599]), (&whole["final"], &json!(600)));

    let replies = player.perform(1601, &format!("{}D+", "-".repeat(400))).await;
    assert_eq!(replies[401]["t"], "blocked");
    server.kill().await;
    assert_eq!(home.ok("check").await, "ok: 1 games, 201 moves\n");
}

#[tokio::test]
async fn a_repeated_command_is_ignored_and_a_gap_closes_the_connection() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"seed": "42"})).await;
    let mut player = server.play(&id, "a").await;
    player.perform(1, "LU").await;
    assert_eq!(player.perform(1, "LUR").await.len(), 1);
    player.commands(5, "DD").await;
    assert_eq!(player.error().await["code"], "out_of_order");
    assert_eq!(player.try_next().await, None);
    let (_, state) =
        server.join(&id, json!({"t": "join", "key": ME, "client": "a", "resume": true})).await;
    assert_eq!((&state["n"], &state["resumed"]), (&json!(3), &json!(true)));
}

#[tokio::test]
async fn the_newest_join_plays_but_a_reconnect_takes_nothing() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"seed": "42"})).await;
    let mut first = server.play(&id, "a").await;
    let mut second = server.play(&id, "b").await;
    assert_eq!(first.next().await["code"], "taken_over");
    first.commands(1, "R").await;
    assert_eq!(first.next().await["code"], "not_yours");

    let (mut back, state) =
        server.join(&id, json!({"t": "join", "key": ME, "client": "a", "resume": true})).await;
    assert_eq!(
        (&state["resumed"], &back.next().await["code"]),
        (&json!(false), &json!("taken_over"))
    );
    let frame = second.perform(1, "L").await.remove(0);
    assert_eq!((first.next().await, back.next().await), (frame.clone(), frame));
}

#[tokio::test]
async fn a_malformed_message_names_its_fault_and_changes_nothing() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"seed": "42"})).await;
    let mut early = server.socket(&id).await;
    early.commands(1, "L").await;
    assert_has(&early.next().await["message"], "must be a join");

    let mut player = server.play(&id, "a").await;
    for (message, cause) in [
        (Message::text("{"), "EOF"),
        (Message::text(r#"{"t":"fly"}"#), "fly"),
        (Message::text(r#"{"t":"move","n":1,"dir":"X"}"#), "not a move"),
        (Message::text(r#"{"t":"move","dir":"L"}"#), "missing field `n`"),
        (Message::text(r#"{"t":"join"}"#), "joined already"),
        (Message::binary(vec![1]), "binary"),
    ] {
        player.0.send(message).await.unwrap();
        let error = player.next().await;
        assert_eq!(error["code"], "bad_message");
        assert_has(&error["message"], cause);
    }
    player.send(json!({"t": "move", "n": 1, "dir": "L"})).await;
    assert_eq!(player.next().await["ply"], 1);
    assert!(server.get(&format!("/api/games/{id}/replay.json"), ME).await["ms"][0].is_u64());
}

#[tokio::test]
async fn a_refused_websocket_version_is_answered_with_the_supported_one() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.create(json!({})).await;
    let request = site.request(&format!("GET /api/games/{id}/live"), "");
    let request = request.header("connection", "upgrade").header("upgrade", "websocket");
    let response = request.header("sec-websocket-version", "8").send().await.unwrap();
    assert_eq!(response.status(), 400);
    assert_eq!(response.headers()["sec-websocket-version"], "13");
}

#[tokio::test]
async fn commands_that_follow_the_join_in_one_packet_and_precede_a_close_all_count() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.create(json!({"seed": "42"})).await;
    let (mut watcher, mut player) = (site.watch(&id).await, site.socket(&id).await);
    for message in [
        json!({"t": "join", "key": ME, "client": "a"}),
        json!({"t": "move", "n": 1, "dir": "L"}),
        json!({"t": "fly"}),
        json!({"t": "move", "n": 2, "dir": "U"}),
    ] {
        player.0.feed(Message::text(message.to_string())).await.unwrap();
    }
    player.0.close(None).await.unwrap();
    for n in 1..=2 {
        assert_eq!(watcher.next().await["n"], n);
    }
}

#[tokio::test]
async fn a_bad_request_names_its_cause_and_stores_nothing() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(Value::Null).await;
    for (route, body, status, cause) in [
        ("POST /api/games", json!({"rules": "chess"}), 400, "unknown rules"),
        ("POST /api/games", json!({"size": "1x4"}), 400, "from 2 to 8"),
        ("POST /api/games", json!({"seed": "-1"}), 400, "bad seed"),
        ("POST /api/games", json!({"start": "11"}), 400, "16 cells"),
        ("POST /api/games", json!({"start": "p000000000000000"}), 400, "2^24"),
        ("POST /api/games", json!({"name": "字".repeat(41)}), 400, "limit is 40"),
        ("POST /api/games", json!({"name": "x".repeat(20_000)}), 413, "16 KiB"),
        (
            "POST /api/replays",
            json!({"tilefold": 1, "seed": "1", "start": "1000000000000000", "moves": "L"}),
            400,
            "move 1 (Left)",
        ),
        ("POST /api/bots", json!({"pace": 0}), 400, "pace must be"),
        ("GET /api/games/ID?at=1", Value::Null, 400, "no move 1"),
        ("GET /api/games/ID?at=x", Value::Null, 400, "at: invalid digit"),
        ("GET /api/games/ID/frames?from=0&count=9999", Value::Null, 400, "1024"),
        ("GET /api/games/ID/replay.exe", Value::Null, 404, ".tfold"),
        ("GET /api/games/ID/replay.gif?speed=0", Value::Null, 400, "speed"),
        ("GET /api/games/ID/live", Value::Null, 400, "websocket"),
        ("GET /api/games/00000000000000000000", Value::Null, 404, "no game"),
        ("GET /api/games/x", Value::Null, 404, "no game"),
        ("PUT /api/games", Value::Null, 405, "method"),
        ("GET /nowhere", Value::Null, 404, "route"),
    ] {
        let (got, error) = server.call(&route.replace("ID", &id), ME, body).await;
        assert!(got == status && error["code"].is_string(), "{route}: {got} {error}");
        assert_has(&error["message"], cause);
    }
    assert_eq!(server.get("/api/games", ME).await["total"], 1);
    assert_eq!(server.metric("refusals_total{code=\"not_found\"}").await, 4.0);
}

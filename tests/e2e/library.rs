//! Lists, records, imports, forks, the lobby and channels.

use std::sync::Arc;

use tilefold_protocol::Owner;
use tilefold_service::{Config, NamedKey, Service};
use tilefold_store::{AutoBackups, NameRange, Parent, Sled, Store};

use crate::support::*;

#[tokio::test]
async fn records_count_standard_games_and_keep_the_unaided_score() {
    let home = Home::new();
    let server = home.serve().await;
    let moves = "LURD".repeat(6);
    let mut scores = Vec::new();
    for new in [
        json!({}),
        json!({"size": "5x5"}),
        json!({"seed": "1"}),
        json!({"bot": true}),
        json!({"start_score": 9000}),
    ] {
        let id = server.create(new).await;
        // A standard game's seed is the server's choice, so a failure needs it told.
        println!("game {} has the seed {}", scores.len(), server.game(&id).await["seed"]);
        let mut player = server.play(&id, "a").await;
        player.perform(1, &moves).await;
        let unaided = server.game(&id).await["score"].clone();
        match scores.len() {
            0 => drop(player.perform(25, "-").await),
            _ => {
                assert_eq!(
                    server.call(&format!("POST /api/games/{id}/hint"), ME, Value::Null).await.1["cells"],
                    server.game(&id).await["cells"]
                );
                player.perform(25, "+").await;
            }
        }
        player.perform(26, &format!("+{moves}")).await;
        let best = server.game(&id).await["score"].clone();
        player.perform(51, &"-".repeat(60)).await;
        scores.push((unaided, best));
    }
    let stats = server.get("/api/stats", ME).await;
    assert_eq!(stats.as_array().unwrap().len(), 2);
    for (stats, (unaided, best)) in stats.as_array().unwrap().iter().zip(&scores) {
        assert_eq!(
            (&stats["best_unaided"], &stats["best"], &stats["games"]),
            (unaided, best, &json!(1))
        );
    }
}

#[tokio::test]
async fn games_are_sorted_filtered_paged_and_deleted() {
    let home = Home::new();
    let server = home.serve().await;
    let over = server.create(json!({"size": "2x2", "start": "1221", "start_score": 30})).await;
    let won = server
        .create(json!({"rules": "double", "start": "b000000000000000", "start_score": 20}))
        .await;
    let fresh = server.create(json!({"rules": "sprint"})).await;
    let ids = async |query: &str| -> Vec<String> {
        let list = server.get(&format!("/api/games?{query}"), ME).await;
        list["games"]
            .as_array()
            .unwrap()
            .iter()
            .map(|game| game["id"].as_str().unwrap().into())
            .collect()
    };
    assert_eq!(ids("sort=score").await, [&*over, &won, &fresh]);
    assert_eq!(ids("sort=score&offset=1&limit=1").await, [&*won]);
    assert_eq!(ids("sort=top&limit=1").await, [&*won]);
    assert_eq!(ids("status=over").await, [&*over]);
    assert_eq!(ids("origin=fork&size=4x4").await, [&*won]);
    assert_eq!(ids("rules=sprint").await, [&*fresh]);
    assert_eq!(server.metric("loads_total").await, 0.0, "a list read a log");

    let mut watcher = server.watch(&won).await;
    assert_eq!(server.call(&format!("DELETE /api/games/{won}"), ME, Value::Null).await.0, 204);
    assert_eq!(watcher.error().await["code"], "not_found");
    assert_eq!(ids("sort=score").await, [&*over, &fresh]);
}

#[tokio::test]
async fn a_replay_imported_twice_is_one_game_unless_it_was_played_another_way() {
    let home = Home::new();
    let server = home.serve().await;
    let replay = json!({"tilefold": 1, "seed": "42", "moves": "LURD"});
    let import = async |key| server.created("POST /api/replays", key, replay.clone()).await;
    let (id, twin) = tokio::join!(import(ME), import(ME));
    assert_eq!(id, twin);
    assert_ne!(id, import(OTHER).await);
    assert_eq!(server.game(&id).await["origin"], "imported");
    assert_eq!(server.get("/api/stats", ME).await, json!([]));
    server.play(&id, "a").await.perform(1, "--L").await;
    let second = import(ME).await;
    assert_eq!((server.game(&second).await["score"].clone(), second == id), (json!(12), false));
}

#[tokio::test]
async fn a_recording_can_be_forked_but_not_played_and_a_bare_position_can_be_played() {
    let home = Home::new();
    let server = home.serve().await;
    let replay =
        json!({"tilefold": 1, "size": "2x2", "start": "1100", "moves": "L", "spawns": [[3, 1]]});
    let id = server.created("POST /api/replays", ME, replay).await;
    let (mut socket, _) = server.join(&id, json!({"t": "join", "key": ME, "client": "a"})).await;
    assert_eq!(socket.next().await["code"], "recorded");

    let fork = server.created(&format!("POST /api/games/{id}/forks"), ME, json!({"at": 1})).await;
    let start = server.game(&fork).await;
    assert_eq!(
        (&start["cells"], &start["score"], &start["origin"]),
        (&json!("2001"), &json!(4), &json!("fork"))
    );
    let position = server.created("POST /api/replays", ME, json!("2001")).await;
    for playable in [fork, position] {
        println!("{playable} has the seed {}", server.game(&playable).await["seed"]);
        assert_eq!(server.play(&playable, "a").await.perform(1, "R").await[0]["t"], "frame");
    }
    assert_eq!(server.game(&id).await["cells"], "2001");
}

#[tokio::test]
async fn the_lobby_lists_public_games_in_play_and_a_channel_follows_its_player() {
    let home = Home::new();
    let server = home.serve().await;
    let channel =
        format!("/api/channels/{}", server.get("/api/me", ME).await["channel"].as_str().unwrap());
    let (first, second) = (server.create(json!({})).await, server.create(json!({})).await);
    let _first = server.play(&first, "a").await;
    assert_eq!(server.get(&channel, "").await["game"], first);
    let player = server.play(&second, "a").await;
    assert_eq!(server.get(&channel, "").await["game"], second);
    assert_eq!(server.get("/api/lobby", OTHER).await, json!([]));

    let (mut watcher, _) = server.join(&second, json!({"t": "join", "presence": true})).await;
    server
        .call(&format!("PATCH /api/games/{second}"), ME, json!({"public": true, "name": "Mei"}))
        .await;
    let lobby = server.get("/api/lobby", "").await;
    assert_eq!(
        (&lobby[0]["id"], &lobby[0]["watchers"], &lobby[0]["seed"]),
        (&json!(second), &json!(1), &Value::Null)
    );
    drop(player);
    let away = watcher.until(|m| m["t"] == "presence" && m["playing"] == false).await;
    assert_eq!(json!([away["name"], away["watchers"]]), json!(["Mei", 1]));
    assert_eq!(server.get("/api/lobby", "").await, json!([]));
}

#[tokio::test]
async fn a_storyboard_has_evenly_spaced_frames_from_the_start_to_the_end() {
    let home = Home::new();
    let server = home.serve().await;
    for (moves, count) in [(0, 1), (8, 9), (1000, 513)] {
        let ms: Vec<_> = (0..moves).map(|n| (n % 7 > 0).then_some(n)).collect();
        let replay = json!({"tilefold": 1, "size": "8x8", "seed": "1", "ms": ms, "moves": "LURD".repeat(moves / 4)});
        let id = server.created("POST /api/replays", ME, replay).await;
        let all = server.get(&format!("/api/games/{id}/frames?from=0&count=1024"), "").await;
        let expected: Value =
            (0..count).map(|i| all[i * moves / (count - 1).max(1)].clone()).collect();
        assert_eq!(server.get(&format!("/api/games/{id}/storyboard"), "").await, expected);
    }
}

#[tokio::test]
async fn a_game_has_a_title_and_only_its_owner_is_told_a_forks_parent() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({})).await;
    let route = format!("PATCH /api/games/{id}");
    let entitle = async |key, title: &str| server.call(&route, key, json!({"title": title})).await;
    assert_eq!(entitle(ME, " <b>险胜</b> ").await.1["title"], "<b>险胜</b>");
    assert_eq!(entitle(OTHER, "mine").await.1["reason"], "not_yours");
    assert_eq!(entitle(ME, &"长".repeat(81)).await.1["reason"], "title_too_long");
    assert_eq!(server.call(&route, ME, json!({"name": "Mei"})).await.1["title"], "<b>险胜</b>");
    assert_eq!(server.get("/api/games", ME).await["games"][0]["title"], "<b>险胜</b>");
    entitle(ME, "").await;
    assert_eq!(server.game(&id).await["title"], "");

    let fork = server.created(&format!("POST /api/games/{id}/forks"), ME, json!({"at": 0})).await;
    assert_eq!(server.game(&fork).await["parent"], json!({"game": id, "ply": 0}));
    assert_eq!(server.get(&format!("/api/games/{fork}"), OTHER).await["parent"], Value::Null);
    server.call(&format!("DELETE /api/games/{id}"), ME, json!({})).await;
    assert_eq!(server.game(&fork).await["parent"], Value::Null);
    assert_eq!(server.get("/api/games", ME).await["games"][0]["parent"], Value::Null);
}

#[tokio::test]
async fn a_search_finds_every_word_in_a_title_or_a_note_of_my_own_games() {
    let (site, _server) = embedded(Default::default()).await;
    let mut ids = Vec::new();
    for (key, title, note) in [
        (ME, "Lost CORNER", "守住角落"),
        (ME, "Évian", "the corner slips"),
        (ME, "", ""),
        (OTHER, "corner", "corner"),
    ] {
        let id = site.created("POST /api/games", key, json!({"start_score": ids.len()})).await;
        site.call(&format!("PATCH /api/games/{id}"), key, json!({"title": title})).await;
        site.call(&format!("PUT /api/games/{id}/notes/0"), key, json!({"text": note})).await;
        ids.push(id);
    }
    let search =
        async |words: &str| site.get(&format!("/api/games?sort=score&search={words}"), ME).await;
    for (words, expected) in [
        ("corner", &[1, 0][..]),
        ("corner&offset=1", &[0]),
        ("corner&origin=fork", &[1]),
        ("角落", &[0]),
        ("SLIPS évi", &[1]),
        ("lost slips", &[]),
        ("%25", &[]),
        ("+", &[2, 1, 0]),
    ] {
        let list = search(words).await;
        let found =
            list["games"].as_array().unwrap().iter().map(|game| game["id"].as_str().unwrap());
        assert!(found.eq(expected.iter().map(|&n| &*ids[n])), "{words}: {list}");
    }
    assert_eq!(
        search("corner").await["notes"],
        json!([{"game": ids[1], "ply": 0, "text": "the corner slips"}])
    );
}

#[tokio::test]
async fn a_deletion_is_undone_whole_by_its_owner_alone_and_after_a_crash() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.import(&long_replay(20_000)).await;
    let route = format!("/api/games/{id}");
    server.call(&format!("PATCH {route}"), ME, json!({"title": "Kept"})).await;
    server.call(&format!("PUT {route}/notes/7"), ME, json!({"text": "Here"})).await;
    let export = format!("{route}/replay.json");
    let before = (server.game(&id).await, server.get(&export, ME).await);
    let (delete, undo) =
        (format!("DELETE {route}?undoable=true"), format!("POST {route}/undelete"));
    assert_eq!(server.call(&delete, OTHER, Value::Null).await.0, 403);
    assert_eq!(server.call(&delete, ME, Value::Null).await.0, 204);
    assert_eq!(server.call(&format!("GET {route}"), ME, Value::Null).await.0, 404);
    assert_eq!(server.get("/api/games", ME).await["total"], 0);

    server.kill().await;
    let server = home.serve().await;
    assert_eq!(server.call(&undo, OTHER, Value::Null).await.0, 404);
    for _twice in 0..2 {
        let undone = server.call(&undo, ME, Value::Null).await.1;
        assert_eq!((undone, server.get(&export, ME).await), before);
    }

    server.call(&delete, ME, Value::Null).await;
    assert_eq!(server.import(&long_replay(20_000)).await, id);
    let undo_once = || server.call(&undo, ME, Value::Null);
    tokio::join!(undo_once(), undo_once());
    assert_eq!(server.get("/api/games", ME).await["total"], 2);
    assert_eq!(server.get("/api/games?search=kept+here", ME).await["total"], 1);

    server.call(&format!("DELETE {route}"), ME, Value::Null).await;
    assert_eq!(server.call(&undo, ME, Value::Null).await.1["reason"], "gone_for_good");
}

#[tokio::test]
async fn the_copy_of_a_deleted_game_goes_after_an_hour_and_copies_have_a_quota() {
    let (home, now) = (Home::new(), Arc::new(parking_lot::Mutex::new(jiff::Timestamp::now())));
    let (store, clock) =
        (Arc::new(Sled::open(&home.path("data"), AutoBackups::default()).unwrap()), now.clone());
    let clock = Arc::new(move || *clock.lock());
    let service = Service::start(
        store.clone(),
        Config { clock, quota_bytes: Some(3 * 1024), ..Config::default() },
    );
    let (player, mut ids) = (&tilefold_service::Player::alone(Owner([1; 32])), Vec::new());
    let host = NamedKey { key: player.key, name: "" };
    let (code, _) = service.pairings.create(host).await.unwrap();
    let after = async |minutes| {
        *now.lock() += jiff::SignedDuration::from_mins(minutes);
        service.sweep().await.unwrap();
    };
    for minutes in [2, 0, 0, 59] {
        assert!(service.pairings.offer(code.as_str(), None).await.is_ok());
        ids.push(service.games.create(player, Default::default()).await.unwrap().id);
        service.trash.delete(ids[ids.len() - 1], player, true).await.unwrap();
        after(minutes).await;
    }
    assert!(service.pairings.offer(code.as_str(), None).await.is_err(), "a code lasts ten minutes");
    for (game, comes_back) in [(0, false), (1, true), (3, false)] {
        assert_eq!(
            service.trash.undelete(ids[game], player).await.is_ok(),
            comes_back,
            "game {game}"
        );
    }
    after(1).await;
    assert_eq!(store.records(Parent::Temporary, NameRange::first("", 1)).await.unwrap(), []);
    service.live.stop().await;
}

#[tokio::test]
async fn a_search_links_to_the_note_that_matches_best() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.import(&long_replay(4)).await;
    for (ply, text) in
        ["the start", "corner: should have kept the", "I should have kept the corner"]
            .iter()
            .enumerate()
    {
        site.call(&format!("PUT /api/games/{id}/notes/{ply}"), ME, json!({"text": text})).await;
    }
    for (words, ply) in [("should have kept the corner", 2), ("the corner kept", 1), ("the", 0)] {
        assert_eq!(
            site.get(&format!("/api/games?search={words}"), ME).await["notes"][0]["ply"],
            ply
        );
    }
}

#[tokio::test]
async fn an_archive_can_be_read_as_a_stream_and_has_local_times() {
    let (site, _server) = embedded(Default::default()).await;
    let played_at = "2024-03-09T22:30:00Z".parse().ok();
    let old = site.import(&tilefold_replay::Replay { played_at, ..long_replay(40) }).await;
    let body = json!({"games": [old, site.create(json!({})).await], "utc_offset": 480}).to_string();
    let reply = site.request("POST /api/archives", ME).body(body).send().await.unwrap();
    let mut stream = &reply.bytes().await.unwrap()[..];
    let mut times = Vec::new();
    while let Some(mut file) = zip::read::read_zipfile_from_stream(&mut stream).unwrap() {
        let mut bytes = Vec::new();
        std::io::copy(&mut file, &mut bytes).unwrap();
        tilefold_replay::read(&bytes).unwrap();
        times.push(file.last_modified().unwrap().to_string());
    }
    assert!(times.len() == 2 && times.contains(&"2024-03-10 06:30:00".into()), "{times:?}");
}

#[tokio::test]
async fn an_archive_holds_each_game_with_its_title_and_no_seed_that_is_secret() {
    let (site, _server) = embedded(Default::default()).await;
    let mine = site.import(&long_replay(600)).await;
    site.call(&format!("PATCH /api/games/{mine}"), ME, json!({"title": "../Mine"})).await;
    let theirs = site.created("POST /api/games", OTHER, json!({})).await;
    let body = json!({"games": [mine, theirs, mine]}).to_string();
    let reply = site.request("POST /api/archives", ME).body(body).send().await.unwrap();
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(reply.bytes().await.unwrap())).unwrap();
    assert_eq!(zip.len(), 2);
    let mut read = |id: &str, score: u64| {
        let mut bytes = Vec::new();
        let mut file = zip.by_name(&format!("tilefold-{score}-{id}.tfold")).unwrap();
        std::io::copy(&mut file, &mut bytes).unwrap();
        tilefold_replay::read(&bytes).unwrap()
    };
    let game = long_replay(600).game;
    let file = read(&mine, game.score());
    assert_eq!((file.game, &*file.title), (game, "../Mine"));
    assert_eq!(read(&theirs, 0).game.setup().seed(), None);
    for (games, status) in [(json!([]), 400), (json!([mine, "0".repeat(20)]), 404)] {
        assert_eq!(site.call("POST /api/archives", ME, json!({"games": games})).await.0, status);
    }
}

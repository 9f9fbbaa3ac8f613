//! Lists, records, imports, forks, the lobby and channels.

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
}

//! The bounds on memory and disk, and a server that can no longer save.

use tilefold_local::Backend;
use tilefold_protocol::Code;

use crate::{
    simulation::disk::{Disk, Handle},
    support::*,
};

async fn import(site: &Site, key: &str, moves: usize) -> (u16, Value) {
    let file = tilefold_replay::tfold::write(&unrelated_replay(moves));
    answer(site.request("POST /api/replays", key).body(file)).await
}

#[tokio::test]
async fn watchers_of_large_games_cannot_keep_an_ordinary_one_from_loading() {
    let home = Home::new();
    let server = home.serve_on(0, &["--max-memory", "4"]).await;
    let mut ids = Vec::new();
    for moves in [100_000, 100_001, 100_002, 20_000] {
        ids.push(import(&server, ME, moves).await.1["id"].as_str().unwrap().to_owned());
    }
    let watchers = [server.watch(&ids[0]).await, server.watch(&ids[1]).await];
    let third = async || server.call(&format!("GET /api/games/{}", ids[2]), ME, Value::Null).await;
    assert_has(third().await.1, "no memory for a game of 100002 moves");
    assert_eq!(server.game(&ids[3]).await["ply"], 20_000);
    server.play(&server.create(json!({})).await, "a").await.perform(1, "LU").await;
    drop(watchers);
    until("there is room", async || third().await.0 == 200).await;
}

#[tokio::test]
async fn a_key_that_fills_its_quota_is_refused_alone_until_it_deletes() {
    let home = Home::new();
    let server = home.serve_on(0, &["--quota", "1", "--no-rate-limits"]).await;
    let mut player = Player::start(&server, 1).await;
    // The same game again takes nothing more.
    for _ in 0..3 {
        assert_eq!(import(&server, ME, 100_000).await.0, 201);
    }
    let large = import(&server, ME, 161_000).await.1["id"].as_str().unwrap().to_owned();
    let (status, refusal) = import(&server, ME, 5000).await;
    assert_eq!(status, 413);
    assert_has(refusal, "quota of 1 MiB");
    assert_eq!(import(&server, OTHER, 5000).await.0, 201);
    assert_eq!(import(&server, &home.key(), 300_000).await.0, 201);

    while !player.errors.contains(&Code::Storage) {
        player.press(50);
        player.hear().await;
    }
    assert_eq!(server.call(&format!("DELETE /api/games/{large}"), ME, Value::Null).await.0, 204);
    player.press(50);
    player.verify(&server).await;
}

#[tokio::test]
async fn when_the_saver_dies_the_health_check_fails_and_the_program_is_told() {
    let disk = Disk::new(1, 0);
    disk.lock().panics = true;
    let backend = Backend::over(Handle::new(&disk), ME.parse().unwrap()).await.unwrap();
    let site = Site::new(backend.api.server.as_str());
    site.get("/healthz", "").await;
    assert_eq!(site.call("POST /api/games", ME, json!({})).await.0, 503);
    assert_has(tokio::time::timeout(PATIENCE, backend.failed()).await.unwrap(), "saves games");
    assert_eq!(site.call("GET /healthz", "", Value::Null).await.0, 503);
}

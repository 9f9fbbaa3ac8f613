//! Which public games are listed, in what order, and who counts as a watcher.

use crate::support::*;

/// Waits until the lobby has these games, each as its id, `mine`, `moving`, `over` and `watchers`.
async fn lists(site: &Site, key: &str, expected: Value) {
    until(&format!("the lobby is {expected}"), async || {
        let lobby = site.get("/api/lobby", key).await;
        let row =
            |game: &Value| json!(["id", "mine", "moving", "over", "watchers"].map(|it| &game[it]));
        json!(lobby.as_array().unwrap().iter().map(row).collect::<Vec<_>>()) == expected
    })
    .await;
}

/// Games are played on `home`, and listed and watched on `away`.
async fn order_games(home: &Site, away: &Site) {
    let idle = home.create(json!({"public": true})).await;
    let ended = home.create(json!({"public": true, "size": "2x2", "start": "1221"})).await;
    let moving = home.create(json!({"public": true, "seed": "42"})).await;
    let _connected = (home.play(&idle, "a").await, home.play(&ended, "a").await);
    let _watchers = (away.watch(&idle).await, away.watch(&ended).await, away.watch(&ended).await);
    let _preview = away.join(&idle, json!({"t": "join", "preview": true})).await;
    let mut player = home.play(&moving, "a").await;
    let (idle, ended) =
        (json!([idle, false, false, false, 1]), json!([ended, false, false, true, 2]));
    lists(away, "", json!([idle, [moving, false, false, false, 0], ended])).await;
    player.perform(1, "L").await;
    lists(away, "", json!([[moving, false, true, false, 0], idle, ended])).await;

    // A player who leaves the game to look at the lobby finds it there, and nobody else does.
    drop(player);
    lists(away, OTHER, json!([idle, ended])).await;
    let own = &away.get("/api/lobby", ME).await[0];
    assert_eq!(json!([own["id"], own["mine"], own["playing"]]), json!([moving, true, false]));
}

#[tokio::test]
async fn games_in_play_come_first_and_a_preview_is_no_watcher() {
    let home = Home::new();
    let server = home.serve().await;
    order_games(&server, &server).await;
}

#[tokio::test]
async fn the_order_is_the_same_on_another_server() {
    let (home, database) = (Home::new(), Database::new());
    let args = ["--postgres", &database.url()];
    let (a, b) = (home.serve_on(0, &args).await, home.serve_on(0, &args).await);
    order_games(&a, &b).await;
}

#[tokio::test]
async fn a_game_in_play_is_listed_beside_twelve_idle_ones_with_more_watchers() {
    let (site, _server) = embedded(Default::default()).await;
    let mut sockets = Vec::new();
    for _ in 0..12 {
        let id = site.create(json!({"public": true})).await;
        sockets.extend([site.play(&id, "a").await, site.watch(&id).await]);
    }
    let id = site.create(json!({"public": true, "seed": "42"})).await;
    let mut player = site.play(&id, "a").await;
    player.perform(1, "L").await;
    let lobby = site.get("/api/lobby", "").await;
    assert_eq!((lobby.as_array().unwrap().len(), &lobby[0]["id"]), (12, &json!(id)));
}

#[tokio::test]
async fn a_watcher_hears_of_undos_and_hints() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.create(json!({"public": true, "seed": "42"})).await;
    let (mut watcher, state) = site.join(&id, json!({"t": "join", "presence": true})).await;
    assert_eq!(json!([state["public"], state["undos"], state["hints"]]), json!([true, 0, 0]));
    site.play(&id, "a").await.perform(1, "LU--").await;
    site.call(&format!("POST /api/games/{id}/hint"), ME, Value::Null).await;
    watcher.until(|message| message["undos"] == 2 && message["hints"] == 1).await;
}

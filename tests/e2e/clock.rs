//! One clock for a game, on every server and after a restart.

use crate::support::*;

async fn report(site: &Site, id: &str, key: &str, time: u64, running: bool) -> u16 {
    let body = json!({"time": time, "running": running});
    site.call(&format!("PUT /api/games/{id}/clock"), key, body).await.0
}

#[tokio::test]
async fn a_reported_clock_reaches_the_watchers_of_every_server_and_a_new_server() {
    let (home, cluster) = (Home::new(), Database::new());
    let args = ["--postgres", &cluster.url()];
    let (a, b) = (home.serve_on(0, &args).await, home.serve_on(0, &args).await);
    let id = a.create(json!({"size": "8x8", "seed": "1"})).await;
    let mut player = a.play(&id, "a").await;
    player.perform(1, "LURD").await;
    let (mut watcher, _) = b.join(&id, json!({"t": "join", "presence": true})).await;

    assert_eq!(report(&a, &id, OTHER, 99_000, false).await, 403);
    assert_eq!(report(&a, &id, ME, 30_000, false).await, 204);
    watcher.until(|it| it["clock"] == 30_000 && it["running"] == false).await;
    assert_eq!(report(&a, &id, ME, 30_000, true).await, 204);
    watcher.until(|it| it["running"] == true).await;
    assert_eq!(report(&b, &id, ME, 48_000, false).await, 204);
    // A device that was left behind does not set the clock back.
    assert_eq!(report(&b, &id, ME, 18_000, false).await, 204);
    let game = home.serve_on(0, &args).await.game(&id).await;
    assert_eq!((&game["clock"], &game["time"]), (&json!(48_000), &json!(10)));
}

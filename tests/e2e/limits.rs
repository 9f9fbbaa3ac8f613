//! Each limit refuses clearly, and no client can hold up the others.

use std::time::Duration;

use futures_util::SinkExt;
use tilefold_server::Limits;
use tokio::{io::AsyncReadExt, net::TcpStream};
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

async fn until_refused(site: &Site, route: &str, body: Value, message: &str) {
    until(message, async || {
        let (status, reply) = site.call(route, OTHER, body.clone()).await;
        matches!(status, 429 | 503) && reply["message"].as_str().unwrap().contains(message)
    })
    .await;
}

#[tokio::test]
async fn a_long_message_and_a_flood_are_refused_but_a_full_burst_reaches_every_watcher() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"size": "8x8", "seed": "1"})).await;
    let mut watcher = server.watch(&id).await;
    let mut player = server.play(&id, "a").await;
    assert_eq!(player.perform(1, &"LURD".repeat(250)).await.len(), 1000);
    for n in 1..=1000 {
        assert_eq!(watcher.next().await["n"], n);
    }
    // Repeats cost the server least, so they outrun the limit on any machine.
    let repeat = Message::text(r#"{"t":"undo","n":1}"#);
    for _ in 0..5000 {
        player.0.feed(repeat.clone()).await.unwrap();
    }
    player.0.flush().await.unwrap();
    assert_has(player.error().await, "1000 commands a second");
    assert_eq!(player.try_next().await, None);

    watcher.0.send(Message::text(" ".repeat(4097))).await.unwrap();
    assert_has(watcher.error().await, "4 KiB");
}

#[tokio::test]
async fn each_kind_of_work_has_its_limit() {
    let (site, _server) = embedded(Limits { bots: 0, downloads: 0, ..Limits::default() }).await;
    assert_has(
        rest(site.begin("POST /api/replays", ME, (128 << 20) + 1, "").await).await,
        "128 MiB",
    );
    until_refused(&site, "POST /api/bots", json!({"pace": 1}), "limit of 0 bots").await;
    let id = site.create(json!({})).await;
    until_refused(
        &site,
        &format!("GET /api/games/{id}/replay.json"),
        Value::Null,
        "limit of 0 downloads",
    )
    .await;

    let none = Limits { uploads: 0, patience: Duration::from_secs(2), ..Limits::default() };
    let (full, _full_server) = embedded(none).await;
    until_refused(&full, "POST /api/replays", Value::Null, "limit of 0 uploads").await;

    // A bad body counts too, and is refused without a sync.
    let mut replies = Vec::new();
    while replies.last() != Some(&429) {
        replies.push(site.call("POST /api/games", OTHER, json!(0)).await.0);
        assert!(replies.len() < 5000);
    }
    assert!(replies.len() > 250);
    site.create(json!({})).await;
}

#[tokio::test]
async fn connections_over_the_limit_are_told_so() {
    let home = Home::new();
    let server = home.serve_on(0, &["--max-connections", "4"]).await;
    let id = server.create(json!({})).await;
    let mut watchers = Vec::new();
    until("four are connected", async || {
        watchers.extend(tokio_tungstenite::connect_async(server.socket_url(&id)).await);
        watchers.len() == 4
    })
    .await;
    assert_has(server.call("GET /healthz", "", Value::Null).await.1, "limit of 4 connections");
    watchers.pop();
    until("there is room again", async || {
        server.call("GET /healthz", "", Value::Null).await.0 == 200
    })
    .await;
}

/// The server has one thread here, so work that did not leave it would stop the game for good.
#[tokio::test]
async fn a_game_goes_on_beside_heavy_work_and_leaving_cancels_that_work() {
    let (site, _server) =
        embedded(Limits { renders: 2, patience: PATIENCE, ..Limits::default() }).await;
    let long = site.import(&long_replay(100_000)).await;
    let gif = site.request(&format!("GET /api/games/{long}/replay.gif"), ME).send().await.unwrap();
    assert_has(gif.headers()["tilefold-note"].to_str().unwrap(), "every 20 moves");
    drop(gif);
    let mut analyses = Vec::new();
    until("the GIF has stopped, and two analyses run", async || {
        let analysis = site.request(&format!("POST /api/games/{long}/analysis"), ME).send();
        analyses.extend(analysis.await.unwrap().error_for_status());
        analyses.len() == 2
    })
    .await;

    let mut player = Player::start(&site, 1).await;
    player.press(200);
    player.verify(&site).await;
    let route = format!("GET /api/games/{}/replay.gif?to=1", player.id);
    assert_has(site.call(&route, ME, Value::Null).await.1, "limit of 2 renders");
    analyses.pop();
    until("the analysis has stopped", async || site.call(&route, ME, Value::Null).await.0 == 200)
        .await;
}

/// The test occupies the only blocking thread. So whatever is answered meanwhile was worked out on
/// the async thread, which live games need.
#[test]
fn qr_codes_long_answers_pictures_and_compression_are_made_off_the_async_threads() {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().max_blocking_threads(1).build().unwrap().block_on(async {
        let (site, _server) = embedded(Limits { patience: PATIENCE, ..Limits::default() }).await;
        let id = site.import(&long_replay(2000)).await;
        let _keeps_it_loaded = site.watch(&id).await;
        let (release, released) = std::sync::mpsc::channel::<()>();
        let (occupy, occupied) = tokio::sync::oneshot::channel();
        tokio::task::spawn_blocking(move || occupy.send(()).map(|()| released.recv()));
        occupied.await.unwrap();

        let mut waiting = Vec::new();
        for (route, header) in [
            ("GET /api/qr?text=hello".to_owned(), ""),
            ("GET /api/openapi.json".to_owned(), "Accept-Encoding: gzip\r\n"),
            (format!("GET /api/games/{id}/frames?from=0&count=500"), ""),
            (format!("GET /api/games/{id}/card.png"), ""),
        ] {
            waiting.push((site.begin(&route, ME, 0, header).await, route));
        }
        // These arrive later, so the server has begun the others by the time that it answers them.
        for _ in 0..3 {
            site.get("/healthz", "").await;
        }
        for (stream, route) in &waiting {
            assert!(stream.try_read(&mut [0]).is_err(), "{route} was answered");
        }
        drop(release);
        for (mut stream, route) in waiting {
            let mut status = [0; 12];
            stream.read_exact(&mut status).await.unwrap();
            assert_eq!(&status, b"HTTP/1.1 200", "{route}");
        }
    });
}

#[tokio::test]
async fn silent_and_stalled_clients_are_dropped_and_slow_nobody() {
    let (site, _server) =
        embedded(Limits { rates: false, patience: Duration::from_secs(2), ..Limits::default() })
            .await;
    let id = site.create(json!({"size": "8x8", "seed": "1"})).await;
    let silent = TcpStream::connect(("127.0.0.1", site.port())).await.unwrap();
    let half_sent = site.begin("POST /api/games", ME, 100, "").await;
    let mut unjoined = site.socket(&id).await;
    let _stalled = site.watch(&id).await;
    until("the watcher is counted", async || site.metric("watchers").await == 1.0).await;

    let mut player = site.play(&id, "a").await;
    for round in 0..20 {
        assert_eq!(player.perform(1 + 500 * round, &"LURD".repeat(125)).await.len(), 500);
    }
    until("the watcher is dropped", async || site.metric("watchers").await == 0.0).await;
    assert_eq!(unjoined.next().await["code"], "timeout");
    assert_has(rest(half_sent).await, "took too long");
    assert_eq!(rest(silent).await, "", "the server must hang up, with nothing to answer");
}

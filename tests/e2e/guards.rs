//! Who may do what, and what nobody may see.

use std::{fs, os::unix::fs::PermissionsExt};

use tokio_tungstenite::tungstenite::{self, client::IntoClientRequest};

use crate::support::*;

/// As decimal or hexadecimal text, or as eight bytes in either order.
fn holds_number(bytes: &[u8], decimal: &str) -> bool {
    let number: u64 = decimal.parse().unwrap();
    let hex = format!("{number:x}");
    [decimal.as_bytes(), hex.as_bytes(), &number.to_le_bytes(), &number.to_be_bytes()]
        .iter()
        .any(|form| bytes.windows(form.len()).any(|window| window == *form))
}

#[tokio::test]
async fn each_route_answers_the_owner_another_key_and_no_key_and_leaks_nothing() {
    let home = Home::new();
    let mut command = home.command(program());
    command.env("RUST_LOG", "trace").stderr(fs::File::create(home.path("log")).unwrap());
    let server = Running::start(command, 0, &[]).await;
    let (owner, seed) = (home.key(), "9876543210987654321");
    let id = server.created("POST /api/games", &owner, json!({"seed": seed})).await;
    let (mut player, _) = server.join(&id, json!({"t": "join", "key": owner, "client": "a"})).await;
    player.perform(1, "LURD").await;
    let channel = server.get("/api/me", &owner).await["channel"].as_str().unwrap().to_owned();

    let anyone = [
        "",
        "/frames?from=0&count=9",
        "/storyboard",
        "/timeline",
        "/replay.json",
        "/replay.tfold",
        "/replay.vrs",
        "/replay.gif",
        "/replay.png",
        "/replay.html",
    ];
    let mut routes: Vec<_> = anyone
        .iter()
        .map(|end| (format!("GET /api/games/{id}{end}"), Value::Null, [200; 3]))
        .collect();
    routes.extend(
        [
            ("GET /", Value::Null, [200; 3]),
            ("GET /healthz", Value::Null, [200; 3]),
            ("GET /metrics", Value::Null, [200; 3]),
            ("GET /api/lobby", Value::Null, [200; 3]),
            (&format!("GET /api/channels/{channel}"), Value::Null, [200; 3]),
            ("GET /api/key", Value::Null, [200; 3]),
            ("PUT /api/key", Value::Null, [401, 204, 204]),
            ("GET /api/me", Value::Null, [401, 200, 200]),
            ("GET /api/games", Value::Null, [401, 200, 200]),
            ("GET /api/stats", Value::Null, [401, 200, 200]),
            ("POST /api/games", json!({}), [401, 201, 201]),
            ("POST /api/replays", json!("2001"), [401, 201, 201]),
            ("POST /api/bots", json!({"pace": 1}), [401, 201, 201]),
            ("POST /api/games/ID/forks", json!({"at": 1}), [401, 201, 201]),
            ("POST /api/games/ID/hint", Value::Null, [401, 403, 200]),
            ("POST /api/games/ID/analysis", Value::Null, [403, 403, 200]),
            ("PATCH /api/games/ID", json!({"name": "x"}), [401, 403, 200]),
            ("PUT /api/share", json!({"on": false}), [401, 403, 200]),
            ("GET /api/backup", Value::Null, [401, 403, 200]),
            ("DELETE /api/games/ID", Value::Null, [401, 403, 204]),
        ]
        .map(|(route, body, statuses)| (route.replace("ID", &id), body, statuses)),
    );
    for (route, body, statuses) in routes {
        for (key, expected) in ["", OTHER, &owner].into_iter().zip(statuses) {
            let body = if body.is_null() { String::new() } else { body.to_string() };
            let response = server.request(&route, key).body(body).send().await.unwrap();
            let (status, bytes) = (response.status(), response.bytes().await.unwrap());
            let reply = String::from_utf8_lossy(&bytes);
            assert_eq!(status, expected, "{route} with key {key:?}: {reply}");
            assert!(!reply.contains(&owner) && !reply.contains(OTHER), "{route} shows a key");
            let shows_seed = holds_number(&bytes, seed);
            assert!(key == owner || !shows_seed, "{route} shows the seed");
            // The owner's own files prove that the search can find it, as text and as bytes.
            let is_whole = route.ends_with(".json") || route.ends_with(".tfold");
            assert!(key != owner || !is_whole || shows_seed, "{route} lacks the seed");
            let is_listing = route == "GET /api/games" || route == "GET /api/lobby";
            assert!(key == owner || !is_listing || !reply.contains(&id), "{route} lists the game");
        }
    }
    server.stop("TERM").await;
    let log = String::from_utf8(home.read("log")).unwrap();
    assert!(log.contains("serving") && !log.contains(&owner) && !log.contains(OTHER));
    assert_eq!(home.path("data/key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(
        !home.read("data/games/db").windows(owner.len()).any(|bytes| bytes == owner.as_bytes())
    );
}

#[tokio::test]
async fn only_the_owner_plays() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"seed": "42"})).await;
    let mut player = server.play(&id, "a").await;
    player.perform(1, "LU-").await;
    let (mut other, state) =
        server.join(&id, json!({"t": "join", "key": OTHER, "client": "a"})).await;
    assert_eq!((&other.next().await["code"], &state["seed"]), (&json!("not_yours"), &Value::Null));
    for mut socket in [other, server.watch(&id).await] {
        for command in ["R", "-", "+"] {
            socket.commands(4, command).await;
            assert_eq!(socket.next().await["code"], "not_yours");
        }
    }
    assert_eq!(player.perform(4, "+").await[0]["ply"], 2);
}

#[tokio::test]
async fn others_get_recorded_spawns_until_the_game_is_over() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"size": "2x2", "seed": "7"})).await;
    let mut player = server.play(&id, "a").await;
    let export = async |key| {
        let file =
            server.request(&format!("GET /api/games/{id}/replay.tfold"), key).send().await.unwrap();
        tilefold_replay::read(&file.bytes().await.unwrap()).unwrap().game
    };
    player.perform(1, "LDU").await;
    assert_eq!(export(OTHER).await, export(ME).await.recorded());
    assert_ne!(export("").await, export(ME).await);
    player.perform(4, "D").await;
    assert_eq!(export("").await, export(ME).await);
    assert_eq!(server.get(&format!("/api/games/{id}"), "").await["seed"], "7");
}

#[tokio::test]
async fn foreign_origins_and_hosts_are_refused() {
    let home = Home::new();
    let server = home.serve_on(0, &["--public-url", "https://games.example"]).await;
    let (id, own) = (server.create(json!({})).await, format!("http://127.0.0.1:{}", server.port()));
    for (header, value, allowed) in [
        ("origin", &*own, true),
        ("origin", "tauri://localhost", true),
        ("origin", "https://games.example", true),
        ("origin", "http://games.example", false),
        ("origin", "https://evil.example", false),
        ("origin", "http://127.0.0.1:1", false),
        ("origin", "null", false),
        ("host", "localhost:1", true),
        ("host", "games.example", true),
        ("host", "evil.example", false),
        ("host", "127.0.0.1.evil.example", false),
    ] {
        let (status, _) = answer(server.request("POST /api/games", ME).header(header, value)).await;
        assert_eq!(status, if allowed { 201 } else { 403 }, "{header}: {value}");
        let mut request = server.socket_url(&id).into_client_request().unwrap();
        request.headers_mut().insert(header, value.parse().unwrap());
        match tokio_tungstenite::connect_async(request).await {
            Err(tungstenite::Error::Http(response)) => {
                assert!(!allowed && response.status() == 403)
            }
            result => assert!(allowed && result.is_ok(), "{header}: {value}"),
        }
    }
    let page = server.request("GET /", "").send().await.unwrap();
    assert_has(
        page.headers()["content-security-policy"].to_str().unwrap(),
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';",
    );
}

fn shared_port(share: &Value) -> Site {
    Site::new(&format!("http://127.0.0.1:{}", Site::new(share["url"].as_str().unwrap()).port()))
}

#[tokio::test]
async fn the_shared_port_takes_no_local_key_gives_no_backup_and_serves_no_metrics() {
    let (site, _server) = embedded(Default::default()).await;
    let phone = shared_port(&site.call("PUT /api/share", ME, json!({"on": true})).await.1);
    let id = site.create(json!({"seed": "42"})).await;
    let race = site.created("POST /api/races", ME, json!({})).await;
    let mut player = site.play(&id, "a").await;

    let game = format!("GET /api/games/{id}");
    for route in [&*game, "GET /api/me", "POST /api/games", "PUT /api/share", "PUT /api/key"] {
        let (status, error) = phone.call(route, ME, Value::Null).await;
        assert_eq!((status, &error["reason"]), (403, &json!("local_key_on_network")), "{route}");
        assert_has(&error["message"], "does not take the local key");
    }
    // No route reads a key from its query.
    assert_eq!(phone.call(&format!("GET /api/me?key={ME}"), "", Value::Null).await.0, 401);
    for path in [format!("games/{id}"), format!("races/{race}")] {
        let mut socket = phone.listen(&path).await;
        socket.send(json!({"t": "join", "key": ME, "client": "b"})).await;
        assert_eq!(socket.error().await["reason"], "local_key_on_network", "{path}");
        assert_eq!(socket.try_next().await, None);
    }
    assert_eq!(player.perform(1, "L").await[0]["t"], "frame", "the refused join took the seat");

    for path in ["/api/backup", "/metrics"] {
        for key in ["", OTHER, ME] {
            let (status, error) = phone.call(&format!("GET {path}"), key, Value::Null).await;
            assert_eq!(status, 403, "{path}");
            assert_has(&error["message"], &format!("does not serve {path}"));
        }
        site.get(path, ME).await;
    }

    let own = phone.created("POST /api/games", OTHER, json!({"seed": "42"})).await;
    let (mut guest, _) = phone.join(&own, json!({"t": "join", "key": OTHER, "client": "c"})).await;
    assert_eq!(guest.perform(1, "L").await[0]["t"], "frame");
}

#[tokio::test]
async fn sharing_opens_a_second_listener_and_switching_it_off_closes_its_connections() {
    let (site, _server) = embedded(Default::default()).await;
    assert_eq!(site.get("/api/me", ME).await["share"]["on"], false);
    let (_, share) = site.call("PUT /api/share", ME, json!({"on": true})).await;
    assert_has(&share["qr"], "<svg");
    assert_eq!(site.get("/api/me", ME).await["link_base"], share["url"]);
    assert_eq!(site.get("/api/me", OTHER).await["share"], Value::Null);

    let phone = shared_port(&share);
    assert_eq!(answer(phone.request("GET /", "").header("host", "evil.example")).await.0, 403);
    let id = site.create(json!({"seed": "42"})).await;
    let (mut away, mut at_home) = (phone.watch(&id).await, site.watch(&id).await);
    site.call("PUT /api/share", ME, json!({"on": false})).await;
    assert!(phone.request("GET /", "").send().await.is_err());
    assert_eq!(away.try_next().await, None);
    site.play(&id, "b").await.perform(1, "L").await;
    assert_eq!(at_home.next().await["t"], "frame");
}

//! Headers, compression, cookies, and the API's description of itself.

use std::collections::BTreeSet;

use crate::support::*;

#[tokio::test]
async fn the_page_is_compressed_and_a_weak_or_listed_tag_saves_sending_it_again() {
    let (site, _server) = embedded(Default::default()).await;
    let get = |name, value: &str| site.request("GET /", "").header(name, value).send();
    let (plain, packed) = (get("accept-encoding", "identity"), get("accept-encoding", "gzip, br"));
    let (plain, packed) = (plain.await.unwrap(), packed.await.unwrap());
    let tag = plain.headers()["etag"].to_str().unwrap().to_owned();
    assert_eq!(packed.headers()["content-encoding"], "gzip");
    assert!(packed.bytes().await.unwrap().len() < plain.bytes().await.unwrap().len());
    let strong = tag.trim_start_matches("W/");
    for (known, status) in
        [(&*tag, 304), (strong, 304), (&format!("\"a\", {tag}"), 304), ("\"a\"", 200)]
    {
        assert_eq!(get("if-none-match", known).await.unwrap().status(), status, "{known}");
    }
}

#[tokio::test]
async fn only_the_shell_and_a_file_of_the_present_version_may_be_kept() {
    let (site, _server) = embedded(Default::default()).await;
    let page = site.get("/", "").await;
    let main = page.as_str().unwrap().split('"').find(|it| it.ends_with("/main.js")).unwrap();
    for (path, keeping) in [
        (main, "max-age=31536000, immutable"),
        ("/main.js", "no-cache"),
        ("/", "private, max-age=2592000"),
        (main.trim_end_matches("main.js"), "no-cache"),
    ] {
        let response = site.request(&format!("GET {path}"), "").send().await.unwrap();
        assert_eq!(response.status(), 200, "{path}");
        assert_eq!(response.headers()["cache-control"], keeping, "{path}");
    }
    let older = site.request("GET /v/older/main.js", "").send().await.unwrap();
    assert_eq!(older.status(), 404);
    assert_eq!(older.headers()["cache-control"], "no-store");
}

#[tokio::test]
async fn the_desktop_window_may_read_answers_and_refusals_but_no_other_origin() {
    let (site, _server) = embedded(Default::default()).await;
    for (origin, allowed) in [("tauri://localhost", true), ("https://other.example", false)] {
        for route in ["OPTIONS /api/games", "GET /api/games", "GET /api/lobby"] {
            let response = site.request(route, "").header("origin", origin).send().await.unwrap();
            let reader = response.headers().get("access-control-allow-origin");
            assert_eq!(reader.map(|it| it.to_str().unwrap()), allowed.then_some(origin), "{route}");
            assert_eq!(response.headers()["x-content-type-options"], "nosniff");
        }
    }
}

#[tokio::test]
async fn a_key_is_kept_in_a_cookie_that_only_the_servers_own_page_can_read() {
    let (site, _server) = embedded(Default::default()).await;
    let key = "a key; with=odd \"marks\"";
    let kept = site.request("PUT /api/key", key).send().await.unwrap();
    let (cookie, terms) = kept.headers()["set-cookie"].to_str().unwrap().split_once("; ").unwrap();
    assert!(cookie.starts_with(&format!("tilefold_key_{}=", site.port())), "{cookie}");
    assert_eq!(terms, "Path=/api/key; Max-Age=34560000; HttpOnly; SameSite=Strict");
    for (header, value, status, found) in [
        ("sec-fetch-site", "same-origin", 200, json!(key)),
        ("host", "127.0.0.1:1", 200, Value::Null),
        ("sec-fetch-site", "same-site", 403, Value::Null),
        ("origin", "tauri://localhost", 403, Value::Null),
        ("origin", "http://127.0.0.1:1", 403, Value::Null),
    ] {
        let request = site.request("GET /api/key", "").header("cookie", format!("a=b; {cookie}"));
        let (got, body) = answer(request.header(header, value)).await;
        assert_eq!((got, &body["key"]), (status, &found), "{header}: {value}");
    }
    assert_eq!(site.get("/api/key", "").await, json!({"key": null}));
    // The cookie is no key: a page must read it and send it as one.
    assert_eq!(answer(site.request("GET /api/me", "").header("cookie", cookie)).await.0, 401);
}

#[tokio::test]
async fn a_link_is_drawn_as_a_qr_code_unless_it_is_too_long() {
    let (site, _server) = embedded(Default::default()).await;
    let (one, other) = (site.get("/api/qr?text=a", "").await, site.get("/api/qr?text=b", "").await);
    assert_has(&one, "<svg");
    assert_ne!(one, other);
    let (status, error) =
        site.call(&format!("GET /api/qr?text={:a<513}", ""), "", Value::Null).await;
    assert_eq!((status, &error["params"]), (413, &json!({"limit": 512})));
}

#[tokio::test]
async fn an_error_that_a_player_can_meet_has_a_reason() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.create(json!({"rules": "double"})).await;
    let replay =
        |moves| json!({"tilefold": 1, "seed": "1", "start": "1000000000000000", "moves": moves});
    for (route, body, reason, params) in [
        ("POST /api/games", json!({"seed": "1".repeat(24)}), "bad_seed", Value::Null),
        ("POST /api/games", json!({"size": "9x9"}), "bad_size", Value::Null),
        (
            "PATCH /api/games/ID",
            json!({"name": "x".repeat(41)}),
            "name_too_long",
            json!({"limit": 40}),
        ),
        (
            "POST /api/games",
            json!({"start": "11"}),
            "cell_count",
            json!({"expected": 16, "found": 2}),
        ),
        ("POST /api/replays", Value::Null, "file_empty", Value::Null),
        ("POST /api/replays", json!("Dear Sir"), "unknown_format", Value::Null),
        ("POST /api/replays", json!({"tilefold": 2}), "newer_format", Value::Null),
        ("POST /api/replays", replay("RX"), "bad_move", json!({"number": 2})),
        ("POST /api/replays", replay("L"), "bad_move", json!({"number": 1})),
        ("POST /api/replays", json!("23451679"), "not_square", json!({"cells": 8})),
        (
            "POST /api/games/ID/forks",
            json!({"at": 1}),
            "no_such_move",
            json!({"number": 1, "moves": 0}),
        ),
        ("GET /api/games/00000000000000000000", Value::Null, "no_game", Value::Null),
        ("POST /api/bots", json!({"pace": 0}), "bad_speed", Value::Null),
        ("GET /api/games/ID.", Value::Null, "no_game", Value::Null),
        ("GET /api/games/ID/replay.vrs", Value::Null, "verse_rules", Value::Null),
        (
            "GET /api/games/ID/replay.png?at=3",
            Value::Null,
            "no_such_move",
            json!({"number": 3, "moves": 0}),
        ),
    ] {
        let (_, error) = site.call(&route.replace("ID", &id), ME, body).await;
        assert_eq!((&error["reason"], &error["params"]), (&json!(reason), &params), "{error}");
    }
}

/// `GET /api/games/{id}?at=PLY` and `GET /api/games/{game}` both become `GET /api/games/{}`.
fn outline(route: &str) -> String {
    let parts = route.split('?').next().unwrap().split(['{', '}']);
    parts.step_by(2).collect::<Vec<_>>().join("{}")
}

#[tokio::test]
async fn the_description_has_the_routes_of_the_manual_and_the_server_has_each_of_them() {
    let (site, _server) = embedded(Default::default()).await;
    let description = site.get("/api/openapi.json", "").await;
    let mut described = BTreeSet::new();
    for (path, methods) in description["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let route = outline(&format!("{} {path}", method.to_uppercase()));
            let (status, body) = site.call(&route.replace("{}", "x"), "", Value::Null).await;
            assert!(status != 405 && !body.to_string().contains("no such route"), "{route}");
            described.insert(route);
        }
    }
    let manual = std::fs::read_to_string(repository().join("docs/protocol.md")).unwrap();
    let rows = manual.lines().filter_map(|line| line.split('|').nth(1));
    let quoted = rows.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    let documented: BTreeSet<_> = quoted.filter(|text| text.contains(" /")).map(outline).collect();
    assert_eq!(described, documented);

    let text = description.to_string();
    for reference in text.split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(description.pointer(pointer).is_some(), "{pointer} is not described");
    }
}

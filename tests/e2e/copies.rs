//! What a device has played without the server, by the rule for two copies.

use tilefold_protocol::ids_of_branch;
use tilefold_server::Limits;

use crate::support::*;

/// A copy of the game with seed 42, which the server last had after `saved`. `u` is an undo.
fn copy(branch: &str, saved: &str, commands: &str) -> Value {
    let command = |it| if it == 'u' { json!("Undo") } else { json!({"Move": [it, 100]}) };
    json!({
        "branch": branch,
        "log": {"seed": "42", "moves": saved, "ms": vec![100; saved.len()]},
        "commands": Vec::from_iter(commands.chars().map(command)),
        "origin": "standard",
        "played_at": "2026-03-01T12:00:00Z",
        "latest": true,
        "is_new": saved.is_empty(),
    })
}

fn first_id(branch: &str) -> String {
    ids_of_branch(&branch.parse().unwrap()).next().unwrap().to_string()
}

async fn send(site: &Site, id: &str, copy: Value) -> Value {
    site.ok(&format!("PUT /api/games/{id}/copy"), ME, copy).await
}

async fn moves(site: &Site, id: &str) -> Value {
    site.get(&format!("/api/games/{id}/replay.json"), ME).await["moves"].take()
}

#[tokio::test]
async fn a_copy_adds_nothing_or_extends_the_game_or_becomes_a_fork_and_only_once() {
    let (site, _server) = embedded(Limits::default()).await;
    let id = first_id("phone");
    let made = send(&site, &id, copy("phone", "", "LU")).await;
    assert_eq!((&made["game"]["id"], &made["game"]["origin"]), (&json!(id), &json!("standard")));
    assert_eq!(site.get("/api/me/game", ME).await["id"], id);
    let mut watcher = site.watch(&id).await;

    for _ in 0..2 {
        let game = send(&site, &id, copy("phone", "LU", "RDu")).await["game"].take();
        assert_eq!(json!([game["ply"], game["undos"], game["time"]]), json!([3, 1, 300]));
    }
    watcher.until(|message| message["t"] == "state" && message["ply"] == 3).await;
    assert_eq!(site.get("/api/stats", ME).await[0]["best"], 12);
    assert_eq!(send(&site, &id, copy("laptop", "L", "U")).await["ahead"], true);

    let fork = send(&site, &id, copy("laptop", "L", "D")).await["game"].take();
    assert_eq!(
        (&fork["origin"], &fork["parent"]),
        (&json!("fork"), &json!({"game": id, "ply": 1}))
    );
    // The answer was lost, and the device has played on.
    assert_eq!(send(&site, &id, copy("laptop", "L", "DR")).await["game"]["id"], fork["id"]);
    assert_eq!(moves(&site, fork["id"].as_str().unwrap()).await, "LDR");
    assert_eq!(moves(&site, &id).await, "LUR");
    assert_eq!(site.get("/api/games", ME).await["total"], 2);
}

#[tokio::test]
async fn the_server_believes_only_what_it_has_folded() {
    let (site, _server) = embedded(Limits::default()).await;
    let put = async |id: &str, key, body| {
        let (status, mut answer) = site.call(&format!("PUT /api/games/{id}/copy"), key, body).await;
        (status, answer["code"].take())
    };
    let id = first_id("a");
    assert_eq!(put(&id, ME, copy("a", "", "uL")).await, (400, json!("bad_request")));
    let mut untimed = copy("a", "LU", "");
    untimed["log"]["ms"] = json!([]);
    assert_eq!(put(&id, ME, untimed).await, (400, json!("bad_request")));

    // A head start does not count, and an id cannot be chosen.
    let mut head_start = copy("a", "", "L");
    head_start["log"]["start_score"] = json!(50_000);
    let game = send(&site, "00000000000000000000", head_start).await["game"].take();
    assert_eq!((&game["id"], &game["origin"]), (&json!(id), &json!("fork")));
    assert_eq!(put(&id, OTHER, copy("b", "", "L")).await, (403, json!("not_yours")));

    let race = site.created("POST /api/races", ME, json!({})).await;
    let entry = site.ok(&format!("POST /api/races/{race}/entries"), ME, json!({})).await;
    let entry = entry["id"].as_str().unwrap();
    assert_eq!(put(entry, ME, copy("c", "", "L")).await.1, "in_race");
    let log = site.get(&format!("/api/games/{entry}/log"), ME).await;
    assert_eq!((&log["log"]["seed"], &log["game"]["seed"]), (&Value::Null, &Value::Null));
}

#[tokio::test]
async fn a_request_that_arrives_after_a_later_one_makes_no_fork() {
    let (site, _server) = embedded(Limits::default()).await;
    let id = first_id("a");
    send(&site, &id, copy("a", "", "LUuD")).await;
    assert_eq!(send(&site, &id, copy("a", "", "LU")).await["game"]["id"], id);
    assert_eq!(moves(&site, &id).await, "LD");
}

#[tokio::test]
async fn a_file_that_was_imported_on_a_device_adds_no_game_that_the_library_has() {
    let (site, _server) = embedded(Limits::default()).await;
    let id = first_id("a");
    send(&site, &id, copy("a", "", "LURD")).await;
    let mut file = copy("phone", "LUR", "");
    (file["is_new"], file["origin"]) = (json!(true), json!("imported"));
    assert_eq!(send(&site, &first_id("phone"), file).await["game"]["id"], id);
    assert_eq!(site.get("/api/games", ME).await["total"], 1);
}

#[tokio::test]
async fn a_deleted_game_comes_back_only_with_new_moves_and_under_another_id() {
    let (site, _server) = embedded(Limits::default()).await;
    let id = first_id("a");
    send(&site, &id, copy("a", "", "LU")).await;
    site.call(&format!("DELETE /api/games/{id}?undoable=true"), ME, Value::Null).await;
    let route = format!("PUT /api/games/{id}/copy");
    assert_eq!(site.call(&route, ME, copy("a", "LU", "")).await.0, 404);
    let back = send(&site, &id, copy("a", "LU", "R")).await["game"].take();
    assert_eq!((back["id"] == id, &back["origin"]), (false, &json!("standard")));
    assert_eq!(moves(&site, back["id"].as_str().unwrap()).await, "LUR");
}

#[tokio::test]
async fn others_get_a_log_without_its_seed_or_its_undone_moves() {
    let (site, _server) = embedded(Limits::default()).await;
    let id = first_id("a");
    send(&site, &id, copy("a", "", "LURu")).await;
    let path = format!("/api/games/{id}/log");
    let (own, other) = (site.get(&path, ME).await, site.get(&path, OTHER).await);
    let shown = |it: &Value| json!([it["log"]["seed"], it["log"]["moves"], it["log"]["redo"]]);
    assert_eq!([shown(&own), shown(&other)], [json!(["42", "LUR", 1]), json!([null, "LU", 0])]);
    assert_eq!(other["log"]["spawns"].as_array().unwrap().len(), 2);
}

#[tokio::test]
async fn a_connection_from_before_a_copy_cannot_play_its_moves_again() {
    let (site, _server) = embedded(Limits::default()).await;
    let id = site.create(json!({"seed": "42"})).await;
    let mut late = site.play(&id, "phone").await;
    send(&site, &id, copy("phone", "", "LU")).await;
    assert_eq!(late.error().await["code"], "taken_over");
    late.commands(1, "LUR").await;
    assert_eq!(late.error().await["code"], "not_yours");
    assert_eq!(moves(&site, &id).await, "LU");
}

#[tokio::test]
async fn a_tile_that_was_made_and_undone_with_no_server_counts_for_my_bests() {
    let (site, _server) = embedded(Limits::default()).await;
    send(&site, &first_id("phone"), copy("phone", "", "LURDuuuuD")).await;
    let progress = site.get("/api/progress", ME).await;
    assert_eq!(progress["reached"].as_array().unwrap().last().unwrap()["exponent"], 3);
    assert_eq!(progress["best_splits"].as_array().unwrap().last().unwrap()["exponent"], 3);
}

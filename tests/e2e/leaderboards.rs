//! Ranked games, leaderboards and players' pages through the real server. A plain count of many
//! games is in `simulation/leaderboards.rs`.

use crate::support::*;

const THIRD: &str = "third-key-0123456789abcdef";
const BOARD: &str = "/api/leaderboard?size=8x8";

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Plays so many rounds of the arrows in a ranked game, gives up, and returns the game.
async fn ranked(site: &Site, key: &str, name: &str, rounds: usize) -> Value {
    let new = json!({"ranked": true, "size": "8x8", "name": name});
    let game = site.ok("POST /api/games", key, new).await;
    site.move_in(text(&game["id"]), key, &"LURD".repeat(rounds)).await;
    site.ok(&format!("POST /api/races/{}/resign", text(&game["race"])), key, Value::Null).await;
    site.game(text(&game["id"])).await
}

/// Each row's rank, name and game.
async fn rows(site: &Site) -> Value {
    let board = site.get(BOARD, "").await;
    let rows = board["rows"].as_array().unwrap().iter();
    rows.map(|row| json!([row["rank"], row["name"], row["game"]])).collect()
}

#[tokio::test]
async fn a_ranked_game_withholds_what_a_race_does_until_it_is_over() {
    let (site, _server) = embedded(Default::default()).await;
    for more in [json!({"seed": "1"}), json!({"start": "1100"}), json!({"bot": true})] {
        let mut new = json!({"ranked": true, "size": "2x2"});
        new.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        assert_eq!(site.call("POST /api/games", ME, new).await.1["reason"], "ranked_is_dealt");
    }
    let id = site.create(json!({"ranked": true, "size": "2x2", "name": "Mei"})).await;
    let mut socket = site.play(&id, "a").await;
    let mut first = Vec::new();
    let mut n = 1;
    while first.iter().all(|reply: &Value| reply["t"] != "frame") {
        first = socket.perform(n, &"LURD"[n as usize - 1..][..1]).await;
        n += 1;
    }
    assert_eq!(first[0]["time"], 0, "the client's own time is not taken");
    assert_eq!(socket.perform(n, "-").await[0]["t"], "blocked");
    let game = site.game(&id).await;
    assert_eq!(json!([game["ranked"], game["seed"]]), json!([true, null]));
    assert!(site.get(&format!("/api/games/{id}/replay.json"), ME).await["seed"].is_null());
    for help in ["hint", "analysis", "forks"] {
        let reply = site.call(&format!("POST /api/games/{id}/{help}"), ME, json!({"at": 0})).await;
        assert_eq!(reply.1["code"], "in_race", "{help}");
    }
    let entries = format!("POST /api/races/{}/entries", text(&game["race"]));
    assert_eq!(site.call(&entries, OTHER, json!({})).await.1["reason"], "race_full");
    let board = async || site.get("/api/leaderboard?size=2x2&period=week", ME).await;
    assert_eq!(board().await["total"], 0);

    // Deleting it by mistake ends nothing.
    site.ok(&format!("DELETE /api/games/{id}?undoable=true"), ME, Value::Null).await;
    site.ok(&format!("POST /api/games/{id}/undelete"), ME, Value::Null).await;
    site.move_in(&id, ME, &"LURD".repeat(40)).await;
    let (game, row) = (site.game(&id).await, board().await["rows"][0].take());
    assert!(game["seed"].is_string() && game["over"] == true);
    assert_eq!(
        json!([row["rank"], row["name"], row["score"], row["time"], row["game"], row["mine"]]),
        json!([1, "Mei", game["score"], game["time"], id, true])
    );
    assert_eq!(site.get("/api/races", ME).await["total"], 0);
    for bad in ["by=256", "by=1000", "period=year", "limit=1001"] {
        assert_eq!(site.call(&format!("GET /api/leaderboard?{bad}"), "", Value::Null).await.0, 400);
    }
}

/// Games are played on `home`, and every change must show on `away` at once.
async fn keep_a_leaderboard(home: &Site, away: &Site) {
    assert_eq!(rows(away).await, json!([]));
    let small = ranked(home, ME, "Mei", 3).await["id"].take();
    let theirs = ranked(home, OTHER, "<b>Li", 20).await["id"].take();
    let third = ranked(home, THIRD, "Mei", 50).await["id"].take();
    assert_eq!(
        rows(away).await,
        json!([[1, "Mei", third], [2, "<b>Li", theirs], [3, "Mei", small]])
    );
    let page = away.get(&format!("{BOARD}&limit=1"), ME).await;
    let [first, own] = [0, 1].map(|i| &page["rows"][i]);
    assert_eq!(json!([page["total"], own["rank"], own["mine"]]), json!([3, 3, true]));
    assert_ne!(first["player"], own["player"]);

    let large = ranked(home, ME, "", 200).await["id"].take();
    let placings = away.get(&format!("/api/leaderboard/games/{}", text(&large)), "").await;
    let climbed = json!({"by": "score", "period": "all", "rank": 1, "total": 3, "rank_without": 3});
    assert_eq!(placings["placings"][0], climbed);
    let timeline = home.get(&format!("/api/games/{}/timeline", text(&large)), "").await;
    let split = timeline["splits"].as_array().unwrap().iter().find(|it| it["exponent"] == 9);
    let quickest = away.get(&format!("{BOARD}&by=512"), "").await;
    assert_eq!(
        json!([quickest["total"], quickest["rows"][0]["time"]]),
        json!([1, split.unwrap()["time"]])
    );

    home.ok("PUT /api/me/name", ME, json!({"name": "Ada"})).await;
    let take_off = format!("DELETE /api/leaderboard/games/{}", text(&large));
    assert_eq!(home.call(&take_off, OTHER, Value::Null).await.0, 403);
    home.ok(&take_off, ME, Value::Null).await;
    assert_eq!(rows(away).await[2], json!([3, "Ada", small]));
    home.pair(ME, THIRD).await;
    assert_eq!(rows(away).await, json!([[1, "Ada", third], [2, "<b>Li", theirs]]));
    // A link to either player's page leads to the one that they have become.
    let page = away.get(&format!("/api/players/{}", text(&first["player"])), "").await;
    assert_eq!(json!([page["player"], page["bests"][0]["game"]]), json!([own["player"], third]));
    home.ok(&format!("DELETE /api/games/{}", text(&third)), ME, Value::Null).await;
    assert_eq!(rows(away).await, json!([[1, "<b>Li", theirs], [2, "Ada", small]]));
}

#[tokio::test]
async fn a_leaderboard_follows_its_games_through_a_kill_a_repair_and_a_restore() {
    let (home, elsewhere, friend) = (Home::new(), Home::new(), Home::new());
    let server = home.serve().await;
    keep_a_leaderboard(&server, &server).await;
    ranked(&server, &home.key(), "Sam", 100).await;
    let kept = rows(&server).await;
    server.kill().await;
    let server = home.serve().await;
    assert_eq!(rows(&server).await, kept);
    server.stop("TERM").await;
    home.write("data/games/db", "this is no database");
    let server = home.serve().await;
    assert!(server.get("/api/me", &home.key()).await["repair"].is_object());
    assert_eq!(rows(&server).await, kept);

    home.ok("backup saved").await;
    let restore = format!("restore {}", home.path("saved").display());
    elsewhere.ok(&restore).await;
    assert_eq!(rows(&*elsewhere.serve().await).await, kept);
    friend.ok("list").await;
    friend.ok(&format!("{restore} --games-only")).await;
    assert_eq!(rows(&*friend.serve().await).await, json!([]));
}

#[tokio::test]
async fn a_leaderboard_is_the_same_on_two_servers() {
    let (home, database) = (Home::new(), Database::new());
    let args = ["--postgres", &database.url()];
    let (a, b) = (home.serve_on(0, &args).await, home.serve_on(0, &args).await);
    keep_a_leaderboard(&a, &b).await;
    let player = a.get("/api/me", OTHER).await["player"].take();
    home.ok(&format!("leaderboard remove-player {} --postgres {}", text(&player), args[1])).await;
    for site in [&a, &b] {
        assert_eq!(site.get(BOARD, "").await["total"], 1);
    }
}

#[tokio::test]
async fn whoever_runs_the_server_removes_a_row_or_a_player() {
    let home = Home::new();
    let server = home.serve().await;
    let small = ranked(&server, OTHER, "\u{1b}[2JLi", 2).await["id"].take();
    let large = ranked(&server, OTHER, "", 30).await["id"].take();
    let player = server.get("/api/me", OTHER).await["player"].take();
    let (player, show) = (text(&player), "leaderboard show --size 8x8");
    assert_has(home.ok(show).await, &format!(r"{}  {player}  \u{{1b}}[2JLi", text(&large)));
    home.ok(&format!("leaderboard remove-game {}", text(&large))).await;
    assert_has(home.ok(show).await, text(&small));

    let bar = format!("DELETE /api/leaderboard/players/{player}");
    assert_eq!(server.call(&bar, ME, Value::Null).await.1["reason"], "local_only");
    home.ok(&format!("leaderboard remove-player {player}")).await;
    let later = ranked(&server, OTHER, "", 20).await["id"].take();
    assert_eq!(rows(&server).await, json!([]));
    assert_eq!(server.call(&format!("GET /api/players/{player}"), "", Value::Null).await.0, 404);
    server.stop("TERM").await;
    home.ok(&format!("leaderboard readmit-player {player}")).await;
    assert_has(home.ok(show).await, text(&later));
    assert_has(
        home.fails(&format!("leaderboard remove-player {}", text(&later))).await,
        "no player",
    );
}

#[tokio::test]
async fn only_a_listed_race_can_be_found_and_is_on_its_players_pages() {
    let (site, _server) = embedded(Default::default()).await;
    let page = format!("GET /api/players/{}", text(&site.get("/api/me", OTHER).await["player"]));
    for listed in [false, true] {
        let new = json!({"size": "8x8", "listed": listed, "title": "Friday"});
        let race = site.created("POST /api/races", ME, new).await;
        site.ok(&format!("POST /api/races/{race}/entries"), ME, json!({})).await;
        let game = site.race_in(&race, OTHER).await;
        let current = site.get("/api/listed-races", "").await["current"].take();
        assert_eq!(current[0]["id"] == race, listed);
        site.ok(&format!("POST /api/races/{race}/finish"), ME, Value::Null).await;
        let finished = site.get("/api/listed-races", "").await["finished"].take();
        assert_eq!(finished[0]["standings"][0]["game"] == game, listed);
        let (status, page) = site.call(&page, "", Value::Null).await;
        assert_eq!(status, if listed { 200 } else { 404 });
        assert_eq!(page["podiums"][0]["standings"][0]["game"] == game, listed);
        assert!(page["podiums"][1].is_null());
    }
    let empty = site.created("POST /api/races", ME, json!({"listed": true})).await;
    site.ok(&format!("DELETE /api/races/{empty}"), ME, Value::Null).await;
    assert_eq!(site.get("/api/listed-races", "").await["current"], json!([]));
}

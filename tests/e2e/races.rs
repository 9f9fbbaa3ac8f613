//! Races through the real server. Those that need a clock are in `simulation/race_cases.rs`.

use tilefold_protocol::{RaceInfo, RaceMessage};
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::support::*;

const THIRD: &str = "third-key-0123456789abcdef";

/// On a 2x2 board, this ends any game.
const TO_THE_END: usize = 40;

async fn post(site: &Site, race: &str, action: &str, key: &str) -> (u16, Value) {
    site.call(&format!("POST /api/races/{race}/{action}"), key, Value::Null).await
}

async fn read(site: &Site, race: &str, key: &str) -> Value {
    site.get(&format!("/api/races/{race}"), key).await
}

async fn enter(site: &Site, race: &str, key: &str, name: &str) -> String {
    site.created(&format!("POST /api/races/{race}/entries"), key, json!({"name": name})).await
}

async fn seat(site: &Site, game: &str, key: &str) -> Socket {
    let (mut socket, _) = site.join(game, json!({"t": "join", "key": key, "client": "a"})).await;
    assert_eq!(socket.next().await["t"], "saved");
    socket
}

async fn until_state(site: &Site, race: &str, state: &str) {
    until(state, async || read(site, race, "").await["state"] == state).await;
}

fn own(race: &Value) -> &Value {
    race["standings"].as_array().unwrap().iter().find(|row| row["mine"] == true).unwrap()
}

/// Follows a race's socket until `holds`.
async fn spectate(
    socket: &mut Socket,
    shown: &mut Option<RaceInfo>,
    holds: impl Fn(&Value) -> bool,
) {
    let deadline = std::time::Instant::now() + PATIENCE;
    while !holds(&json!(shown)) {
        assert!(std::time::Instant::now() < deadline, "it stayed at {shown:?}");
        match serde_json::from_value(socket.next().await).unwrap() {
            RaceMessage::Race(race) => *shown = Some(*race),
            RaceMessage::Boards(boards) => shown.as_mut().unwrap().apply(boards),
            other => panic!("{other:?}"),
        }
    }
}

/// The host is on `home`; the other entrant and the spectator are on `away`.
async fn run_a_live_race(home: &Site, away: &Site) {
    let race = home.created("POST /api/races", ME, json!({"live": true, "size": "2x2"})).await;
    let (mut spectator, mut shown) = (away.listen(&format!("races/{race}")).await, None);
    assert_eq!(post(home, &race, "start", ME).await.1["reason"], "no_entrants");
    let mine = enter(home, &race, ME, "Mei").await;
    let theirs = enter(away, &race, OTHER, "<b>Li</b>").await;
    let (status, again) = post(home, &race, "entries", OTHER).await;
    assert_eq!((status, &again["id"], &again["race"]), (200, &json!(theirs), &json!(race)));
    spectate(&mut spectator, &mut shown, |race| race["entrants"] == 2).await;

    let (mut me, mut them) = (seat(home, &mine, ME).await, seat(away, &theirs, OTHER).await);
    let all_blocked = |replies: Vec<Value>| replies.iter().all(|reply| reply["t"] == "blocked");
    assert!(all_blocked(me.perform(1, "LURD").await));
    assert_eq!(post(away, &race, "start", OTHER).await.0, 403);
    let (one, two) = tokio::join!(post(home, &race, "start", ME), post(away, &race, "start", ME));
    assert_eq!((one.0, two.0), (200, 200));
    assert_eq!(post(away, &race, "entries", THIRD).await.1["reason"], "race_started");
    until_state(home, &race, "running").await;
    until_state(away, &race, "running").await;
    assert_eq!(read(home, &race, "").await["starts_at"], read(away, &race, "").await["starts_at"]);

    // The tiles are the server's choice, and may allow any one of the four.
    let frames = me.perform(5, "LURD").await;
    assert!(all_blocked(me.perform(9, "-+").await));
    let frame = frames.iter().rfind(|reply| reply["t"] == "frame").unwrap();
    let shows_move = |race: &Value| {
        let is_it = |row: &Value| ["ply", "cells", "time"].iter().all(|it| row[it] == frame[it]);
        race["standings"].as_array().unwrap().iter().any(is_it)
    };
    spectate(&mut spectator, &mut shown, shows_move).await;
    me.perform(11, &"LURD".repeat(TO_THE_END)).await;
    assert_eq!(read(away, &race, "").await["state"], "running");
    them.perform(1, &"LURD".repeat(TO_THE_END)).await;

    // The same moves on the same tiles make the same score, and so one rank.
    spectate(&mut spectator, &mut shown, |race| race["state"] == "finished").await;
    let end = read(home, &race, "").await;
    assert_eq!(json!(shown)["standings"], end["standings"]);
    let game = home.game(&mine).await;
    for row in end["standings"].as_array().unwrap() {
        assert_eq!(
            json!([row["rank"], row["score"], row["done"]]),
            json!([1, game["score"], true])
        );
    }

    assert_eq!(post(away, &race, "rematch", OTHER).await.0, 403);
    let (status, next) = post(home, &race, "rematch", ME).await;
    assert_eq!((status, &next["state"], &next["size"]), (201, &json!("waiting"), &json!("2x2")));
    let (status, same) = post(away, &race, "rematch", ME).await;
    assert_eq!((status, &same["id"]), (200, &next["id"]));
    spectate(&mut spectator, &mut shown, |race| race["rematch"] == next["id"]).await;
    let next = next["id"].as_str().unwrap();
    let new_game = enter(away, next, OTHER, "Li").await;
    post(home, next, "finish", ME).await;
    until("the seed is shown", async || home.game(&new_game).await["seed"].is_string()).await;
    assert_ne!(home.game(&new_game).await["seed"], game["seed"]);
    let list = away.get("/api/races", OTHER).await;
    assert_eq!(
        json!([list["total"], list["races"][0]["id"], own(&list["races"][1])["rank"]]),
        json!([2, next, 1])
    );
}

#[tokio::test]
async fn a_live_race_runs_from_its_link_to_its_result_and_a_rematch() {
    let home = Home::new();
    let server = home.serve().await;
    run_a_live_race(&server, &server).await;
}

#[tokio::test]
async fn a_live_race_runs_across_two_servers() {
    let (home, database) = (Home::new(), Database::new());
    let args = ["--postgres", &database.url()];
    let (a, b) = (home.serve_on(0, &args).await, home.serve_on(0, &args).await);
    run_a_live_race(&a, &b).await;
}

#[tokio::test]
async fn an_open_race_withholds_the_seed_the_boards_and_help_on_every_route() {
    let home = Home::new();
    let server = home.serve().await;
    let seed = 0x1234_5678_9abc_def0_u64;
    let from = server.created("POST /api/games", THIRD, json!({"seed": seed.to_string()})).await;
    let race = server.created("POST /api/races", THIRD, json!({"from": from})).await;
    let (mine, theirs) =
        (enter(&server, &race, ME, "a").await, enter(&server, &race, OTHER, "b").await);
    server.call(&format!("PATCH /api/games/{theirs}"), OTHER, json!({"public": true})).await;
    let mut players = [seat(&server, &mine, ME).await, seat(&server, &theirs, OTHER).await];
    for player in &mut players {
        player.perform(1, "LURD").await;
    }
    let reads = ["", "/frames?from=0&count=9", "/storyboard", "/timeline", "/standing"];
    let exports = ["json", "tfold", "vrs", "html", "png", "gif"].map(|it| format!("/replay.{it}"));
    let mut routes: Vec<_> = reads
        .into_iter()
        .chain(exports.iter().map(|it| &**it))
        .map(|tail| format!("GET /api/games/{mine}{tail}"))
        .collect();
    routes.extend(["games", "races", "me", "lobby", "stats"].map(|it| format!("GET /api/{it}")));
    routes.extend(["", "/pace"].map(|tail| format!("GET /api/races/{race}{tail}")));
    routes.extend([format!("POST /api/races/{race}/entries"), format!("PATCH /api/games/{mine}")]);

    // What happens first, and then: may I take help, see the other's game, and see the seed?
    for (event, key, helped, sees_other, sees_seed) in [
        ("entries", ME, false, false, false),
        ("resign", ME, true, true, false),
        ("finish", THIRD, true, true, true),
    ] {
        assert_eq!(post(&server, &race, event, key).await.0, 200);
        let mut answers = Vec::new();
        for route in &routes {
            let response = server.request(route, ME).send().await.unwrap();
            assert_eq!(response.status(), 200, "{route}");
            answers.push((route.clone(), response.bytes().await.unwrap().to_vec()));
        }
        let mut socket = server.listen(&format!("races/{race}")).await;
        socket.send(json!({"t": "join", "key": ME})).await;
        let is_mine = |race: &Value| race.to_string().contains("\"mine\":true");
        answers.push(("the race's socket".into(), socket.until(is_mine).await.to_string().into()));
        let state = server.join(&mine, json!({"t": "join"})).await.1;
        answers.push(("the game's socket".into(), state.to_string().into()));
        let holding = |forms: &[&[u8]]| -> Vec<&String> {
            let has = |bytes: &[u8]| {
                forms.iter().any(|form| bytes.windows(form.len()).any(|it| it == *form))
            };
            answers.iter().filter(|(_, bytes)| has(bytes)).map(|(route, _)| route).collect()
        };
        let with_seed = holding(&[seed.to_string().as_bytes(), &seed.to_le_bytes()]);
        assert_eq!(!with_seed.is_empty(), sees_seed, "after {event}: {with_seed:?}");
        let with_other = holding(&[theirs.as_bytes()]);
        assert_eq!(with_other.len() >= 3, sees_other, "after {event}: {with_other:?}");
        assert!((sees_other || with_other.is_empty()) && holding(&[from.as_bytes()]).is_empty());
        let public = read(&server, &race, "").await.to_string();
        assert_eq!((public.contains(&mine), public.contains("cells")), (sees_seed, sees_seed));
        for help in ["hint", "analysis", "forks"] {
            let (status, reply) =
                server.call(&format!("POST /api/games/{mine}/{help}"), ME, json!({"at": 0})).await;
            assert_eq!((status == 403, reply["code"] == "in_race"), (!helped, !helped), "{help}");
        }
        // A race made from this game would finish when its host liked, and tell the seed.
        let copy = server.call("POST /api/races", ME, json!({"from": mine})).await.0;
        assert_eq!(copy, if sees_seed { 201 } else { 403 });
    }
}

#[tokio::test]
async fn a_challenge_has_the_tiles_and_the_pace_of_its_game_and_one_attempt() {
    let (site, _server) = embedded(Default::default()).await;
    let from = site.create(json!({"size": "5x5", "seed": "7", "name": "Mei"})).await;
    let mut host = site.play(&from, "a").await;
    let frames = host.perform(1, &"LURD".repeat(5)).await;
    let frames: Vec<_> = frames.iter().filter(|reply| reply["t"] == "frame").collect();
    let unaided = &frames[frames.len() - 1]["score"];
    site.call(&format!("POST /api/games/{from}/hint"), ME, Value::Null).await;
    host.perform(21, &"LURD".repeat(5)).await;
    assert_eq!(site.call("POST /api/races", OTHER, json!({"from": from})).await.0, 403);
    let race = site.created("POST /api/races", ME, json!({"from": from})).await;
    assert_eq!(read(&site, &race, "").await["to_beat"], json!({"name": "Mei", "score": unaided}));
    let again = site.created("POST /api/races", ME, json!({"from": from})).await;
    let challenger = own(&read(&site, &again, ME).await).clone();
    assert_eq!(
        json!([again, challenger["name"], challenger["done"], challenger["score"]]),
        json!([race, "Mei", true, unaided])
    );
    let pace = site.get(&format!("/api/races/{race}/pace"), "").await["scores"].clone();
    assert!(frames.iter().zip(1..).all(|(frame, ply)| pace[ply] == frame["score"]), "{pace}");
    assert_eq!(pace.as_array().unwrap().last(), Some(unaided));

    let game = enter(&site, &race, OTHER, "Li").await;
    let mut friend = seat(&site, &game, OTHER).await;
    friend.send(json!({"t": "move", "n": 1, "dir": frames[0]["dir"], "ms": 9999})).await;
    let first = friend.next().await;
    assert_eq!((&first["cells"], &first["time"]), (&frames[0]["cells"], &json!(0)));
    friend.until(|message| message["t"] == "saved").await;
    let records = site.get("/api/stats/races", OTHER).await;
    assert_eq!(json!([records[0]["size"], records[0]["games"]]), json!(["5x5", 1]));
    assert_eq!(
        [site.get("/api/stats", OTHER).await, site.get("/api/stats/races", ME).await],
        [json!([]), json!([])]
    );
    site.call(&format!("DELETE /api/games/{game}"), OTHER, Value::Null).await;
    let row = own(&read(&site, &race, OTHER).await).clone();
    assert_eq!(json!([row["name"], row["done"], row["game"]]), json!(["Li", true, null]));
    assert_eq!(row["rank"], 2, "the challenger stays ahead");
    assert_eq!(post(&site, &race, "entries", OTHER).await.1["reason"], "attempt_deleted");
}

#[tokio::test]
async fn a_bad_race_a_late_entry_and_a_removed_entrant_are_refused_with_the_cause() {
    let (site, _server) = embedded(Default::default()).await;
    for (new, reason) in [
        (json!({"goal": {"tile": 500}}), "bad_goal"),
        (json!({"goal": {"tile": 4}}), "bad_goal"),
        (json!({"goal": {"tile": 64}, "size": "2x2"}), "bad_goal"),
        (json!({"goal": {"tile": 4096}, "rules": "sprint"}), "bad_goal"),
        (json!({"goal": {"seconds": 0}}), "bad_goal"),
        (json!({"goal": {"seconds": -1}}), "bad_goal"),
        (json!({"goal": {"laps": 3}}), "bad_goal"),
        (json!({"goal": {"tile": 8, "seconds": 1}}), "bad_goal"),
        (json!({"title": "x".repeat(81)}), "title_too_long"),
    ] {
        let (status, error) = site.call("POST /api/races", ME, new.clone()).await;
        assert_eq!((status, &error["reason"]), (400, &json!(reason)), "{new}: {error}");
    }
    for (route, reason) in [
        ("races/x", "no_race"),
        ("daily?date=2026-02-30", "bad_date"),
        ("daily?date=9999-01-01", "no_race"),
    ] {
        assert_eq!(
            site.call(&format!("GET /api/{route}"), "", Value::Null).await.1["reason"],
            reason
        );
    }

    let race = site.created("POST /api/races", ME, json!({"live": true})).await;
    let keys: Vec<_> = (0..110).map(|n| format!("{OTHER}-{n}")).collect();
    let entries = keys.iter().map(|key| post(&site, &race, "entries", key));
    let replies = futures_util::future::join_all(entries).await;
    let refused: Vec<_> = replies.iter().filter(|(status, _)| *status != 201).collect();
    assert_eq!((refused.len(), &refused[0].1["params"]), (10, &json!({"limit": 100})));

    let key = &keys[replies.iter().position(|(status, _)| *status == 201).unwrap()];
    let entrant = own(&read(&site, &race, key).await)["entrant"].as_str().unwrap().to_owned();
    let remove = format!("DELETE /api/races/{race}/entries/{entrant}");
    assert_eq!(site.call(&remove, key, Value::Null).await.1["reason"], "host_only");
    assert_eq!(site.call(&remove, ME, Value::Null).await.0, 204);
    assert_eq!(post(&site, &race, "entries", key).await.1["reason"], "removed_from_race");
    enter(&site, &race, THIRD, "").await;
    assert!(!read(&site, &race, key).await.to_string().contains(&entrant));
}

#[tokio::test]
async fn bots_and_a_ghost_race_at_their_own_pace_and_outlive_a_kill() {
    let (home, elsewhere) = (Home::new(), Home::new());
    let server = home.serve().await;
    let new = json!({"live": true, "goal": {"tile": 32}});
    let race = server.created("POST /api/races", ME, new).await;
    let bots = format!("POST /api/races/{race}/bots");
    let (_, none) = server.call(&bots, ME, json!({"strength": "ghost"})).await;
    assert_eq!(none["reason"], "no_best_game");
    let best = server.create(json!({})).await;
    server.play(&best, "a").await.perform(1, "LURD").await;
    for strength in ["easy", "medium", "hard", "ghost"] {
        server.created(&bots, ME, json!({"strength": strength})).await;
    }
    let mine = enter(&server, &race, ME, "Mei").await;
    let waiting = post(&server, &race, "start", ME).await.1;
    for row in waiting["standings"].as_array().unwrap() {
        assert_eq!((&row["ply"], row["game"].is_string()), (&json!(0), row["mine"] == true));
    }
    until_state(&server, &race, "running").await;
    let moves = seat(&server, &mine, ME).await.perform(1, "LURD").await;
    let frame = moves.iter().rfind(|reply| reply["t"] == "frame").unwrap();
    server.kill().await;

    let server = home.serve().await;
    let moved = |row: &Value| row["ply"] != 0;
    until("every bot has moved", async || {
        read(&server, &race, "").await["standings"].as_array().unwrap().iter().all(moved)
    })
    .await;
    let running = read(&server, &race, ME).await;
    assert_eq!(
        (&running["starts_at"], &own(&running)["cells"]),
        (&waiting["starts_at"], &frame["cells"])
    );
    let end = post(&server, &race, "resign", ME).await.1;
    assert_eq!(end["state"], "finished");
    for row in end["standings"].as_array().unwrap() {
        let game = server.game(row["game"].as_str().unwrap()).await;
        assert_eq!(
            json!([row["score"], row["time"], row["done"]]),
            json!([game["score"], game["time"], true])
        );
        assert!(row["bot"] != "hard" || row["reached"] == true, "{row}");
        assert!(row["bot"] != "ghost" || row["cells"] == server.game(&best).await["cells"]);
    }
    assert_eq!(server.get("/api/games", ME).await["total"], 2);
    assert_eq!(post(&server, &race, "rematch", ME).await.1["entrants"], 4);

    home.ok("backup saved").await;
    elsewhere.ok(&format!("restore {}", home.path("saved").display())).await;
    let restored = elsewhere.serve().await;
    assert_eq!(read(&restored, &race, ME).await["standings"], end["standings"]);
    assert_eq!(restored.game(&mine).await["race"], race);
}

#[tokio::test]
async fn the_daily_can_be_entered_and_watched_in_a_terminal() {
    let home = Home::new();
    let server = home.serve().await;
    // Around midnight, the day may end between two requests.
    let (daily, game) = loop {
        let daily = server.get("/api/daily", "").await;
        let route = format!("POST /api/races/{}/entries", daily["id"].as_str().unwrap());
        if let (201, game) = server.call(&route, ME, json!({"name": "\u{1b}[2JMei"})).await {
            break (daily, game);
        }
        assert_ne!(server.get("/api/daily", "").await["id"], daily["id"]);
    };
    assert_eq!(server.get("/api/daily?date=2024-02-29", "").await["state"], "finished");

    let link = format!("{}#/r/{}", server.url, daily["id"].as_str().unwrap());
    let mut child = home.command(program()).args(["watch", &link]).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut sees = async |text: &str| {
        let find = async { while !lines.next_line().await.unwrap().unwrap().contains(text) {} };
        tokio::time::timeout(PATIENCE, find).await.expect(text);
    };
    sees(r"\u{1b}[2JMei").await;
    let route = format!("PATCH /api/games/{}", game["id"].as_str().unwrap());
    server.call(&route, ME, json!({"name": "Li"})).await;
    sees("  Li").await;
}

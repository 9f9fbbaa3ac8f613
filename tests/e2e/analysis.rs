//! Advice on any board, and analyses that are stored with their game.

use crate::support::*;

async fn analyse(site: &Site, id: &str, key: &str) -> Vec<Value> {
    let answer = site.request(&format!("POST /api/games/{id}/analysis"), key).send().await.unwrap();
    answer.text().await.unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

#[tokio::test]
async fn an_analysis_comes_first_as_a_draft_and_is_stored_until_its_game_changes() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"size": "5x5", "seed": "3"})).await;
    server.play(&id, "a").await.perform(1, &"LURD".repeat(75)).await;
    let route = format!("GET /api/games/{id}/analysis/stored");
    assert_eq!(server.call(&route, ME, Value::Null).await.0, 404);

    let lines = analyse(&server, &id, ME).await;
    let (review, progress) = lines.split_last().unwrap();
    let drafts: Vec<_> =
        progress.iter().filter_map(|line| line["draft"]["moves"].as_array()).collect();
    assert_eq!(
        Vec::from_iter(drafts.iter().map(|moves| json!(moves.len()))),
        [progress[0]["total"].clone()]
    );
    assert_eq!(review["coach"], tilefold_coach::VERSION);

    server.stop("TERM").await;
    let server = home.serve().await;
    assert_eq!(server.call(&route, ME, Value::Null).await, (200, review.clone()));
    assert_eq!(analyse(&server, &id, ME).await, std::slice::from_ref(review));
    assert_eq!(server.game(&id).await["hints"], 1, "only the first counts as a hint");
    assert_eq!(server.call(&route, OTHER, Value::Null).await.0, 403, "the game is in play");

    let (mut player, state) =
        server.join(&id, json!({"t": "join", "key": ME, "client": "b"})).await;
    player.perform(state["n"].as_u64().unwrap() + 1, "-").await;
    assert_eq!(server.call(&route, ME, Value::Null).await.0, 404);
}

#[tokio::test]
async fn advice_holds_the_tiles_that_are_asked_for_or_says_why_it_cannot() {
    let (site, _server) = embedded(Default::default()).await;
    let ask = async |cells: &str, held: &[usize]| loop {
        let (_, advice) =
            site.call("POST /api/advice", "", json!({"cells": cells, "held": held})).await;
        if advice["solving"] != true {
            break advice;
        }
    };
    let held = [0, 1, 2, 4, 5, 6, 8, 9, 10];
    let advice = ask("eda1cb9187611111", &held).await;
    assert_eq!(
        json!([advice["held"], advice["tile"], advice["moves"]["L"]["chance"]]),
        json!([held, 128, 0.8059])
    );
    assert_eq!(ask("eda1cb9187611111", &[2]).await["reason"], "bad_held");
    assert_eq!(ask("edcb900000000011", &[0, 1, 2, 3, 4]).await["reason"], "too_large_to_solve");
}

#[tokio::test]
async fn a_table_that_does_not_fit_the_bound_on_memory_is_not_solved_and_the_search_answers() {
    let home = Home::new();
    let server = home.serve_on(0, &["--max-memory", "64"]).await;
    let peak_mib = || {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", server.child.id().unwrap()));
        let kib = status
            .unwrap()
            .split_once("VmHWM:")
            .unwrap()
            .1
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<usize>();
        kib.unwrap() / 1024
    };
    let method = async |rules: &str, size: &str, cells: &str| {
        let body = json!({"rules": rules, "size": size, "cells": cells});
        let ask = async || server.call("POST /api/advice", "", body.clone()).await.1;
        until("the solver is done", async || ask().await["solving"] == false).await;
        ask().await["method"].clone()
    };
    assert_eq!(method("classic", "2x3", "110000").await, "exact");
    let before = peak_mib();
    for (rules, size, cells) in [
        ("classic", "2x4", "11000000"),
        ("sprint", "4x2", "11000000"),
        ("classic", "3x3", "110000000"),
    ] {
        assert_eq!(method(rules, size, cells).await, "search", "{rules} {size}");
    }
    let id = server.create(json!({"size": "3x3", "seed": "3"})).await;
    server.play(&id, "a").await.perform(1, "LURD").await;
    assert_eq!(analyse(&server, &id, ME).await.last().unwrap()["provisional"], true);
    let stored = format!("GET /api/games/{id}/analysis/stored");
    assert_eq!(server.call(&stored, ME, Value::Null).await.0, 404);
    assert!(peak_mib() - before <= 64, "{before} MiB, and then {}", peak_mib());
    let id = server.import(&long_replay(20_000)).await;
    assert_eq!(server.game(&id).await["ply"], 20_000);
}

#[tokio::test]
async fn a_drill_is_judged_by_its_own_goal_and_a_poor_move_has_lines_to_show() {
    let (site, _server) = embedded(Default::default()).await;
    let post = async |path: &str, body| site.call(&format!("POST /api/{path}"), "", body).await;
    let drill = json!({"cells": "edcb789a65431101", "goal": {"tile": 32768}});
    let (_, hint) =
        post("drills/advice", json!({"drill": drill, "cells": "edcb889a33100101"})).await;
    assert!(hint["tile"] == 32768 && hint["moves"]["L"]["cost"].as_f64() < Some(0.05), "{hint}");
    let drill = json!({"cells": "9853674242311213", "goal": {"moves": 15}});
    let position = json!({"drill": drill, "cells": "9853674242311211", "ply": 12});
    assert_eq!(post("drills/advice", position).await.1["horizon"], 4);

    let (_, lines) = post("advice/lines", json!({"cells": "cb94565214311212", "dir": "U"})).await;
    assert_eq!(lines["wrong"]["killer"], json!({"index": 0, "cell": 12, "tile": 2}));
    assert_eq!(lines["better"]["moves"][0]["step"]["dir"], "D");
    assert_eq!(post("advice/lines", json!({"cells": "cb94565214311212", "dir": "L"})).await.0, 400);
}

#[tokio::test]
async fn a_lost_game_shows_a_habit_with_a_drill_and_a_clean_one_says_why_it_gave_no_puzzle() {
    let (site, _server) = embedded(Default::default()).await;
    let id = site.create(json!({"seed": "3"})).await;
    let route = format!("/api/games/{id}/habit");
    assert_eq!(site.get(&route, ME).await, json!({"habit": null}));
    site.play(&id, "a").await.perform(1, &"LURD".repeat(150)).await;
    let habit = site.get(&route, ME).await["habit"].take();
    assert_eq!((&habit["name"], &site.game(&id).await["hints"]), (&json!("corner"), &json!(0)));
    let position = json!({"drill": habit["drill"], "cells": habit["cells"]});
    assert_eq!(site.call("POST /api/drills/advice", "", position).await.0, 200);

    let id = site.create(json!({"seed": "3"})).await;
    site.play(&id, "a").await.perform(1, "LULU").await;
    let answer = site.request(&format!("POST /api/games/{id}/analysis?from=2"), ME).send().await;
    assert!(answer.unwrap().text().await.unwrap().matches("\"moves\":[").count() == 2);
    let queue = site.get("/api/puzzles", ME).await;
    assert_eq!(queue["no_puzzle"], json!({"game": id, "why": "no_mistakes"}));
}

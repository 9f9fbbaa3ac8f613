//! Boards that belong to no game, drills and puzzles.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicI64, Ordering},
    },
};

use jiff::Timestamp;
use serde_json::from_value;
use tempfile::TempDir;
use tilefold_coach::{Endgame, Wait};
use tilefold_protocol::{Drill, DrillOutcome, Key, Mistake, NewGame, PuzzleAnswer, Reason};
use tilefold_rules::{Board, Dir, Rules, Seed};
use tilefold_server::Limits;
use tilefold_service::{Config, Player, Service};
use tilefold_store::{AutoBackups, Parent, Sled, Update, version2};

use crate::support::*;

fn me() -> Player {
    Player::alone(ME.parse::<Key>().unwrap().owner())
}

/// A service, and the seconds on its clock.
fn service(folder: &TempDir, quota_bytes: Option<u64>) -> (Arc<Service>, Arc<AtomicI64>) {
    let seconds = Arc::new(AtomicI64::new(0));
    let now = seconds.clone();
    let clock = Arc::new(move || Timestamp::from_second(now.load(Ordering::Relaxed)).unwrap());
    (
        Service::start(
            Arc::new(Sled::open(folder.path(), AutoBackups::default()).unwrap()),
            Config { clock, quota_bytes, ..Config::default() },
        ),
        seconds,
    )
}

fn mistake(ply: usize, cells: &str, cost: f64, lead: f64) -> Mistake {
    let mistake = json!({
        "ply": ply, "cells": cells, "size": "2x3", "rules": "classic", "played": "D", "best": "L",
        "cost": cost, "lead": lead, "chances": {"L": 0.9, "R": 0.5, "D": 0.1},
        "costs": {"L": 0, "R": lead, "D": cost}, "goal": "survive", "horizon": 12, "exact": false,
    });
    from_value(mistake).unwrap()
}

fn attempt(moves: usize, success: bool, name: &str) -> Value {
    let drill = json!({"cells": "1100", "size": "2x2", "goal": {"moves": moves}});
    json!({"drill": drill, "success": success, "name": name})
}

#[tokio::test]
async fn any_typed_board_is_read_advised_on_and_moved_on() {
    let (site, _server) = embedded(Limits::default()).await;
    let post = async |path: &str, body| site.call(&format!("POST /api/{path}"), "", body).await;
    let boards = async |body| post("boards", body).await.1["boards"].clone();
    let board = |size: &str, cells: &str| json!({"size": size, "cells": cells});

    let walled = "112f234f567fffff";
    let both = json!([
        {"size": "3x3", "cells": "112234567", "read_as": "walls"},
        {"size": "4x4", "cells": walled, "read_as": "tiles"},
    ]);
    assert_eq!(boards(json!({"text": walled, "size": "4x4"})).await, both);
    assert_eq!(
        boards(json!({"text": format!("4x4 {walled}")})).await,
        json!([board("4x4", walled)])
    );
    let trainer = boards(json!({"text": "2048verse.com/p/18ff07ff15ff1334"})).await;
    assert_eq!(
        json!([trainer[0]["cells"], trainer[1]["cells"], trainer[1]["held"]]),
        json!(["18ff07ff15ff1334", "18fe07dc15ba1334", [1, 2, 3, 6, 7, 10, 11]])
    );
    let two = "2 4\n0 0\n\n2 4\n2 0";
    assert_eq!(
        boards(json!({"text": two})).await[1],
        json!({"size": "2x2", "cells": "1210", "read_as": "part"})
    );
    assert_eq!(post("advice", json!({"cells": two})).await.1["reason"], "several_boards");
    let shaped = boards(json!({"text": "2 4 8 / . . 2", "size": "4x4"})).await;
    assert_eq!(shaped, json!([board("2x3", "123001")]));
    let flat = boards(json!({"text": "2,4,8,0,0,2", "size": "3x2"})).await;
    assert_eq!(flat, json!([board("3x2", "123001")]));
    let (status, why) = post("boards", json!({"text": "2,4,8,0,0,2", "size": "4x4"})).await;
    assert_eq!((status, &why["reason"]), (400, &json!("not_square")));

    assert_eq!(post("advice", json!({"cells": "[[2, 2], [0, 4]]"})).await.1["cells"], "1102");
    let (_, why) = post("advice", json!({"cells": walled})).await;
    assert_eq!((&why["code"], &why["reason"]), (&json!("bad_request"), &json!("walls")));

    let slide = json!({"cells": "1102", "rules": "double", "dir": "L", "spawn": false});
    let (_, slid) = post("moves", slide).await;
    assert_eq!((&slid["cells"], &slid["owed"]), (&json!("2020"), &json!(2)));
    assert_eq!((&slid["step"]["gained"], &slid["step"]["spawns"]), (&json!(4), &json!([])));
    let (_, moved) = post("moves", json!({"cells": "1102", "dir": "L"})).await;
    assert_eq!(moved["cells"].as_str().unwrap().matches('0').count(), 1);
    let (_, blocked) = post("moves", json!({"cells": "1102", "dir": "U"})).await;
    assert_eq!((&blocked["cells"], &blocked["step"]), (&json!("1102"), &Value::Null));
}

#[tokio::test]
async fn an_attempt_ends_as_its_goal_says() {
    let (site, _server) = embedded(Limits::default()).await;
    #[rustfmt::skip]
    let table = [
        ("4030", json!({"held": [0]}),    "R", json!("unheld")),
        ("4040", json!({"held": [0]}),    "U", json!("success")),
        ("4044", json!({"held": [0]}),    "L", json!("outgrown")),
        ("4011", json!({"held": [0]}),    "L", Value::Null),
        ("4033", json!({"tile": 16}),     "L", json!("success")),
        ("4022", json!({"tile": 16}),     "L", Value::Null),
        ("4022", json!({"moves": 2}),     "L", Value::Null),
        ("4003", json!({"moves": 1}),     "L", json!("success")),
        ("4503", json!({"moves": 1}),     "L", json!("stuck")),
        ("4503", json!({"moves": 0}),     "L", json!("bad_drill_goal")),
        ("4503", json!({"tile": 100}),    "L", json!("bad_drill_goal")),
        ("4503", json!({"held": [2]}),    "L", json!("bad_drill_goal")),
        ("4503", json!({"held": [0, 4]}), "L", json!("bad_drill_goal")),
        ("4503", json!({"held": [0]}),    "L", json!("bad_drill_goal")),
        ("4503", json!({"held": []}),     "L", json!("bad_drill_goal")),
        ("4563", json!({"moves": 1}),     "L", json!("game_over")),
    ];
    for (cells, goal, dir, expected) in table {
        let drill = json!({"cells": cells, "size": "2x2", "goal": goal});
        let body = json!({"drill": drill, "cells": cells, "ply": 0, "dir": dir});
        let (status, answer) = site.call("POST /api/drills/moves", "", body).await;
        assert_eq!(answer[if status == 200 { "outcome" } else { "reason" }], expected, "{drill}");
    }
}

#[test]
fn perfect_play_succeeds_in_a_drill_as_often_as_the_solver_says() {
    const ATTEMPTS: u64 = 2000;
    let held = [0, 1, 2, 3, 4, 5, 6, 8];
    let drill = json!({"cells": "8765654140101000", "goal": {"held": held}});
    let drill = from_value::<Drill>(drill).unwrap().check().unwrap();
    let best = |board: Board| {
        let endgame = Endgame::with_held(Rules::Classic, &board, &held).unwrap();
        let chances = endgame.chances(Wait::Solved(&mut |_| ControlFlow::Continue(()))).unwrap();
        chances.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    };
    let succeeds = |&seed: &u64| {
        let mut game = drill.attempt(Seed(seed));
        loop {
            let step = game.play(best(game.position().cells).0).unwrap();
            if let Some(outcome) = drill.outcome(&game.position().cells, &step, game.ply()) {
                return outcome == DrillOutcome::Success;
            }
        }
    };
    let rate = (0..ATTEMPTS).filter(succeeds).count() as f64 / ATTEMPTS as f64;
    let (_, chance) = best(drill.attempt(Seed(0)).position().cells);
    assert!((rate - chance).abs() < 0.03 && chance < 0.7, "{rate} and {chance}");
}

#[tokio::test]
async fn rates_count_each_attempt_once_and_those_of_both_folders_outlast_a_restore() {
    let (first, second) = (Home::new(), Home::new());
    for (home, moves) in [(&first, 1), (&second, 2)] {
        let server = home.serve().await;
        for (success, name) in [(true, "a"), (true, "a"), (false, "b")] {
            server
                .call("POST /api/drills/attempts", &home.key(), attempt(moves, success, name))
                .await;
        }
        assert_eq!(server.get("/api/drills", OTHER).await["drills"], json!([]));
        server.stop("TERM").await;
    }
    first.ok("backup copy").await;
    second.write("copy", first.read("copy"));
    second.ok("restore copy").await;
    let list = second.serve().await.get("/api/drills", &first.key()).await;
    let rate =
        |one: &Value| json!([one["drill"]["goal"]["moves"], one["successes"], one["recent"]]);
    let rates = Value::from_iter(list["drills"].as_array().unwrap().iter().map(rate));
    assert_eq!(rates, json!([[2, 1, [true, false]], [1, 1, [true, false]]]));
}

#[tokio::test]
async fn drills_count_against_the_quota() {
    let folder = TempDir::new().unwrap();
    let (service, _) = service(&folder, Some(1100));
    let count = async |moves, name| {
        service.drills.count_attempt(&me(), from_value(attempt(moves, true, name)).unwrap()).await
    };
    let first = count(1, "a").await.unwrap();
    count(2, "a").await.unwrap();
    assert_eq!(count(3, "a").await.unwrap_err().reason, Some(Reason::QuotaFull { mib: 0 }));
    assert_eq!(count(2, "b").await.unwrap().rate.attempts, 2);
    service.drills.forget(&me(), first.id).await.unwrap();
    count(3, "a").await.unwrap();
}

#[tokio::test]
async fn a_missed_puzzle_comes_back_turned_at_growing_intervals() {
    let folder = TempDir::new().unwrap();
    let (service, seconds) = service(&folder, None);
    let game = service.games.create(&me(), NewGame::default()).await.unwrap().id;
    let bots =
        service.games.create(&me(), NewGame { bot: true, ..NewGame::default() }).await.unwrap().id;
    let mistakes = vec![
        mistake(10, "110200", 0.2, 0.1),
        mistake(20, "110230", 0.8, 0.4),
        // Too near the last, and with no clearly best move.
        mistake(22, "110240", 0.5, 0.4),
        mistake(30, "110250", 0.9, 0.01),
    ];
    service.puzzles.add(bots, &me(), mistakes.clone()).await.unwrap();
    assert_eq!(service.puzzles.queue(&me()).await.unwrap().due, 0);
    service.puzzles.add(game, &me(), mistakes.clone()).await.unwrap();
    let next = async || service.puzzles.queue(&me()).await.unwrap().next;
    let answer = async |id, round, dir| {
        service.puzzles.answer(&me(), id, PuzzleAnswer { round, dir: Some(dir) }).await.unwrap()
    };

    let worst = next().await.unwrap();
    assert_eq!(worst.mistake, mistakes[1]);
    let missed = answer(worst.id, 0, Dir::Right).await;
    assert_eq!(answer(worst.id, 0, Dir::Left).await.again_at, missed.again_at);
    let solved = answer(missed.queue.next.unwrap().id, 0, Dir::Left).await;
    assert_eq!((solved.again_at, solved.queue.waiting, solved.queue.solved), (None, 1, 1));
    service.puzzles.add(game, &me(), mistakes).await.unwrap();

    let (mut again_at, mut minutes, mut boards) = (missed.again_at, vec![], vec![worst.mistake]);
    while let Some(due) = again_at {
        minutes.push((due.as_second() - seconds.swap(due.as_second() - 1, Ordering::Relaxed)) / 60);
        assert_eq!(next().await, None);
        seconds.store(due.as_second(), Ordering::Relaxed);
        let puzzle = next().await.unwrap();
        let Mistake { cells, size, best, played, chances, costs, .. } = &puzzle.mistake;
        assert!(boards.iter().all(|seen| (&seen.cells, seen.size) != (cells, *size)));
        assert_eq!((chances[best], chances[played], costs[played]), (0.9, 0.1, 0.8));
        let dir = if puzzle.round == 2 { played } else { best };
        again_at = answer(puzzle.id, puzzle.round, *dir).await.again_at;
        boards.push(puzzle.mistake);
    }
    assert_eq!(minutes, [10, 1440, 10, 1440, 3 * 1440, 7 * 1440, 21 * 1440]);

    assert_eq!(service.puzzles.queue(&me()).await.unwrap().solved, 2);
    service.trash.delete(game, &me(), false).await.unwrap();
    assert_eq!(service.puzzles.queue(&me()).await.unwrap().solved, 0);
}

#[tokio::test]
async fn the_first_stored_forms_of_a_drill_and_a_puzzle_open() {
    let folder = TempDir::new().unwrap();
    let (service, _) = service(&folder, None);
    let game = service.games.create(&me(), NewGame::default()).await.unwrap().id;
    let golden = std::fs::read_to_string(repository().join("tests/golden/v2-study.tsv")).unwrap();
    let put = |line: &str| {
        let (name, value) = line.split_once('\t').unwrap();
        (name.into(), value.replace("GAME", game.as_str()).into())
    };
    let records = version2::records(
        Parent::Group(me().id.derive(b"study")),
        golden.lines().map(put).collect(),
    );
    service.live.commit(Update { records, ..Update::default() }).await.unwrap();
    assert_eq!(service.drills.list(&me()).await.unwrap().drills[0].recent, [true, false]);
    let puzzle = service.puzzles.queue(&me()).await.unwrap().next.unwrap();
    assert_eq!((puzzle.mistake.cells.as_str(), puzzle.mistake.best), ("011032", Dir::Right));
}

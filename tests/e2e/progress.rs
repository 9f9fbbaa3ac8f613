//! Lists, records and progress, held to a plain count over generated games.

use std::{cmp::Reverse, collections::BTreeMap};

use tilefold_protocol::{Id, Key, Origin};
use tilefold_rules::{Dir, Game};
use tilefold_store::{AutoBackups, Sled, Store, StoredGame};

use crate::support::*;

const ORIGINS: [Origin; 6] = {
    use Origin::*;
    [Standard, Standard, Standard, Imported, Imported, Bot]
};

/// Random play: mostly to the end, and now and then not even for a move.
fn generate(dice: &mut Dice, number: u64) -> StoredGame {
    let size = ["2x3", "2x3", "2x3", "4x4"][dice.below(4) as usize];
    let mut game = Game::new(setup(size, number), vec![]).unwrap();
    let most = if dice.below(5) == 0 { dice.below(12) as usize } else { usize::MAX };
    while game.ply() < most && !game.position().over {
        let _ = game.play(Dir::from_bits(dice.below(4) as u8));
    }
    let ms = (0..game.ply()).map(|_| Some(1 + dice.below(900) as u32)).collect();
    let (owner, origin) = (ME.parse::<Key>().unwrap().owner(), ORIGINS[dice.below(6) as usize]);
    let mut stored = StoredGame::new(owner.derive(&number.to_le_bytes()), owner, origin, game, ms);
    stored.head.played_at = 1_700_000_000_000 + dice.below(1000) as i64 * 3_600_000;
    stored.head.unaided = (dice.below(3) == 0).then_some(stored.game.score() / 2);
    stored
}

/// From the largest down.
fn tiles(game: &StoredGame) -> Vec<u32> {
    let cells = game.game.position().cells.to_string();
    let mut tiles = Vec::from_iter(cells.chars().map(|digit| digit.to_digit(36).unwrap()));
    tiles.sort_by_key(|&tile| Reverse(tile));
    tiles
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[track_caller]
fn assert_plots(plot: &Value, values: &[f64]) {
    let mut counted = 0;
    for point in plot.as_array().unwrap() {
        let part = &values[counted..][..point["games"].as_u64().unwrap() as usize];
        counted += part.len();
        let best = values[..counted].iter().copied().fold(0.0, f64::max);
        for (name, value) in [("average", mean(part)), ("best", best)] {
            assert!((point[name].as_f64().unwrap() - value).abs() < 0.001, "{name} of {point}");
        }
    }
    assert_eq!((counted, plot.as_array().unwrap().len()), (values.len(), values.len().min(40)));
}

/// `games` are oldest first.
async fn assert_progress(site: &Site, games: &[StoredGame], accuracies: &BTreeMap<Id, f64>) {
    for (size, imported) in [("2x3", false), ("2x3", true), ("4x4", true), ("4x4", false)] {
        let counted = Vec::from_iter(games.iter().filter(|it| {
            let origin = it.head.origin;
            (origin == Origin::Standard || (imported && origin == Origin::Imported))
                && it.game.ply() > 0
                && it.head.size.to_string() == size
        }));
        let over = Vec::from_iter(counted.iter().filter(|it| it.game.position().over));
        let scores = Vec::from_iter(over.iter().map(|it| it.game.score() as f64));
        let analysed =
            Vec::from_iter(counted.iter().filter_map(|it| accuracies.get(&it.id).copied()));
        let (mut splits, mut endings) = (BTreeMap::new(), BTreeMap::new());
        for it in &counted {
            let mut time = 0;
            for ply in 1..=it.game.ply() {
                time += it.log.ms[ply - 1].unwrap();
                let top = it.game.position_at(ply).cells.top();
                if top > it.game.position_at(ply - 1).cells.top() {
                    splits.insert(top, time.min(*splits.get(&top).unwrap_or(&u32::MAX)));
                }
            }
        }
        over.iter().for_each(|it| *endings.entry(tiles(it)[..2].to_vec()).or_insert(0) += 1);
        let reached = (1..=counted.iter().map(|it| tiles(it)[0]).max().unwrap()).map(|exponent| {
            let made = counted.iter().filter(|it| tiles(it)[0] >= exponent).count();
            let failed = over.iter().filter(|it| tiles(it)[0] < exponent).count();
            json!({"exponent": exponent, "games": made, "of": made + failed})
        });
        let best = counted.iter().map(|it| it.game.score()).max();
        let unaided = counted.iter().map(|it| it.head.unaided.unwrap_or(it.game.score())).max();
        let expected = json!({
            "games": counted.len(), "finished": over.len(), "analysed": analysed.len(), "untimed": 0,
            "best": best, "best_unaided": unaided, "reached": Vec::from_iter(reached),
            "best_splits": Vec::from_iter(splits.iter().map(|(e, t)| json!({"exponent": e, "time": t}))),
            "endings": Vec::from_iter(endings.iter().map(|(at, n)| json!({"top": at[0], "second": at[1], "games": n}))),
        });
        let route = format!("/api/progress?rules=classic&size={size}&imported={imported}");
        let found = site.get(&route, ME).await;
        for (name, value) in expected.as_object().unwrap() {
            assert_eq!(&found[name], value, "{name} of {route}");
        }
        assert!((found["average"].as_f64().unwrap() - mean(&scores)).abs() < 0.001);
        assert_eq!(found["accuracy"].is_null(), analysed.is_empty());
        assert!(found["accuracy"].as_f64().is_none_or(|it| (it - mean(&analysed)).abs() < 0.001));
        assert_plots(&found["scores"], &scores);
        assert_plots(&found["accuracies"], &analysed);
        assert_eq!(site.get(&route, ME).await, found);
        if !imported {
            let stats = site.get("/api/stats", ME).await;
            let stats = stats.as_array().unwrap().iter().find(|it| it["size"] == size).unwrap();
            let plotted =
                stats["scores"].as_array().unwrap().iter().map(|it| it[1].as_u64().unwrap());
            assert!(plotted.eq(counted.iter().map(|it| it.game.score())));
            assert_eq!(
                json!([stats["games"], stats["decided"], stats["best"], stats["best_unaided"]]),
                json!([counted.len(), over.len(), best, unaided])
            );
        }
    }
}

async fn assert_lists(site: &Site, games: &[StoredGame]) {
    type Test = fn(&StoredGame) -> bool;
    let filters: [(&str, Test); 4] = [
        ("", |_| true),
        ("played=true", |it| it.game.ply() > 0 || it.head.origin != Origin::Standard),
        ("status=unfinished", |it| !it.game.position().over),
        ("size=2x3&origin=imported", |it| {
            it.head.size.rows() == 2 && it.head.origin == Origin::Imported
        }),
    ];
    for (filter, passes) in filters {
        for sort in ["newest", "oldest", "score", "top", "moves"] {
            let mut sorted = Vec::from_iter(games.iter().rev().filter(|it| passes(it)));
            match sort {
                "oldest" => sorted.reverse(),
                "score" => sorted.sort_by_key(|it| Reverse(it.game.score())),
                "top" => sorted.sort_by_key(|it| Reverse((tiles(it)[0], it.game.score()))),
                "moves" => sorted.sort_by_key(|it| Reverse(it.game.ply())),
                _ => {}
            }
            for offset in [0, sorted.len() / 2, sorted.len() - 3, sorted.len() + 1] {
                let route = format!("/api/games?{filter}&sort={sort}&offset={offset}&limit=7");
                let list = site.get(&route, ME).await;
                let found = list["games"].as_array().unwrap().iter().map(|it| &it["id"]);
                let expected = sorted.iter().skip(offset).take(7).map(|it| it.id);
                assert_eq!(
                    json!([list["total"], Vec::from_iter(found)]),
                    json!([sorted.len(), Vec::from_iter(expected)]),
                    "{route}"
                );
            }
        }
    }
}

#[tokio::test]
async fn lists_records_and_progress_match_a_plain_count_through_deletions_and_a_crash() {
    let (home, mut dice) = (Home::new(), Dice::new(17));
    let mut games = Vec::from_iter((0..240).map(|number| generate(&mut dice, number)));
    games.sort_by_key(|it| (it.head.played_at, it.id));
    let store = Sled::open(&home.path("data"), AutoBackups::default()).unwrap();
    store.commit(games.iter().map(|game| game.write_whole().into()).collect()).await.unwrap();
    drop(store);
    let (server, mut accuracies) = (home.serve().await, BTreeMap::new());
    assert_progress(&server, &games, &accuracies).await;
    let commonest = server.get("/api/progress", ME).await;
    assert_eq!(json!([commonest["size"], commonest["kinds"][1]["size"]]), json!(["2x3", "4x4"]));

    for it in games.iter().filter(|it| it.head.size.rows() == 2 && it.game.position().over).take(8)
    {
        let route = format!("POST /api/games/{}/analysis", it.id);
        let (_, lines) = server.call(&route, ME, Value::Null).await;
        let last = lines.as_str().map(|text| text.lines().last().unwrap().parse().unwrap());
        accuracies.insert(it.id, last.unwrap_or(lines)["accuracy"].as_f64().unwrap());
    }
    for _ in 0..25 {
        let id = games.remove(dice.below(games.len() as u64) as usize).id;
        assert_eq!(server.call(&format!("DELETE /api/games/{id}"), ME, Value::Null).await.0, 204);
    }
    assert_progress(&server, &games, &accuracies).await;
    assert_lists(&server, &games).await;
    // The second index is that of the bots in this player's races, which the quota counts.
    assert_eq!(server.metric("indexes_total").await, 2.0, "the library was read whole again");

    server.kill().await;
    let server = home.serve().await;
    assert_progress(&server, &games, &accuracies).await;
    assert_eq!(server.metric("loads_total").await, 0.0, "the splits were not stored");
}

#[tokio::test]
async fn each_server_lists_at_once_what_another_has_saved_or_a_restore_has_brought() {
    let (home, database) = (Home::new(), Database::new());
    let args = ["--postgres", &database.url()];
    let (writer, reader) = tokio::join!(home.serve_on(0, &args), home.serve_on(0, &args));
    let list = async |query: &str| reader.get(&format!("/api/games?{query}"), ME).await;
    let call = async |route: String, body| assert!(writer.call(&route, ME, body).await.0 < 300);
    let mut last = String::new();
    for round in 0..15 {
        assert_eq!(list("").await["total"], round);
        writer.created("POST /api/games", OTHER, json!({})).await;
        last = writer.create(json!({"size": "8x8"})).await;
        assert_eq!(list("").await["total"], round + 1);
        writer.play(&last, "a").await.perform(1, &"LURD".repeat(2 * round + 2)).await;
        assert_eq!(list("sort=moves").await["games"][0]["id"], last);
        call(format!("PATCH /api/games/{last}"), json!({"title": format!("Round {round}.")})).await;
        assert_eq!(list(&format!("search=ROUND+{round}.")).await["games"][0]["id"], last);
        call(format!("PUT /api/games/{last}/notes/1"), json!({"text": "Corner"})).await;
        assert_eq!(list("search=corner").await["total"], round + 1);
        call(format!("DELETE /api/games/{last}?undoable=true"), Value::Null).await;
        assert_eq!(list("search=corner").await["total"], round);
        call(format!("POST /api/games/{last}/undelete"), Value::Null).await;
    }
    home.ok(&format!("backup file --postgres {}", database.url())).await;
    call(format!("DELETE /api/games/{last}"), Value::Null).await;
    assert_eq!(list("search=corner").await["total"], 14);
    home.ok(&format!("restore file --postgres {}", database.url())).await;
    assert_eq!(list("search=corner").await["total"], 15);
    assert_eq!(reader.metric("indexes_total").await, 1.0, "the library was read whole again");

    // No notification tells of this deletion.
    database.sql(&format!(
        "DELETE FROM tilefold_games WHERE id = '{last}';
         SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'tilefold'"
    ));
    let mut answer = Value::Null;
    until("the server has the database back", async || {
        let status;
        (status, answer) = reader.call("GET /api/games", ME, Value::Null).await;
        status == 200
    })
    .await;
    assert_eq!(answer["total"], 14);
}

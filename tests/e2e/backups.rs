//! Backups, and that what every version stored stays readable.

use std::{os::unix::fs::PermissionsExt, sync::Arc};

use tilefold_protocol::Key;
use tilefold_service::{Config, Service};
use tilefold_store::{AutoBackups, FORMAT, Parent, Sled, Store, seal};

use crate::support::*;

#[tokio::test]
async fn a_backup_of_a_running_server_brings_back_every_game_owner_and_the_key() {
    let (old, new) = (Home::new(), Home::new());
    let server = old.serve().await;
    let mine = server.created("POST /api/games", &old.key(), json!({})).await;
    let mut player = Player::start(&server, 1).await;
    player.press(400);
    player.settle().await;
    assert_has(old.ok("backup all").await, "2 games");
    assert_eq!(old.path("all").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert_has(old.fails("backup all").await, "--force");
    assert_has(old.fails("restore all").await, "stop that first");

    let backup = old.read("all");
    new.write("cut", &backup[..backup.len() - 3]);
    assert_has(new.fails("restore cut").await, "cut off");
    assert!(!new.path("data").exists());

    new.write("position", "2001");
    let before = new.ok("import position").await[..20].to_owned();
    new.write("all", backup);
    new.ok("restore all").await;
    assert_ne!(new.key(), old.key());
    let list = new.ok("list").await;
    assert!(list.contains(&mine) && list.contains(&before) && !list.contains(&player.id), "{list}");
    let restored = new.serve().await;
    player.verify(&restored).await;
    assert_eq!(restored.get("/api/me", ME).await["current"], player.id);
}

/// Every version's files hold the same three games: one with undone moves, one of 600 moves, and a
/// recording. From version 2 on, the first has a record, and so has its player.
async fn assert_golden(home: &Home, version: u32) {
    let listed = std::fs::read_to_string(golden("v1-list.jsonl")).unwrap();
    let list = home.run("list --json").await;
    assert_eq!((list.out.lines().count(), &*list.err), (3, ""));
    for (line, expected) in list.out.lines().zip(listed.lines()) {
        let [game, expected] = [line, expected].map(|line| line.parse::<Value>().unwrap());
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&game[field], value, "{field}");
        }
    }
    assert_eq!(home.ok("check").await, "ok: 3 games, 603 moves\n");
    let server = home.serve().await;
    let current = server.get("/api/me", &home.key()).await["current"].as_str().unwrap().to_owned();
    let (mut player, state) =
        server.join(&current, json!({"t": "join", "key": home.key(), "client": "golden"})).await;
    assert_eq!(state["resumed"], true);
    let redone = player.perform(7, "++").await.remove(1);
    assert_eq!((&redone["cells"], &redone["time"]), (&json!("0001000000030011"), &json!(10)));
    server.stop("TERM").await;

    let store: &dyn Store = &Sled::open(&home.path("data"), AutoBackups::default()).unwrap();
    let channel = home.key().parse::<Key>().unwrap().owner().channel();
    for parent in [Parent::Game(current.parse().unwrap()), Parent::Group(channel)] {
        let record = store.raw_record(parent, "golden").await.unwrap();
        assert_eq!(record.and_then(|it| it.value), (version > 1).then(|| seal(&"附注")));
    }
}

/// The golden folder of this name, and folders that its backup and its database were restored into.
async fn opened_in_each_way(name: &str) -> [Home; 3] {
    let (unpacked, restored, migrated) = (golden_folder(name), Home::new(), Home::new());
    restored.ok(&format!("restore {}", golden(&format!("{name}.backup")).display())).await;

    let database = Database::new();
    database.load_golden(name);
    std::fs::create_dir(migrated.path("data")).unwrap();
    migrated.write("data/key", unpacked.key());
    migrated.ok(&format!("backup backup --postgres {}", database.url())).await;
    migrated.ok("restore backup").await;
    [unpacked, restored, migrated]
}

#[tokio::test]
async fn the_games_in_the_folders_backups_and_databases_of_versions_1_and_2_open_whole() {
    for version in [1, 2] {
        for home in opened_in_each_way(&format!("v{version}")).await {
            assert_golden(&home, version).await;
            assert_eq!(home.read("data/format"), format!("{FORMAT}\n").as_bytes());
        }
    }
}

/// Later versions may add fields.
fn has_all_of(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(fields)) => fields.iter().all(|(name, it)| has_all_of(&found[name], it)),
        (Value::Array(found), Value::Array(expected)) => {
            found.len() == expected.len()
                && found.iter().zip(expected).all(|(a, b)| has_all_of(a, b))
        }
        _ => found == expected,
    }
}

/// Golden files that together hold every kind of record, and their games.
const RECORDS: [(&str, usize); 3] = [("v2-records", 10), ("v3-records", 10), ("v3-ranked", 11)];

/// Beside the golden files is what their release answered.
async fn assert_golden_records(home: &Home, (name, games): (&str, usize)) {
    assert_has(home.ok("check").await, &format!("ok: {games} games"));
    let answers = std::fs::read_to_string(golden(&format!("{name}.jsonl"))).unwrap();
    let server = home.serve().await;
    for line in answers.lines() {
        let (path, expected): (String, Value) = serde_json::from_str(line).unwrap();
        let found = server.call(&format!("GET {path}"), &home.key(), Value::Null).await.1;
        assert!(has_all_of(&found, &expected), "{path}: {found}\nlacks some of {expected}");
    }
}

#[tokio::test]
async fn every_kind_of_record_of_every_version_opens_whole() {
    assert!(RECORDS.iter().any(|(name, _)| name.starts_with(&format!("v{FORMAT}-"))));
    for records in RECORDS {
        for home in opened_in_each_way(records.0).await {
            assert_golden_records(&home, records).await;
        }
    }
}

#[tokio::test]
async fn a_game_that_was_deleted_just_before_an_upgrade_can_be_brought_back_after_it() {
    for version in 2..=FORMAT {
        let home = golden_folder(&format!("v{version}-records"));
        let store = Arc::new(Sled::open(&home.path("data"), AutoBackups::Off).unwrap());
        let clock = Arc::new(|| "2026-12-31T08:00Z".parse().unwrap());
        let service = Service::start(store, Config { clock, ..Config::default() });
        let me = &service.players.of_key(home.key().parse::<Key>().unwrap().owner()).await.unwrap();
        let id = service.trash.list(me).await.unwrap().games[0].game.id;
        service.trash.undelete(id, me).await.unwrap();
        assert_eq!(service.notes.list(id, Some(me)).await.unwrap()[0].text, "undone");
    }
}

#[tokio::test]
async fn a_kill_at_any_step_of_migrating_a_folder_loses_nothing() {
    let games = kill_at_each_step(
        "list",
        async || golden_folder("v1"),
        async |home| assert_golden(home, 1).await,
    );
    assert!(games.await > 10);
}

#[tokio::test]
async fn a_kill_at_any_step_of_migrating_records_loses_none() {
    let check = async |home: &Home| assert_golden_records(home, RECORDS[0]).await;
    assert!(kill_at_each_step("list", async || golden_folder("v2-records"), check).await > 10);
}

#[tokio::test]
async fn a_folder_of_version_2_that_is_damaged_is_rebuilt_from_its_old_backup() {
    let home = golden_folder("v2-records");
    damage(&home, &mut dice());
    assert_has(home.run("list").await.err, "10 games came back, and nothing was lost");
    assert_golden_records(&home, RECORDS[0]).await;
}

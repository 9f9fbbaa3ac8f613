//! Backups, and that what every version stored stays readable.

use std::os::unix::fs::PermissionsExt;

use tilefold_protocol::Key;
use tilefold_store::{FORMAT, Parent, Sled, Store};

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
    assert_eq!(new.key(), old.key());
    let list = new.ok("list").await;
    assert!(list.contains(&mine) && list.contains(&before) && !list.contains(&player.id), "{list}");
    let restored = new.serve().await;
    player.verify(&restored).await;
    assert_eq!(restored.get("/api/me", ME).await["current"], player.id);
}

/// Every version's files hold the same three games: one with undone moves, one of 600 moves, and a
/// recording. From version 2 on, the first has an attachment, and so has its player.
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

    let store: &dyn Store = &Sled::open(&home.path("data")).unwrap();
    let channel = home.key().parse::<Key>().unwrap().owner().channel();
    for parent in [Parent::Game(current.parse().unwrap()), Parent::Group(channel)] {
        let value = store.attachment(parent, b"golden").await.unwrap();
        assert_eq!(value, (version > 1).then(|| "附注".into()));
    }
}

#[tokio::test]
async fn the_folders_backups_and_databases_of_every_version_open_whole() {
    let cluster = Database::new();
    for version in 1..=FORMAT {
        let (unpacked, restored, migrated) = (golden_folder(version), Home::new(), Home::new());
        restored.write("backup", std::fs::read(golden(&format!("v{version}.backup"))).unwrap());
        restored.ok("restore backup").await;

        cluster.load_golden(version);
        std::fs::create_dir(migrated.path("data")).unwrap();
        migrated.write("data/key", unpacked.key());
        migrated.ok(&format!("backup backup --postgres {}", cluster.url())).await;
        migrated.ok("restore backup").await;
        for home in [unpacked, restored, migrated] {
            assert_golden(&home, version).await;
            assert_eq!(home.read("data/format"), format!("{FORMAT}\n").as_bytes());
        }
    }
}

#[tokio::test]
async fn a_kill_at_any_step_of_migrating_a_folder_loses_nothing() {
    let kills = kill_at_each_step(
        "list",
        async || golden_folder(1),
        async |home| assert_golden(home, 1).await,
    );
    assert!(kills.await > 10);
}

//! Backups, and that what version 1 stored stays readable.

use std::os::unix::fs::PermissionsExt;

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

/// Both hold three games: one with undone moves, one of 600 moves, and a recording.
#[tokio::test]
async fn version_1_folders_and_backups_open_whole() {
    let golden = repository().join("tests/golden");
    let (unpacked, restored) = (Home::new(), Home::new());
    succeed(
        std::process::Command::new("tar")
            .arg("xzf")
            .arg(golden.join("v1-folder.tar.gz"))
            .current_dir(unpacked.path("")),
    );
    restored.write("backup", std::fs::read(golden.join("v1.backup")).unwrap());
    restored.ok("restore backup").await;
    for home in [unpacked, restored] {
        assert_eq!(
            home.ok("list --json").await,
            std::fs::read_to_string(golden.join("v1-list.jsonl")).unwrap()
        );
        assert_eq!(home.ok("check").await, "ok: 3 games, 603 moves\n");
        let server = home.serve().await;
        let current =
            server.get("/api/me", &home.key()).await["current"].as_str().unwrap().to_owned();
        let (mut player, state) = server
            .join(&current, json!({"t": "join", "key": home.key(), "client": "golden"}))
            .await;
        assert_eq!(state["resumed"], true);
        let redone = player.perform(7, "++").await.remove(1);
        assert_eq!((&redone["cells"], &redone["time"]), (&json!("0001000000030011"), &json!(10)));
    }
}

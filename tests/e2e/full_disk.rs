//! A disk that is really full, or really read-only: a small tmpfs in a namespace of its own.

use std::{fs, os::unix::fs::symlink, path::PathBuf, process::Stdio};

use tilefold_protocol::Code;
use tilefold_replay::{Note, Replay, tfold};

use crate::support::*;

struct SmallDisk {
    holder: tokio::process::Child,
    home: Home,
}

impl SmallDisk {
    /// The home's data folder is on the disk, and so is its temporary folder, as on a desktop.
    async fn new() -> SmallDisk {
        let home = Home::new();
        let script = "mkdir disk && mount -t tmpfs -o size=16m none disk && mkdir disk/data disk/tmp && exec cat";
        let holder = home
            .command("unshare")
            .args(["-rm", "sh", "-c", script])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        let disk = SmallDisk { holder, home };
        until("the disk is mounted", async || disk.path("tmp").exists()).await;
        symlink(disk.path("data"), disk.home.path("data")).unwrap();
        symlink(disk.path("tmp"), disk.home.path("tmp")).unwrap();
        disk
    }

    fn path(&self, name: &str) -> PathBuf {
        format!("/proc/{}/cwd/disk/{name}", self.holder.id().unwrap()).into()
    }

    fn fill(&self) {
        assert!(fs::write(self.path("filler"), vec![1; 16 << 20]).is_err());
    }

    fn free(&self) {
        fs::remove_file(self.path("filler")).unwrap();
    }

    fn make_read_only(&self) {
        let mut enter = std::process::Command::new("nsenter");
        enter.args([
            "-U",
            "-m",
            "--preserve-credentials",
            "-t",
            &self.holder.id().unwrap().to_string(),
        ]);
        succeed(enter.args(["mount", "-o", "remount,bind,ro"]).arg(self.home.path("disk")));
    }
}

const GAME: &str = r#"{"tilefold":1,"seed":"42","moves":"LURD"}"#;

#[tokio::test]
#[cfg_attr(not(has_namespaces), ignore = "this machine allows no mount namespace")]
async fn on_a_full_disk_games_are_listed_watched_and_exported_and_all_is_well_afterwards() {
    let disk = SmallDisk::new().await;
    let home = &disk.home;
    let server = home.serve_on(free_port(), &["--no-rate-limits"]).await;
    let mut player = Player::start(&server, 1).await;
    for _ in 0..12 {
        player.press(500);
        player.settle().await;
    }
    home.write("game", GAME);
    let id = home.ok("import game").await[..20].to_owned();
    let port = server.port();
    server.stop("TERM").await;

    disk.fill();
    assert_has(home.ok("list").await, &id);
    home.ok(&format!("export {id} out.json")).await;
    assert_has(home.ok("backup all").await, "2 games");
    home.write("position", "2001");
    assert_has(home.fails("import position").await, "No space left");
    let server = home.serve_on(port, &[]).await;
    assert_has(home.ok("list").await, &id);
    assert_eq!(server.join(&id, json!({"t": "join"})).await.1["score"], 12);
    assert_eq!(server.get("/api/me", ME).await["read_only"], true);

    disk.free();
    assert_eq!(server.get("/api/me", ME).await["read_only"], false);
    player.press(100);
    player.verify(&server).await;
    server.stop("TERM").await;
    let check = home.run("check").await;
    assert!(check.out.starts_with("ok: 2 games") && check.err.is_empty(), "{check:?}");
}

#[tokio::test]
#[cfg_attr(not(has_namespaces), ignore = "this machine allows no mount namespace")]
async fn a_disk_that_fills_in_play_leaves_games_readable_through_a_crash_too() {
    let disk = SmallDisk::new().await;
    let home = &disk.home;
    let server = home.serve_on(free_port(), &["--no-rate-limits"]).await;
    let mut player = Player::start(&server, 1).await;
    disk.fill();
    while !player.errors.contains(&Code::Storage) {
        player.press(20);
        player.hear().await;
    }
    assert_eq!(server.get("/api/games", ME).await["total"], 1);
    let port = server.port();
    server.kill().await;
    let server = home.serve_on(port, &[]).await;
    server.watch(&player.id).await;
    disk.free();
    player.verify(&server).await;
    assert_eq!(home.run("check").await.err, "");
}

#[tokio::test]
#[cfg_attr(not(has_namespaces), ignore = "this machine allows no mount namespace")]
async fn a_read_only_copy_is_listed_checked_and_backed_up_even_if_old_or_damaged() {
    for (version, damaged) in [(1, false), (2, false), (2, true)] {
        let (disk, source) = (SmallDisk::new().await, golden_folder(&format!("v{version}")));
        let home = &disk.home;
        succeed(
            std::process::Command::new("cp")
                .arg("-r")
                .arg(source.path("data/."))
                .arg(disk.path("data")),
        );
        fs::remove_file(home.path("tmp")).unwrap();
        if damaged {
            home.write("data/games/db", "");
        }
        disk.make_read_only();
        assert!(fs::write(home.path("data/new"), "").is_err());
        assert_eq!(home.ok("list").await, source.ok("list").await);
        assert_eq!(home.ok("check").await, "ok: 3 games, 603 moves\n");
        assert_has(home.ok("backup all").await, "3 games");
    }
}

#[tokio::test]
#[cfg_attr(not(has_namespaces), ignore = "this machine allows no mount namespace")]
async fn an_import_that_fills_the_disk_leaves_the_game_with_all_its_notes_or_nothing() {
    let disk = SmallDisk::new().await;
    let server = disk.home.serve_on(free_port(), &["--no-rate-limits"]).await;
    server.create(json!({})).await;
    disk.fill();
    let import = async |moves| {
        let note = |ply| Note { ply, text: "n".repeat(1000), bookmark: false };
        let replay = Replay { notes: (0..50).map(note).collect(), ..unrelated_replay(moves) };
        answer(server.request("POST /api/replays", ME).body(tfold::write(&replay))).await.0
    };
    let mut taken = 0;
    while import(50 + taken).await == 201 {
        taken += 1;
    }
    disk.free();
    let games = server.get("/api/games?origin=imported", ME).await["games"].take();
    assert_eq!(games.as_array().unwrap().len(), taken);
    for game in games.as_array().unwrap() {
        let notes = format!("/api/games/{}/notes", game["id"].as_str().unwrap());
        assert_eq!(server.get(&notes, ME).await["notes"].as_array().unwrap().len(), 50);
    }
}

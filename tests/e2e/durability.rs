//! `saved` means on disk: under `kill -9`, a full disk, a failing sync and a polite stop.

use std::time::Duration;

use futures_util::future::join_all;
use tilefold_protocol::Code;
use tokio::time::timeout;

use crate::support::*;

/// `TILEFOLD_KILLS=1000` is the long run.
#[tokio::test]
async fn no_saved_move_is_lost_and_none_is_applied_twice_when_the_server_is_killed() {
    let seed = setting("TILEFOLD_SEED", 2048);
    println!("seed {seed}");
    let (home, port, mut dice) = (Home::new(), free_port(), Dice::new(seed));
    let start = async || home.serve_on(port, &["--no-rate-limits"]).await;
    let mut server = start().await;
    let mut players = join_all((0..3).map(|n| Player::start(&server, seed + n))).await;
    let (kills, mut in_flight) = (setting("TILEFOLD_KILLS", 20), 0);
    for _ in 0..kills {
        // Each `state` is checked against the last `saved`, and against the model.
        join_all(players.iter_mut().map(Player::settle)).await;
        let play = join_all(players.iter_mut().map(async |player| {
            loop {
                player.press(8_usize.saturating_sub(player.live.unsaved()));
                player.hear().await;
            }
        }));
        timeout(Duration::from_micros(dice.below(40_000)), play).await.unwrap_err();
        server.kill().await;
        in_flight += players.iter().map(|player| player.live.unsaved()).sum::<usize>();
        server = start().await;
    }
    for player in &mut players {
        player.verify(&server).await;
    }
    let commands: u64 = players.iter().map(|player| player.saved).sum();
    println!("{kills} kills, {commands} commands, {in_flight} of them unsaved at a kill");
    assert!(in_flight > 0);
    assert_has(home.ok("check").await, "ok: 3 games");
}

async fn traced(home: &Home, options: &[&str]) -> Running {
    let mut command = home.command("strace");
    // With -D the server is this process's child, and strace ends with it.
    command.args(["-D", "-f", "-y", "-s", "2000", "-o", "trace"]).args(options).arg(program());
    Running::start(command, 0, &[]).await
}

#[tokio::test]
async fn a_real_sync_comes_between_a_moves_write_and_its_saved() {
    let home = Home::new();
    let server = traced(&home, &["-e", "trace=pwrite64,fdatasync,sendto,write,writev"]).await;
    let id = server.create(json!({"seed": "42"})).await;
    let mut player = server.play(&id, "a").await;
    for (n, dir) in (1..).zip(["L", "U", "R", "D"]) {
        player.perform(n, dir).await;
    }
    let saved = |n: u64| format!(r#"{{\"t\":\"saved\",\"n\":{n}}}"#);
    let trace = || String::from_utf8_lossy(&home.read("trace")).into_owned();
    until("the trace is written", async || trace().contains(&saved(4))).await;
    let trace = trace();
    for n in 1..=4 {
        let (from, to) = (trace.find(&saved(n - 1)).unwrap(), trace.find(&saved(n)).unwrap());
        let calls: Vec<&str> = trace[from..to].lines().collect();
        let on_db = |call: &str, name: &str| call.contains(name) && call.contains("/games/db>");
        let write =
            calls.iter().rposition(|call| on_db(call, "pwrite64(")).expect("the move is written");
        let sync =
            calls.iter().rposition(|call| on_db(call, "fdatasync(")).expect("the move is synced");
        let returned =
            calls[sync..].iter().any(|call| call.contains("fdatasync") && call.ends_with("= 0"));
        assert!(write < sync && returned, "{calls:#?}");
    }
}

#[tokio::test]
async fn after_a_failed_sync_nothing_more_is_called_saved() {
    let home = Home::new();
    let server = home.serve_on(free_port(), &[]).await;
    let mut player = Player::start(&server, 1).await;
    player.press(50);
    player.settle().await;

    let (pid, port) = (server.child.id().unwrap().to_string(), server.port());
    let mut strace = home.command("strace");
    strace.args([
        "-f",
        "-p",
        &pid,
        "-o",
        "trace",
        "-e",
        "trace=fdatasync",
        "-e",
        "inject=fdatasync:error=EIO",
    ]);
    let mut strace =
        strace.stderr(std::fs::File::create(home.path("attached")).unwrap()).spawn().unwrap();
    until("strace has attached", async || {
        String::from_utf8_lossy(&home.read("attached")).contains("attached")
    })
    .await;
    player.press(50);
    player.until("the player is told", |player| player.errors.contains(&Code::Storage)).await;
    // Syncs would succeed again from here, but the pages that failed may be gone.
    strace.kill().await.unwrap();
    let told = player.errors.len();
    player.until("it is refused again", |player| player.errors.len() > told + 1).await;
    assert_eq!(player.saved, 50);

    server.kill().await;
    let server = home.serve_on(port, &[]).await;
    player.verify(&server).await;
}

#[tokio::test]
async fn on_a_full_disk_players_are_told_and_play_resumes_when_there_is_room() {
    let home = Home::new();
    let mut command = home.command("sh");
    command.args(["-c", "trap '' XFSZ; exec \"$0\" \"$@\""]).arg(program());
    let server = Running::start(command, 0, &[]).await;
    let mut player = Player::start(&server, 1).await;
    player.press(300);
    player.settle().await;

    let pid = server.child.id().unwrap().to_string();
    let limit = |size: &str| {
        succeed(std::process::Command::new("prlimit").args([
            "--pid",
            &pid,
            &format!("--fsize={size}:"),
        ]))
    };
    limit("0");
    player.press(2000);
    player.until("it is refused twice", |player| player.errors.len() >= 2).await;
    assert_eq!((player.errors[0], player.saved, player.live.unsaved()), (Code::Storage, 300, 500));
    assert_eq!(server.call("POST /api/games", ME, json!({})).await.1["code"], "storage");

    limit("unlimited");
    player.verify(&server).await;
    server.kill().await;
    assert_eq!(home.ok("check").await, format!("ok: 1 games, {} moves\n", player.model.log.len()));
}

#[tokio::test]
async fn sigterm_and_ctrl_c_save_first() {
    for signal in ["TERM", "INT"] {
        let home = Home::new();
        let server = home.serve().await;
        let id = server.create(json!({"size": "8x8", "seed": "1"})).await;
        let mut player = server.play(&id, "a").await;
        player.commands(1, &"LURD".repeat(50)).await;
        let last = player.until(|message| message["t"] == "saved" && message["n"] == 200);
        tokio::join!(server.stop(signal), last);
        assert_eq!(home.ok("check").await, "ok: 1 games, 200 moves\n");
    }
}

#[tokio::test]
async fn a_damaged_game_that_no_automatic_backup_has_is_named_and_stops_no_other() {
    let home = Home::new();
    let server = home.serve_on(0, &["--no-auto-backups"]).await;
    let mut ids = Vec::new();
    for _ in 0..3 {
        ids.push(server.create(json!({"seed": "42"})).await);
        server.play(&ids[ids.len() - 1], "a").await.perform(1, "LURD").await;
    }
    server.stop("TERM").await;
    home.ok("backup sound --no-auto-backups").await;
    let db = sled::open(home.path("data/games")).unwrap();
    for key in [format!("l{}\0\0\0\0", ids[0]), format!("h{}", ids[1])] {
        let mut value = db.get(&key).unwrap().unwrap().to_vec();
        *value.last_mut().unwrap() ^= 1;
        db.insert(key, value).unwrap();
    }
    db.flush().unwrap();
    drop(db);

    let server = home.serve().await;
    let report = home.fails("check").await;
    for id in &ids[..2] {
        assert_has(&report, &format!("game {id} is damaged"));
        assert_has(
            server.call(&format!("GET /api/games/{id}"), ME, Value::Null).await.1,
            &format!("game {id} is damaged"),
        );
    }
    assert_eq!(server.get("/api/games", ME).await["damaged"], json!([ids[1]]));
    assert_eq!(server.play(&ids[2], "a").await.perform(5, "L").await[0]["ply"], 5);
    server.stop("TERM").await;
    assert_has(home.ok("restore sound").await, "restored 2 games; 1 were there");
    assert_eq!(home.ok("check --accept-loss").await, "ok: 3 games, 13 moves\n");
}

#[tokio::test]
async fn a_folder_from_a_newer_version_is_refused_untouched() {
    let home = Home::new();
    std::fs::create_dir(home.path("data")).unwrap();
    home.write("data/format", format!("{}\n", tilefold_store::FORMAT + 1));
    for command in ["serve --listen 127.0.0.1:0", "list", "check"] {
        assert_has(home.fails(command).await, "newer Tilefold");
    }
    assert_eq!(home.path("data").read_dir().unwrap().count(), 1);
}

#[tokio::test]
async fn a_late_join_of_a_players_own_costs_it_nothing() {
    let home = Home::new();
    let server = home.serve().await;
    let mut player = Player::start(&server, 1).await;
    home.ok("backup copy").await;
    let backup = home.read("copy");
    let entry = tilefold_store::backup::Reader::new(&backup[..])
        .map(|mut reader| [reader.item(), reader.item()]);
    let Ok([_, Ok(Some(tilefold_store::backup::Item::Game(game)))]) = entry else {
        panic!("the backup holds the key and then the game");
    };
    let client = game.decode().unwrap().head.client;
    server
        .join(&player.id, json!({"t": "join", "key": ME, "client": client, "resume": true}))
        .await;
    player.press(50);
    player.verify(&server).await;
    assert_eq!((player.saved, player.errors), (50, vec![]));
}

//! A restore never destroys, takes little memory, and can be killed.

use std::{fs::File, io::Write, os::unix::process::ExitStatusExt, time::Duration};

use tilefold_protocol::{Id, Key, Origin};
use tilefold_store::{
    AutoBackups, GameBytes, Parent, RawRecord, Sled, Store, StoredGame,
    backup::{Item, header},
    seal,
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
};

use crate::support::*;

async fn play(home: &Home, id: &str, commands: &str) {
    let server = home.serve().await;
    let (mut player, state) =
        server.join(id, json!({"t": "join", "key": home.key(), "client": "a"})).await;
    player.perform(state["n"].as_u64().unwrap() + 1, commands).await;
    server.stop("TERM").await;
}

async fn transfer(from: &Home, to: &Home) -> String {
    from.ok("backup copy --force").await;
    to.write("copy", from.read("copy"));
    to.ok("restore copy").await
}

/// The moves of each game, in order.
async fn lines(home: &Home) -> Vec<String> {
    let mut lines = Vec::new();
    for game in home.ok("list --json").await.lines() {
        let id = game.parse::<Value>().unwrap()["id"].as_str().unwrap().to_owned();
        home.ok(&format!("export {id} game.json --force")).await;
        let file: Value = serde_json::from_slice(&home.read("game.json")).unwrap();
        lines.push(file["moves"].as_str().unwrap().to_owned());
    }
    lines.sort();
    lines
}

#[tokio::test]
async fn a_game_is_replaced_only_by_one_that_extends_it_and_otherwise_both_are_kept() {
    let (first, second) = (Home::new(), Home::new());
    first.write("game", r#"{"tilefold":1,"size":"8x8","seed":"1","moves":""}"#);
    let id = first.ok("import game").await[..20].to_owned();
    transfer(&first, &second).await;
    play(&first, &id, "LURD").await;

    play(&second, &id, &"-".repeat(60)).await;
    assert_has(transfer(&second, &first).await, "restored 0 games; 1 were there");
    assert_eq!(lines(&first).await, ["LURD"]);

    play(&second, &id, "RULDRU").await;
    assert_has(transfer(&second, &first).await, "both are kept");
    assert_has(transfer(&second, &first).await, "restored 0 games; 1 were there");
    assert_eq!(lines(&first).await, ["LURD", "RULDRU"]);

    play(&second, &id, "LD").await;
    assert_eq!(transfer(&second, &first).await, "restored 1 games; 0 were there already\n");
    assert_eq!(lines(&first).await, ["LURD", "RULDRULD"]);

    // A move that was undone can still be redone, so it is not overwritten either.
    let third = Home::new();
    transfer(&second, &third).await;
    play(&third, &id, "-").await;
    play(&second, &id, "-UR").await;
    assert_has(transfer(&second, &third).await, "both are kept");
}

#[tokio::test]
async fn a_restore_takes_back_no_undo_or_edit_and_brings_moves_that_can_be_redone() {
    let (first, second) = (Home::new(), Home::new());
    first.write("game", r#"{"tilefold":1,"size":"8x8","seed":"1","moves":"LURD","name":"Old"}"#);
    let id = first.ok("import game").await[..20].to_owned();
    let edit = async |home: &Home, edit| {
        let server = home.serve().await;
        assert_eq!(server.call(&format!("PATCH /api/games/{id}"), &home.key(), edit).await.0, 200);
        server.stop("TERM").await;
    };
    let state = async |home: &Home| {
        let game: Value = home.ok("list --json").await.parse().unwrap();
        json!([game["ply"], game["name"], game["public"]])
    };
    edit(&first, json!({"public": true})).await;
    transfer(&first, &second).await;
    play(&first, &id, "--").await;
    edit(&first, json!({"public": false, "name": "New"})).await;
    assert_has(transfer(&second, &first).await, "restored 0 games");
    assert_eq!(state(&first).await, json!([2, "New", false]));

    play(&second, &id, "LU---").await;
    assert_has(transfer(&second, &first).await, "restored 1 games");
    assert_eq!(state(&first).await, json!([3, "New", false]));
    play(&first, &id, "+++").await;
    assert_eq!(lines(&first).await, ["LURDLU"]);
}

fn game(moves: usize, seed: u64) -> GameBytes {
    let mut dice = Dice::new(seed);
    let ms = (0..moves).map(|_| Some(dice.below(3000) as u32)).collect();
    let owner = ME.parse::<Key>().unwrap().owner();
    let game = StoredGame::new(Id::random(), owner, Origin::Imported, long_replay(moves).game, ms);
    bytes_of(&game)
}

fn bytes_of(game: &StoredGame) -> GameBytes {
    let write = game.write_whole();
    let chunks = write.chunks.into_iter().map(|(_, chunk)| chunk).collect();
    GameBytes { id: game.id, owner: game.owner, version: 1, head: write.head, chunks }
}

fn write_backup(home: &Home, items: impl IntoIterator<Item = Item>) {
    let mut file = File::create(home.path("backup")).unwrap();
    file.write_all(&header()).unwrap();
    for item in [Item::Key(ME.parse().unwrap())].into_iter().chain(items).chain([Item::End]) {
        file.write_all(&item.encode()).unwrap();
    }
}

fn copies(game: GameBytes, count: usize) -> impl Iterator<Item = Item> {
    (0..count).map(move |_| Item::Game(GameBytes { id: Id::random(), ..game.clone() }))
}

#[tokio::test]
async fn records_follow_a_game_to_its_new_id_and_only_a_newer_one_replaces_another() {
    let (home, game, group) = (Home::new(), game(4, 1), Parent::Group(Id::random()));
    let mut diverged = long_replay(0).game;
    diverged.play(tilefold_rules::Dir::Down).unwrap();
    let diverged =
        bytes_of(&StoredGame::new(game.id, game.owner, Origin::Imported, diverged, vec![None]));
    for (bytes, title, version) in
        [(&game, "first", 5), (&diverged, "second", 7), (&game, "older", 4)]
    {
        let titled = |parent| {
            let value = Some(seal(&title));
            Item::Records(parent, vec![RawRecord { parent, name: "title".into(), version, value }])
        };
        write_backup(
            &home,
            [Item::Game(bytes.clone()), titled(Parent::Game(game.id)), titled(group)],
        );
        home.ok("restore backup").await;
    }
    let store: &dyn Store = &Sled::open(&home.path("data"), AutoBackups::Off).unwrap();
    let new = store.ids(None, 9).await.unwrap().into_iter().find(|&id| id != game.id).unwrap();
    for (parent, title) in
        [(Parent::Game(game.id), "first"), (Parent::Game(new), "second"), (group, "second")]
    {
        assert_eq!(
            store.raw_record(parent, "title").await.unwrap().unwrap().value,
            Some(seal(&title))
        );
    }
}

/// The database's URL, through a link that carries at most 100 Mbit/s to it.
async fn over_a_slow_link(cluster: &Database) -> String {
    let mut url: reqwest::Url = cluster.url().parse().unwrap();
    let (port, listener) = (url.port().unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
    url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            let far = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
            [&near, &far].iter().for_each(|stream| stream.set_nodelay(true).unwrap());
            let ((mut asks, mut hears), (mut answers, mut takes)) =
                (near.into_split(), far.into_split());
            tokio::spawn(async move { tokio::io::copy(&mut answers, &mut hears).await });
            tokio::spawn(async move {
                let mut buffer = vec![0; 256 << 10];
                while let length @ 1.. = asks.read(&mut buffer).await? {
                    tokio::time::sleep(Duration::from_nanos(80 * length as u64)).await;
                    takes.write_all(&buffer[..length]).await?;
                }
                std::io::Result::Ok(())
            });
        }
    });
    url.into()
}

/// `TILEFOLD_RESTORE_MB=215` is the long run.
#[tokio::test]
async fn a_large_backup_is_restored_in_under_300_mb_into_either_store() {
    let (home, cluster, megabytes) =
        (Home::new(), Database::new(), setting("TILEFOLD_RESTORE_MB", 60) as usize);
    // The longest game that there can be takes 10 MB, and one of 50,000 moves a hundredth of that.
    let (longest, long) = (megabytes / 20, megabytes * 5);
    write_backup(&home, copies(game(5_000_000, 1), longest).chain(copies(game(50_000, 2), long)));
    for store in [vec![], vec!["--postgres".to_owned(), over_a_slow_link(&cluster).await]] {
        let mut time = home.command("/usr/bin/time");
        time.args(["-f", "%M"]).arg(program()).args(["restore", "backup"]).args(store);
        let ran = time.output().await.unwrap();
        let [out, err] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_has(out + &err, &format!("restored {} games", longest + long));
        let kib: usize = err.trim().parse().unwrap();
        println!(
            "{} MB took {} MB",
            home.path("backup").metadata().unwrap().len() / 1_000_000,
            kib / 977
        );
        assert!(kib * 1024 < 300_000_000);
    }
}

#[tokio::test]
async fn a_killed_restore_or_backup_leaves_no_litter_and_says_that_it_did_not_finish() {
    let home = Home::new();
    write_backup(&home, copies(game(50_000, 1), 50));
    let killed = async |call: &str, on: &str, args: &str| {
        let mut strace = home.command("strace");
        strace.args(["-f", "-o", "/dev/null", "-e", &format!("inject={call}:signal=KILL{on}")]);
        strace.args(["-e", &format!("trace={call}")]);
        if call == "read" {
            strace.arg("-P").arg(home.path("backup"));
        }
        let status = strace.arg(program()).args(args.split(' ')).status().await.unwrap();
        assert_eq!(status.signal(), Some(9), "{args}");
    };
    // The file is read twice, with about two reads for each game.
    for (reads, has_games) in [(110, false), (170, true)] {
        killed("read", &format!(":when={reads}"), "restore backup").await;
        let list = home.run("list").await;
        assert!(list.err.contains("did not finish") && !list.err.contains("no games"), "{list:?}");
        assert_eq!(!list.out.is_empty(), has_games);
    }
    home.ok("restore backup").await;
    let list = home.run("list --json").await;
    assert_eq!((list.out.lines().count(), &*list.err), (50, ""));

    let before = names(&home.path(""));
    killed("linkat", "", "backup again").await;
    assert_eq!(names(&home.path("")), before);
}

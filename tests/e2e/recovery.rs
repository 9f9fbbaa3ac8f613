//! The data folder mends itself, and loss is never silent.

use std::{fs, os::unix::fs::FileExt, sync::Arc, time::Duration};

use futures_util::future::join_all;
use tilefold_protocol::{Id, Origin, Owner};
use tilefold_store::{
    AutoBackups, NameRange, Parent, RawRecord, Sled, Store, StoredGame, Update, seal,
};

use crate::support::*;

/// Plays `games` short games as the local key.
async fn play(home: &Home, server: &Site, games: usize) {
    let one = async |_| {
        let id = server.created("POST /api/games", &home.key(), json!({"size": "8x8"})).await;
        let join = json!({"t": "join", "key": home.key(), "client": "a"});
        server.join(&id, join).await.0.perform(1, &"LURD".repeat(10)).await;
    };
    join_all((0..games).map(one)).await;
}

async fn played(games: usize, args: &[&str]) -> Home {
    let home = Home::new();
    let server = home.serve_on(0, args).await;
    play(&home, &server, games).await;
    server.stop("TERM").await;
    home
}

fn set_aside(home: &Home) -> Vec<u8> {
    let name = names(&home.path("data")).into_iter().find(|name| name.starts_with("damaged-"));
    home.read(&format!("data/{}/db", name.expect("the database is set aside")))
}

#[tokio::test]
async fn a_snapshot_that_sled_left_half_written_is_cleared_up() {
    let home = played(2, &[]).await;
    let before = home.ok("list").await;
    home.write("data/games/snap.00000000FFFFFFFF.generating", "");
    let after = home.run("list").await;
    assert_eq!((after.out, &*after.err), (before, ""));
}

/// `TILEFOLD_FLIPS=500` is the long run.
#[tokio::test]
async fn after_a_clean_stop_a_flipped_bit_or_a_cut_file_costs_no_game() {
    let (fresh, mut dice) = (played(120, &[]).await, dice());
    let reopened = copy_of(&fresh);
    let list = reopened.ok("list --json").await;
    for round in 0..setting("TILEFOLD_FLIPS", 10) {
        let home = copy_of(if round % 2 == 0 { &fresh } else { &reopened });
        let damaged = damage(&home, &mut dice);
        let ran = home.run("list --json").await;
        assert_has(&ran.err, "120 games came back, and nothing was lost");
        assert!(ran.out == list && set_aside(&home) == damaged);
        let check = home.run("check").await;
        assert!(check.out.starts_with("ok: 120 games") && check.err.is_empty(), "{check:?}");
    }
}

#[tokio::test]
async fn with_no_backup_or_after_a_crash_damage_is_either_mended_or_told() {
    let (unprotected, crashed, mut dice) =
        (played(60, &["--no-auto-backups"]).await, played(30, &[]).await, dice());
    assert!(!unprotected.path("data/backups").exists());
    let backed_up = crashed.ok("list --json").await;
    let server = crashed.serve().await;
    play(&crashed, &server, 30).await;
    server.kill().await;
    let mut losses = 0;
    for (whole, safe) in [(unprotected, ""), (crashed, &*backed_up)] {
        let list = copy_of(&whole).ok("list --json").await;
        for _ in 0..setting("TILEFOLD_FLIPS", 10) {
            let home = copy_of(&whole);
            let damaged = damage(&home, &mut dice);
            let (check, after) = (home.run("check").await, home.run("list --json").await);
            assert!(safe.lines().all(|game| after.out.contains(game)), "{check:?}");
            assert!(check.code == 1 || after.out == list, "silent loss: {check:?}");
            if check.code == 1 {
                assert_has(&after.err, "--accept-loss");
                assert!(set_aside(&home) == damaged);
                assert_has(home.ok("check --accept-loss").await, "ok: ");
                assert_eq!(home.run("list --json").await.err, "");
                losses += 1;
            }
        }
    }
    assert!(losses > 0);
}

#[tokio::test]
async fn a_torn_write_costs_nothing_unless_it_was_called_saved() {
    let home = Home::new();
    let server = home.serve().await;
    let id = server.create(json!({"seed": "42"})).await;
    let mut player = server.play(&id, "a").await;
    player.perform(1, "LU").await;
    let (before, mark) = (home.read("data/games/db"), home.read("data/last-commit"));
    player.perform(3, "R").await;
    server.kill().await;
    let mut db = home.read("data/games/db");
    let is_new = |at: &usize| before.get(*at) != db.get(*at);
    let written: Vec<usize> = (0..db.len()).filter(is_new).collect();
    let (middle, end) = (written[written.len() / 2], written[written.len() - 1] + 1);
    db[middle..end].fill(0);
    home.write("data/games/db", db);

    // As if the power had failed before the move was synced.
    let unsaved = copy_of(&home);
    unsaved.write("data/last-commit", mark);
    let check = unsaved.run("check").await;
    assert_eq!((&*check.out, &*check.err), ("ok: 1 games, 2 moves\n", ""));

    let server = home.serve().await;
    assert_has(home.fails("check").await, "some play was lost");
    assert_eq!(server.game(&id).await["ply"], 2);
    assert_eq!(server.get("/api/me", &home.key()).await["repair"]["unknown_loss"], true);
    assert_eq!(server.get("/api/me", ME).await["repair"], Value::Null);
    assert_eq!(server.call("DELETE /api/repair", ME, Value::Null).await.0, 403);
    assert_eq!(server.call("DELETE /api/repair", &home.key(), Value::Null).await.0, 204);
    home.ok("check").await;
}

#[tokio::test]
async fn a_database_that_has_gone_backwards_or_missing_is_rebuilt() {
    let home = played(2, &[]).await;
    let older = copy_of(&home);
    home.write("position", "2001");
    home.ok("import position").await;
    let list = home.ok("list").await;
    for put_back in [true, false] {
        fs::remove_dir_all(home.path("data/games")).unwrap();
        if put_back {
            fs::rename(older.path("data/games"), home.path("data/games")).unwrap();
        }
        let ran = home.run("list").await;
        assert_has(&ran.err, "3 games came back, and nothing was lost");
        assert_eq!(ran.out, list);
    }
}

#[tokio::test]
async fn a_damaged_backup_is_passed_over_for_an_older_one() {
    let home = played(2, &[]).await;
    home.write("position", "2001");
    home.ok("import position").await;
    let newest = format!("data/backups/{}", names(&home.path("data/backups")).pop().unwrap());
    home.write(&newest, &home.read(&newest)[..20]);
    home.write("data/games/db", "");
    let report = home.fails("check").await;
    assert!(report.contains("2 games came back\n") && report.contains("played after"), "{report}");
}

#[tokio::test]
async fn a_kill_at_any_step_of_a_first_start_or_of_a_repair_loses_nothing() {
    let first = kill_at_each_step(
        "list",
        async || Home::new(),
        async |home| assert_eq!(home.run("list").await.err, "no games yet\n"),
    );
    assert!(first.await > 5);

    let broken = played(3, &[]).await;
    let list = broken.ok("list").await;
    let damaged = damage(&broken, &mut dice());
    let repair = kill_at_each_step(
        "list",
        async || copy_of(&broken),
        async |home| {
            assert!(home.ok("list").await == list && set_aside(home) == damaged);
            home.ok("check").await;
        },
    );
    assert!(repair.await > 5);
}

fn stored(moves: usize) -> StoredGame {
    let game = long_replay(moves).game;
    StoredGame::new(Id::random(), Owner([1; 32]), Origin::Imported, game, vec![Some(300); moves])
}

#[tokio::test]
async fn a_backup_at_a_stop_holds_only_what_changed_and_few_are_kept() {
    let (home, model) = (Home::new(), stored(2000));
    let (data, backups) = (home.path("data"), home.path("data/backups"));
    let games: Vec<_> =
        (0..200).map(|_| StoredGame { id: Id::random(), ..model.clone() }).collect();
    let (group, added) = (Parent::Group(Id::random()), stored(5));
    let note = |name: &str, version, is_there: bool| RawRecord {
        parent: group,
        name: name.into(),
        version,
        value: is_there.then(|| seal(&name)),
    };
    let notes = |records| Update { records, ..Update::default() };
    let store = Sled::open(&data, AutoBackups::default()).unwrap();
    store.commit(games.iter().map(|game| game.write_whole().into()).collect()).await.unwrap();
    store.commit(vec![notes(vec![note("gone", 1, true), note("stays", 1, true)])]).await.unwrap();
    drop(store);
    let changes = [
        added.write_whole().into(),
        Update { deletions: vec![games[0].id], ..Update::default() },
        notes(vec![note("gone", 2, false)]),
    ];
    for change in changes {
        Sled::open(&data, AutoBackups::default()).unwrap().commit(vec![change]).await.unwrap();
    }
    let size = |name: &String| backups.join(name).metadata().unwrap().len();
    let [changes, full] = &names(&backups).iter().map(size).collect::<Vec<_>>()[..] else {
        panic!("{:?}", names(&backups));
    };
    assert!(changes * 100 < *full);

    // The file of changes is the one that a player would pick, and it brings the others too.
    let (elsewhere, [changes, full]) =
        (Home::new(), [0, 1].map(|at| backups.join(&names(&backups)[at])));
    assert_has(
        elsewhere.ok(&format!("restore {}", changes.display())).await,
        "restored 200 games; 0 were",
    );
    let alone = elsewhere.path(changes.file_name().unwrap().to_str().unwrap());
    fs::copy(&changes, &alone).unwrap();
    assert_has(elsewhere.fails(&format!("restore {}", alone.display())).await, "full-0");

    // Changes are not added to a full backup that has been damaged.
    let other = copy_of(&home);
    other.write(
        full.strip_prefix(home.path("")).unwrap().to_str().unwrap(),
        &fs::read(&full).unwrap()[..500_000],
    );
    Sled::open(&other.path("data"), AutoBackups::default())
        .unwrap()
        .commit(vec![stored(1).write_whole().into()])
        .await
        .unwrap();
    other.write("data/games/db", "");
    assert_has(other.ok("check").await, "ok: 201 games");

    home.write("data/games/db", "");
    let store = Sled::open(&data, AutoBackups::default()).unwrap();
    assert!(store.repair().is_some_and(|repair| repair.games == 200 && !repair.has_loss()));
    assert_eq!(
        [store.version(added.id).await.unwrap(), store.version(games[0].id).await.unwrap()],
        [Some(1), None]
    );
    assert_eq!(
        store.records(group, NameRange::first("", 9)).await.unwrap(),
        [note("gone", 2, false), note("stays", 1, true)]
    );

    let small = Home::new();
    for _ in 0..6 {
        Sled::open(&small.path("data"), AutoBackups::default())
            .unwrap()
            .commit(vec![stored(1).write_whole().into()])
            .await
            .unwrap();
    }
    assert_eq!(names(&small.path("data/backups")).len(), 3);
}

#[tokio::test]
async fn backups_are_made_in_play_and_damage_that_a_read_meets_is_mended_at_once() {
    let (home, game) = (Home::new(), stored(1000));
    let data = home.path("data");
    let store = Sled::open(&data, AutoBackups::Off).unwrap();
    let copy = |_| StoredGame { id: Id::random(), ..game.clone() }.write_whole().into();
    store.commit((0..300).map(copy).collect()).await.unwrap();
    drop(store);
    let store = Arc::new(Sled::open(&data, AutoBackups::Every(Duration::from_millis(10))).unwrap());
    let is_there = || {
        data.join("backups").exists()
            && names(&data.join("backups")).iter().any(|name| name.starts_with("full"))
    };
    tokio::select! {
        () = store.keep_backing_up() => unreachable!(),
        () = until("there is a backup", async || is_there()) => {}
    }
    store.close().await;

    // Its pages are not in the cache yet, so the reads meet the damage.
    let store = Sled::open(&data, AutoBackups::default()).unwrap();
    home.write("data/games/db", vec![0xa5; home.read("data/games/db").len()]);
    for id in store.ids(None, 999).await.unwrap() {
        assert_eq!(store.load(id).await.unwrap().unwrap().decode().unwrap().game, game.game);
    }
    assert!(store.repair().is_some_and(|repair| repair.games == 300 && !repair.has_loss()));
}

#[tokio::test]
async fn damage_to_the_small_files_beside_the_database_costs_no_game() {
    let whole = played(3, &[]).await;
    let list = whole.ok("list").await;
    for name in ["data/key", "data/format", "data/last-commit", "data/address", "data/games/conf"] {
        let mut flipped = whole.read(name);
        flipped[0] ^= 2;
        for bytes in [Some(flipped), Some(vec![]), Some(vec![0xff; 9]), None] {
            let home = copy_of(&whole);
            match &bytes {
                Some(bytes) => home.write(name, bytes),
                None => fs::remove_file(home.path(name)).unwrap(),
            }
            assert_eq!(home.ok("list").await, list, "{name}: {bytes:?}");
            assert_eq!(home.key(), whole.key());
        }
    }
}

#[tokio::test]
async fn damage_while_the_server_runs_is_repaired_at_the_next_start_and_set_aside_untouched() {
    let home = Home::new();
    let server = home.serve().await;
    play(&home, &server, 20).await;
    let mut db = home.read("data/games/db");
    let at = used(&db) / 4;
    db[at] ^= 1;
    fs::File::options()
        .write(true)
        .open(home.path("data/games/db"))
        .unwrap()
        .write_all_at(&db[at..=at], at as u64)
        .unwrap();
    server.stop("TERM").await;
    let damaged = home.read("data/games/db");
    assert_has(home.run("list").await.err, "20 games came back, and nothing was lost");
    assert!(set_aside(&home) == damaged);
}

#[tokio::test]
async fn a_later_database_that_is_put_in_place_of_an_earlier_one_is_kept() {
    let home = played(2, &[]).await;
    let earlier = copy_of(&home);
    home.write("position", "2001");
    home.ok("import position").await;
    fs::remove_dir_all(earlier.path("data/games")).unwrap();
    fs::rename(home.path("data/games"), earlier.path("data/games")).unwrap();
    let check = earlier.run("check").await;
    assert!(check.out.starts_with("ok: 3 games") && check.err.is_empty(), "{check:?}");
}

#[tokio::test]
async fn a_cut_folder_of_version_1_is_not_said_to_have_lost_nothing() {
    let home = golden_folder("v1");
    let db = home.read("data/games/db");
    home.write("data/games/db", &db[..used(&db) / 2]);
    assert_has(home.fails("check").await, "some play was lost");
}

//! Titles, notes, races, drills, links and keys come through damage and restores as moves do.

use std::{fs, sync::Arc, time::Duration};

use tilefold_protocol::Id;
use tilefold_server::{Config, Server};
use tilefold_store::{AutoBackups, Parent, RawRecord, Sled, Store, Update, seal};
use tokio::net::TcpListener;

use crate::support::*;

/// One of each record, in a folder that was stopped cleanly. With `is_large`, later automatic
/// backups hold only changes.
async fn furnished(is_large: bool) -> (Home, Belongings) {
    let home = Home::new();
    let server = home.serve().await;
    let belongings = Belongings::make(&server, &home.key()).await;
    if is_large {
        server.import(&long_replay(400_000)).await;
    }
    server.stop("TERM").await;
    (home, belongings)
}

/// Changes each record, stops with `signal`, and returns what the player saw last.
async fn change(home: &Home, belongings: &mut Belongings, signal: &str) -> Value {
    let server = home.serve().await;
    belongings.change(&server).await;
    let seen = belongings.seen(&server).await;
    assert_eq!((&seen["links"], &seen["phones"]), (&json!([404, 200]), &json!([true, false])));
    if signal == "KILL" {
        server.kill().await
    } else {
        server.stop(signal).await
    }
    seen
}

/// The folder as a crash leaves it just after an automatic backup of the changes.
async fn crashed_after_a_backup(is_large: bool) -> (Home, Belongings, Value) {
    let (home, mut belongings) = furnished(is_large).await;
    let sled =
        Arc::new(Sled::open(&home.path("data"), AutoBackups::Every(Duration::ZERO)).unwrap());
    sled.back_up_key(&home.key().parse().unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let server = Server::start(listener, sled.clone(), Config::default()).await.unwrap();
    let site = Site::new(server.local_url().as_str());
    belongings.change(&site).await;
    let seen = belongings.seen(&site).await;
    server.stop().await;
    let before = names(&home.path("data/backups"));
    // A backup that is still being written may have a hidden name.
    let is_new = |name: &String| !before.contains(name) && !name.starts_with('.');
    let is_made = async || names(&home.path("data/backups")).iter().any(is_new);
    tokio::select! {
        () = sled.keep_backing_up() => unreachable!(),
        () = until("there is a new backup", is_made) => {}
    }
    // Its old backups may be removed while the folder is copied.
    let crashed = Home::new();
    let copy = format!("cp -a data {}", crashed.path("").display());
    until("the folder is copied", async || {
        finish(home.command("sh").args(["-c", &copy])).await.code == 0
    })
    .await;
    (crashed, belongings, seen)
}

#[tokio::test]
async fn after_a_backup_a_crash_and_damage_every_record_is_the_newest() {
    let mut dice = dice();
    for is_large in [false, true] {
        let (crashed, belongings, seen) = crashed_after_a_backup(is_large).await;
        let mut repairs = 0;
        for _ in 0..setting("TILEFOLD_FLIPS", 6) {
            let home = copy_of(&crashed);
            // What was written last is what the damage has to take away.
            let mut db = home.read("data/games/db");
            let at = used(&db) - 1 - dice.below(8000) as usize;
            db[at] ^= 1 << dice.below(8);
            home.write("data/games/db", db);
            let server = home.serve().await;
            assert_eq!(belongings.seen(&server).await, seen);
            repairs += usize::from(!server.get("/api/me", &home.key()).await["repair"].is_null());
            home.ok("check").await;
        }
        assert!(repairs > 0);
    }
}

#[tokio::test]
async fn a_record_that_was_changed_after_the_last_backup_is_either_mended_or_told() {
    let ((crashed, mut belongings), mut dice) = (furnished(false).await, dice());
    let seen = change(&crashed, &mut belongings, "KILL").await;
    for _ in 0..setting("TILEFOLD_FLIPS", 6) {
        let home = copy_of(&crashed);
        damage(&home, &mut dice);
        let server = home.serve().await;
        let is_told = home.run("check").await.code == 1;
        assert!(is_told || belongings.seen(&server).await == seen, "silent loss");
    }
}

#[tokio::test]
async fn a_backup_of_changes_restores_the_newest_of_each_record() {
    let (home, mut belongings) = furnished(true).await;
    let seen = change(&home, &mut belongings, "TERM").await;
    let [changes, full] = &names(&home.path("data/backups"))[..] else { panic!("two backups") };
    let [changes, full] = [changes, full].map(|name| home.path("data/backups").join(name));
    // The older backup comes last in one folder, and first in the other.
    for order in [[&changes, &full], [&full, &changes]] {
        let new = Home::new();
        new.ok(&format!("restore {}", order[0].display())).await;
        if order[0] == &changes {
            let server = new.serve().await;
            assert_eq!(belongings.seen(&server).await, seen);
            server.stop("TERM").await;
        }
        new.ok(&format!("restore {}", order[1].display())).await;
        let mut restored = belongings.seen(&*new.serve().await).await;
        // A restore brings back a game that was deleted, which is what a backup is for.
        assert_eq!(restored["has_doomed"], 200);
        restored["has_doomed"] = json!(404);
        assert_eq!(restored, seen);
    }
}

#[tokio::test]
async fn another_databases_automatic_backup_is_neither_believed_nor_removed() {
    let (ours, belongings) = furnished(false).await;
    let (stranger, mut theirs) = furnished(false).await;
    change(&stranger, &mut theirs, "TERM").await;
    // A copy of this very folder, which has gone further on another machine.
    let twin = copy_of(&ours);
    let server = twin.serve().await;
    for _ in 0..60 {
        server.ok("POST /api/drills/attempts", OTHER, drill_attempt(3)).await;
    }
    server.stop("TERM").await;
    let released = golden_folder("v2");
    let seen = belongings.seen(&*copy_of(&ours).serve().await).await;

    for other in [stranger, twin, released] {
        let (home, name) = (copy_of(&ours), names(&other.path("data/backups")).pop().unwrap());
        let stray = format!("data/backups/{}", name.replace("full-0", "full-9"));
        home.write(&stray, other.read(&format!("data/backups/{name}")));
        for _ in 0..4 {
            let server = home.serve().await;
            assert_eq!(server.get("/api/me", &ours.key()).await["repair"], Value::Null);
            assert_eq!(belongings.seen(&server).await, seen);
            server.create(json!({})).await;
            server.stop("TERM").await;
        }
        home.write("data/games/db", "");
        assert_eq!(belongings.seen(&*home.serve().await).await, seen);
        assert!(home.key() == ours.key() && home.path(&stray).exists());
    }
}

#[tokio::test]
async fn a_record_that_does_not_decode_is_reported_and_a_restore_mends_it() {
    let (home, belongings) = furnished(false).await;
    home.ok("backup sound").await;
    let seen = belongings.seen(&*copy_of(&home).serve().await).await;
    {
        let store: &dyn Store = &Sled::open(&home.path("data"), AutoBackups::Off).unwrap();
        let study = home.key().parse::<tilefold_protocol::Key>().unwrap().owner().study();
        let mut update = Update::default();
        for parent in [Parent::Game(belongings.game.parse().unwrap()), Parent::Group(study)] {
            let last = store.raw_records(parent, "").await.unwrap().pop().unwrap();
            update.records.push(RawRecord { value: Some(b"rubbish".into()), ..last });
        }
        assert!(store.apply(update).await.unwrap());
    }
    assert_has(home.fails("check").await, "2 titles, notes or other records are damaged");
    let server = home.serve().await;
    for path in [&format!("/api/games/{}/notes", belongings.game), "/api/drills"] {
        let (status, error) = server.call(&format!("GET {path}"), &home.key(), Value::Null).await;
        assert_eq!((status, &error["code"]), (500, &json!("damaged")));
    }
    server.stop("TERM").await;
    home.ok("restore sound").await;
    home.ok("check").await;
    let mended = belongings.seen(&*home.serve().await).await;
    assert_eq!(mended["drills"], seen["drills"]);
    assert_eq!(mended["notes"]["notes"][1]["text"], "old");
}

#[tokio::test]
async fn last_commit_is_synced_once_the_server_is_idle() {
    let home = Home::new();
    let mut strace = home.command("strace");
    strace.args(["-D", "-f", "-y", "-o", "trace", "-e", "trace=fsync,fdatasync"]).arg(program());
    let server = Running::start(strace, 0, &[]).await;
    server.create(json!({})).await;
    until("the last sync is that of last-commit", async || {
        let trace = fs::read_to_string(home.path("trace")).unwrap();
        trace.rfind("/last-commit>") > trace.rfind("/games/db>")
    })
    .await;
}

#[tokio::test]
async fn damage_in_the_middle_of_a_long_log_is_never_silent() {
    let (home, group, mut dice) = (Home::new(), Parent::Group(Id::random()), dice());
    let open = |home: &Home| Sled::open(&home.path("data"), AutoBackups::Off).unwrap();
    let store: &dyn Store = &open(&home);
    // Several of sled's segments, of which only the last has the last commit.
    for n in 0..150 {
        let record = |part| {
            let name = format!("{:03} {part}", dice.below(1000));
            RawRecord { parent: group, name, version: n + 1, value: Some(seal(&vec![n; 3000])) }
        };
        store
            .apply(Update { records: (0..3).map(record).collect(), ..Update::default() })
            .await
            .unwrap();
    }
    let (written, crashed) = (store.raw_records(group, "").await.unwrap(), copy_of(&home));
    for _ in 0..setting("TILEFOLD_FLIPS", 12) {
        let home = copy_of(&crashed);
        let mut db = home.read("data/games/db");
        let at = dice.below(used(&db) as u64) as usize;
        db[at] ^= 1;
        home.write("data/games/db", db);
        let sled = open(&home);
        let found = (&sled as &dyn Store).raw_records(group, "").await.unwrap();
        assert!(
            found == written || sled.repair().is_some_and(|it| it.has_loss()),
            "silent loss at {at}"
        );
    }
}

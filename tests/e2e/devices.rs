//! One player with several keys: pairing, removing a device, restoring, and replacing the local key.

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::*;

#[tokio::test]
async fn a_paired_key_has_the_players_things_and_brings_its_own() {
    let home = Home::new();
    let (server, local) = (home.serve().await, home.key());
    let (mine, phones) =
        (Belongings::make(&server, &local).await, Belongings::make(&server, ME).await);
    let phone_link = server.get("/api/me", ME).await["channel"].take();

    let (status, pairing) = server.call("POST /api/me/pairings", &local, Value::Null).await;
    let code = pairing["code"].as_str().unwrap();
    assert_eq!((status, &pairing["link"]), (201, &json!(format!("{}#/pair/{code}", server.url))));
    assert_eq!(server.get("/api/games", code).await["total"], 0, "a code is no key");
    assert_eq!(server.get(&format!("/api/pairings/{code}"), "").await["games"], 4);
    for (key, mine) in [(local.as_str(), true), (ME, false), ("", false)] {
        assert_eq!(server.get(&format!("/api/pairings/{code}"), key).await["mine"], mine);
    }
    let redeem = |key| {
        let agent = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0";
        answer(
            server.request(&format!("POST /api/pairings/{code}"), key).header("user-agent", agent),
        )
    };
    assert_eq!(redeem(ME).await.0, 200);
    assert_eq!(redeem(OTHER).await.1["reason"], "no_pairing");

    for key in [&local, ME] {
        assert_eq!(server.get("/api/games", key).await["total"], 8);
        for belongings in [&mine, &phones] {
            let seen = belongings.seen_by(&server, key).await;
            assert_eq!(
                [
                    &seen["game"]["mine"],
                    &seen["race"]["host"],
                    &seen["race"]["standings"][0]["mine"]
                ],
                [true; 3]
            );
            assert_eq!(
                [&seen["streak"], &seen["races"], &seen["drills"]["drills"][0]["attempts"]],
                [1, 3, 2]
            );
        }
    }
    // Both links follow the player, whichever device moves.
    server.move_in(&mine.game, ME, "LU").await;
    let followed = format!("/api/channels/{}", phone_link.as_str().unwrap());
    assert_eq!(server.get(&followed, "").await["game"], mine.game);
    assert_eq!(server.get("/api/me", &local).await["current"], mine.game);
    server.ok("POST /api/me/channel", &local, Value::Null).await;
    assert_eq!(server.call(&format!("GET {followed}"), "", Value::Null).await.0, 404);

    // The phone gains none of the local key's powers, and cannot remove that key.
    assert_eq!(server.call("GET /api/backup", ME, Value::Null).await.0, 403);
    let devices = server.get("/api/me/devices", ME).await["devices"].take();
    let devices = devices.as_array().unwrap();
    assert_eq!((devices.len(), &devices[0]["this"]), (4, &json!(true)));
    let app = devices.iter().find(|device| device["local"] == true).unwrap();
    let remove = format!("DELETE /api/me/devices/{}", app["id"].as_str().unwrap());
    assert_eq!(server.call(&remove, ME, Value::Null).await.1["reason"], "local_device");
}

#[tokio::test]
async fn a_removed_device_owns_nothing_and_stops_playing_on_any_server() {
    let (home, database) = (Home::new(), Database::new());
    let args = ["--postgres", &database.url()];
    let (a, b) = tokio::join!(home.serve_on(0, &args), home.serve_on(0, &args));
    let id = a.create(json!({})).await;
    let own = a.get("/api/me/devices", ME).await["devices"][0]["id"].take();
    let remove = format!("DELETE /api/me/devices/{}", own.as_str().unwrap());
    assert_eq!(a.call(&remove, ME, Value::Null).await.1["reason"], "last_device");
    assert_eq!(a.call(&remove, OTHER, Value::Null).await.0, 404);

    // The key that made the player is the one that is lost, with its game open and a code made.
    let mut playing = a.play(&id, "lost").await;
    let code = a.ok("POST /api/me/pairings", ME, Value::Null).await["code"].take();
    let agent = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0";
    let second = a.ok("POST /api/me/pairings", ME, Value::Null).await["code"].take();
    let redeem = b.request(&format!("POST /api/pairings/{}", second.as_str().unwrap()), PHONE);
    assert_eq!(
        answer(redeem.header("user-agent", agent)).await.1["devices"][0]["name"],
        "Firefox on Android"
    );
    assert_eq!(b.call(&remove, PHONE, Value::Null).await.0, 204);

    assert_eq!(playing.next().await["code"], "storage");
    let (mut again, _) = a.join(&id, json!({"t": "join", "key": ME, "client": "lost"})).await;
    assert_eq!(again.next().await["code"], "not_yours");
    assert_eq!(a.get("/api/games", ME).await["total"], 0);
    assert_eq!(a.game_for(&id, PHONE).await["mine"], true);
    let late = format!("POST /api/pairings/{}", code.as_str().unwrap());
    assert_eq!(a.call(&late, OTHER, Value::Null).await.0, 404);
}

/// A stopped folder with one of each record, and a backup of it in `backup`.
async fn machine() -> (Home, Belongings) {
    let home = Home::new();
    let server = home.serve().await;
    let belongings = Belongings::make(&server, &home.key()).await;
    server.stop("TERM").await;
    home.ok("backup backup").await;
    (home, belongings)
}

#[tokio::test]
async fn a_restore_keeps_this_machines_key_and_joins_the_backups() {
    let ((old, olds), (new, news)) = tokio::join!(machine(), machine());
    let restore = format!("restore {}", old.path("backup").display());
    assert_has(new.run(&restore).await.err, "joined to this machine's");
    assert_has(new.ok(&restore).await, "restored 0 games");
    assert_eq!(new.key(), news.key);
    let server = new.serve().await;
    for (belongings, key) in [(&olds, &news.key), (&news, &olds.key), (&news, &news.key)] {
        let seen = belongings.seen_by(&server, key).await;
        assert_eq!(
            [&seen["game"]["mine"], &seen["race"]["host"], &seen["race"]["standings"][0]["mine"]],
            [true; 3]
        );
        assert_eq!(
            [&seen["streak"], &seen["races"], &seen["drills"]["drills"][0]["attempts"]],
            [1, 3, 2]
        );
        assert_eq!((&seen["links"], &seen["phones"][1]), (&json!([200]), &json!(true)));
    }
    assert_eq!(server.call("GET /api/backup", &olds.key, Value::Null).await.0, 403);
}

#[tokio::test]
async fn a_friends_backup_gives_only_its_games_and_a_terminal_is_asked_first() {
    let ((friend, theirs), (home, _)) = tokio::join!(machine(), machine());
    let restore = format!("restore {}", friend.path("backup").display());
    let asked = copy_of(&home);
    let mut script = asked.command("script");
    script.args(["-qec", &format!("{} {restore}", program().display()), "/dev/null"]);
    let mut child = script.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let (mut keyboard, mut screen) = (child.stdin.take().unwrap(), String::new());
    keyboard.write_all(b"g\n").await.unwrap();
    child.stdout.take().unwrap().read_to_string(&mut screen).await.unwrap();
    assert_has(screen, "games alone");
    home.ok(&format!("{restore} --games-only")).await;

    for home in [home, asked] {
        let server = home.serve().await;
        assert_eq!(server.get("/api/games", &home.key()).await["total"], 8);
        let game = server.game_for(&theirs.game, &home.key()).await;
        assert_eq!((&game["title"], &game["share_notes"]), (&json!("Old"), &json!(false)));
        let games = server.get("/api/games", &home.key()).await["games"].take();
        assert_eq!(
            games.as_array().unwrap().iter().filter(|game| !game["race"].is_null()).count(),
            2
        );
        assert_eq!(server.get("/api/games", &theirs.key).await["total"], 0);
        assert_eq!(server.get("/api/drills", &home.key()).await["drills"][0]["attempts"], 1);
        // It was mine after all.
        server.stop("TERM").await;
        assert_has(home.ok(&restore).await, "restored 0 games; 4 were there");
    }
}

#[tokio::test]
async fn the_local_key_can_be_replaced_and_an_old_backup_does_not_let_the_old_one_in() {
    let (whole, belongings) = machine().await;
    let list = whole.ok("list").await;
    let kills = kill_at_each_step(
        "replace-key",
        async || copy_of(&whole),
        async |home| {
            assert_eq!(home.ok("list").await, list);
            let still_opens =
                home.serve().await.get("/api/games", &belongings.key).await["total"] != 0;
            assert_eq!(still_opens, home.key() == belongings.key);
        },
    );
    assert!(kills.await > 2);

    let seen = belongings.seen(&*copy_of(&whole).serve().await).await;
    whole.ok("replace-key").await;
    whole.ok("restore backup").await;
    let server = whole.serve().await;
    assert_ne!(whole.key(), belongings.key);
    assert_eq!(belongings.seen_by(&server, &whole.key()).await, seen);
    assert_eq!(server.get("/api/games", &belongings.key).await["total"], 0);
    assert_eq!(server.call("GET /api/backup", &belongings.key, Value::Null).await.0, 403);
}

#[tokio::test]
async fn my_own_devices_are_no_watchers() {
    let home = Home::new();
    let server = home.serve().await;
    server.pair(ME, PHONE).await;
    let id = server.create(json!({})).await;
    let _left_open = server.play(&id, "computer").await;
    let _phone = server.join(&id, json!({"t": "join", "key": PHONE, "client": "phone"})).await;
    let (_, state) = server.join(&id, json!({"t": "join"})).await;
    assert_eq!((&state["playing"], &state["watchers"]), (&json!(true), &json!(1)));
}

/// Restores a new backup of `from` into `to`.
async fn carry(from: &Home, to: &Home) {
    from.ok("backup backup --force").await;
    to.ok(&format!("restore {}", from.path("backup").display())).await;
}

#[tokio::test]
async fn backups_that_go_back_and_forth_keep_one_library_and_let_no_removed_key_in() {
    let ((a, on_a), (b, on_b)) = tokio::join!(machine(), machine());
    // After its backup, A pairs a phone that has a game, and replaces its key.
    let server = a.serve().await;
    server.created("POST /api/games", PHONE, json!({})).await;
    server.pair(&on_a.key, PHONE).await;
    server.stop("TERM").await;
    a.ok("replace-key").await;
    b.ok(&format!("restore {}", a.path("backup").display())).await;
    for attempts in [4, 6] {
        for home in [&b, &a] {
            let server = home.serve().await;
            server.ok("POST /api/drills/attempts", &home.key(), drill_attempt(1)).await;
            server.stop("TERM").await;
        }
        carry(&b, &a).await;
        let server = a.serve().await;
        for key in [&a.key(), PHONE, &on_b.key] {
            assert_eq!(server.get("/api/games", key).await["total"], 9);
            assert_eq!(server.get("/api/drills", key).await["drills"][0]["attempts"], attempts);
        }
        assert_eq!(server.get("/api/games", &on_a.key).await["total"], 0);
        // The two machines, the phone, and the phone that each had before.
        let devices = server.get("/api/me/devices", PHONE).await["devices"].take();
        assert_eq!(devices.as_array().unwrap().len(), 5);
        server.stop("TERM").await;
    }

    // B learns A's new key, and removes it. On A it is still the local key.
    carry(&a, &b).await;
    let server = b.serve().await;
    let its_id = server.get("/api/me/devices", &a.key()).await["devices"][0]["id"].take();
    server
        .ok(&format!("DELETE /api/me/devices/{}", its_id.as_str().unwrap()), &b.key(), Value::Null)
        .await;
    server.stop("TERM").await;
    carry(&b, &a).await;
    assert_eq!(a.ok("list --json").await.lines().count(), 9);
}

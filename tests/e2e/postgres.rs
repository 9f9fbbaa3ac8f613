//! A PostgreSQL that stalls, has other defaults, is reached over TLS, or is being upgraded.

use std::{fs, os::unix::fs::PermissionsExt};

use futures_util::future::join_all;
use tilefold_protocol::Code;

use crate::support::*;

const OURS: &str =
    "FROM pg_stat_activity WHERE application_name = 'tilefold' AND datname = current_database()";

#[tokio::test]
async fn a_stalled_database_does_not_make_connections_pile_up() {
    let (home, cluster) = (Home::new(), Database::new());
    let server = home.serve_on(0, &["--postgres", &cluster.url()]).await;
    let mut player = Player::start(&server, 1).await;
    let lock = cluster.hold("BEGIN; LOCK tilefold_games, tilefold_attendance");
    let waiting = format!("SELECT count(*) {OURS} AND wait_event_type = 'Lock'");
    until("the tables are locked", async || cluster.sql(&waiting) != "0").await;
    player.press(10);
    for errors in 1..=3 {
        player.until("it is refused", |player| player.errors.len() >= errors).await;
        // One that has been closed may take a moment to go.
        let count = format!("SELECT count(*) <= 5 {OURS}");
        until("there are five connections at most", async || cluster.sql(&count) == "t").await;
    }
    assert_eq!(player.errors[0], Code::Storage);
    drop(lock);
    player.verify(&server).await;
}

#[tokio::test]
async fn servers_start_together_whatever_isolation_is_the_default() {
    let (home, cluster) = (Home::new(), Database::new());
    let default = "default_transaction_isolation = 'repeatable read'";
    cluster.sql(&format!("ALTER DATABASE {} SET {default}", cluster.name));
    let turn = cluster.hold("SELECT pg_advisory_lock(hashtext('tilefold_schema'))");
    let locks = async |count| {
        let sql = "SELECT count(*) FROM pg_locks JOIN pg_database ON oid = database \
            WHERE locktype = 'advisory' AND datname = current_database()";
        until("they wait", async || cluster.sql(sql) == count).await
    };
    locks("1").await;
    let args = ["--postgres", &cluster.url()];
    let (servers, ()) = tokio::join!(join_all((0..3).map(|_| home.serve_on(0, &args))), async {
        locks("4").await;
        drop(turn);
    });
    assert_eq!(servers[2].game(&servers[0].create(json!({})).await).await["ply"], 0);
}

#[tokio::test]
async fn each_sslmode_verifies_what_it_says_and_an_unknown_option_is_named() {
    let (home, cluster, stranger) = (Home::new(), Database::new(), Home::new());
    succeed(
        std::process::Command::new("sh")
            .args(["-c", MAKE_CERTIFICATES])
            .current_dir(stranger.path("")),
    );
    let (ours, theirs) = (cluster.authority(), stranger.path("ca.pem"));
    let root =
        |file: &std::path::Path| format!("sslrootcert={}", file.display()).replace('/', "%2F");
    let (ours, theirs) = (root(&ours), root(&theirs));
    for (host, options, cause) in [
        ("localhost", format!("sslmode=verify-full&{ours}"), ""),
        ("localhost", format!("{ours}&connect_timeout=5"), ""),
        ("127.0.0.1", format!("{ours}&sslmode=verify-ca"), ""),
        ("127.0.0.1", format!("sslmode=verify-full&{ours}"), "not valid for name"),
        ("localhost", format!("sslmode=verify-ca&{theirs}"), "certificate"),
        ("localhost", "sslmode=verify-ca&sslrootcert=absent.pem".into(), "absent.pem"),
        ("localhost", "sslmode=allow".into(), "sslmode=allow is not supported"),
        ("localhost", "sslcert=me.pem".into(), "option sslcert is not supported"),
    ] {
        let url = format!("{}?{options}", cluster.url().replace("localhost", host));
        let ran = home.run(&format!("check --postgres {url}")).await;
        assert!(
            (ran.code == 0) == cause.is_empty() && ran.err.contains(cause),
            "{options}: {ran:?}"
        );
    }
}

#[tokio::test]
async fn a_migration_that_is_killed_has_not_happened_and_version_1_cannot_write_after_one() {
    let (home, cluster) = (Home::new(), Database::new());
    cluster.load_golden("v1");
    // The last statement of the step waits for this.
    let lock = cluster.hold("BEGIN; LOCK tilefold_attendance");
    let locked = "SELECT count(*) FROM pg_locks WHERE relation = 'tilefold_attendance'::regclass";
    until("the table is locked", async || cluster.sql(locked) == "1").await;
    let mut half_way =
        home.command(program()).args(["check", "--postgres", &cluster.url()]).spawn().unwrap();
    until("the migration waits", async || cluster.sql(locked) == "2").await;
    half_way.kill().await.unwrap();
    drop(lock);
    assert_eq!(cluster.sql("SELECT max(version) FROM tilefold_schema"), "1");

    // This is how a server of version 1 names itself, and writes.
    let old = "SET application_name = tilefold; UPDATE tilefold_games SET version = version + 1";
    let try_old = async || finish(home.command("psql").args([&cluster.url(), "-c", old])).await;
    assert_eq!(try_old().await.code, 0);
    assert_eq!(
        home.ok(&format!("check --postgres {}", cluster.url())).await,
        "ok: 3 games, 603 moves\n"
    );
    assert_has(try_old().await.err, "a newer Tilefold has upgraded the database");
}

#[tokio::test]
async fn a_server_exits_when_a_newer_one_upgrades_the_database() {
    let (home, cluster) = (Home::new(), Database::new());
    let mut server = home.serve_on(0, &["--postgres", &cluster.url()]).await;
    cluster.sql("INSERT INTO tilefold_schema VALUES (99)");
    let status = tokio::time::timeout(PATIENCE, server.child.wait()).await.unwrap().unwrap();
    assert_eq!(status.code(), Some(1));
}

#[tokio::test]
async fn behind_a_pooler_that_drops_notifications_a_server_refuses_to_start_and_says_why() {
    let (home, database) = (Home::new(), Database::new());
    let direct: reqwest::Url = database.url().parse().unwrap();
    fs::set_permissions(home.path(""), fs::Permissions::from_mode(0o777)).unwrap();
    home.write("users", format!(r#""tilefold" "{PASSWORD}""#));
    for (mode, starts) in [("transaction", false), ("session", true)] {
        // On a socket file, which needs no free port.
        let (folder, port) = (home.path(""), 6000 + u16::from(starts));
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={}\n[pgbouncer]\nunix_socket_dir = {}\n\
             listen_port = {port}\npool_mode = {mode}\nauth_type = trust\nauth_file = users\n",
            direct.port().unwrap(),
            folder.display()
        );
        home.write("pgbouncer.ini", settings);
        let mut pooler = tokio::process::Command::from(as_postgres(
            &folder,
            "PATH=$PATH:/usr/sbin exec pgbouncer -q pgbouncer.ini",
        ));
        let _pooler = pooler.kill_on_drop(true).spawn().unwrap();
        until("the pooler listens", async || home.path(&format!(".s.PGSQL.{port}")).exists()).await;
        let url =
            format!("host={} port={port} user=tilefold dbname={}", folder.display(), database.name);
        if starts {
            home.serve_on(0, &["--postgres", &url]).await.create(json!({})).await;
        } else {
            let ran = finish(home.command(program()).args([
                "serve",
                "--listen",
                "127.0.0.1:0",
                "--postgres",
                &url,
            ]))
            .await;
            assert!(ran.code == 1 && ran.err.contains("PgBouncer in transaction mode"), "{ran:?}");
        }
    }
}

//! Three servers on one PostgreSQL.

use std::sync::{
    Arc,
    atomic::{AtomicU16, Ordering},
};

use futures_util::future::join_all;
use tilefold_client::{Event, Live};
use tilefold_protocol::{Code, ServerMessage};
use tokio::net::{TcpListener, TcpStream};

use crate::support::*;

/// They start together, so they also race to make the schema.
async fn three(home: &Home, cluster: &Database) -> [Running; 3] {
    let args = ["--postgres", &cluster.url()];
    join_all((0..3).map(|_| home.serve_on(0, &args))).await.try_into().ok().unwrap()
}

/// Sends each new connection to the port that it holds at that moment.
async fn balancer(port: u16) -> (Site, Arc<AtomicU16>) {
    let (listener, target) =
        (TcpListener::bind("127.0.0.1:0").await.unwrap(), Arc::new(AtomicU16::new(port)));
    let (site, port) =
        (Site::new(&format!("http://{}", listener.local_addr().unwrap())), target.clone());
    tokio::spawn(async move {
        while let Ok((mut client, _)) = listener.accept().await {
            if let Ok(mut server) =
                TcpStream::connect(("127.0.0.1", port.load(Ordering::SeqCst))).await
            {
                tokio::spawn(async move {
                    tokio::io::copy_bidirectional(&mut client, &mut server).await
                });
            }
        }
    });
    (site, target)
}

/// Follows until it has seen all that the player did, checking each position on the way.
async fn catch_up(watcher: &mut Live, model: &Model) {
    let follow = async {
        loop {
            let (n, position) = match watcher.next().await.unwrap() {
                Event::Message(ServerMessage::State(state)) => (state.n, state.position),
                Event::Message(ServerMessage::Frame(frame)) => (frame.n, frame.position),
                _ => continue,
            };
            assert_eq!(position, model.history[n as usize]);
            if model.history[n as usize..].iter().all(|later| *later == position) {
                return;
            }
        }
    };
    tokio::time::timeout(PATIENCE, follow).await.expect("the watcher never caught up");
}

#[tokio::test]
async fn watchers_the_lobby_and_every_route_work_across_servers() {
    let (home, cluster) = (Home::new(), Database::new());
    let [a, b, c] = three(&home, &cluster).await;
    let id = c.create(json!({"size": "8x8", "seed": "1", "public": true})).await;
    let mut watchers = join_all([&b, &b, &b, &c].map(|server| server.watch(&id))).await;
    let (mut player, _) =
        a.join(&id, json!({"t": "join", "key": ME, "client": "a", "presence": true})).await;
    let mut frames = Vec::new();
    for round in 0..10 {
        frames.extend(
            player
                .perform(1 + 7 * round, "LURD--+")
                .await
                .into_iter()
                .filter(|m| m["t"] == "frame"),
        );
        assert_eq!(c.game(&id).await["cells"], frames[frames.len() - 1]["cells"]);
    }
    for watcher in &mut watchers[..3] {
        for frame in &frames {
            assert_eq!(&watcher.next().await, frame);
        }
    }
    assert_eq!(b.metric("loads_total").await, 1.0);
    player.until(|message| message["watchers"] == 4).await;
    until("the lobby covers all servers", async || {
        c.get("/api/lobby", "").await[0]["watchers"] == 4
    })
    .await;

    b.call(&format!("PATCH /api/games/{id}"), ME, json!({"name": "Mei"})).await;
    player.until(|message| message["name"] == "Mei").await;
    assert!(player.perform(71, "L").await.iter().any(|message| message["t"] == "frame"));
    let _newer = b.play(&id, "b").await;
    assert_eq!(player.error().await["code"], "taken_over");
    c.call(&format!("DELETE /api/games/{id}"), ME, Value::Null).await;
    assert_eq!(watchers[0].error().await["code"], "not_found");
}

#[tokio::test]
async fn a_player_and_a_watcher_carry_on_when_their_server_is_killed_or_hangs() {
    let (home, cluster) = (Home::new(), Database::new());
    let [a, b, c] = three(&home, &cluster).await;
    let (site, target) = balancer(a.port()).await;
    let mut player = Player::start(&site, 1).await;
    let mut watcher = Live::watch(&site.url, player.id.parse().unwrap());
    catch_up(&mut watcher, &player.model).await;
    for (signal, from, to) in [("KILL", &a, &b), ("STOP", &b, &c)] {
        player.press(300);
        player.hear().await;
        target.store(to.port(), Ordering::SeqCst);
        from.signal(signal);
        let stopped = std::time::Instant::now();
        player.press(100);
        let model = player.model.clone();
        tokio::join!(player.verify(to), catch_up(&mut watcher, &model));
        println!("SIG{signal}: both had caught up after {:.2?}", stopped.elapsed());
    }
    b.signal("CONT");
    player.press(100);
    player.verify(&b).await;
}

#[tokio::test]
async fn a_paused_server_that_wakes_after_a_takeover_cannot_append() {
    let (home, cluster) = (Home::new(), Database::new());
    let [a, b, c] = three(&home, &cluster).await;
    let id = a.create(json!({"seed": "42"})).await;
    let mut old = a.play(&id, "old").await;
    old.perform(1, "LU").await;
    a.pause().await;
    old.commands(3, "DLDLDL").await;
    b.play(&id, "new").await.perform(3, "RD").await;
    a.signal("CONT");
    let told = old.until(|message| message["t"] == "error" || message["t"] == "saved").await;
    assert_eq!(told["code"], "taken_over");
    for server in [&a, &b, &c] {
        assert_eq!(server.get(&format!("/api/games/{id}/replay.json"), ME).await["moves"], "LURD");
    }
}

#[tokio::test]
async fn a_takeover_succeeds_against_a_player_who_never_pauses() {
    let (home, cluster) = (Home::new(), Database::new());
    let args = ["--postgres", &cluster.url(), "--no-rate-limits"];
    let (a, b) = (home.serve_on(0, &args).await, home.serve_on(0, &args).await);
    let mut player = Player::start(&a, 1).await;
    let id = player.id.clone();
    let flood = async {
        while !player.errors.contains(&Code::TakenOver) {
            player.press(20_usize.saturating_sub(player.live.unsaved()));
            player.hear().await;
        }
    };
    let takeover = async {
        until("the flood has begun", async || a.metric("moves_total").await > 100.0).await;
        b.join(&id, json!({"t": "join", "key": ME, "client": "new"})).await
    };
    let ((), (_, state)) = tokio::join!(flood, takeover);
    let n = state["n"].as_u64().unwrap();
    assert!(n >= player.saved);
    assert_eq!(a.game(&id).await["cells"], player.model.history[n as usize].cells);
}

#[tokio::test]
async fn play_resumes_by_itself_when_the_database_returns() {
    let (home, cluster) = (Home::new(), Cluster::start());
    let [a, b, c] = three(&home, &cluster).await;
    let mut player = Player::start(&a, 1).await;
    let mut watcher = Live::watch(&b.url, player.id.parse().unwrap());
    player.press(100);
    player.settle().await;
    catch_up(&mut watcher, &player.model).await;

    cluster.down();
    player.press(100);
    player.until("the player is told", |player| player.errors.contains(&Code::Storage)).await;
    assert_eq!(player.saved, 100);
    // This server misses the notifications of all that follows.
    b.pause().await;
    cluster.up();
    player.verify(&c).await;
    b.signal("CONT");
    catch_up(&mut watcher, &player.model).await;
}

#[tokio::test]
async fn backups_go_from_sled_to_postgres_and_back() {
    let (first, second, cluster) = (Home::new(), Home::new(), Database::new());
    let server = first.serve().await;
    server.created("POST /api/replays", &first.key(), json!("2001")).await;
    let mut player = Player::start(&server, 1).await;
    player.press(500);
    player.settle().await;
    let postgres = format!("--postgres {}", cluster.url());
    first.ok("backup one").await;
    first.ok(&format!("restore one {postgres}")).await;
    player.verify(&first.serve_on(0, &["--postgres", &cluster.url()]).await.site).await;
    assert_has(first.ok(&format!("check {postgres}")).await, "ok: 2 games");

    first.ok(&format!("backup two {postgres}")).await;
    second.write("two", first.read("two"));
    second.ok("restore two").await;
    assert_eq!(second.ok("list --json").await, first.ok("list --json").await);
    player.verify(&second.serve().await.site).await;
}

#[tokio::test]
async fn tls_is_verified_a_newer_schema_is_refused_and_no_error_shows_the_password() {
    let (home, cluster) = (Home::new(), Database::new());
    let secure = format!("{}?sslmode=require", cluster.url());
    let mut command = home.command(program());
    command.env("SSL_CERT_FILE", cluster.authority()).env("TILEFOLD_POSTGRES", &secure);
    let server = Running::start(command, 0, &[]).await;
    server.create(json!({})).await;
    let encrypted = "SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'tilefold' AND datname = current_database()";
    assert_eq!(cluster.sql(encrypted), "t");

    cluster.sql("INSERT INTO tilefold_schema VALUES (99)");
    for (url, cause) in [
        (secure, "certificate"),
        (cluster.url(), "newer Tilefold"),
        (cluster.url().replace('@', "x@"), "password authentication failed"),
        (format!("{}?{PASSWORD}=1", cluster.url()), "should look like"),
    ] {
        let mut command = home.command(program());
        let ran = finish(command.env("RUST_LOG", "trace").env("TILEFOLD_POSTGRES", url).args([
            "serve",
            "--listen",
            "127.0.0.1:0",
        ]))
        .await;
        assert!(ran.code == 1 && ran.err.contains(cause) && !ran.err.contains(PASSWORD), "{ran:?}");
    }
    let help = finish(
        home.command(program()).env("TILEFOLD_POSTGRES", cluster.url()).args(["serve", "--help"]),
    )
    .await;
    assert!(!help.out.contains(PASSWORD));
}

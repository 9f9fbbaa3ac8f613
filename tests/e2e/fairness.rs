//! A slow or greedy client hurts only itself.

use std::{
    net::{Shutdown, TcpStream},
    os::fd::AsFd,
    sync::Arc,
};

use tilefold_server::{Config, Limits, Server};
use tilefold_store::{AutoBackups, Sled};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpListener,
    time::timeout,
};

use crate::support::*;

const THIRD: &str = "third-key-0123456789abcdef";
const REPLAY: &str = r#"{"tilefold": 1, "seed": "42", "moves": "LURD"}"#;

/// No timeout runs out while a test waits.
fn patient() -> Limits {
    Limits { patience: PATIENCE * 10, ..Limits::default() }
}

#[tokio::test]
async fn uploads_that_are_still_arriving_keep_nobody_from_importing() {
    let (site, _server) = embedded(patient()).await;
    let mut slow = Vec::new();
    for _ in 0..8 {
        let mut stream =
            site.begin("POST /api/replays", OTHER, REPLAY.len(), "Expect: 100-continue\r\n").await;
        // The server says this once it has begun to read the body.
        let mut reply = [0; 25];
        stream.read_exact(&mut reply).await.unwrap();
        assert_has(String::from_utf8_lossy(&reply), "100 Continue");
        slow.push(stream);
    }
    site.created("POST /api/replays", THIRD, json!("2001")).await;
    for stream in &mut slow {
        stream.write_all(REPLAY.as_bytes()).await.unwrap();
    }
    for stream in slow {
        assert_has(rest(stream).await, "201 Created");
    }
}

/// The server's clock is moved by hand, so twenty timeouts pass in no time.
#[tokio::test]
async fn an_upload_that_keeps_moving_is_never_cut_off() {
    let (site, _server) = embedded(Limits { patience: PATIENCE * 100, ..patient() }).await;
    let file = format!("{REPLAY:200}");
    let mut stream = site.begin("POST /api/replays", OTHER, file.len(), "").await;
    for byte in file.bytes() {
        // A whole request gives the server its turn to read the byte before.
        site.get("/healthz", "").await;
        tokio::time::pause();
        tokio::time::advance(PATIENCE * 10).await;
        tokio::time::resume();
        stream.write_all(&[byte]).await.unwrap();
    }
    assert_has(rest(stream).await, "201 Created");
}

#[tokio::test]
async fn a_download_that_nobody_reads_gives_back_its_permit_and_still_arrives_whole() {
    let (site, _server) = embedded(Limits { renders: 1, ..patient() }).await;
    let id = site.import(&long_replay(100_000)).await;
    let route = format!("GET /api/games/{id}/replay.gif?to=900");
    let mut unread = Vec::new();
    for _ in 0..4 {
        until("the last GIF is drawn", async || {
            let response = site.request(&route, OTHER).send().await.unwrap();
            let accepted = response.status() == 200;
            unread.extend(accepted.then_some(response));
            accepted
        })
        .await;
    }
    let whole = unread.pop().unwrap().bytes().await.unwrap();
    assert!(whole.len() > 2 << 20, "{} bytes may fit the sockets' buffers", whole.len());
    for response in unread {
        assert!(response.bytes().await.unwrap() == whole);
    }
}

#[tokio::test]
async fn neither_one_key_nor_one_address_takes_every_permit() {
    let home = Home::new();
    let server = home.serve_on(0, &["--public-url", "https://games.example"]).await;
    // A bot holds its permit while it is watched.
    let mut watchers = Vec::new();
    for (key, address, granted, refusal) in [
        (ME, "192.0.2.1", 4, "this key is at its limit of 4 bots"),
        (OTHER, "192.0.2.1", 2, "this address is at its limit of 6 bots"),
        (THIRD, "192.0.2.2", 2, "the server is at its limit of 8 bots"),
    ] {
        let start = || {
            let request = server.request("POST /api/bots", key).header("x-forwarded-for", address);
            answer(request.json(&json!({"pace": 0.1})))
        };
        for _ in 0..granted {
            watchers.push(server.watch(start().await.1["id"].as_str().unwrap()).await);
        }
        let (status, error) = start().await;
        assert_eq!(status, 503);
        assert_has(&error["message"], refusal);
    }
}

#[tokio::test]
async fn a_new_bot_takes_the_place_of_its_keys_oldest_unwatched_one() {
    let (site, _server) = embedded(Limits { bots: 4, ..patient() }).await;
    let start = |key| site.created("POST /api/bots", key, json!({"pace": 1}));
    let (others, watched) = (start(THIRD).await, start(OTHER).await);
    let _watcher = site.watch(&watched).await;
    let mut newest = String::new();
    for _ in 0..9 {
        newest = start(OTHER).await;
    }
    let mut expected = [others, watched, newest];
    expected.sort();
    // The bots that nobody watches would stop by themselves in time, so each must be seen playing.
    until("three bots play", async || {
        let lobby = site.get("/api/lobby", "").await;
        let mut playing: Vec<_> =
            lobby.as_array().unwrap().iter().map(|game| &game["id"]).collect();
        playing.sort_by_key(|id| id.as_str());
        json!(playing) == json!(expected)
    })
    .await;
}

#[tokio::test]
async fn a_server_that_can_accept_no_more_connections_reports_itself_failed() {
    let folder = tempfile::TempDir::new().unwrap();
    let store = Arc::new(Sled::open(folder.path(), AutoBackups::default()).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let same_socket = TcpStream::from(listener.as_fd().try_clone_to_owned().unwrap());
    let server = Server::start(listener, store, Config::default()).await.unwrap();
    Site::new(server.local_url().as_str()).get("/healthz", "").await;
    same_socket.shutdown(Shutdown::Read).unwrap();
    let failure = timeout(PATIENCE, server.service().live.health.failed()).await.unwrap();
    assert_has(failure, "accept no connections");
}

fn peak_mib(server: &Running) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.child.id().unwrap()));
    let status = status.unwrap();
    let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    kib.trim().trim_end_matches(" kB").parse::<usize>().unwrap() >> 10
}

#[tokio::test]
async fn a_file_with_too_much_in_it_is_refused_in_little_more_memory_than_it_takes() {
    const MIB: usize = 64;
    /// The times of the longest game take 40 MiB.
    const SPARE_MIB: usize = 56;
    let filled = |start: &str, item: &[u8], end: &str| {
        [start.as_bytes(), &item.repeat((MIB << 20) / item.len()), end.as_bytes()].concat()
    };
    let ours = |rest: &str| format!(r#"{{"tilefold":1,"seed":"1",{rest}"#);
    let andstatus = |rest: &str| {
        let board = r#""finalBoard":{"pieces":[1,0,0,0],"score":0}"#;
        format!(r#"{{"type":"org.andstatus.game2048:GameRecord:1",{board}{rest}"#)
    };
    let cases: [(String, &[u8], &str, &str); 11] = [
        (ours(r#""moves":"L","ms":["#), b"0,", "0]}", "too_many_moves"),
        (ours(r#""moves":"L","spawns":["#), b"[0,1],", "[0,1]]}", "too_many_moves"),
        (ours(r#""moves":""#), b"LR", r#""}"#, "too_many_moves"),
        (ours(r#""moves":"L","start":""#), b"1", r#""}"#, "too_many_moves"),
        (ours(r#""moves":"L","name":""#), br#"\"a"#, r#""}"#, "too_many_moves"),
        (ours(r#""moves":"L","ms":""#), b"a", r#""}"#, "too_many_moves"),
        (ours(r#""moves":"L","more":["#), b"\"\xff\xff\xff\xff\",", "0]}", "file_damaged"),
        (andstatus(r#","playersMoves":["#), br#"{"moves":[]},"#, "0]}", "bad_move"),
        (andstatus(r#"}{"moves":["#), b"{},", "{}]}", "bad_move"),
        ("4x4-1_".into(), b"\xbe\xfa0", "", "too_many_moves"),
        ("replay_".into(), b"\xc7", "", "too_many_moves"),
    ];
    for (start, item, end, reason) in cases {
        let home = Home::new();
        let server = home.serve().await;
        let before = peak_mib(&server);
        let upload = server.request("POST /api/replays", ME).body(filled(&start, item, end));
        let (status, error) = answer(upload).await;
        assert_eq!((status, &error["reason"]), (400, &json!(reason)), "{start}: {error}");
        let used = peak_mib(&server) - before;
        assert!(used < MIB + SPARE_MIB, "{start} took {used} MiB");
    }
}

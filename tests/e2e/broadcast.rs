//! What watchers get when they are many, or slow.

use futures_util::{SinkExt, future::join_all};
use tilefold_server::Limits;
use tokio_tungstenite::tungstenite::Message;

use crate::support::*;

#[tokio::test(flavor = "multi_thread")]
async fn each_of_a_crowd_gets_every_frame_in_order_between_its_own_messages() {
    let (site, _server) = embedded(Limits { rates: false, ..Limits::default() }).await;
    let id = site.create(json!({"size": "8x8", "seed": "1"})).await;
    let mut watchers = Vec::new();
    for _ in 0..150 {
        watchers.push(site.watch(&id).await);
    }
    let mut player = site.play(&id, "a").await;
    let play = async {
        for round in 0..25 {
            player.perform(1 + 4 * round, "LURD").await;
        }
    };
    let watch = join_all(watchers.iter_mut().map(async |watcher| {
        for n in 1..=100 {
            watcher.0.send(Message::Ping("?".into())).await.unwrap();
            assert_eq!(watcher.next().await["n"], n);
        }
    }));
    tokio::join!(play, watch);
}

#[tokio::test]
async fn a_watcher_whose_socket_was_full_gets_whole_frames_in_order_up_to_the_last() {
    let limits = Limits { rates: false, patience: PATIENCE * 10, ..Limits::default() };
    let (site, _server) = embedded(limits).await;
    let id = site.create(json!({"size": "8x8", "seed": "1"})).await;
    let (mut slow, mut player) = (site.watch(&id).await, site.play(&id, "a").await);
    for round in 0..20 {
        assert_eq!(player.perform(1 + 500 * round, &"LURD".repeat(125)).await.len(), 500);
        slow.0.send(Message::Ping("?".into())).await.unwrap();
    }
    let mut numbers = Vec::new();
    while numbers.last() != Some(&10_000) {
        numbers.push(slow.next().await["n"].as_u64().unwrap());
    }
    assert!(numbers.is_sorted_by(|a, b| a < b));
    assert!(numbers.len() < 10_000, "the socket never filled");

    // It is live again.
    player.perform(10_001, "-").await;
    assert_eq!(slow.next().await["n"], 10_001);
}

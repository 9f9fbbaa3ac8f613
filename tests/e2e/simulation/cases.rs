//! Single situations that need simulated time or a store that misbehaves on cue.

use std::{
    task::{Context, Poll, Waker},
    time::Duration,
};

use tilefold_protocol::{Action, ClientMessage, Join, NewGame};
use tilefold_service::{Delivery, Session};
use tokio::time::sleep;

use super::{World, world::*};
use crate::support::*;

pub fn play_as(client: &str) -> Join {
    Join { key: ME.parse().ok(), client: client.parse().ok(), ..Join::default() }
}

/// The messages that wait for a session, end to end.
pub fn heard(session: &Session) -> String {
    match session.poll_take(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(all)) => all.iter().flat_map(Delivery::texts).collect(),
        _ => String::new(),
    }
}

#[test]
fn an_idle_game_leaves_memory_and_a_watched_one_stays() {
    simulated(async {
        let world = World::new(1).await;
        let (service, id) = (&world.services[0], world.games[0].id);
        world.disk.lock().faults = 0;
        let watcher = service.join(id, Default::default()).await.unwrap();
        sleep(Duration::from_secs(100)).await;
        assert_has(service.live.metrics.text(), "tilefold_games 1");
        drop(watcher);
        sleep(Duration::from_secs(31)).await;
        assert_has(service.live.metrics.text(), "tilefold_games 0");
    });
}

#[test]
fn on_a_hung_disk_no_game_runs_far_ahead_and_every_player_is_told() {
    simulated(async {
        let ((disk, [service]), mut players) = (services(), Vec::new());
        for _ in 0..2 {
            let id = service.games.create(&me(), Default::default()).await.unwrap().id;
            players.push(service.join(id, play_as("a")).await.unwrap());
        }
        disk.lock().hung = true;
        // The first one's write hangs, and the second one's never leaves the queue.
        for player in &players {
            let last = (1..5000).find(|&n| {
                player.receive(&[ClientMessage::Undo { n }]);
                heard(player);
                player.is_congested()
            });
            assert_eq!(last, Some(2048));
            sleep(Duration::from_secs(1)).await;
        }
        sleep(Duration::from_secs(10)).await;
        for player in &players {
            assert_has(heard(player), r#""code":"storage""#);
        }
    });
}

#[test]
fn a_client_does_not_resume_across_anothers_turn() {
    simulated(async {
        let (_, [service]) = services();
        let id = service.games.create(&me(), Default::default()).await.unwrap().id;
        let state = async |join| heard(&service.join(id, join).await.unwrap());
        let reconnect = Join { resume: true, turn: Some(1), ..play_as("a") };
        assert_has(state(play_as("a")).await, r#""resumed":false,"turn":1"#);
        assert_has(state(reconnect.clone()).await, r#""resumed":true,"turn":1"#);
        state(play_as("b")).await;
        // A first join that `a` had given up on.
        state(play_as("a")).await;
        assert_has(state(reconnect).await, r#""resumed":false,"turn":3"#);
    });
}

#[test]
fn a_takeover_is_noticed_by_a_server_that_was_waiting_for_its_own_commit() {
    simulated(async {
        let (disk, [a, b]) = services();
        let id = a.games.create(&me(), Default::default()).await.unwrap().id;
        let old = a.join(id, play_as("old")).await.unwrap();
        disk.lock().lag = Some(Duration::from_secs(1));
        old.receive(&[ClientMessage::Undo { n: 1 }]);
        sleep(Duration::from_millis(100)).await;
        let _new = b.join(id, play_as("new")).await.unwrap();
        sleep(Duration::from_secs(2)).await;
        assert_has(heard(&old), r#""code":"taken_over""#);
    });
}

#[test]
fn a_server_that_is_waiting_for_its_own_commit_does_not_answer_with_an_overtaken_game() {
    simulated(async {
        let (disk, [a, b]) = services();
        let id = a.games.create(&me(), Default::default()).await.unwrap().id;
        let old = a.join(id, play_as("old")).await.unwrap();
        disk.lock().lag = Some(Duration::from_secs(5));
        old.receive(&[ClientMessage::Undo { n: 1 }]);
        sleep(Duration::from_millis(100)).await;
        b.games.take_hint(id, &me()).await.unwrap();
        assert_eq!(a.games.get(id, None, None).await.unwrap().hints, 1);
    });
}

#[test]
fn a_watcher_who_joins_is_told_how_long_the_player_has_been_thinking() {
    simulated(async {
        let (_, [service]) = services();
        let new = NewGame { seed: "42".parse().ok(), ..NewGame::default() };
        let id = service.games.create(&me(), new).await.unwrap().id;
        let after = async |seconds| {
            sleep(Duration::from_secs(seconds)).await;
            let watcher = service.join(id, Join::default()).await.unwrap();
            let state: Value = serde_json::from_str(&heard(&watcher)).unwrap();
            (state["thinking"].as_u64().unwrap() + 500) / 1000
        };
        let player = service.join(id, play_as("a")).await.unwrap();
        assert_eq!(after(9).await, 0);
        player
            .receive(&[ClientMessage::command(1, Action::Move("L".parse().unwrap(), Some(2000)))]);
        assert_eq!(after(5).await, 5);
        drop(player);
        assert_eq!(after(10).await, 0);
        let player = service.join(id, play_as("a")).await.unwrap();
        player.receive(&[ClientMessage::Undo { n: 2 }]);
        assert_eq!(after(1).await, 2 + 1);
        player.receive(&[ClientMessage::Redo { n: 3 }]);
        assert_eq!(after(600).await, 1 + 120);
    });
}

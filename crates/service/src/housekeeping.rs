//! Work on a timer: telling audiences who is there, and letting idle games leave memory.

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::Ordering},
    time::Duration,
};

use tilefold_protocol::{Id, LobbyGame};
use tilefold_store::Attendance;
use tokio::time::{Instant, sleep};

use crate::{MAX_HELD_MOVES, Service};

const TICK: Duration = Duration::from_millis(250);
const EXCHANGE_EVERY: Duration = Duration::from_secs(1);

/// Long enough that scrubbing, or a reconnect, finds the game still there.
const IDLE: Duration = Duration::from_secs(30);

/// The lobby opens a websocket for each of its games.
const LOBBY_GAMES: usize = 12;

/// Adds up what several servers report of each game.
fn merged(all: impl IntoIterator<Item = Attendance>) -> BTreeMap<Id, Attendance> {
    let mut merged = BTreeMap::new();
    for one in all {
        let sum = merged.entry(one.id).or_insert(Attendance { watchers: 0, ..one });
        sum.watchers += one.watchers;
        sum.playing |= one.playing;
        sum.public |= one.public;
    }
    merged
}

impl Service {
    pub(crate) async fn keep_house(self: Arc<Self>) {
        loop {
            sleep(TICK).await;
            let (mut watchers, mut moves) = (0, 0);
            for room in self.open_rooms() {
                let state = &mut *room.lock();
                state.report_stall();
                moves += state.stored.head.kept;
                if !state.audience.is_empty() {
                    state.last_used = Instant::now();
                    state.audience.elsewhere = self.elsewhere.lock().get(&room.id).copied();
                    state.audience.announce(&state.stored.head.name);
                    watchers += i64::from(state.audience.watchers());
                }
            }
            self.held_moves.store(moves, Ordering::Relaxed);
            let idle = if moves > MAX_HELD_MOVES / 2 { Duration::ZERO } else { IDLE };
            let mut rooms = self.rooms.lock();
            // Every session, request and queued write holds its room, so one holder means none.
            rooms.retain(|_, slot| {
                Arc::strong_count(slot) > 1
                    || slot.get().and_then(|room| room.as_ref().ok()).is_some_and(|room| {
                        Arc::strong_count(room) > 1 || room.lock().last_used.elapsed() < idle
                    })
            });
            self.metrics.games.set(rooms.len() as i64);
            self.metrics.watchers.set(watchers);
        }
    }

    pub(crate) async fn keep_exchanging(self: Arc<Self>) {
        loop {
            let there = self.store.exchange(self.attendance()).await.unwrap_or_default();
            *self.elsewhere.lock() = merged(there);
            sleep(EXCHANGE_EVERY).await;
        }
    }

    fn attendance(&self) -> Vec<Attendance> {
        let attendance = self.open_rooms().into_iter().filter_map(|room| {
            let state = room.lock();
            (!state.audience.is_empty()).then(|| Attendance {
                id: room.id,
                watchers: state.audience.watchers(),
                playing: state.audience.has_player(),
                public: state.stored.head.public,
            })
        });
        attendance.collect()
    }

    /// The most watched public games whose players are connected, on any server.
    pub async fn lobby(&self) -> Vec<LobbyGame> {
        let elsewhere: Vec<_> = self.elsewhere.lock().values().copied().collect();
        let all = merged(self.attendance().into_iter().chain(elsewhere)).into_values();
        let mut games: Vec<_> = all.filter(|game| game.playing && game.public).collect();
        games.sort_by_key(|game| std::cmp::Reverse(game.watchers));
        let mut lobby = Vec::new();
        for Attendance { id, watchers, .. } in games.into_iter().take(LOBBY_GAMES) {
            // Another server's report may be a second old, so the game itself has the last word.
            let game = self.game(id, None, None).await.ok().filter(|game| game.public);
            lobby.extend(game.map(|game| LobbyGame { game, watchers }));
        }
        lobby
    }
}

//! Work on a timer: telling audiences who is there, and letting idle games leave memory.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tilefold_protocol::{Id, LobbyGame};
use tilefold_store::{Attendance, PresenceBoard};
use tokio::time::{Instant, sleep};

use crate::{Service, quota::move_bytes};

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
            let mut watchers = 0;
            for room in self.open_rooms() {
                let state = &mut *room.lock();
                state.report_stall();
                let grown = state.memory.resize(state.stored.head.kept);
                if (grown != 0 || state.audience.has_player())
                    && let Err(why) =
                        self.quota.lock().adjust(state.stored.owner, move_bytes(grown))
                {
                    state.audience.dismiss_player(why);
                }
                if !state.audience.is_empty() {
                    state.last_used = Instant::now();
                    state.audience.elsewhere = self.elsewhere.lock().get(&room.id).copied();
                    state.audience.announce(&state.stored.head.name);
                    watchers += i64::from(state.audience.watchers());
                }
            }
            self.quota.lock().forget_idle();
            self.unload(if self.memory.is_tight() { Duration::ZERO } else { IDLE });
            self.metrics.watchers.set(watchers);
        }
    }

    /// Drops the games that nobody has used for `idle`.
    pub(crate) fn unload(&self, idle: Duration) {
        let mut rooms = self.rooms.lock();
        // Every session, request and queued write holds its room, so one holder means none.
        rooms.retain(|_, slot| {
            Arc::strong_count(slot) > 1
                || slot.get().and_then(|room| room.as_ref().ok()).is_some_and(|room| {
                    Arc::strong_count(room) > 1 || room.lock().last_used.elapsed() < idle
                })
        });
        self.metrics.games.set(rooms.len() as i64);
    }

    pub(crate) async fn keep_publishing(self: Arc<Self>, board: Arc<dyn PresenceBoard>) {
        loop {
            let there = board.publish(self.attendance()).await;
            if let Err(newer @ tilefold_store::Error::Newer(_)) = &there {
                self.fail(newer);
            }
            *self.elsewhere.lock() = merged(there.unwrap_or_default());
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

    /// How many watch a game that is open on this server, counting other servers' watchers too.
    pub fn watchers(&self, id: Id) -> u32 {
        self.open_room(id).map_or(0, |room| {
            let state = room.lock();
            state.audience.presence(&state.stored.head.name).watchers
        })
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

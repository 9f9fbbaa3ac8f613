//! Work on a timer: telling audiences who is there, and letting idle games leave memory.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};

use crate::{Service, quota::move_bytes};

const TICK: Duration = Duration::from_millis(250);

/// Long enough that scrubbing, or a reconnect, finds the game still there.
const IDLE: Duration = Duration::from_secs(30);

impl Service {
    pub(crate) async fn keep_house(self: Arc<Self>) {
        loop {
            sleep(TICK).await;
            let mut watchers = 0;
            for room in self.open_rooms() {
                let state = &mut *room.lock();
                state.report_stall();
                state.count_thinking();
                let grown = state.memory.resize(state.stored.head.kept);
                if (grown != 0 || state.audience.has_player())
                    && let Err(why) =
                        self.quota.lock().adjust(state.stored.owner, move_bytes(grown))
                {
                    state.audience.dismiss_player(why);
                }
                if !state.audience.is_empty() {
                    state.last_used = Instant::now();
                    state.audience.remote = self.remote.lock().presence.get(&room.id).copied();
                    state.audience.announce(&state.stored.head);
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
        // Every session, request and queued write holds an `Arc` of its room, beside this map's.
        rooms.retain(|_, slot| {
            Arc::strong_count(slot) > 1
                || slot.get().and_then(|room| room.as_ref().ok()).is_some_and(|room| {
                    Arc::strong_count(room) > 1 || room.lock().last_used.elapsed() < idle
                })
        });
        self.metrics.games.set(rooms.len() as i64);
    }
}

//! Work on a timer: telling audiences who is there, and letting idle games leave memory.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep};

use crate::{metrics::Metrics, presence::Presence, rooms::Rooms};

const TICK: Duration = Duration::from_millis(250);

/// Long enough that scrubbing, or a reconnect, finds the game still there.
const IDLE: Duration = Duration::from_secs(30);

pub async fn keep_house(rooms: Arc<Rooms>, presence: Arc<Presence>, metrics: Arc<Metrics>) {
    loop {
        sleep(TICK).await;
        let mut watchers = 0;
        for room in rooms.all_open() {
            let state = &mut *room.lock();
            state.report_stall();
            state.count_thinking();
            state.memory.resize(state.stored.head.kept);
            if !state.audience.is_empty() {
                state.last_used = Instant::now();
                state.audience.remote = presence.elsewhere(room.id);
                state.announce();
                watchers += i64::from(state.audience.watchers());
            }
        }
        rooms.unload(if rooms.memory.is_tight() { Duration::ZERO } else { IDLE });
        metrics.watchers.set(watchers);
    }
}

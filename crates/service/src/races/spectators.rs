//! Telling a race's spectators. On each tick, all that has changed becomes one message for all.

use std::{
    collections::BTreeSet,
    mem,
    sync::{Arc, OnceLock},
};

use tilefold_protocol::{Boards, Id, Moved, Owner, RaceMessage, RaceState};
use tokio::sync::watch;

use super::{PAGE_ROWS, Race};
use crate::{Delivery, Result, Service};

/// A page cannot see pings, so something is sent this often: silence then tells of a dead server.
const HEARTBEAT_MS: i64 = 3000;

#[derive(Default)]
pub struct Tick {
    number: u64,
    /// `None` if the whole race must be sent.
    boards: Option<Delivery>,
    /// The whole race, for those who have shown no key.
    whole: OnceLock<Delivery>,
}

/// What spectators were told last.
#[derive(Default)]
pub struct Told {
    state: Option<RaceState>,
    done: BTreeSet<Id>,
    at: i64,
}

impl Race {
    pub(super) fn tell_spectators(&self, told: &mut Told) {
        let (now, mut table) = (self.now(), self.table.lock());
        table.run_bots(now);
        let (mut moved, state) = (mem::take(&mut table.moved), Some(table.state(now)));
        let reshaped =
            mem::take(&mut table.reshaped) | (mem::replace(&mut told.state, state) != state);
        let mut entrants = BTreeSet::new();
        if table.terms.live {
            entrants.extend(table.order.iter().map(|(_, entrant)| *entrant));
            let is_done = |entrant: &Id| table.is_done(*entrant, &table.rows[entrant], now);
            let done: BTreeSet<Id> = entrants.iter().copied().filter(is_done).collect();
            moved.extend(done.symmetric_difference(&told.done));
            told.done = done;
        }
        if !reshaped && moved.is_empty() && (0..HEARTBEAT_MS).contains(&(now - told.at)) {
            return;
        }
        told.at = now;
        let board = |&entrant| {
            let row = &table.rows[&entrant];
            let (done, reached) = (told.done.contains(&entrant), table.has_reached(row));
            let (score, ply, time, cells) = (row.score, row.ply, row.time, row.cells.clone());
            Moved { entrant, score, ply, time, done, reached, cells }
        };
        let boards = (table.terms.live && !reshaped).then(|| {
            let moved = moved.intersection(&entrants).map(board).collect();
            let ranks = entrants.iter().map(|entrant| table.rank(&table.rows[entrant])).collect();
            Delivery::of(&RaceMessage::Boards(Boards { now, moved, ranks }))
        });
        // Sent under the table's lock, so no spectator's `race` is newer than a tick that follows it.
        self.ticks.send_modify(|last| {
            *last = Arc::new(Tick { number: last.number + 1, boards, whole: OnceLock::new() });
        });
    }

    fn message(&self, viewer: Option<Owner>) -> Delivery {
        Delivery::of(&RaceMessage::Race(Box::new(self.view(viewer, 0, PAGE_ROWS))))
    }
}

/// One connection to a race. It has no queue: one that misses a tick is sent the whole race.
pub struct Spectator {
    race: Arc<Race>,
    ticks: watch::Receiver<Arc<Tick>>,
    seen: u64,
    viewer: Option<Owner>,
}

impl Spectator {
    /// The whole race, as `viewer` sees it. So does every later message.
    pub fn view_as(&mut self, viewer: Option<Owner>) -> Delivery {
        let message = self.race.message(viewer);
        // A tick that came meanwhile may be older than this message or newer, so it counts as missed.
        let missed = self.ticks.has_changed().unwrap_or(false);
        (self.viewer, self.seen) = (viewer, if missed { u64::MAX } else { self.seen });
        message
    }

    /// The next `RaceMessage`. It is cancel safe.
    pub async fn next(&mut self) -> Delivery {
        // The sender is part of the race, which this holds.
        let _ = self.ticks.changed().await;
        let tick = self.ticks.borrow_and_update().clone();
        let in_step = mem::replace(&mut self.seen, tick.number) == tick.number - 1;
        match &tick.boards {
            Some(boards) if in_step => boards.clone(),
            _ if self.viewer.is_some() || !in_step => self.view_as(self.viewer),
            _ => tick.whole.get_or_init(|| self.race.message(None)).clone(),
        }
    }
}

impl Service {
    /// Begin with [`Spectator::view_as`].
    pub async fn spectate(&self, id: Id) -> Result<Spectator> {
        let race = self.race(id).await?;
        let mut ticks = race.ticks.subscribe();
        let seen = ticks.borrow_and_update().number;
        Ok(Spectator { race, ticks, seen, viewer: None })
    }
}

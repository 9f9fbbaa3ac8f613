//! Telling a race's spectators. On each tick, all that has changed becomes one message for all.

use std::{
    collections::BTreeSet,
    mem,
    sync::{Arc, OnceLock},
    time::Duration,
};

use tilefold_live::{Delivery, Player, Result};
use tilefold_protocol::{Boards, Id, Moved, RaceMessage, RaceState};
use tokio::{sync::watch, time::Instant};

use super::race::{PAGE_ROWS, Race, Tick, no_race};

/// A page cannot see pings, so something is sent this often: silence then tells of a dead server.
const HEARTBEAT: Duration = Duration::from_secs(3);

/// What spectators were told last.
#[derive(Default)]
pub struct Told {
    state: Option<RaceState>,
    done: BTreeSet<Id>,
    at: Option<Instant>,
}

impl Race {
    pub(super) fn tell_spectators(&self, told: &mut Told) {
        let (now, mut scoreboard) = (self.now(), self.scoreboard.lock());
        scoreboard.run_bots(now);
        let (mut moved, state) = (mem::take(&mut scoreboard.moved), Some(scoreboard.state(now)));
        let mut reshaped =
            mem::take(&mut scoreboard.reshaped) | (mem::replace(&mut told.state, state) != state);
        let mut entrants = BTreeSet::new();
        if scoreboard.terms.live {
            entrants.extend(scoreboard.order.iter().map(|(_, entrant)| *entrant));
            let is_done =
                |entrant: &Id| scoreboard.is_done(*entrant, &scoreboard.rows[entrant], now);
            let done: BTreeSet<Id> = entrants.iter().copied().filter(is_done).collect();
            // Only the whole race says why an entrant is done.
            reshaped |= done
                .difference(&told.done)
                .any(|entrant| scoreboard.has_idled(*entrant, &scoreboard.rows[entrant], now));
            moved.extend(done.symmetric_difference(&told.done));
            told.done = done;
        }
        if !reshaped && moved.is_empty() && told.at.is_some_and(|at| at.elapsed() < HEARTBEAT) {
            return;
        }
        told.at = Some(Instant::now());
        let board = |&entrant| {
            let row = &scoreboard.rows[&entrant];
            let (done, reached) = (told.done.contains(&entrant), scoreboard.has_reached(row));
            let (score, ply, time, cells) = (row.score, row.ply, row.time, row.cells.clone());
            Moved { entrant, score, ply, time, done, reached, cells }
        };
        let boards = (scoreboard.terms.live && !reshaped).then(|| {
            let moved = moved.intersection(&entrants).map(board).collect();
            let ranks =
                entrants.iter().map(|entrant| scoreboard.rank(&scoreboard.rows[entrant])).collect();
            Delivery::of(&RaceMessage::Boards(Boards { now, moved, ranks }))
        });
        // Sent under the scoreboard's lock, so no spectator's `race` is newer than a tick that follows it.
        self.ticks.send_modify(|last| {
            *last = Arc::new(Tick { number: last.number + 1, boards, whole: OnceLock::new() });
        });
    }

    fn message(&self, viewer: Option<&Player>) -> Delivery {
        Delivery::of(&RaceMessage::Race(Box::new(self.view(viewer, 0, PAGE_ROWS))))
    }
}

/// One connection to a race. It has no queue: one that misses a tick is sent the whole race.
pub struct Spectator {
    race: Arc<Race>,
    ticks: watch::Receiver<Arc<Tick>>,
    seen: u64,
    viewer: Option<Player>,
}

impl Spectator {
    pub(super) fn new(race: Arc<Race>) -> Spectator {
        let mut ticks = race.ticks.subscribe();
        let seen = ticks.borrow_and_update().number;
        Spectator { race, ticks, seen, viewer: None }
    }

    /// The whole race, as `viewer` sees it. So does every later message.
    pub fn view_as(&mut self, viewer: Option<Player>) -> Delivery {
        let message = self.race.message(viewer.as_ref());
        // A tick that came meanwhile may be older than this message or newer, so it counts as missed.
        let missed = self.ticks.has_changed().unwrap_or(false);
        (self.viewer, self.seen) = (viewer, if missed { u64::MAX } else { self.seen });
        message
    }

    /// The next `RaceMessage`, or an error once the race has been deleted. It is cancel safe.
    pub async fn next(&mut self) -> Result<Delivery> {
        // The sender is part of the race, which the spectator holds.
        let _ = self.ticks.changed().await;
        if self.race.is_deleted() {
            return Err(no_race(self.race.id));
        }
        let tick = self.ticks.borrow_and_update().clone();
        let in_step = mem::replace(&mut self.seen, tick.number) == tick.number - 1;
        Ok(match &tick.boards {
            Some(boards) if in_step => boards.clone(),
            _ if self.viewer.is_some() || !in_step => self.view_as(self.viewer.clone()),
            _ => tick.whole.get_or_init(|| self.race.message(None)).clone(),
        })
    }
}

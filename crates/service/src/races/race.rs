//! One race in memory.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use tilefold_live::Delivery;
use tilefold_protocol::{Code, Id, RaceState, Reason, Refusal};
use tilefold_store::{Condition, Parent, Update};
use tokio::{sync::watch, time::Instant};

use super::{
    clock::{RaceClock, Reading},
    records::{TERMS, Terms},
    scoreboard::Scoreboard,
};
use crate::config::Clock;

/// The rows of standings in an answer by default, which holds a whole live race.
pub const PAGE_ROWS: usize = 100;

pub struct Race {
    pub id: Id,
    /// It is never held while the scoreboard is waited for.
    pub(super) clock: Mutex<RaceClock>,
    pub(super) scoreboard: Mutex<Scoreboard>,
    pub(super) ticks: watch::Sender<Arc<Tick>>,
    /// Held from counting the entrants until one more is stored.
    pub(super) entering: tokio::sync::Mutex<()>,
    pub(super) last_used: Mutex<Instant>,
}

/// What spectators are told at one time.
#[derive(Default)]
pub struct Tick {
    pub number: u64,
    /// `None` if the whole race must be sent.
    pub boards: Option<Delivery>,
    /// The whole race, for those who have shown no key.
    pub whole: OnceLock<Delivery>,
}

pub fn no_race(id: Id) -> Refusal {
    Code::NotFound.because(format!("there is no race {id}")).with(Reason::NoRace)
}

impl Race {
    pub fn new(id: Id, terms: Terms, clock: Clock) -> Race {
        Race {
            id,
            clock: Mutex::new(RaceClock::new(clock, terms.live)),
            scoreboard: Mutex::new(Scoreboard::new(id, terms)),
            ticks: watch::Sender::default(),
            entering: Default::default(),
            last_used: Mutex::new(Instant::now()),
        }
    }

    /// Milliseconds since 1970, by the race's own clock.
    pub fn now(&self) -> i64 {
        self.clock.lock().now()
    }

    /// The reading of the clock that ought to be stored now: while people play, once more when they
    /// have stopped, and when time has finished the race, so that it stays finished.
    pub(super) fn due_reading(&self) -> Option<Reading> {
        let scoreboard = self.scoreboard.lock();
        let mut clock = self.clock.lock();
        let (now, stored) = (clock.now(), clock.stored);
        let is_finished = |at| scoreboard.state(at) == RaceState::Finished;
        let is_contested = scoreboard.is_contested(now);
        let is_due = is_contested
            || stored.is_some_and(|reading| reading.is_contested)
            || (is_finished(now)
                && !scoreboard.rows.is_empty()
                && !is_finished(stored.map_or(scoreboard.terms.created_at, |reading| reading.at)));
        (is_due && !scoreboard.is_deleted).then(|| clock.reading(now, is_contested))
    }

    pub fn terms(&self) -> Terms {
        self.scoreboard.lock().terms.clone()
    }

    pub fn is_deleted(&self) -> bool {
        self.scoreboard.lock().is_deleted
    }

    /// An empty update, which is refused if the race has been deleted.
    pub fn new_update(&self) -> Update {
        let version = self.scoreboard.lock().terms_version;
        let exists = Condition::Record(Parent::Group(self.id), TERMS.into(), version);
        Update { conditions: vec![exists], ..Update::default() }
    }
}

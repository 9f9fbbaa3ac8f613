//! A race's own clock. It tells the time of day, but never runs backwards, and it stops while a race
//! that is being played has no server.
//!
//! Both come from a stored [`Reading`]. While people play, the servers renew it, and the clock may run
//! only [`LEASE_MS`] past the last one. So a crash, a frozen process and a store that fails all stop it.

use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::config::Clock;

/// The most that an outage takes from the entrants.
const LEASE_MS: i64 = 1500;

/// A smaller difference between the two clocks of a machine is rounding.
const ROUNDING_MS: i64 = 20;

/// Moments are milliseconds since 1970. The order of the fields is the format.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Reading {
    /// By the race's clock.
    pub at: i64,
    /// The same moment, by the system's clock.
    wall: i64,
    /// Whether people were playing, so that the clock waits for the next reading.
    pub is_contested: bool,
}

pub struct RaceClock {
    wall: Clock,
    is_live: bool,
    /// What the clock showed at an instant. From there it runs steadily.
    anchor: (i64, Instant),
    /// How far it is behind the system's clock, whose jumps forward it follows while nobody plays.
    behind: i64,
    shown: i64,
    pub stored: Option<Reading>,
}

impl RaceClock {
    pub fn new(wall: Clock, is_live: bool) -> RaceClock {
        let now = wall().as_millisecond();
        RaceClock {
            wall,
            is_live,
            anchor: (now, Instant::now()),
            behind: 0,
            shown: now,
            stored: None,
        }
    }

    /// Sets the clock of a race that has just been read. `latest` is the last moment in its facts.
    pub fn resume(&mut self, latest: i64) {
        let wall = (self.wall)().as_millisecond();
        let at = self.stored.map_or(wall, |reading| {
            let passed = (wall - reading.wall).max(0);
            reading.at + if reading.is_contested { passed.min(LEASE_MS) } else { passed }
        });
        self.behind = wall - at;
        self.set(at.max(latest));
    }

    /// Takes a reading that is on disk. A server that is behind another catches up.
    pub fn learn(&mut self, reading: Reading) {
        if self.stored.is_none_or(|stored| stored.at <= reading.at) {
            let ahead = self.now() - reading.at;
            // Before a live race starts, each server has followed its own system's clock.
            let is_start = self.is_live && self.stored.is_none() && reading.is_contested;
            if ahead < 0 || (is_start && ahead > LEASE_MS) {
                self.set(reading.at);
            }
            self.stored = Some(reading);
        }
    }

    pub fn now(&mut self) -> i64 {
        let wall = (self.wall)().as_millisecond();
        let steady = self.anchor.0 + self.anchor.1.elapsed().as_millis() as i64;
        match self.stored.filter(|reading| reading.is_contested) {
            Some(reading) => {
                let limit = self.shown.max(reading.at + LEASE_MS);
                if steady > limit {
                    self.set(limit)
                } else {
                    self.shown = steady
                }
                self.behind = wall - self.shown;
            }
            None if wall - self.behind > steady + ROUNDING_MS => self.set(wall - self.behind),
            None => self.shown = steady,
        }
        self.shown
    }

    /// The reading to store for the moment `at`, which has just been shown.
    pub fn reading(&self, at: i64, is_contested: bool) -> Reading {
        Reading { at, wall: (self.wall)().as_millisecond(), is_contested }
    }

    fn set(&mut self, at: i64) {
        (self.anchor, self.shown) = ((at, Instant::now()), at);
    }
}

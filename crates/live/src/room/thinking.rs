//! A game's clock: the time of its moves, and what its player has spent since the last one.
//!
//! Only the player's page knows when it can be played, so the page reports when the clock starts
//! and stops. For a program that reports nothing, the clock runs while the program is connected.

use std::{mem, time::Duration};

use serde::{Deserialize, Serialize};
use tilefold_protocol::{Action, ClockReport};
use tilefold_store::Record;
use tokio::time::Instant;

/// The page's clock stops this long after a move, so a game left open does not count the night.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(120);

/// A page whose clock runs moves or reports every 5 s. After this much silence it is taken for gone.
const REPORT_LASTS: Duration = Duration::from_secs(8);

/// The last report. It takes the clock to other servers, and over a restart.
#[derive(Serialize, Deserialize)]
pub struct StoredClock {
    pub time: u64,
    pub running: bool,
}

impl Record for StoredClock {
    const PREFIX: &str = "clock";
}

pub struct Thinking {
    /// The clock as of the last move or report.
    known: u64,
    /// About how long it has run since.
    since: Duration,
    /// How long it has run since the last command or report.
    quiet: Duration,
    is_running: bool,
    /// Whether the present player reports.
    is_reported: bool,
    counted_at: Instant,
}

impl Thinking {
    /// A clock that stands at this time.
    pub fn new(known: u64) -> Thinking {
        let (since, quiet, counted_at) = (Duration::ZERO, Duration::ZERO, Instant::now());
        Thinking { known, since, quiet, is_running: false, is_reported: false, counted_at }
    }

    pub fn read(&self) -> u64 {
        self.known.saturating_add(self.since.as_millis() as u64)
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    /// What a page should go on from. The time that a program has spent is not its player's.
    pub fn handed_over(&self) -> u64 {
        if self.is_reported { self.read() } else { self.known }
    }

    /// Counts the time since the last call. If the player has gone without a word, the estimate is
    /// dropped, so a clock that stands is never ahead of the player's own.
    pub fn count(&mut self, has_player: bool, is_over: bool) {
        let passed = mem::replace(&mut self.counted_at, Instant::now()).elapsed();
        let counted = passed.min(LONGEST_PAUSE.saturating_sub(self.quiet));
        (self.since, self.quiet) = (self.since + counted, self.quiet + counted);
        let is_there = if self.is_reported { self.quiet < REPORT_LASTS } else { has_player };
        self.is_running &= is_there && !is_over;
        if !self.is_running {
            self.since = Duration::ZERO;
        }
    }

    /// Follows a command that left the game with this time. It reads no clock, since it is on the
    /// way of every move. So it may be a tick out.
    pub fn note(&mut self, action: Action, time: u64) {
        let is_move = matches!(action, Action::Move(..));
        // A report can overtake the moves that were made before it.
        if is_move && self.is_reported && time <= self.known {
            return;
        }
        // What was taken back is still time spent, so only a move can set the clock back.
        if is_move || time > self.read() {
            (self.known, self.since) = (time, Duration::ZERO);
        }
        (self.quiet, self.is_running) = (Duration::ZERO, true);
    }

    /// A report of an earlier time is from a device that has been left, or was overtaken by a move.
    pub fn report(&mut self, ClockReport { time, running }: ClockReport) {
        if time >= self.known {
            *self = Thinking { is_running: running, ..Thinking::new(time) };
        }
        self.is_reported = true;
    }

    pub fn change_player(&mut self) {
        self.is_reported = false;
    }

    /// Whether a report of this time would be passed over.
    pub fn is_past(&self, time: u64) -> bool {
        time < self.known
    }
}

#[cfg(test)]
mod tests {
    use tilefold_rules::Dir;

    use super::*;

    const MOVE: Action = Action::Move(Dir::Left, None);

    fn pass(clock: &mut Thinking, seconds: u64, has_player: bool) -> u64 {
        clock.counted_at = Instant::now() - Duration::from_secs(seconds);
        clock.count(has_player, false);
        clock.read() / 1000
    }

    #[test]
    fn a_page_that_falls_silent_is_taken_for_gone_and_a_program_is_not() {
        let mut clock = Thinking::new(0);
        assert_eq!(pass(&mut clock, 30, true), 0);
        clock.note(MOVE, 1000);
        assert_eq!(pass(&mut clock, 30, true), 31);
        clock.report(ClockReport { time: 31_000, running: true });
        assert_eq!(pass(&mut clock, 5, false), 36);
        assert_eq!((pass(&mut clock, 5, true), clock.is_running()), (31, false));
    }

    #[test]
    fn neither_an_undo_nor_what_comes_late_sets_the_clock_back() {
        let mut clock = Thinking::new(0);
        clock.note(MOVE, 5000);
        clock.note(Action::Undo, 0);
        assert_eq!(clock.read(), 5000);
        clock.report(ClockReport { time: 9000, running: false });
        clock.note(MOVE, 8000);
        clock.report(ClockReport { time: 7000, running: true });
        assert_eq!((pass(&mut clock, 5, true), clock.is_running()), (9, false));
    }
}

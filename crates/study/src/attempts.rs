//! Counting a player's attempts at a drill, each of them once.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_protocol::{CheckedDrill, ClientName, DrillHistory, DrillRate, Id, NewAttempt};

/// A new drill beyond these takes the place of the one that was tried longest ago.
pub const MAX_DRILLS: usize = 200;

const RECENT_ATTEMPTS: usize = 20;

/// One player's attempts at one drill. It is stored as JSON.
#[derive(Clone, Serialize, Deserialize)]
pub struct Attempts {
    #[serde(flatten)]
    pub history: DrillHistory,
    /// The name of the last attempt, so that a repeated request does not count again.
    last: Option<ClientName>,
    /// Checksums of the names before it. A device that was offline may repeat a request late.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<u32>,
}

fn checksum(name: &ClientName) -> u32 {
    crc32fast::hash(&serde_json::to_vec(name).expect("a name is plain data"))
}

fn keep_recent<T>(list: &mut Vec<T>) {
    list.drain(..list.len().saturating_sub(RECENT_ATTEMPTS));
}

impl Attempts {
    pub fn none(drill: &CheckedDrill, now: Timestamp) -> Attempts {
        let drill = drill.drill().clone();
        let id = Id::of(&serde_json::to_vec(&drill).expect("a drill is plain data"));
        let (rate, recent) = (DrillRate::default(), Vec::new());
        let history = DrillHistory { id, drill, rate, recent, tried_at: now };
        Attempts { history, last: None, earlier: Vec::new() }
    }

    /// Returns false, and changes nothing, if the attempt is counted already.
    pub fn count(&mut self, attempt: &NewAttempt, now: Timestamp) -> bool {
        let is_known = |name: &ClientName| {
            self.last.as_ref() == Some(name) || self.earlier.contains(&checksum(name))
        };
        if attempt.name.as_ref().is_some_and(is_known) {
            return false;
        }
        self.earlier.extend(self.last.as_ref().map(checksum));
        keep_recent(&mut self.earlier);
        self.last = attempt.name.clone();
        self.history.tried_at = now;
        self.history.rate.count(attempt.success);
        self.history.recent.push(attempt.success);
        keep_recent(&mut self.history.recent);
        true
    }
}

/// Two players who are joined may both have tried a drill. `newer` then counts the attempts of both.
pub fn add_older(newer: &mut DrillHistory, older: &DrillHistory) {
    newer.rate.attempts += older.rate.attempts;
    newer.rate.successes += older.rate.successes;
    newer.recent.splice(..0, older.recent.iter().copied());
    keep_recent(&mut newer.recent);
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn an_attempt_that_comes_again_after_others_counts_once() {
        let drill = json!({"cells": "1100000000000000", "goal": {"tile": 8}});
        let attempt = |name| -> NewAttempt {
            from_value(json!({"drill": drill, "success": true, "name": name})).unwrap()
        };
        let now = Timestamp::UNIX_EPOCH;
        let mut attempts = Attempts::none(&attempt("a").drill.check().unwrap(), now);
        let counted =
            ["a", "a", "b", "c", "a", "b"].map(|name| attempts.count(&attempt(name), now));
        assert_eq!(counted, [true, false, true, true, false, false]);
        assert_eq!(attempts.history.rate.attempts, 3);
    }
}

//! How an index of a player's games learns that it is out of date.

use std::collections::HashMap;

use parking_lot::Mutex;
use tilefold_protocol::Id;

use crate::update::Update;

/// The games that a [`TouchLog`] remembers, in about 2 MB. When it is full, half are forgotten.
const CAPACITY: usize = 28_000;

/// A game that was, or may have been, changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Touch {
    pub id: Id,
    /// It was only played on, so it is not new, is not gone, and has the same owner.
    pub only_played: bool,
}

impl Touch {
    pub fn all_of(update: &Update) -> impl Iterator<Item = Touch> {
        let written = update.game.iter().map(|write| Touch {
            id: write.id,
            only_played: write.commands.is_some() && write.after > 0,
        });
        let others = update.deletions.iter().copied().chain(update.games_of_records());
        written.chain(others.map(|id| Touch { id, only_played: false }))
    }
}

#[derive(Debug, Default)]
pub struct Touched {
    /// What to ask from next time.
    pub cursor: u64,
    /// `None` if any game may have changed.
    pub games: Option<Vec<Touch>>,
}

/// The games that were touched lately. It is only in memory, and costs a write no I/O.
#[derive(Default)]
pub struct TouchLog(Mutex<Touches>);

#[derive(Default)]
struct Touches {
    /// Nothing is noted until somebody has a cursor.
    is_read: bool,
    /// How many touches there have been.
    now: u64,
    /// The touches up to this number are forgotten.
    forgotten: u64,
    games: HashMap<Id, Latest>,
}

#[derive(Default)]
struct Latest {
    any: u64,
    not_played: u64,
}

impl TouchLog {
    /// Call it once the changes can be read.
    pub fn note(&self, touches: impl IntoIterator<Item = Touch>) {
        let log = &mut *self.0.lock();
        if !log.is_read {
            return;
        }
        for Touch { id, only_played } in touches {
            if log.games.len() >= CAPACITY {
                let mut times = Vec::from_iter(log.games.values().map(|latest| latest.any));
                log.forgotten = *times.select_nth_unstable(CAPACITY / 2).1;
                log.games.retain(|_, latest| latest.any > log.forgotten);
            }
            log.now += 1;
            let latest = log.games.entry(id).or_default();
            latest.any = log.now;
            if !only_played {
                latest.not_played = log.now;
            }
        }
    }

    /// For when games may have changed unseen.
    pub fn forget(&self) {
        let log = &mut *self.0.lock();
        log.now += 1;
        log.forgotten = log.now;
        log.games.clear();
    }

    pub fn since(&self, cursor: Option<u64>) -> Touched {
        let log = &mut *self.0.lock();
        log.is_read = true;
        let games = cursor.filter(|&cursor| cursor >= log.forgotten).map(|cursor| {
            if cursor == log.now {
                return Vec::new();
            }
            let later = log.games.iter().filter(|(_, latest)| latest.any > cursor);
            later.map(|(&id, it)| Touch { id, only_played: it.not_played <= cursor }).collect()
        });
        Touched { cursor: log.now, games }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gives_every_touch_since_a_cursor_or_says_that_it_cannot() {
        let (log, id) = (TouchLog::default(), Id::random());
        let touch = |only_played| Touch { id, only_played };
        let now = || Some(log.since(None).cursor);
        let start = now();
        log.note([touch(false)]);
        let made = now();
        log.note([touch(true), touch(true)]);
        assert_eq!(log.since(start).games, Some(vec![touch(false)]));
        assert_eq!(log.since(made).games, Some(vec![touch(true)]));
        assert_eq!(log.since(now()).games, Some(vec![]));

        let others = |count| (0..count).map(|_| Touch { id: Id::random(), only_played: true });
        log.note(others(CAPACITY - 5));
        let lately = now();
        log.note(others(10));
        assert_eq!(log.since(made).games, None);
        assert_eq!(log.since(lately).games.unwrap().len(), 10);
        let last = now();
        log.forget();
        assert_eq!(log.since(last).games, None);
    }
}

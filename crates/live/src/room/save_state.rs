//! How a room stands with the store, as a state machine with no I/O and no clock.
//! docs/architecture.md has its table.

use std::mem;

use tilefold_protocol::Refusal;
use tokio::time::Instant;

#[derive(Debug, Clone, PartialEq)]
enum Phase {
    /// The store has all that the room has.
    Saved,
    /// The room has changes, the oldest made at `since`, and is in the saver's queue.
    Queued { since: Instant },
    /// The room is still in the queue, but its changes were dropped.
    Emptied,
    /// The commands up to `n` are being committed.
    Writing {
        n: u64,
        since: Instant,
        /// When the oldest change was made that is not in this write.
        next: Option<Instant>,
        /// Whether another server's write was heard of meanwhile.
        recheck: bool,
    },
    /// The room was thrown away.
    Closed(Refusal),
}

#[derive(Debug)]
pub enum Event {
    /// The game was changed here, at this time.
    Change(Instant),
    /// The saver takes the room from its queue. The game's last command is `n`.
    Take {
        n: u64,
    },
    /// The store applied the write.
    Commit,
    /// The store refused the write, and the game was read again.
    Conflict {
        n: u64,
    },
    /// Another server wrote, and the game was read again.
    Reload {
        n: u64,
    },
    /// Another server wrote, and its commands were played here.
    Follow {
        n: u64,
    },
    /// Another server wrote, and its commands could not be played here.
    Miss,
    Close(Refusal),
}

/// What the room's holder must do after an event.
#[derive(Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Effects {
    /// Put the room in the saver's queue.
    pub enqueue: bool,
    /// Commit the room's changes.
    pub write: bool,
    /// Compare the room's version with the store's.
    pub recheck: bool,
}

#[derive(Debug)]
pub struct SaveState {
    phase: Phase,
    /// The last command that is on disk.
    saved_n: u64,
    /// Rises whenever the game is read again, which drops any unsaved changes.
    generation: u64,
}

/// Names the changes made so far, to wait for them.
#[derive(Debug, Clone, Copy)]
pub struct Ticket {
    version: u64,
    generation: u64,
}

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Saved,
    /// Another server wrote first, and the changes are gone.
    Overtaken,
    Failed(Refusal),
}

impl SaveState {
    pub fn new(saved_n: u64) -> SaveState {
        SaveState { phase: Phase::Saved, saved_n, generation: 0 }
    }

    /// Panics on an event that cannot happen in this phase. Those are the invariants: a room is
    /// queued at most once, has at most one write under way, and takes another server's game only
    /// when it has none.
    pub fn apply(&mut self, event: Event) -> Effects {
        use {Event::*, Phase::*};
        let mut effects = Effects::default();
        self.phase = match (mem::replace(&mut self.phase, Saved), event) {
            (Closed(why), _) | (_, Close(why)) => Closed(why),

            (Saved, Change(since)) => {
                effects.enqueue = true;
                Queued { since }
            }
            (Emptied, Change(since)) | (Queued { since }, Change(_)) => Queued { since },
            (Writing { n, since, next, recheck }, Change(now)) => {
                Writing { n, since, next: next.or(Some(now)), recheck }
            }

            (Queued { since }, Take { n }) => {
                assert!(n >= self.saved_n, "a write would take back saved commands");
                effects.write = true;
                Writing { n, since, next: None, recheck: false }
            }
            (Emptied, Take { .. }) => Saved,

            (Writing { n, next, recheck, .. }, Commit) => {
                (self.saved_n, effects.enqueue, effects.recheck) = (n, next.is_some(), recheck);
                next.map_or(Saved, |since| Queued { since })
            }
            (Writing { recheck, .. }, Conflict { n }) => {
                (self.saved_n, self.generation) = (n, self.generation + 1);
                effects.recheck = recheck;
                Saved
            }

            (phase @ (Saved | Queued { .. } | Emptied), Reload { n }) => {
                (self.saved_n, self.generation) = (n, self.generation + 1);
                if phase == Saved { Saved } else { Emptied }
            }
            (phase @ (Saved | Emptied), Follow { n }) => {
                self.saved_n = n;
                phase
            }

            // The write under way may be the earlier of the two, and succeed.
            (Writing { n, since, next, .. }, Miss) => Writing { n, since, next, recheck: true },
            (phase, Miss) => {
                effects.recheck = true;
                phase
            }

            (phase, event) => unreachable!("{event:?} cannot happen to a room that is {phase:?}"),
        };
        effects
    }

    pub fn saved_n(&self) -> u64 {
        self.saved_n
    }

    /// Why the room was thrown away.
    pub fn closed(&self) -> Option<&Refusal> {
        if let Phase::Closed(why) = &self.phase { Some(why) } else { None }
    }

    pub fn is_writing(&self) -> bool {
        matches!(self.phase, Phase::Writing { .. })
    }

    /// When the oldest change was made that is not on disk.
    pub fn unsaved_since(&self) -> Option<Instant> {
        match self.phase {
            Phase::Queued { since } | Phase::Writing { since, .. } => Some(since),
            Phase::Saved | Phase::Emptied | Phase::Closed(_) => None,
        }
    }

    /// `version` is the last one known to be in the store.
    pub fn ticket(&self, version: u64) -> Ticket {
        let writes = match self.phase {
            Phase::Writing { next: Some(_), .. } => 2,
            _ => u64::from(self.unsaved_since().is_some()),
        };
        Ticket { version: version + writes, generation: self.generation }
    }

    /// `None` while the ticket's changes are still on their way.
    pub fn outcome(&self, ticket: Ticket, version: u64) -> Option<Outcome> {
        match self.closed() {
            Some(why) => Some(Outcome::Failed(why.clone())),
            None if self.generation != ticket.generation => Some(Outcome::Overtaken),
            None => (version >= ticket.version).then_some(Outcome::Saved),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use tilefold_protocol::Code;

    use super::*;

    fn event(name: &str) -> Event {
        match name {
            "Change" => Event::Change(Instant::now()),
            "Take" => Event::Take { n: 5 },
            "Commit" => Event::Commit,
            "Conflict" => Event::Conflict { n: 9 },
            "Reload" => Event::Reload { n: 9 },
            "Follow" => Event::Follow { n: 9 },
            "Miss" => Event::Miss,
            "Close" => Event::Close(Code::Storage.because("closed")),
            _ => panic!("there is no event {name}"),
        }
    }

    fn after(events: &str) -> (SaveState, Effects) {
        let mut state = SaveState::new(0);
        let effects = events.split_whitespace().map(|name| state.apply(event(name)));
        let last = Vec::from_iter(effects).pop().unwrap_or_default();
        (state, last)
    }

    /// A cell of the table: the next phase and the effects.
    fn cell(events: &str) -> String {
        let Ok((state, effects)) = catch_unwind(AssertUnwindSafe(|| after(events))) else {
            return "never".into();
        };
        let phase = format!("{:?}", state.phase);
        let named =
            [(effects.enqueue, "enqueue"), (effects.write, "write"), (effects.recheck, "recheck")];
        let effects = named.into_iter().filter_map(|(holds, name)| holds.then_some(name));
        Vec::from_iter(phase.split([' ', '(']).take(1).chain(effects)).join(", ")
    }

    #[test]
    fn the_table_in_the_architecture_page_is_this_machine() {
        let page = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/architecture.md");
        let page = std::fs::read_to_string(page).unwrap();
        let ways = ["", "Change", "Change Reload", "Change Take"];
        assert_eq!(
            ways.map(|way| cell(way).split(',').next().unwrap().to_owned()),
            ["Saved", "Queued", "Emptied", "Writing"]
        );
        for name in ["Change", "Take", "Commit", "Conflict", "Reload", "Follow", "Miss", "Close"] {
            let row =
                page.lines().find(|line| line.starts_with(&format!("| **{name}**"))).expect(name);
            let cells: Vec<_> = row
                .split('|')
                .skip(2)
                .take(4)
                .map(|cell| cell.trim_matches([' ', '¹', '²']))
                .collect();
            assert_eq!(cells, ways.map(|way| cell(&format!("{way} {name}"))), "{name}");
            assert_eq!(cell(&format!("Close {name}")), "Closed");
        }
    }

    #[test]
    fn what_happens_during_a_write_is_dealt_with_after_it() {
        assert_eq!(cell("Change Take Change Commit"), "Queued, enqueue");
        assert_eq!(cell("Change Take Change Conflict"), "Saved");
        assert_eq!(cell("Change Take Miss Commit"), "Saved, recheck");
        assert_eq!(cell("Change Take Miss Conflict"), "Saved, recheck");
    }

    #[test]
    fn a_ticket_waits_for_the_write_that_holds_its_changes() {
        let (state, _) = after("Change Take Change");
        let ticket = state.ticket(7);
        assert_eq!(
            [state.outcome(ticket, 8), state.outcome(ticket, 9)],
            [None, Some(Outcome::Saved)]
        );
        assert_eq!(
            after("Change Take Change Conflict").0.outcome(ticket, 9),
            Some(Outcome::Overtaken)
        );
    }
}

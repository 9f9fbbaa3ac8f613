//! Keeping a room and the store in step: its own writes going out, and other servers' coming in.

use std::{mem, ops::Range, time::Duration};

use tilefold_protocol::{Action, Code, Reason, Refusal, ServerMessage};
use tilefold_store::{Change, Head, Update};
use tokio::time::{Instant, timeout_at};

use super::{
    Loaded, Room, RoomState,
    save_state::{Effects, Event, Outcome, Ticket},
    thinking::Thinking,
};
use crate::{SAVE_TIMEOUT, memory::discard, races::Entry};

/// The most commands that a room applies ahead of the disk. Then it stops reading them.
const MAX_AHEAD: u64 = 2048;

/// What the room's next write will hold, beside the head.
#[derive(Default)]
pub struct Pending {
    pub actions: Vec<Action>,
    /// The entries of the log that changed.
    pub changed: Range<usize>,
    /// Whether the owner's channel is to follow this game.
    pub current: bool,
}

fn stalled() -> Refusal {
    Code::Storage
        .because("storage is not answering, so moves cannot be saved")
        .with(Reason::StorageFailing)
}

impl Room {
    pub async fn saved(&self, ticket: Ticket) -> Outcome {
        let outcome = |state: &RoomState| state.save.outcome(ticket, state.stored.version);
        self.wait(SAVE_TIMEOUT, outcome).await.unwrap_or_else(|| Outcome::Failed(stalled()))
    }

    /// Whether the room gets to this version in time.
    pub async fn reaches(&self, version: u64, timeout: Duration) -> bool {
        self.wait(timeout, |state| (state.stored.version >= version).then_some(())).await.is_some()
    }

    async fn wait<T>(
        &self,
        timeout: Duration,
        ready: impl Fn(&RoomState) -> Option<T>,
    ) -> Option<T> {
        let (deadline, progress) = (Instant::now() + timeout, self.lock().progress.clone());
        loop {
            let next = progress.notified();
            if let Some(result) = ready(&self.lock()) {
                return Some(result);
            }
            timeout_at(deadline, next).await.ok()?;
        }
    }
}

impl RoomState {
    /// Why the room was thrown away.
    pub fn closed(&self) -> Option<&Refusal> {
        self.save.closed()
    }

    pub fn close(&mut self, why: Refusal) {
        self.audience.dismiss_all(why.clone());
        self.pending = Pending::default();
        let _none = self.save.apply(Event::Close(why));
        self.progress.notify_waiters();
    }

    /// Notes that the game has changed.
    pub fn changed(&mut self) -> Effects {
        self.save.apply(Event::Change(Instant::now()))
    }

    /// Notes a write of another server that could not be followed.
    pub fn missed_change(&mut self) -> Effects {
        self.save.apply(Event::Miss)
    }

    pub fn is_congested(&self) -> bool {
        self.stored.head.n.saturating_sub(self.save.saved_n()) >= MAX_AHEAD
    }

    /// The stored version, unless one of the room's own writes may be changing it.
    pub fn settled_version(&self) -> Option<u64> {
        (!self.save.is_writing()).then_some(self.stored.version)
    }

    pub fn ticket(&self) -> Ticket {
        self.save.ticket(self.stored.version)
    }

    pub fn take_write(&mut self) -> Option<Update> {
        let effects = self.save.apply(Event::Take { n: self.stored.head.n });
        let Pending { actions, changed, current } = mem::take(&mut self.pending);
        effects.write.then(|| Update {
            write: Some(self.stored.write(changed, current, Some(actions))),
            edits: self.entry.iter_mut().filter_map(|entry| entry.edit(&self.stored)).collect(),
        })
    }

    /// The write that was taken is on disk.
    pub fn committed(&mut self) -> Effects {
        let before = self.save.saved_n();
        let effects = self.save.apply(Event::Commit);
        self.entry.iter_mut().for_each(Entry::committed);
        self.advance_to(self.stored.version + 1);
        if self.save.saved_n() != before {
            self.audience.tell_player(&ServerMessage::Saved { n: self.save.saved_n() });
        }
        effects
    }

    pub fn report_stall(&mut self) {
        if self.save.unsaved_since().is_some_and(|since| since.elapsed() > SAVE_TIMEOUT) {
            self.audience.dismiss_player(stalled());
        }
    }

    /// Follows another server's write, frame by frame. `false` if the game must be read instead.
    pub fn follow(&mut self, change: Change) -> bool {
        let Some((actions, head)) = change.details else { return false };
        if change.version <= self.stored.version {
            return true;
        }
        let head = Head::decode(change.id, &head).ok();
        let next = self.save.unsaved_since().is_none() && change.version == self.stored.version + 1;
        let Some(head) = head.filter(|_| next) else { return false };
        if head.seat != self.stored.head.seat {
            self.audience.unseat();
        }
        let frames = actions.into_iter().filter_map(|action| self.apply(action).ok());
        let frames: Vec<_> = frames.map(ServerMessage::Frame).collect();
        // The store has these moves already.
        self.pending.changed = 0..0;
        self.audience.broadcast(&frames);
        let _none = self.save.apply(Event::Follow { n: head.n });
        self.stored.head = head;
        self.advance_to(change.version);
        true
    }

    /// The write that was taken was refused, because another server had written `loaded`.
    pub fn conflicted(&mut self, loaded: Loaded) -> Effects {
        let event = Event::Conflict { n: loaded.stored.head.n };
        self.replace(loaded, event)
    }

    /// Another server has written `loaded`, and no write of this room is under way.
    pub fn reloaded(&mut self, loaded: Loaded) {
        let event = Event::Reload { n: loaded.stored.head.n };
        let _none = self.replace(loaded, event);
    }

    /// Takes the game as another server left it, and drops whatever was unsaved here.
    fn replace(&mut self, Loaded { stored, times }: Loaded, event: Event) -> Effects {
        let old = mem::replace(&mut self.stored, stored);
        (self.times, self.rewinds) = (times, self.rewinds + 1);
        let (was, now) = (&old.head, &self.stored.head);
        let differs = was.n != now.n || was.position() != now.position();
        if was.seat != now.seat || was.client != now.client {
            self.audience.unseat();
        } else if differs || self.save.unsaved_since().is_some() {
            let why = "the game was changed on another server: rejoin and resend";
            self.audience.dismiss_player(Code::Storage.because(why));
        }
        if differs {
            self.thinking = Thinking::new(now.summary.time);
            self.audience.broadcast(&[self.snapshot(false)]);
        }
        discard(old);
        self.pending = Pending::default();
        self.progress.notify_waiters();
        self.save.apply(event)
    }

    fn advance_to(&mut self, version: u64) {
        self.stored.version = version;
        self.progress.notify_waiters();
    }
}

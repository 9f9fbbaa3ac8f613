//! How a room and the store keep in step: its own writes going out, and others' coming in.

use std::{mem, ops::Range, time::Duration};

use tilefold_protocol::{Action, Code, Refusal, ServerMessage};
use tilefold_store::{Change, Head, StoredGame, Write};
use tokio::time::{Instant, timeout_at};

use super::{Room, RoomState};
use crate::{SAVE_PATIENCE, play};

/// The most commands that a room applies ahead of the disk. Then it stops reading them.
const MAX_AHEAD: u64 = 2048;

/// What the room holds and the store does not.
pub struct Unsaved {
    pub actions: Vec<Action>,
    pub changed: Range<usize>,
    pub current: bool,
    pub saved_n: u64,
    /// Since when the next write has had something to say.
    dirty: Option<Instant>,
    /// Whether the saver has the room in its queue.
    queued: bool,
    /// The `n` of the write that is being committed, and since when it has waited.
    in_flight: Option<(u64, Instant)>,
}

impl Unsaved {
    pub fn none(saved_n: u64) -> Unsaved {
        let (actions, changed) = (Vec::new(), 0..0);
        let (current, dirty, queued) = (false, None, false);
        Unsaved { actions, changed, current, saved_n, dirty, queued, in_flight: None }
    }
}

/// Names the changes made so far, to wait for them.
#[derive(Clone, Copy)]
pub struct Ticket {
    version: u64,
    era: u64,
}

pub enum Outcome {
    Saved,
    /// Another server wrote first, and the changes are gone.
    Overtaken,
    Failed(Refusal),
}

fn stalled() -> Refusal {
    Code::Storage.because("storage is not answering, so moves cannot be saved")
}

impl Room {
    pub async fn saved(&self, ticket: Ticket) -> Outcome {
        let outcome = self.wait(SAVE_PATIENCE, |state| match &state.closed {
            Some(why) => Some(Outcome::Failed(why.clone())),
            None if state.era != ticket.era => Some(Outcome::Overtaken),
            None => (state.stored.version >= ticket.version).then_some(Outcome::Saved),
        });
        outcome.await.unwrap_or_else(|| Outcome::Failed(stalled()))
    }

    /// Whether the room gets to this version within `patience`.
    pub async fn reaches(&self, version: u64, patience: Duration) -> bool {
        self.wait(patience, |state| (state.stored.version >= version).then_some(())).await.is_some()
    }

    async fn wait<T>(
        &self,
        patience: Duration,
        ready: impl Fn(&RoomState) -> Option<T>,
    ) -> Option<T> {
        let (deadline, progress) = (Instant::now() + patience, self.lock().progress.clone());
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
    pub fn close(&mut self, why: Refusal) {
        self.audience.dismiss_all(why.clone());
        self.unsaved = Unsaved::none(self.unsaved.saved_n);
        self.closed = Some(why);
        self.progress.notify_waiters();
    }

    /// Notes that the game has changed.
    pub fn touch(&mut self) {
        self.unsaved.dirty.get_or_insert_with(Instant::now);
    }

    /// Notes that the owner's channel is to follow this game.
    pub fn make_current(&mut self) {
        self.unsaved.current = true;
    }

    /// Whether the caller must hand the room to the saver. It is true once for each write.
    pub fn needs_queueing(&mut self) -> bool {
        self.unsaved.dirty.is_some() && !mem::replace(&mut self.unsaved.queued, true)
    }

    pub fn is_saved(&self) -> bool {
        self.unsaved.dirty.is_none() && self.unsaved.in_flight.is_none()
    }

    pub fn is_congested(&self) -> bool {
        self.stored.head.n - self.unsaved.saved_n >= MAX_AHEAD
    }

    /// The stored version, unless one of the room's own writes may be changing it.
    pub fn settled_version(&self) -> Option<u64> {
        self.unsaved.in_flight.is_none().then_some(self.stored.version)
    }

    pub fn ticket(&self) -> Ticket {
        let ahead =
            u64::from(self.unsaved.in_flight.is_some()) + u64::from(self.unsaved.dirty.is_some());
        Ticket { version: self.stored.version + ahead, era: self.era }
    }

    pub fn take_write(&mut self) -> Option<Write> {
        let saved_n = self.unsaved.saved_n;
        let taken = mem::replace(&mut self.unsaved, Unsaved::none(saved_n));
        let since = taken.dirty.filter(|_| self.closed.is_none())?;
        self.unsaved.in_flight = Some((self.stored.head.n, since));
        Some(self.stored.write(taken.changed, taken.current, Some(taken.actions)))
    }

    /// The write in flight is on disk.
    pub fn confirm_write(&mut self) {
        if let Some((n, _)) = self.unsaved.in_flight.take() {
            self.advance_to(self.stored.version + 1);
            if mem::replace(&mut self.unsaved.saved_n, n) != n {
                self.audience.tell_player(&ServerMessage::Saved { n });
            }
        }
    }

    pub fn report_stall(&mut self) {
        let oldest = self.unsaved.in_flight.map(|(_, since)| since).or(self.unsaved.dirty);
        if oldest.is_some_and(|since| since.elapsed() > SAVE_PATIENCE) {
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
        let next = self.is_saved() && change.version == self.stored.version + 1;
        let Some(head) = head.filter(|_| next) else { return false };
        if head.seat != self.stored.head.seat {
            self.audience.unseat();
        }
        let apply = |action| play::apply(&mut self.stored, action, &mut (0..0)).ok();
        let frames: Vec<_> =
            actions.into_iter().filter_map(apply).map(ServerMessage::Frame).collect();
        self.audience.broadcast(&frames);
        self.unsaved.saved_n = head.n;
        self.stored.head = head;
        self.advance_to(change.version);
        true
    }

    /// Takes the game as another server left it, and drops whatever was unsaved here.
    pub fn replace(&mut self, stored: StoredGame) {
        let old = mem::replace(&mut self.stored, stored);
        let (was, now) = (&old.head, &self.stored.head);
        let differs = was.n != now.n || was.position() != now.position();
        if was.seat != now.seat || was.client != now.client {
            self.audience.unseat();
        } else if differs || !self.is_saved() {
            let why = "the game was changed on another server: rejoin and resend";
            self.audience.dismiss_player(Code::Storage.because(why));
        }
        if differs {
            self.audience.broadcast(&[self.snapshot(false)]);
        }
        self.unsaved = Unsaved { queued: self.unsaved.queued, ..Unsaved::none(now.n) };
        self.era += 1;
        self.progress.notify_waiters();
    }

    fn advance_to(&mut self, version: u64) {
        self.stored.version = version;
        self.progress.notify_waiters();
    }
}

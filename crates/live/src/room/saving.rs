//! Keeping a room and the store in step: its own writes going out, and other servers' coming in.

use std::{mem, time::Duration};

use tilefold_protocol::{Code, Id, Reason, Refusal, ServerMessage};
use tilefold_store::{Change, Head, Update};
use tokio::time::{Instant, timeout_at};

use super::{
    save_state::{Effects, Event, Outcome, Ticket},
    state::{Loaded, Pending, Room, RoomState},
    thinking::Thinking,
};
use crate::memory::discard;

/// How long a commit may take before players are told that the disk is failing.
pub const SAVE_TIMEOUT: Duration = Duration::from_secs(10);

/// The most commands that a room applies ahead of the disk. Then it stops reading them.
const MAX_AHEAD: u64 = 2048;

fn stalled() -> Refusal {
    Code::Storage
        .because("storage is not answering, so moves cannot be saved")
        .with(Reason::StorageFailing)
}

impl Room {
    /// Waits until every change so far is saved, or has failed to be.
    pub async fn flush(&self) {
        let ticket = self.lock().ticket();
        self.saved(ticket).await;
    }

    pub(crate) async fn saved(&self, ticket: Ticket) -> Outcome {
        let outcome = |state: &RoomState| state.save.outcome(ticket, state.stored.version);
        self.wait(SAVE_TIMEOUT, outcome).await.unwrap_or_else(|| Outcome::Failed(stalled()))
    }

    /// Whether the room gets to this version in time.
    pub(crate) async fn reaches(&self, version: u64, timeout: Duration) -> bool {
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
    pub(crate) fn closed(&self) -> Option<&Refusal> {
        self.save.closed()
    }

    pub(crate) fn close(&mut self, why: Refusal) {
        self.audience.dismiss_all(why.clone());
        self.pending = Pending::default();
        let _none = self.save.apply(Event::Close(why));
        self.progress.notify_waiters();
    }

    /// Notes that the game has changed.
    pub(crate) fn changed(&mut self) -> Effects {
        self.save.apply(Event::Change(Instant::now()))
    }

    /// Notes a write of another server that could not be followed.
    pub(crate) fn missed_change(&mut self) -> Effects {
        self.save.apply(Event::Miss)
    }

    pub(crate) fn is_congested(&self) -> bool {
        self.stored.head.n.saturating_sub(self.save.saved_n()) >= MAX_AHEAD
    }

    /// The stored version, unless one of the room's own writes may be changing it.
    pub(crate) fn settled_version(&self) -> Option<u64> {
        (!self.save.is_writing()).then_some(self.stored.version)
    }

    pub(crate) fn ticket(&self) -> Ticket {
        self.save.ticket(self.stored.version)
    }

    /// The room's changes, and the channel that is to follow the game.
    pub(crate) fn take_write(&mut self) -> Option<(Update, Option<Id>)> {
        let effects = self.save.apply(Event::Take { n: self.stored.head.n });
        let Pending { commands, changed, records, channel } = mem::take(&mut self.pending);
        effects.write.then(|| {
            let mut update =
                Update { records, ..self.stored.write(changed, Some(commands)).into() };
            self.referee.iter_mut().for_each(|it| it.add_records(&self.stored, &mut update));
            (update, channel)
        })
    }

    /// The write that was taken is on disk.
    pub(crate) fn committed(&mut self) -> Effects {
        let before = self.save.saved_n();
        let effects = self.save.apply(Event::Commit);
        self.referee.iter_mut().for_each(|referee| referee.committed());
        self.advance_to(self.stored.version + 1);
        if self.save.saved_n() != before {
            self.audience.tell_player(&ServerMessage::Saved { n: self.save.saved_n() });
        }
        effects
    }

    pub(crate) fn report_stall(&mut self) {
        if self.save.unsaved_since().is_some_and(|since| since.elapsed() > SAVE_TIMEOUT) {
            self.audience.dismiss_player(stalled());
        }
    }

    /// Follows another server's write, frame by frame. `false` if the game must be read instead.
    pub(crate) fn follow(&mut self, change: Change) -> bool {
        let Some((commands, head)) = change.details else { return false };
        if change.version <= self.stored.version {
            return true;
        }
        let head = Head::decode(change.id, &head).ok();
        let next = self.save.unsaved_since().is_none() && change.version == self.stored.version + 1;
        let Some(head) = head.filter(|_| next) else { return false };
        if head.seat != self.stored.head.seat {
            self.audience.unseat();
        }
        let frames = commands.into_iter().filter_map(|command| self.apply(command).ok());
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
    pub(crate) fn conflicted(&mut self, loaded: Loaded) -> Effects {
        let event = Event::Conflict { n: loaded.stored.head.n };
        self.replace(loaded, event)
    }

    /// Another server has written `loaded`, and no write of this room is under way.
    pub(crate) fn reloaded(&mut self, loaded: Loaded) {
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

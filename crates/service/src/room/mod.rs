//! One game in memory, with everyone who is connected to it on this server.

mod audience;
mod saving;

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tilefold_protocol::{Action, Code, Id, Refusal, ServerMessage, State};
use tilefold_rules::Illegal;
use tilefold_store::StoredGame;
use tokio::{sync::Notify, time::Instant};

pub use self::saving::Outcome;
use self::{audience::Audience, saving::Unsaved};
use crate::{Result, outbox::Outbox, play};

pub struct Room {
    pub id: Id,
    live: Mutex<Live>,
}

pub struct Live {
    /// Its `version` is the last one known to be in the store; the rest may be ahead of that.
    pub stored: StoredGame,
    pub audience: Audience,
    pub last_used: Instant,
    /// When the player joined or last moved, for moves that do not say how long they took.
    last_move: Instant,
    unsaved: Unsaved,
    /// Rises whenever unsaved changes are thrown away.
    era: u64,
    /// Why the room was thrown away.
    pub closed: Option<Refusal>,
    /// Told when the version, the era or `closed` changes.
    progress: Arc<Notify>,
}

impl Room {
    pub fn new(stored: StoredGame) -> Room {
        let (id, now) = (stored.id, Instant::now());
        let live = Live {
            unsaved: Unsaved::none(stored.head.n),
            stored,
            audience: Audience::default(),
            last_used: now,
            last_move: now,
            era: 0,
            closed: None,
            progress: Arc::default(),
        };
        Room { id, live: Mutex::new(live) }
    }

    pub fn lock(&self) -> MutexGuard<'_, Live> {
        self.live.lock()
    }
}

impl Live {
    pub fn state(&self, resumed: bool) -> ServerMessage {
        let head = &self.stored.head;
        ServerMessage::State(State {
            n: head.n,
            resumed,
            position: head.position(),
            size: head.size,
            redo: head.kept - head.ply,
            time: head.summary.time,
            presence: self.audience.presence(&head.name),
        })
    }

    /// Makes a connection the player, once its join is on disk.
    pub fn seat(&mut self, outbox: &Arc<Outbox>, resumed: bool) {
        self.audience.seat(outbox);
        self.last_move = Instant::now();
        outbox.send(&self.state(resumed));
        outbox.send(&ServerMessage::Saved { n: self.unsaved.saved_n });
    }

    /// Applies the player's command, and sends what comes of it. `false` if nothing moved.
    pub fn command(&mut self, n: u64, mut action: Action) -> Result<bool> {
        let next = self.stored.head.n + 1;
        if n < next {
            return Ok(false);
        }
        if n > next {
            return Err(Code::OutOfOrder.because(format!("expected command {next}, but got {n}")));
        }
        let now = Instant::now();
        if let Action::Move(_, ms @ None) = &mut action {
            *ms = u32::try_from((now - self.last_move).as_millis()).ok();
        }
        self.unsaved.actions.push(action);
        self.touch();
        match play::apply(&mut self.stored, action, &mut self.unsaved.changed) {
            Ok(frame) => {
                self.last_move = now;
                self.audience.broadcast(&ServerMessage::Frame(frame));
                Ok(true)
            }
            Err(why) => {
                self.audience.tell_player(&ServerMessage::Blocked { n });
                if why == Illegal::TooLong {
                    let refusal = Code::TooLarge.because(format!("this move {why}"));
                    self.audience.tell_player(&ServerMessage::Error(refusal));
                }
                Ok(false)
            }
        }
    }
}

pub fn taken_over() -> Refusal {
    Code::TakenOver.because("this game is now being played somewhere else")
}

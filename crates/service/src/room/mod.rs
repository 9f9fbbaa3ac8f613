//! One game in memory, with everyone who is connected to it on this server.

mod audience;
mod saving;

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tilefold_protocol::{Action, Code, Id, Refusal, ServerMessage, State, Timeline};
use tilefold_rules::{Dir, Illegal};
use tilefold_store::StoredGame;
use tokio::{sync::Notify, time::Instant};

pub use self::saving::Outcome;
use self::{audience::Audience, saving::Unsaved};
use crate::{memory::Reservation, outbox::Outbox, play};

pub struct Room {
    pub id: Id,
    state: Mutex<RoomState>,
}

pub struct RoomState {
    /// Its `version` is the last one known to be in the store; the rest may be ahead of that.
    pub stored: StoredGame,
    pub audience: Audience,
    pub memory: Reservation,
    pub last_used: Instant,
    /// The last one that was worked out, and when.
    pub timeline: Option<(Timeline, Instant)>,
    /// When the player joined or last moved, for moves that do not say how long they took.
    last_move: Instant,
    player_wants_slides: bool,
    unsaved: Unsaved,
    /// Whether another server's news came during a write, and so is still to be looked into.
    pub news_waits: bool,
    /// Rises whenever unsaved changes are thrown away.
    era: u64,
    /// Why the room was thrown away.
    pub closed: Option<Refusal>,
    /// Told when the version, the era or `closed` changes.
    progress: Arc<Notify>,
}

impl Room {
    pub fn new(stored: StoredGame, memory: Reservation) -> Room {
        let (id, now) = (stored.id, Instant::now());
        let state = RoomState {
            unsaved: Unsaved::none(stored.head.n),
            stored,
            audience: Audience::default(),
            memory,
            last_used: now,
            timeline: None,
            last_move: now,
            player_wants_slides: false,
            news_waits: false,
            era: 0,
            closed: None,
            progress: Arc::default(),
        };
        Room { id, state: Mutex::new(state) }
    }

    pub fn lock(&self) -> MutexGuard<'_, RoomState> {
        self.state.lock()
    }
}

impl RoomState {
    pub fn snapshot(&self, resumed: bool) -> ServerMessage {
        let head = &self.stored.head;
        ServerMessage::State(State {
            n: head.n,
            resumed,
            turn: head.turn,
            position: head.position(),
            size: head.size,
            redo: head.kept - head.ply,
            time: head.summary.time,
            presence: self.audience.presence(&head.name),
        })
    }

    /// Makes a connection the player, once its join is on disk.
    pub fn seat(&mut self, outbox: &Arc<Outbox>, resumed: bool, wants_slides: bool) {
        self.audience.seat(outbox);
        (self.last_move, self.player_wants_slides) = (Instant::now(), wants_slides);
        outbox.send(&self.snapshot(resumed));
        outbox.send(&ServerMessage::Saved { n: self.unsaved.saved_n });
        self.tell_slides();
    }

    /// Applies the player's commands and sends what comes of them. Returns how many made a frame,
    /// and why the rest were not taken, if they were not.
    pub fn commands(
        &mut self,
        commands: impl Iterator<Item = (u64, Action)>,
    ) -> (u64, Option<Refusal>) {
        let (mut frames, mut moved, mut refusal) = (Vec::new(), 0, None);
        let now = Instant::now();
        for (n, mut action) in commands {
            let next = self.stored.head.n + 1;
            if n < next {
                continue;
            }
            if n > next {
                refusal =
                    Some(Code::OutOfOrder.because(format!("expected command {next}, but got {n}")));
                break;
            }
            if let Action::Move(_, ms @ None) = &mut action {
                *ms = u32::try_from((now - self.last_move).as_millis()).ok();
            }
            self.unsaved.actions.push(action);
            self.touch();
            match play::apply(&mut self.stored, action, &mut self.unsaved.changed) {
                Ok(frame) => {
                    frames.push(ServerMessage::Frame(frame));
                    (self.last_move, moved) = (now, moved + 1);
                }
                Err(why) => {
                    self.audience.broadcast(&std::mem::take(&mut frames));
                    self.block(n, why);
                }
            }
        }
        self.audience.broadcast(&frames);
        self.tell_slides();
        (moved, refusal)
    }

    fn tell_slides(&self) {
        if self.player_wants_slides {
            let legal = |dir| Some((dir, self.stored.game.paths(dir)?));
            let (n, paths) = (self.stored.head.n, Dir::ALL.into_iter().filter_map(legal).collect());
            self.audience.tell_player(&ServerMessage::Slides { n, paths });
        }
    }

    fn block(&self, n: u64, why: Illegal) {
        self.audience.tell_player(&ServerMessage::Blocked { n });
        if why == Illegal::TooLong {
            let refusal = Code::TooLarge.because(format!("this move {why}"));
            self.audience.tell_player(&ServerMessage::Error(refusal));
        }
    }
}

pub fn taken_over() -> Refusal {
    Code::TakenOver.because("this game is now being played somewhere else")
}

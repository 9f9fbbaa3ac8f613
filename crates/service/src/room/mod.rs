//! One game in memory, with everyone who is connected to it on this server.

mod audience;
mod save_state;
mod saving;
mod thinking;
mod times;

use std::{mem, sync::Arc};

use parking_lot::{Mutex, MutexGuard};
use tilefold_protocol::{
    Action, Code, Frame, Id, Owner, Reason, Refusal, ServerMessage, State, Timeline,
};
use tilefold_rules::{Dir, Game, Illegal, MAX_MOVES, Seed, Setup};
use tilefold_store::StoredGame;
use tokio::{sync::Notify, time::Instant};

use self::{
    audience::Audience, save_state::SaveState, saving::Pending, thinking::Thinking, times::Times,
};
pub use self::{
    save_state::{Effects, Outcome},
    thinking::LONGEST_PAUSE,
};
use crate::{
    catching_up::Backlog,
    memory::{LARGE_MOVES, Reservation, discard},
    offload,
    outbox::Outbox,
    play,
    races::Entry,
    rights::{Access, Act},
    standing::Others,
};

pub struct Room {
    pub id: Id,
    state: Mutex<RoomState>,
    /// What the last standing was worked out from.
    pub others: tokio::sync::Mutex<Option<Others>>,
    /// Held while its notes are read, changed and written.
    pub noting: tokio::sync::Mutex<()>,
    /// Held while the game is read again, so that all who find it out of date share one read.
    pub reloading: tokio::sync::Mutex<()>,
}

/// A game with all that a room works out from its whole log.
pub struct Loaded {
    pub stored: StoredGame,
    times: Times,
}

impl Loaded {
    pub async fn new(stored: StoredGame) -> Loaded {
        // Adding up a hundred times takes as long as folding one move.
        offload(stored.head.ply / 100, move || {
            let times = Times::new(&stored.log.ms[..stored.head.ply]);
            Loaded { stored, times }
        })
        .await
    }
}

pub struct RoomState {
    /// Its `version` is the last one known to be in the store; the rest may be ahead of that.
    pub stored: StoredGame,
    times: Times,
    /// Rises whenever moves that stood are gone: at an undo, and when the game is read again.
    pub rewinds: u64,
    /// `Some` while a recheck is due or under way.
    pub backlog: Option<Backlog>,
    pub audience: Audience,
    pub memory: Reservation,
    /// If it is an entrant's game in a race.
    pub entry: Option<Entry>,
    pub last_used: Instant,
    /// The last one that was worked out, and when.
    pub timeline: Option<(Timeline, Instant)>,
    /// When the player joined or last moved, for moves that do not say how long they took.
    last_move: Instant,
    /// When a command of a player on this server last made a frame.
    pub last_frame: Option<Instant>,
    thinking: Thinking,
    player_wants_slides: bool,
    pending: Pending,
    save: SaveState,
    /// Wakes those who wait for a version, or for a ticket.
    progress: Arc<Notify>,
}

impl Room {
    pub fn new(
        Loaded { stored, times }: Loaded,
        memory: Reservation,
        entry: Option<Entry>,
    ) -> Room {
        let (id, now) = (stored.id, Instant::now());
        let state = RoomState {
            pending: Pending::default(),
            save: SaveState::new(stored.head.n),
            thinking: Thinking::new(stored.head.summary.time),
            stored,
            times,
            rewinds: 0,
            backlog: None,
            audience: Audience::default(),
            memory,
            entry,
            last_used: now,
            timeline: None,
            last_move: now,
            player_wants_slides: false,
            last_frame: None,
            progress: Arc::default(),
        };
        Room {
            id,
            state: Mutex::new(state),
            others: Default::default(),
            noting: Default::default(),
            reloading: Default::default(),
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, RoomState> {
        self.state.lock()
    }
}

impl RoomState {
    pub fn access(&self, viewer: Option<Owner>) -> Access<'_> {
        let race = self.entry.as_ref().map(|entry| entry.status(self.stored.id, &self.stored.head));
        Access { race, ..Access::of(&self.stored, viewer) }
    }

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
            thinking: self.thinking.ms(),
            presence: self.audience.presence(head),
        })
    }

    pub fn count_thinking(&mut self) {
        let head = &self.stored.head;
        let is_here =
            self.audience.has_player() || self.audience.remote.is_some_and(|it| it.playing);
        self.thinking.count(is_here && head.kept > 0 && !head.summary.over);
    }

    /// Makes a connection the player, once its join is on disk.
    pub fn seat(&mut self, outbox: &Arc<Outbox>, resumed: bool, wants_slides: bool) {
        self.audience.seat(outbox);
        (self.last_move, self.player_wants_slides) = (Instant::now(), wants_slides);
        outbox.send(&self.snapshot(resumed));
        outbox.send(&ServerMessage::Saved { n: self.save.saved_n() });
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
            if let Some(entry) = &self.entry {
                action = entry.rule(&mut self.stored, action);
            } else if let Action::Move(_, ms @ None) = &mut action {
                *ms = u32::try_from((now - self.last_move).as_millis()).ok();
            }
            self.pending.actions.push(action);
            match self.apply(action) {
                Ok(frame) => {
                    frames.push(ServerMessage::Frame(frame));
                    (self.last_move, moved) = (now, moved + 1);
                }
                Err(why) => {
                    self.audience.broadcast(&mem::take(&mut frames));
                    self.block(n, why);
                }
            }
        }
        self.audience.broadcast(&frames);
        self.tell_slides();
        if moved > 0 {
            self.last_frame = Some(now);
            self.make_current();
        }
        (moved, refusal)
    }

    /// Every command goes through here, this server's and the others'.
    fn apply(&mut self, action: Action) -> Result<Frame, Illegal> {
        let frame = play::apply(&mut self.stored, action, &mut self.pending.changed)?;
        self.thinking.note(&frame);
        self.times.follow(&self.stored.log.ms[..self.stored.head.ply]);
        self.rewinds += u64::from(frame.undo);
        Ok(frame)
    }

    /// The milliseconds played in the first `ply` moves.
    pub fn time_at(&self, ply: usize) -> u64 {
        self.times.at(&self.stored.log.ms, ply)
    }

    /// Has the next write point the owner's channel at this game, if a person plays it.
    pub fn make_current(&mut self) {
        self.pending.current = self.pending.current
            || Access::of(&self.stored, Some(self.stored.owner)).may(Act::Play);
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
            let refusal = refusal.with(Reason::TooManyMoves { limit: MAX_MOVES });
            self.audience.tell_player(&ServerMessage::Error(refusal));
        }
    }
}

/// The last holder of a room may be any task, and may hold the lock on all rooms.
impl Drop for RoomState {
    fn drop(&mut self) {
        let StoredGame { head, log, game, .. } = &mut self.stored;
        if head.kept >= LARGE_MOVES
            && let Ok(empty) = Game::new(Setup::seeded(head.rules, head.size, Seed(0)), Vec::new())
        {
            let (log, game) = (mem::take(log), mem::replace(game, empty));
            discard(StoredGame { log, game, ..self.stored.clone() });
        }
    }
}

pub fn taken_over() -> Refusal {
    Code::TakenOver.because("this game is now being played somewhere else").with(Reason::TakenOver)
}

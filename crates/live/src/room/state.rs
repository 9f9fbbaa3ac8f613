//! What a room holds, and what its player's commands do to it.

use std::{collections::VecDeque, mem, ops::Range, sync::Arc};

use parking_lot::{Mutex, MutexGuard};
use tilefold_protocol::{
    Action, Code, Frame, Id, Owner, Presence, Reason, Refusal, ServerMessage, State, Timeline,
};
use tilefold_rules::{Dir, Game, Illegal, MAX_MOVES, Seed, Setup};
use tilefold_store::{Change, Command, RawRecord, StoredGame};
use tokio::{sync::Notify, time::Instant};

use super::{
    audience::Audience, reached::UndoneTiles, save_state::SaveState, thinking::Thinking,
    times::Times,
};
use crate::{
    memory::{LARGE_MOVES, Reservation, discard},
    offload::offload,
    outbox::Outbox,
    play,
    player::Player,
    referee::Referee,
    rights::{Access, Act},
};

/// The writes that a room has heard of during its recheck. `None` stands for any that were missed.
pub type Backlog = VecDeque<Option<Change>>;

/// More watchers than this are a crowd.
const CROWD: u32 = 4;

pub struct Room {
    pub id: Id,
    state: Mutex<RoomState>,
    /// Held while the game is read again, so that all who find it out of date share one read.
    pub(crate) reloading: tokio::sync::Mutex<()>,
}

/// What the room's next write will hold, beside the head.
#[derive(Default)]
pub struct Pending {
    pub commands: Vec<Command>,
    /// The entries of the log that changed.
    pub changed: Range<usize>,
    pub records: Vec<RawRecord>,
    /// The channel that is to follow this game.
    pub channel: Option<Id>,
}

/// A game with all that a room works out from its whole log.
pub struct Loaded {
    pub stored: StoredGame,
    pub(super) times: Times,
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
    pub(super) times: Times,
    /// Rises whenever moves that stood are gone: at an undo, and when the game is read again.
    pub(crate) rewinds: u64,
    /// `Some` while a recheck is due or under way.
    pub(crate) backlog: Option<Backlog>,
    pub(crate) audience: Audience,
    pub(crate) memory: Reservation,
    /// Only an entrant's game in a race has one.
    pub referee: Option<Box<dyn Referee>>,
    pub(crate) last_used: Instant,
    /// The timeline that was worked out last, and when.
    pub(crate) timeline: Option<(Timeline, Instant)>,
    /// When the player joined or last moved, for moves that do not say how long they took.
    last_move: Instant,
    /// When a command of a player on this server last made a frame.
    pub(crate) last_frame: Option<Instant>,
    pub(super) thinking: Thinking,
    /// The version of the clock's record that was read last.
    pub(super) clock_version: u64,
    pub(super) undone: UndoneTiles,
    /// Whether another server has written records that this room is yet to read.
    pub(crate) has_unread_records: bool,
    /// Who was seated last.
    seated: Option<Player>,
    player_wants_slides: bool,
    pub(super) pending: Pending,
    pub(super) save: SaveState,
    /// Wakes those who wait for a version, or for a ticket.
    pub(super) progress: Arc<Notify>,
}

impl Room {
    pub(crate) fn new(
        Loaded { stored, times }: Loaded,
        memory: Reservation,
        referee: Option<Box<dyn Referee>>,
    ) -> Room {
        let (id, now) = (stored.id, Instant::now());
        let state = RoomState {
            pending: Pending::default(),
            save: SaveState::new(stored.head.n),
            thinking: Thinking::new(stored.head.summary.time),
            clock_version: 0,
            undone: UndoneTiles::default(),
            has_unread_records: false,
            stored,
            times,
            rewinds: 0,
            backlog: None,
            audience: Audience::default(),
            memory,
            referee,
            seated: None,
            last_used: now,
            timeline: None,
            last_move: now,
            player_wants_slides: false,
            last_frame: None,
            progress: Arc::default(),
        };
        Room { id, state: Mutex::new(state), reloading: Default::default() }
    }

    pub fn lock(&self) -> MutexGuard<'_, RoomState> {
        self.state.lock()
    }
}

impl RoomState {
    pub fn access(&self, viewer: Option<&Player>) -> Access<'_> {
        let race = self.referee.as_ref().and_then(|referee| referee.status(&self.stored.head));
        Access { race, ..Access::of(&self.stored, viewer) }
    }

    /// Who is playing the game on this server.
    pub fn player(&self) -> Option<&Player> {
        self.seated.as_ref().filter(|_| self.audience.has_player())
    }

    /// Ends the player's connection. The player's client rejoins, and resends what is unsaved.
    pub fn dismiss_player(&mut self, why: Refusal) {
        self.audience.dismiss_player(why);
    }

    /// Whether so many watch on this server that they should share answers.
    pub fn has_crowd(&self) -> bool {
        self.audience.watchers() > CROWD
    }

    /// Has the game's next write carry these records too.
    pub fn write_records(&mut self, records: &[RawRecord]) {
        self.pending.records.extend_from_slice(records);
    }

    pub(crate) fn snapshot(&self, resumed: bool) -> ServerMessage {
        let head = &self.stored.head;
        ServerMessage::State(State {
            n: head.n,
            resumed,
            turn: head.turn,
            position: head.position(),
            size: head.size,
            redo: head.kept - head.ply,
            time: head.summary.time,
            thinking: self.clock() - head.summary.time,
            presence: self.presence(),
        })
    }

    /// The milliseconds that the game's clock shows.
    pub(super) fn clock(&self) -> u64 {
        let summary = &self.stored.head.summary;
        if summary.over { summary.time } else { self.thinking.read().max(summary.time) }
    }

    /// The clock for a device that opens the game, if it is ahead of the game's moves.
    pub fn clock_to_go_on_from(&self) -> Option<u64> {
        let summary = &self.stored.head.summary;
        Some(self.thinking.handed_over()).filter(|&clock| clock > summary.time && !summary.over)
    }

    fn presence(&self) -> Presence {
        let (clock, running) = (self.clock(), self.thinking.is_running());
        Presence { clock, running, ..self.audience.presence(&self.stored.head) }
    }

    pub(crate) fn announce(&mut self) {
        self.audience.announce(self.presence());
    }

    pub(crate) fn count_thinking(&mut self) {
        let head = &self.stored.head;
        let is_here =
            self.audience.has_player() || self.audience.remote.is_some_and(|it| it.playing);
        self.thinking.count(is_here, head.summary.over);
    }

    /// Makes a connection the player, once its join is on disk.
    pub(crate) fn seat(
        &mut self,
        outbox: &Arc<Outbox>,
        player: Player,
        resumed: bool,
        wants_slides: bool,
    ) {
        self.audience.seat(outbox);
        if !resumed {
            self.thinking.change_player();
        }
        self.seated = Some(player);
        (self.last_move, self.player_wants_slides) = (Instant::now(), wants_slides);
        outbox.send(&self.snapshot(resumed));
        outbox.send(&ServerMessage::Saved { n: self.save.saved_n() });
        self.tell_slides();
    }

    /// Applies the player's commands and sends what comes of them. Returns how many made a frame,
    /// and why the rest were not taken, if they were not.
    pub(crate) fn commands(
        &mut self,
        commands: impl Iterator<Item = (u64, Action)>,
    ) -> (u64, Option<Refusal>) {
        let (mut frames, mut moved, mut refusal) = (Vec::new(), 0, None);
        let now = Instant::now();
        for (n, action) in commands {
            let next = self.stored.head.n + 1;
            if n < next {
                continue;
            }
            if n > next {
                refusal =
                    Some(Code::OutOfOrder.because(format!("expected command {next}, but got {n}")));
                break;
            }
            let command = match (&self.referee, action) {
                (Some(referee), _) => referee.judge(&mut self.stored, action),
                (None, Action::Move(dir, None)) => {
                    let ms = u32::try_from((now - self.last_move).as_millis()).ok();
                    Command::Play(Action::Move(dir, ms))
                }
                (None, _) => Command::Play(action),
            };
            self.pending.commands.push(command);
            let before_undo = (command == Command::Play(Action::Undo))
                .then(|| (self.stored.game.position().cells.top(), self.stored.head.summary.time));
            match self.apply(command) {
                Ok(frame) => {
                    if let Some((top, time)) = before_undo
                        && top > self.stored.game.position().cells.top()
                    {
                        self.keep_undone(top, time);
                    }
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
            if let Some(player) = &self.seated {
                self.make_current(player.id);
            }
        }
        (moved, refusal)
    }

    /// Every command goes through here, this server's and the others'.
    pub(super) fn apply(&mut self, command: Command) -> Result<Frame, Illegal> {
        let frame = play::apply(&mut self.stored, command, &mut self.pending.changed)?;
        if let Command::Play(action) = command {
            self.thinking.note(action, frame.time);
        }
        self.times.follow(&self.stored.log.ms[..self.stored.head.ply]);
        self.rewinds += u64::from(frame.undo);
        Ok(frame)
    }

    /// The milliseconds played in the first `ply` moves.
    pub(crate) fn time_at(&self, ply: usize) -> u64 {
        self.times.at(&self.stored.log.ms, ply)
    }

    /// Has the next write point the player's channel at this game, if a person plays it.
    pub(crate) fn make_current(&mut self, player: Owner) {
        if self.pending.channel.is_none() && Access::for_owner(&self.stored.head).may(Act::Play) {
            self.pending.channel = Some(player.channel());
        }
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

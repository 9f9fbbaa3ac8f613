//! Games that devices hold: giving out a log, and taking back what was played on it.

use std::{iter, sync::Arc};

use serde::{Deserialize, Serialize};
use tilefold_live::{Act, CurrentGame, Live, Player, Result, RoomState, UndoneTiles, offload};
use tilefold_protocol::{
    Action, Code, CopyReceipt, DeviceCopy, ForkedFrom, GameWithLog, Id, ImportOptions, Origin,
    ids_of_branch,
};
use tilefold_replay::Replay;
use tilefold_store::{Parent, Place, Record, StoredGame, Update};
use tilefold_sync::{GameCopy, Log, Meeting, Played};

use crate::{
    config::Config,
    costs::{BYTES_PER_MOVE, game_bytes},
    games::Games,
    import::Imports,
    info::game_info,
    labels::{self, AddedAt, ForkOf, Labels},
    quota::{Quota, Reserved},
};

/// The games that one upload is compared with. Only a copy that keeps being changed needs more than two.
const MAX_CANDIDATES: usize = 16;

pub struct Copies {
    live: Arc<Live>,
    config: Config,
    quota: Arc<Quota>,
    games: Arc<Games>,
    imports: Arc<Imports>,
}

/// How far the copy had come that a game took last. A request may arrive after a later one of its
/// branch, and its moves may have been undone since. It has then not gone another way.
#[derive(Serialize, Deserialize)]
struct LastCopy {
    branch: Id,
    /// Undos and then moves: each command of a branch raises the pair.
    progress: (u64, usize),
}

impl Record for LastCopy {
    const PREFIX: &str = "last copy";
}

/// A device's copy, folded.
struct Arrival {
    copy: GameCopy,
    /// The rest of what was sent.
    about: DeviceCopy,
}

/// What is to become of a copy.
struct Plan {
    id: Id,
    is_ahead: bool,
    _reserved: Reserved,
}

fn played(StoredGame { head, log, game, .. }: StoredGame) -> Played {
    Played {
        game,
        log,
        time: head.summary.time,
        undos: head.undos,
        hints: head.hints,
        unaided: head.unaided,
        peak: head.peak,
        ever_won: head.ever_won,
    }
}

fn take_over(stored: &mut StoredGame, from: Played) {
    let head = &mut stored.head;
    (head.undos, head.hints, head.summary.time) = (from.undos, from.hints, from.time);
    (head.peak, head.ever_won) = (from.peak, from.ever_won);
    head.unaided = from.unaided.map(|score| score.min(from.peak));
    (stored.game, stored.log) = (from.game, from.log);
    stored.summarise();
}

impl Copies {
    pub(crate) fn new(
        live: &Arc<Live>,
        config: &Config,
        quota: &Arc<Quota>,
        games: &Arc<Games>,
        imports: &Arc<Imports>,
    ) -> Copies {
        let (live, config) = (live.clone(), config.clone());
        Copies {
            live,
            config,
            quota: quota.clone(),
            games: games.clone(),
            imports: imports.clone(),
        }
    }

    /// While the seed is secret the log is a recording. Only the owner gets what can be redone.
    pub async fn log(&self, id: Id, viewer: Option<&Player>) -> Result<GameWithLog> {
        let (room, viewer) = (self.live.rooms.get(id).await?, viewer.cloned());
        let labels = Labels::read(&*self.live.store, id).await?;
        let look =
            move |state: &RoomState| game_info(id, state.access(viewer.as_ref()), labels.clone());
        let (stored, game) = self.live.copy_of(&room, look).await?;
        let (size, ply) = (stored.head.kept, stored.head.ply);
        let write = move || {
            let mut played = played(stored);
            if !game.rights.seed {
                played.game = played.game.recorded();
            }
            if !(game.mine && game.rights.seed) {
                played.log.moves.truncate(ply);
                played.log.ms.truncate(ply);
            }
            GameWithLog { game, log: played.to_log() }
        };
        Ok(offload(size, write).await)
    }

    /// Follows the rule for two copies. Every board and score comes from folding what was sent.
    pub async fn receive(
        &self,
        id: Id,
        player: &Player,
        mut about: DeviceCopy,
    ) -> Result<CopyReceipt> {
        let (most, most_undos) = (DeviceCopy::MAX_COMMANDS, DeviceCopy::MAX_UNDOS);
        let undos = about.commands.iter().filter(|action| **action == Action::Undo).count();
        if about.commands.len() > most || undos > most_undos {
            let why = format!("a copy has at most {most} commands, of which {most_undos} undos");
            return Err(Code::TooLarge.because(why));
        }
        let (log, commands) = (std::mem::take(&mut about.log), std::mem::take(&mut about.commands));
        let size = log.moves.len() + commands.len();
        let copy = offload(size, move || GameCopy::new(log, &commands, None)).await?;
        let arrival = Arc::new(Arrival { copy, about });
        if let Some(file) = arrival.as_file() {
            let options = ImportOptions { by_tiles: true, ..ImportOptions::default() };
            // The library may have had the game already, in another form or further on.
            let game = self.imports.import(player, file, options).await?.game;
            return Ok(CopyReceipt { game, ahead: true });
        }
        let plan = self.live.transact(|| self.plan(id, player, &arrival)).await?;
        self.live.changed_channels.add(player.id.channel());
        // The room learns of the update as of another server's write.
        if let Some(room) = self.live.rooms.if_open(plan.id) {
            self.live.rooms.recheck(&room).await;
            self.live.rooms.read_records(&room).await?;
        }
        let game = self.games.get(plan.id, Some(player), None).await?;
        Ok(CopyReceipt { game, ahead: plan.is_ahead })
    }

    async fn plan(
        &self,
        id: Id,
        player: &Player,
        arrival: &Arc<Arrival>,
    ) -> Result<(Update, Plan)> {
        let own_ids = Vec::from_iter(ids_of_branch(&arrival.about.branch).take(MAX_CANDIDATES));
        let mut parent = None;
        for candidate in iter::once(id).chain(own_ids.iter().copied().filter(|own| *own != id)) {
            let stored = match self.load(candidate, player).await {
                Ok(stored) => stored,
                Err(why) if why.code == Code::NotFound && arrival.has_no_moves_to_add() => {
                    return Err(why);
                }
                // A game that was deleted comes back under another id, as its own may be in the trash.
                Err(why)
                    if why.code == Code::NotFound
                        && own_ids.contains(&candidate)
                        && (candidate != id || arrival.about.is_new) =>
                {
                    return self.plan_new(candidate, player, arrival, parent).await;
                }
                Err(why) if matches!(why.code, Code::NotFound | Code::Damaged) => continue,
                Err(why) => return Err(why),
            };
            let (this, place) = (arrival.as_last(), Place::only(Parent::Game(candidate)));
            let last = self.live.store.read::<LastCopy>(place).await?;
            let is_late = last
                .value
                .as_ref()
                .is_some_and(|last| last.branch == this.branch && last.progress >= this.progress);
            let (new, size) = (arrival.clone(), stored.head.kept + arrival.size());
            match offload(size, move || new.meet(stored, is_late)).await {
                Err(ply) => parent = parent.or(Some(ForkedFrom { game: candidate, ply })),
                Ok(Met { mut update, is_ahead, new_moves, was_played_on }) => {
                    if !is_late && !is_ahead {
                        update.replace(&last, Some(&this));
                    }
                    if was_played_on && arrival.about.latest {
                        follow(player, candidate, &mut update);
                    }
                    if was_played_on {
                        self.keep_undone(candidate, arrival, &mut update).await;
                    }
                    let bytes = new_moves as u64 * BYTES_PER_MOVE;
                    let _reserved = self.quota.reserve(player, bytes).await?;
                    return Ok((update, Plan { id: candidate, is_ahead, _reserved }));
                }
            }
        }
        Err(Code::Conflict
            .because("this branch has gone too many ways: send the copy under another"))
    }

    /// Has the update remember the top tiles that the copy's undos took back, as live play does.
    async fn keep_undone(&self, id: Id, arrival: &Arc<Arrival>, update: &mut Update) {
        if !arrival.copy.commands().contains(&Action::Undo) {
            return;
        }
        let stored = self.live.store.read(Place::only(Parent::Game(id))).await;
        let (known, new) = (stored.ok().and_then(|it| it.value), arrival.clone());
        let undone = offload(arrival.size(), move || new.undone(known.unwrap_or_default())).await;
        if !undone.0.is_empty() {
            labels::set(update, id, Some(undone));
        }
    }

    /// The game as it is on disk, if a copy may change it.
    async fn load(&self, id: Id, player: &Player) -> Result<StoredGame> {
        let room = self.live.rooms.get(id).await?;
        let moves = {
            let state = room.lock();
            state.access(Some(player)).require(Act::Extend)?;
            state.stored.head.kept
        };
        room.flush().await;
        Ok(self.live.rooms.load_within_bound(id, moves).await?.0)
    }

    /// A new game. It is a fork if the copy went another way than `left`.
    async fn plan_new(
        &self,
        id: Id,
        player: &Player,
        arrival: &Arc<Arrival>,
        left: Option<ForkedFrom>,
    ) -> Result<(Update, Plan)> {
        let (origin, now) = (left.map_or(arrival.origin(), |_| Origin::Fork), self.config.now());
        let (owner, new) = (player.id, arrival.clone());
        let encode = move || {
            let from = new.copy.now().clone();
            let mut stored = StoredGame::new(id, owner, origin, from.game.clone(), Vec::new());
            take_over(&mut stored, from);
            stored.head.name = new.about.name.clone();
            stored.head.played_at = new.about.played_at.min(now).as_millisecond();
            Update::from(stored.write_whole())
        };
        let mut update = offload(arrival.size(), encode).await;
        labels::set(&mut update, id, Some(arrival.as_last()));
        if let Some(parent) = left.or(arrival.about.parent) {
            labels::set(&mut update, id, Some(ForkOf(parent)));
        }
        match origin {
            Origin::Imported => labels::set(&mut update, id, Some(AddedAt(now.as_millisecond()))),
            _ if arrival.about.latest => follow(player, id, &mut update),
            _ => {}
        }
        self.keep_undone(id, arrival, &mut update).await;
        let bytes = game_bytes(arrival.copy.now().log.moves.len()) + update.record_bytes();
        let _reserved = self.quota.reserve(player, bytes).await?;
        Ok((update, Plan { id, is_ahead: false, _reserved }))
    }
}

fn follow(player: &Player, game: Id, update: &mut Update) {
    update.set(&CurrentGame::of(player.id.channel()), Some(&CurrentGame(game)));
}

/// What a copy does to a game that it has not left.
struct Met {
    update: Update,
    is_ahead: bool,
    was_played_on: bool,
    new_moves: usize,
}

impl Arrival {
    fn size(&self) -> usize {
        self.copy.now().log.moves.len() + self.copy.commands().len()
    }

    /// The file, if the copy is one that was imported on the device and not played on.
    fn as_file(&self) -> Option<Replay> {
        let (about, now) = (&self.about, self.copy.now());
        let is_file = about.is_new && self.origin() == Origin::Imported && now.game.ply() > 0;
        (is_file && self.copy.commands().is_empty()).then(|| Replay {
            ms: now.log.ms[..now.game.ply()].to_vec(),
            undos: now.undos,
            aided: now.hints > 0 && now.unaided == Some(0),
            name: about.name.clone(),
            played_at: Some(about.played_at),
            ..Replay::new(now.game.clone())
        })
    }

    fn as_last(&self) -> LastCopy {
        let (branch, now) = (self.about.branch.as_str().as_bytes(), self.copy.now());
        LastCopy { branch: Id::of(branch), progress: (now.undos, now.game.ply()) }
    }

    /// A copy of a known game with no commands brings only hints.
    fn has_no_moves_to_add(&self) -> bool {
        !self.about.is_new && self.copy.commands().is_empty()
    }

    fn undone(&self, mut undone: UndoneTiles) -> UndoneTiles {
        let mut played = self.copy.saved().clone();
        for &action in self.copy.commands() {
            let (top, time) = (played.game.position().cells.top(), played.time);
            played.apply(action).expect("the copy has played it on the same game");
            if played.game.position().cells.top() < top {
                undone.add(top, time);
            }
        }
        undone
    }

    /// What the device says, as far as the setup bears it out.
    fn origin(&self) -> Origin {
        let setup = self.copy.now().game.setup();
        match self.about.origin {
            _ if setup.seed().is_none() => Origin::Imported,
            Origin::Standard | Origin::ChosenSeed
                if setup.start.is_some() || setup.start_score > 0 =>
            {
                Origin::Fork
            }
            origin => origin,
        }
    }

    /// The error is the ply after which the two went different ways.
    fn meet(&self, mut stored: StoredGame, is_late: bool) -> std::result::Result<Met, usize> {
        let (mut here, arriving) = (played(stored.clone()), self.copy.now());
        let meeting = match self.copy.meet(&here) {
            Meeting::Diverges if is_late || self.has_no_moves_to_add() => Meeting::Behind,
            meeting => meeting,
        };
        let commands = match &meeting {
            Meeting::Extends(commands) => &commands[..],
            Meeting::Same | Meeting::Behind => &[],
            Meeting::Diverges => return Err(shared_moves(&here.log, &arriving.log)),
        };
        for &action in commands {
            here.apply(action).expect("the copy has played it on the same game");
        }
        here.share_hints(arriving);
        if !commands.is_empty() && arriving.undos > here.undos {
            let unaided = here.unaided_score().min(arriving.unaided_score());
            (here.undos, here.unaided) = (arriving.undos, Some(unaided));
        }
        let (was_played_on, head) = (!commands.is_empty(), &mut stored.head);
        let new_moves = here.log.moves.len().saturating_sub(head.kept);
        if was_played_on {
            // No connection from before may add to this log, or resend into it.
            (head.n, head.seat, head.turn) =
                (head.n + commands.len() as u64, head.seat + 1, head.turn + 1);
            head.client = self.about.client.clone().or(head.client.take());
        }
        let mut update = Update::default();
        if was_played_on || here.hints != head.hints {
            take_over(&mut stored, here);
            update = stored.write_whole().into();
        }
        Ok(Met { update, is_ahead: meeting == Meeting::Behind, was_played_on, new_moves })
    }
}

fn shared_moves(one: &Log, other: &Log) -> usize {
    iter::zip(&one.moves, &other.moves).take_while(|(one, other)| one == other).count()
}

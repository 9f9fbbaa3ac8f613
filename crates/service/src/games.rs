//! Making, reading and changing single games.

use std::sync::Arc;

use jiff::Timestamp;
use tilefold_live::{Access, Act, Live, Player, Result, RoomState, offload, position_at};
use tilefold_protocol::{
    Code, ForkedFrom, GameEdit, GameInfo, Id, LineQuery, NewFork, NewGame, Origin, Reason,
    ReplayFrame,
};
use tilefold_replay::Replay;
use tilefold_rules::{Board, Dir, Game, Position, Rules, Seed, Setup};
use tilefold_store::{StoredGame, Update};

use crate::{
    config::Config,
    costs::game_bytes,
    info::{drop_gone_parents, game_info},
    labels::{self, ForkOf, Labels, SharesNotes, checked_title},
    notes::Notes,
    quota::Quota,
};

pub struct Games {
    live: Arc<Live>,
    config: Config,
    quota: Arc<Quota>,
    notes: Arc<Notes>,
}

/// A game in which a line of moves has been played. Moves that shift nothing are passed over.
fn play_line(setup: Setup, moves: &str) -> Result<Game> {
    let (moves, limit) = (Dir::parse_log(moves)?, LineQuery::MAX_MOVES);
    if moves.len() > limit {
        let why = format!("a line has at most {limit} moves: keep it, and play on in that game");
        return Err(Code::TooLarge.because(why).with(Reason::LineTooLong { limit }));
    }
    let mut game = Game::new(setup, vec![])?;
    moves.into_iter().for_each(|dir| drop(game.play(dir)));
    Ok(game)
}

impl Games {
    pub(crate) fn new(
        live: &Arc<Live>,
        config: &Config,
        quota: &Arc<Quota>,
        notes: &Arc<Notes>,
    ) -> Games {
        let (live, config) = (live.clone(), config.clone());
        Games { live, config, quota: quota.clone(), notes: notes.clone() }
    }

    pub async fn create(&self, player: &Player, new: NewGame) -> Result<GameInfo> {
        let setup = Setup {
            start: new.start.as_ref().map(|cells| Board::parse(new.size, cells)).transpose()?,
            start_score: new.start_score,
            ..Setup::seeded(new.rules, new.size, new.seed.unwrap_or_else(|| self.config.new_seed()))
        };
        let origin = if new.bot {
            Origin::Bot
        } else if setup.start.is_some() || setup.start_score > 0 {
            Origin::Fork
        } else if new.seed.is_some() {
            Origin::ChosenSeed
        } else {
            Origin::Standard
        };
        let mut stored = self.new_game(player, origin, Game::new(setup, vec![])?);
        (stored.head.name, stored.head.public) = (new.name.unwrap_or_default(), new.public);
        self.store_new(player, stored, None).await
    }

    /// A new game with a new seed, from a position of any game.
    pub async fn fork(&self, id: Id, player: &Player, fork: NewFork) -> Result<GameInfo> {
        let seed = fork.seed.unwrap_or_else(|| self.config.new_seed());
        let setup = self.branch(id, Some(player), fork.at, seed).await?;
        let game = play_line(setup, &fork.moves.unwrap_or_default())?;
        let mut stored = self.new_game(player, Origin::Fork, game);
        stored.head.name = fork.name.unwrap_or_default();
        self.store_new(player, stored, Some(ForkedFrom { game: id, ply: fork.at })).await
    }

    /// Where other moves from a position lead. A line has a seed of its own, so it tells nothing of
    /// the game's, and nothing is stored. Its ply counts from where it leaves the game.
    pub async fn line(
        &self,
        id: Id,
        viewer: Option<&Player>,
        line: LineQuery,
    ) -> Result<ReplayFrame> {
        let game = play_line(self.branch(id, viewer, line.at, line.seed).await?, &line.moves)?;
        let ms = vec![None; game.ply()];
        let end = ReplayFrame::walk(&game, &ms, game.ply()).next();
        Ok(end.expect("a game has a last position"))
    }

    /// How a game would start that leaves this one after `at` moves.
    async fn branch(
        &self,
        id: Id,
        viewer: Option<&Player>,
        at: usize,
        seed: Seed,
    ) -> Result<Setup> {
        let room = self.live.rooms.get(id).await?;
        let state = room.lock();
        state.access(viewer).require(Act::Fork)?;
        let (head, from) = (&state.stored.head, position_at(&state.stored.game, at)?);
        Ok(Setup {
            start: Some(from.cells),
            start_score: from.score,
            ..Setup::seeded(head.rules, head.size, seed)
        })
    }

    fn new_game(&self, player: &Player, origin: Origin, game: Game) -> StoredGame {
        let ms = vec![None; game.ply()];
        let mut stored = StoredGame::new(self.config.new_id(), player.id, origin, game, ms);
        stored.head.played_at = self.config.now().as_millisecond();
        stored
    }

    async fn store_new(
        &self,
        player: &Player,
        stored: StoredGame,
        parent: Option<ForkedFrom>,
    ) -> Result<GameInfo> {
        let mut update = Update::from(stored.write_whole());
        parent.inspect(|&parent| labels::set(&mut update, stored.id, Some(ForkOf(parent))));
        let bytes = game_bytes(stored.head.kept) + update.record_bytes();
        let _reserved = self.quota.reserve(player, bytes).await?;
        if !self.live.commit(update).await? {
            return Err(Code::Internal.because("the new game's id was taken: try again"));
        }
        let labels = Labels { parent, ..Labels::default() };
        Ok(game_info(stored.id, Access::for_owner(&stored.head), labels))
    }

    /// The game with its last position, or with the one after `at` moves.
    pub async fn get(
        &self,
        id: Id,
        viewer: Option<&Player>,
        at: Option<usize>,
    ) -> Result<GameInfo> {
        let room = self.live.rooms.get(id).await?;
        let labels = Labels::read(&*self.live.store, id).await?;
        let mut game = {
            let state = room.lock();
            let mut game = game_info(id, state.access(viewer), labels);
            game.clock = state.clock_to_go_on_from();
            if let Some(ply) = at {
                game.position = position_at(&state.stored.game, ply)?.into();
            }
            game
        };
        drop_gone_parents(&*self.live.store, std::slice::from_mut(&mut game)).await?;
        Ok(game)
    }

    /// Fails unless the game is there, with a head that can be read. No log is read.
    pub async fn require(&self, id: Id) -> Result<()> {
        self.live.rooms.head(id).await?.1.map(drop)
    }

    /// The game as `viewer` may have it: with recorded spawns, if the seed is still secret. It has
    /// no title and no notes.
    pub async fn replay(&self, id: Id, viewer: Option<&Player>) -> Result<Replay> {
        let (room, viewer) = (self.live.rooms.get(id).await?, viewer.cloned());
        let may_see = move |state: &RoomState| state.access(viewer.as_ref()).may(Act::SeeSeed);
        let (StoredGame { head, mut log, game, .. }, sees_seed) =
            self.live.copy_of(&room, may_see).await?;
        let size = head.kept;
        let replay = move || {
            log.ms.truncate(head.ply);
            drop(log.moves);
            Replay {
                game: if sees_seed { game } else { game.recorded() },
                ms: log.ms,
                undos: head.undos,
                // As an import stores it. A hint in a game that was played here is no part of its file.
                aided: head.origin == Origin::Imported && head.hints > 0 && head.unaided == Some(0),
                name: head.name,
                played_at: Timestamp::from_millisecond(head.played_at).ok(),
                title: String::new(),
                notes: Vec::new(),
            }
        };
        Ok(offload(size, replay).await)
    }

    /// [`Games::replay`], with the title and the notes if `viewer` may read them.
    pub async fn export(&self, id: Id, viewer: Option<&Player>) -> Result<Replay> {
        let mut replay = self.replay(id, viewer).await?;
        replay.title = self.get(id, viewer, None).await?.title;
        let notes = self.notes.list(id, viewer).await?.into_iter();
        // The game may have been played on since it was copied.
        replay.notes = notes.filter(|note| note.ply <= replay.game.ply()).map(Into::into).collect();
        Ok(replay)
    }

    /// All of the edit is written in one commit.
    pub async fn edit(&self, id: Id, player: &Player, edit: GameEdit) -> Result<GameInfo> {
        let mut update = Update::default();
        if let Some(title) = &edit.title {
            labels::set(&mut update, id, checked_title(title)?);
        }
        if let Some(is_shared) = edit.share_notes {
            labels::set(&mut update, id, is_shared.then_some(SharesNotes));
        }
        let change = |state: &mut RoomState| {
            state.access(Some(player)).require(Act::Edit)?;
            state.write_records(&update.records);
            let head = &mut state.stored.head;
            head.name = edit.name.as_ref().unwrap_or(&head.name).clone();
            head.public = edit.public.unwrap_or(head.public);
            Ok(())
        };
        self.live.change(id, change).await?;
        self.get(id, Some(player), None).await
    }

    /// Counts a hint, which ends the unaided score. Returns the board to give advice on.
    pub async fn take_hint(&self, id: Id, player: &Player) -> Result<(Rules, Position)> {
        let change = |state: &mut RoomState| {
            state.access(Some(player)).require(Act::Hint)?;
            let head = &mut state.stored.head;
            head.hints += 1;
            head.unaided = Some(head.unaided_or(head.summary.score));
            Ok((head.rules, state.stored.game.position()))
        };
        Ok(self.live.change(id, change).await?.1)
    }
}

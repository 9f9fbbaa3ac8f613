//! Making, reading, changing and deleting single games.

use jiff::Timestamp;
use tilefold_protocol::{
    Code, ForkedFrom, GameEdit, GameInfo, Id, NewFork, NewGame, Origin, Owner, Reason, Refusal,
    random_u64,
};
use tilefold_replay::Replay;
use tilefold_rules::{Board, Game, Position, Rules, Seed, Setup};
use tilefold_store::{StoredGame, Update, Write};

use crate::{
    Result, Service,
    labels::{parent_edit, title_edit},
    lines, offload,
    quota::game_bytes,
    races::Entry,
    rights::{Access, Act, Denial},
    room::RoomState,
};

/// Without its labels.
pub(crate) fn info(id: Id, access: Access) -> GameInfo {
    let (head, rights) = (access.head, access.rights());
    GameInfo {
        id,
        rules: head.rules,
        size: head.size,
        seed: head.seed.filter(|_| rights.seed).map(Seed),
        start: head.start.clone(),
        start_score: head.start_score,
        origin: head.origin,
        recorded: head.seed.is_none(),
        mine: access.is_owner(),
        rights,
        race: access.race.map(|racing| racing.race),
        name: head.name.clone(),
        title: String::new(),
        parent: None,
        public: head.public,
        played_at: Timestamp::from_millisecond(head.played_at).unwrap_or_default(),
        undos: head.undos,
        hints: head.hints,
        unaided: head.unaided_or(head.summary.score),
        time: head.summary.time,
        position: head.position(),
    }
}

pub(crate) fn no_such_move(number: usize, moves: usize) -> Refusal {
    let message = format!("there is no move {number}: the game has {moves} moves");
    Code::BadRequest.because(message).with(Reason::NoSuchMove { number, moves })
}

pub(crate) fn position_at(game: &Game, ply: usize) -> Result<Position> {
    if ply > game.ply() {
        return Err(no_such_move(ply, game.ply()));
    }
    Ok(game.position_at(ply))
}

impl Service {
    pub async fn create(&self, owner: Owner, new: NewGame) -> Result<GameInfo> {
        self.create_from(owner, new, None, "").await
    }

    /// A new game, in which a line of `moves` has been played.
    async fn create_from(
        &self,
        owner: Owner,
        new: NewGame,
        parent: Option<ForkedFrom>,
        moves: &str,
    ) -> Result<GameInfo> {
        let setup = Setup {
            start: new.start.map(|cells| Board::parse(new.size, &cells)).transpose()?,
            start_score: new.start_score,
            ..Setup::seeded(new.rules, new.size, new.seed.unwrap_or_else(|| Seed(random_u64())))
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
        let mut game = Game::new(setup, vec![])?;
        lines::follow(&mut game, moves)?;
        let ms = vec![None; game.ply()];
        let mut stored = StoredGame::new(Id::random(), owner, origin, game, ms);
        stored.head.name = new.name.unwrap_or_default();
        stored.head.public = new.public;
        stored.head.played_at = Timestamp::now().as_millisecond();
        self.charge(owner, game_bytes(stored.head.kept)).await?;
        let edits = Vec::from_iter(parent.map(|parent| parent_edit(stored.id, parent)));
        if !self.saver.write(Update { write: Some(stored.write_whole()), edits }).await? {
            return Err(Code::Internal.because("the new game's id was taken: try again"));
        }
        Ok(GameInfo { parent, ..info(stored.id, Access::of(&stored, Some(owner))) })
    }

    /// A new game with a new seed, from a position of any game.
    pub async fn fork(&self, id: Id, owner: Owner, fork: NewFork) -> Result<GameInfo> {
        let from = {
            let room = self.room(id).await?;
            let state = room.lock();
            state.access(Some(owner)).require(Act::Fork)?;
            let stored = &state.stored;
            position_at(&stored.game, fork.at).map(|at| (stored.head.rules, stored.head.size, at))
        };
        let (rules, size, position) = from?;
        let new = NewGame {
            rules,
            size,
            start: Some(position.cells.to_string()),
            start_score: position.score,
            seed: fork.seed,
            name: fork.name,
            ..NewGame::default()
        };
        let parent = ForkedFrom { game: id, ply: fork.at };
        self.create_from(owner, new, Some(parent), &fork.moves.unwrap_or_default()).await
    }

    pub async fn game(&self, id: Id, viewer: Option<Owner>, at: Option<usize>) -> Result<GameInfo> {
        let room = self.room(id).await?;
        let labels = self.labels(id).await?;
        let state = room.lock();
        let mut game = labels.put_on(info(id, state.access(viewer)));
        if let Some(ply) = at {
            game.position = position_at(&state.stored.game, ply)?.into();
        }
        Ok(game)
    }

    /// Fails unless the game is there, with a head that can be read. No log is read.
    pub async fn require_game(&self, id: Id) -> Result<()> {
        self.head(id).await?.1.map(drop)
    }

    /// The game as `viewer` may have it: with recorded spawns, if the seed is still secret.
    pub async fn replay(&self, id: Id, viewer: Option<Owner>) -> Result<Replay> {
        let room = self.room(id).await?;
        let may_see = move |state: &RoomState| state.access(viewer).may(Act::SeeSeed);
        let (StoredGame { head, mut log, game, .. }, sees_seed) =
            self.copy_of(&room, may_see).await?;
        let size = head.kept;
        let replay = move || {
            log.ms.truncate(head.ply);
            drop(log.moves);
            Replay {
                game: if sees_seed { game } else { game.recorded() },
                ms: log.ms,
                undos: head.undos,
                name: head.name,
                played_at: Timestamp::from_millisecond(head.played_at).ok(),
                aided: false,
                title: String::new(),
                notes: Vec::new(),
            }
        };
        Ok(offload(size, replay).await)
    }

    pub async fn edit(&self, id: Id, owner: Owner, edit: GameEdit) -> Result<GameInfo> {
        let title = edit.title.as_deref().map(|title| title_edit(id, title)).transpose()?;
        let change = |state: &mut RoomState| {
            state.access(Some(owner)).require(Act::Edit)?;
            let head = &mut state.stored.head;
            head.name = edit.name.as_ref().unwrap_or(&head.name).clone();
            head.public = edit.public.unwrap_or(head.public);
            Ok(info(id, state.access(Some(owner))))
        };
        let game = self.change(id, change).await?.1;
        if let Some(title) = title {
            self.saver.write(vec![title]).await?;
        }
        Ok(self.labels(id).await?.put_on(game))
    }

    /// Counts a hint, which ends the unaided score. Returns the board to give advice on.
    pub async fn take_hint(&self, id: Id, owner: Owner) -> Result<(Rules, Position)> {
        let change = |state: &mut RoomState| {
            state.access(Some(owner)).require(Act::Hint)?;
            let head = &mut state.stored.head;
            head.hints += 1;
            head.unaided = Some(head.unaided_or(head.summary.score));
            Ok((head.rules, state.stored.game.position()))
        };
        Ok(self.change(id, change).await?.1)
    }

    /// The game to analyse, if `viewer` may. For a game in play, this counts as a hint.
    pub async fn begin_analysis(&self, id: Id, viewer: Option<Owner>) -> Result<Replay> {
        let room = self.room(id).await?;
        let is_free = {
            let state = room.lock();
            let access = state.access(viewer);
            access.require(Act::Analyse).map(|()| access.may(Act::AnalyseFreely))?
        };
        if let (false, Some(owner)) = (is_free, viewer) {
            self.take_hint(id, owner).await?;
        }
        self.replay(id, viewer).await
    }

    /// A damaged game can be deleted too.
    pub async fn delete(&self, id: Id, owner: Owner) -> Result<()> {
        let (its_owner, head) = self.head(id).await?;
        match &head {
            Ok(head) => Access::new(head, its_owner, Some(owner)).require(Act::Edit)?,
            // Of a damaged game, only the owner is known.
            Err(_) if its_owner == owner => {}
            Err(_) => return Err(Denial::NotYours.into()),
        }
        let after = self.store.version(id).await.map_err(|why| self.refusal(why))?.unwrap_or(0);
        let entry = self.entry(id, head.as_ref().ok()).await?;
        let edits = entry.iter().filter_map(Entry::deletion).collect();
        self.saver
            .write(Update { write: Some(Write { id, after, contents: None }), edits })
            .await?;
        entry.iter().for_each(Entry::deleted);
        let _ = self.quota.lock().adjust(owner, -game_bytes(head.map_or(0, |head| head.kept)));
        self.channels.notify([owner.channel()]);
        if let Some(room) = self.open_room(id) {
            self.close(
                &room,
                Code::NotFound.because(format!("game {id} was deleted")).with(Reason::GameDeleted),
            );
        }
        Ok(())
    }
}

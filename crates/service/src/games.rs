//! Making, reading, changing and deleting single games, and who may do which.

use jiff::Timestamp;
use tilefold_protocol::{
    Code, GameEdit, GameInfo, Id, NewFork, NewGame, Origin, Owner, random_u64,
};
use tilefold_replay::Replay;
use tilefold_rules::{Board, Game, Position, Rules, Seed, Setup};
use tilefold_store::{Head, StoredGame, Write};

use crate::{Result, Service, not_yours, offload, quota::game_bytes, room::RoomState};

/// With the seed, a watcher could tell the player every tile to come.
fn sees_seed(head: &Head, mine: bool) -> bool {
    mine || head.summary.over
}

pub(crate) fn info(id: Id, head: &Head, mine: bool) -> GameInfo {
    GameInfo {
        id,
        rules: head.rules,
        size: head.size,
        seed: head.seed.filter(|_| sees_seed(head, mine)).map(Seed),
        start: head.start.clone(),
        start_score: head.start_score,
        origin: head.origin,
        recorded: head.seed.is_none(),
        mine,
        name: head.name.clone(),
        public: head.public,
        played_at: Timestamp::from_millisecond(head.played_at).unwrap_or_default(),
        undos: head.undos,
        hints: head.hints,
        unaided: head.unaided.unwrap_or(head.summary.score),
        time: head.summary.time,
        position: head.position(),
    }
}

pub(crate) fn position_at(game: &Game, ply: usize) -> Result<Position> {
    if ply > game.ply() {
        let message = format!("there is no move {ply}: the game has {} moves", game.ply());
        return Err(Code::BadRequest.because(message));
    }
    Ok(game.position_at(ply))
}

fn owned(state: &mut RoomState, owner: Owner) -> Result<&mut Head> {
    if state.stored.owner == owner { Ok(&mut state.stored.head) } else { Err(not_yours()) }
}

impl Service {
    pub async fn create(&self, owner: Owner, new: NewGame) -> Result<GameInfo> {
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
        let mut stored =
            StoredGame::new(Id::random(), owner, origin, Game::new(setup, vec![])?, vec![]);
        stored.head.name = new.name.unwrap_or_default();
        stored.head.public = new.public;
        stored.head.played_at = Timestamp::now().as_millisecond();
        self.charge(owner, game_bytes(0)).await?;
        if !self.saver.write(stored.write_whole()).await? {
            return Err(Code::Internal.because("the new game's id was taken: try again"));
        }
        Ok(info(stored.id, &stored.head, true))
    }

    /// A new game with a new seed, from a position of any game.
    pub async fn fork(&self, id: Id, owner: Owner, fork: NewFork) -> Result<GameInfo> {
        let from = self.game(id, None, Some(fork.at)).await?;
        let new = NewGame {
            rules: from.rules,
            size: from.size,
            start: Some(from.position.cells),
            start_score: from.position.score,
            name: fork.name,
            ..NewGame::default()
        };
        self.create(owner, new).await
    }

    pub async fn game(&self, id: Id, viewer: Option<Owner>, at: Option<usize>) -> Result<GameInfo> {
        let room = self.room(id).await?;
        let stored = &room.lock().stored;
        let mut game = info(id, &stored.head, viewer == Some(stored.owner));
        if let Some(ply) = at {
            game.position = position_at(&stored.game, ply)?.into();
        }
        Ok(game)
    }

    /// The game as `viewer` may have it: with recorded spawns, if the seed is still secret.
    pub async fn replay(&self, id: Id, viewer: Option<Owner>) -> Result<Replay> {
        let room = self.room(id).await?;
        let (mut replay, sees_seed) = {
            let stored = &room.lock().stored;
            (replay_of(stored), sees_seed(&stored.head, viewer == Some(stored.owner)))
        };
        if !sees_seed {
            let game = replay.game;
            replay.game = offload(game.ply(), move || game.recorded()).await;
        }
        Ok(replay)
    }

    pub async fn edit(&self, id: Id, owner: Owner, edit: GameEdit) -> Result<GameInfo> {
        let change = |state: &mut RoomState| {
            let head = owned(state, owner)?;
            head.name = edit.name.as_ref().unwrap_or(&head.name).clone();
            head.public = edit.public.unwrap_or(head.public);
            Ok(info(id, head, true))
        };
        Ok(self.change(id, change).await?.1)
    }

    /// Counts a hint, which ends the unaided score. Returns the board to give advice on.
    pub async fn take_hint(&self, id: Id, owner: Owner) -> Result<(Rules, Position)> {
        let change = |state: &mut RoomState| {
            let head = owned(state, owner)?;
            if head.summary.over {
                return Err(Code::Over.because("the game is over, so there is no move to advise"));
            }
            head.hints += 1;
            head.unaided.get_or_insert(head.summary.score);
            Ok((head.rules, state.stored.game.position()))
        };
        Ok(self.change(id, change).await?.1)
    }

    /// A damaged game can be deleted too.
    pub async fn delete(&self, id: Id, owner: Owner) -> Result<()> {
        let (its_owner, head) = self.head(id).await?;
        if its_owner != owner {
            return Err(not_yours());
        }
        let after = self.store.version(id).await.map_err(|why| self.refusal(why))?.unwrap_or(0);
        self.saver.write(Write { id, after, contents: None }).await?;
        let _ = self.quota.lock().adjust(owner, -game_bytes(head.map_or(0, |head| head.kept)));
        if let Some(room) = self.open_room(id) {
            self.close(&room, Code::NotFound.because(format!("game {id} was deleted")));
        }
        Ok(())
    }

    /// The game that a channel follows, if it still exists.
    pub async fn current(&self, channel: Id) -> Result<Option<Id>> {
        let Some(id) = self.store.current(channel).await.map_err(|why| self.refusal(why))? else {
            return Ok(None);
        };
        Ok(self.store.version(id).await.map_err(|why| self.refusal(why))?.map(|_| id))
    }
}

/// A copy of a game, seed and all, for long work that must not hold its room.
pub(crate) fn replay_of(StoredGame { head, log, game, .. }: &StoredGame) -> Replay {
    Replay {
        game: game.clone(),
        ms: log.ms[..head.ply].to_vec(),
        undos: head.undos,
        name: head.name.clone(),
        played_at: Timestamp::from_millisecond(head.played_at).ok(),
    }
}

//! Deleting games, and bringing them back. A game that can come back is deleted as any other is,
//! and the same commit puts a copy of its bytes and records among the temporary records.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tilefold_live::{
    Access, Act, Denial, Live, Player, Result, RoomState, game_deleted, not_found, offload,
};
use tilefold_protocol::{Code, DeletedGame, DeletedGames, GameInfo, Id, Owner, Reason};
use tilefold_store::{
    Condition, GameBytes, Head, Parent, Place, RawRecord, Record, Update, Versioned, revision,
};

use crate::{
    config::Config,
    costs::game_bytes,
    games::Games,
    info::game_info,
    labels::{self, Labels},
    quota::Quota,
    races::{entry::Entry, open::OpenRaces},
};

const KEPT_FOR_MS: i64 = 3_600_000;

/// A deletion starts again if a move is saved while the copy is made, but only this often: a bot
/// never stops moving.
const ATTEMPTS_WITH_EVERY_MOVE: usize = 3;

/// The copies that one commit of a sweep removes.
const SWEPT_AT_ONCE: usize = 128;

/// What a list shows of a deleted game. Its [`DeletedCopy`] has the same key.
#[derive(Clone, Serialize, Deserialize)]
struct Deletion {
    game: Id,
    owner: Owner,
    /// Milliseconds since 1970.
    at: i64,
    bytes: u64,
    head: Vec<u8>,
    labels: Vec<RawRecord>,
}

impl Record for Deletion {
    const PREFIX: &str = "deleted ";
}

#[derive(Serialize, Deserialize)]
struct DeletedCopy {
    game: GameBytes,
    records: Vec<RawRecord>,
}

impl Record for DeletedCopy {
    const PREFIX: &str = "copy ";
}

/// The start of the keys of an owner's deletions; with an id, of that game's.
fn key_start(owner: Owner, game: Option<Id>) -> String {
    format!("{} {}", owner.derive(b"deleted"), game.as_ref().map_or("", Id::as_str))
}

impl Deletion {
    fn place<T: Record>(&self) -> Place<T> {
        let key = format_args!("{} {:015}", key_start(self.owner, Some(self.game)), self.at);
        Place::new(Parent::Temporary, key)
    }

    fn erase(&self, update: &mut Update) {
        update.set::<Deletion>(&self.place(), None);
        update.set::<DeletedCopy>(&self.place(), None);
    }
}

pub struct Trash {
    live: Arc<Live>,
    config: Config,
    quota: Arc<Quota>,
    games: Arc<Games>,
    open_races: Arc<OpenRaces>,
}

impl Trash {
    pub(crate) fn new(
        live: &Arc<Live>,
        config: &Config,
        quota: &Arc<Quota>,
        games: &Arc<Games>,
        open_races: &Arc<OpenRaces>,
    ) -> Trash {
        let (live, config, quota) = (live.clone(), config.clone(), quota.clone());
        Trash { live, config, quota, games: games.clone(), open_races: open_races.clone() }
    }

    /// A damaged game can be deleted too. If it is `undoable`, [`Trash::undelete`] brings the game
    /// back for an hour, unless it is damaged or the player has deleted a whole quota in that time.
    pub async fn delete(&self, id: Id, player: &Player, undoable: bool) -> Result<()> {
        let mut attempts = 0;
        let plan = || {
            attempts += 1;
            self.plan_deletion(id, player, undoable, attempts <= ATTEMPTS_WITH_EVERY_MOVE)
        };
        match self.live.transact(plan).await {
            Ok(entry) => entry.iter().for_each(Entry::deleted),
            // The answer to an earlier request may have been lost.
            Err(why) if why.code == Code::NotFound && undoable => {
                self.deletions(player, Some(id)).await?.first().ok_or(why)?;
            }
            Err(why) => return Err(why),
        }
        self.live.changed_channels.add(player.id.channel());
        if let Some(room) = self.live.rooms.if_open(id) {
            self.live.rooms.close(&room, game_deleted(id));
        }
        Ok(())
    }

    async fn plan_deletion(
        &self,
        id: Id,
        player: &Player,
        undoable: bool,
        needs_every_move: bool,
    ) -> Result<(Update, Option<Entry>)> {
        let (owner, head) = self.live.rooms.head(id).await?;
        match &head {
            Ok(head) => Access::new(head, owner, Some(player)).require(Act::Edit)?,
            // Of a damaged game, only the owner is known.
            Err(_) if player.owns(owner) => {}
            Err(_) => return Err(Denial::NotYours.into()),
        }
        let mut update = Update { deletions: vec![id], ..Update::default() };
        let entry = match self.open_races.entry(id, head.as_ref().ok()).await {
            Err(why) if why.code == Code::Damaged => None,
            entry => entry?,
        };
        if let (true, Ok(head)) = (undoable, &head) {
            // A ranked game that comes back is played on, so its copy must have every move whose tile was seen.
            let is_ranked = entry.as_ref().is_some_and(Entry::is_ranked);
            if is_ranked {
                self.stop_play(id).await?;
            }
            if let Some(room) = self.live.rooms.if_open(id) {
                room.flush().await;
            }
            let game = self.live.store.load(id).await?.ok_or_else(|| not_found(id))?;
            let records = self.live.store.raw_records(Parent::Game(id), "").await?;
            update.conditions.extend([
                Condition::Game(id, (needs_every_move || is_ranked).then_some(game.version)),
                Condition::Revision(Parent::Game(id), revision(&records)),
            ]);
            update =
                self.add_copy(update, player, head.kept, DeletedCopy { game, records }).await?;
        }
        entry.iter().for_each(|entry| entry.add_deletion(&mut update));
        Ok((update, entry))
    }

    /// Playing on then takes a join, which is a write.
    async fn stop_play(&self, id: Id) -> Result<()> {
        let stop = |state: &mut RoomState| {
            state.stored.head.seat += 1;
            state.dismiss_player(Code::Storage.because("the game is being deleted: rejoin"));
            Ok(())
        };
        self.live.change(id, stop).await.map(drop)
    }

    async fn add_copy(
        &self,
        mut update: Update,
        player: &Player,
        moves: usize,
        copy: DeletedCopy,
    ) -> Result<Update> {
        let GameBytes { id: game, owner, ref head, .. } = copy.game;
        // An import can take a deleted game's id, and be deleted in turn.
        let earlier = self.deletions(player, Some(game)).await?.first().map(|it| it.at + 1);
        let at = self.config.now().as_millisecond().max(earlier.unwrap_or(0));
        let bytes = game_bytes(moves) + copy.records.iter().map(RawRecord::bytes).sum::<u64>();
        // Copies have a quota of their own, since deleting must make room at once.
        if let Some(limit) = self.quota.limit(player) {
            let kept: u64 = self.deletions(player, None).await?.iter().map(|it| it.bytes).sum();
            if kept + bytes > limit {
                return Ok(update);
            }
        }
        let is_label = |record: &&RawRecord| record.name.starts_with(labels::PREFIX);
        let labels = copy.records.iter().filter(is_label).cloned().collect();
        let deletion = Deletion { game, owner, at, bytes, head: head.clone(), labels };
        let add = move || {
            update.set(&deletion.place(), Some(&deletion));
            update.set(&deletion.place(), Some(&copy));
            update
        };
        Ok(offload(moves, add).await)
    }

    /// The games that can still be brought back, the latest first.
    pub async fn list(&self, player: &Player) -> Result<DeletedGames> {
        let time = |ms| Timestamp::from_millisecond(ms).unwrap_or_default();
        let listed = |Deletion { game, at, head, labels, .. }| {
            let (head, labels) = (Head::decode(game, &head)?, Labels::among(&labels)?);
            // The game may be in a race, which withholds its seed.
            let game = GameInfo { seed: None, ..game_info(game, Access::for_owner(&head), labels) };
            Ok(DeletedGame { game, deleted_at: time(at), expires_at: time(at + KEPT_FOR_MS) })
        };
        let deletions = self.deletions(player, None).await?;
        Ok(DeletedGames { games: deletions.into_iter().map(listed).collect::<Result<_>>()? })
    }

    /// Brings a game back with its records. If its file has been imported again meanwhile, and so has
    /// taken its id, the game comes back under another id.
    pub async fn undelete(&self, id: Id, player: &Player) -> Result<GameInfo> {
        let plan = || async {
            let mut update = Update::default();
            let Some(deletion) = self.deletions(player, Some(id)).await?.into_iter().next() else {
                return Ok((update, (id, None)));
            };
            let copy = self.live.store.read::<DeletedCopy>(deletion.place()).await?;
            update.require(&copy);
            let Some(DeletedCopy { game, records }) = copy.value else {
                return Ok((update, (id, None)));
            };
            let reserved = self.quota.reserve(player, deletion.bytes).await?;
            let id = match self.live.store.version(id).await? {
                None => id,
                Some(_) => game.owner.derive(format!("{id} deleted at {}", deletion.at).as_bytes()),
            };
            update.game = Some(GameBytes { id, ..game }.into_write(0));
            let moved = |record| RawRecord { parent: Parent::Game(id), ..record };
            update.records.extend(records.into_iter().map(moved));
            deletion.erase(&mut update);
            Ok((update, (id, Some(reserved))))
        };
        let (id, _) = self.live.transact(plan).await?;
        self.live.changed_channels.add(player.id.channel());
        match self.games.get(id, Some(player), None).await {
            Ok(game) if !game.mine => Err(Denial::NotYours.into()),
            Err(why) if why.code == Code::NotFound => Err(Code::NotFound
                .because(format!("game {id} can no longer be brought back"))
                .with(Reason::GoneForGood)),
            game => game,
        }
    }

    /// The player's deletions whose hour is not up, the latest first.
    async fn deletions(&self, player: &Player, game: Option<Id>) -> Result<Vec<Deletion>> {
        let mut deletions = Vec::new();
        for &owner in player.owners.iter() {
            let start = Place::<Deletion>::new(Parent::Temporary, key_start(owner, game));
            deletions
                .extend(self.live.store.read_all(start).await?.into_iter().flat_map(|it| it.value));
        }
        deletions.retain(|deletion| !self.has_expired(deletion));
        deletions.sort_by_key(|deletion| std::cmp::Reverse(deletion.at));
        Ok(deletions)
    }

    fn has_expired(&self, deletion: &Deletion) -> bool {
        deletion.at + KEPT_FOR_MS <= self.config.now().as_millisecond()
    }

    pub(crate) async fn sweep(&self) -> Result<()> {
        let all = self.live.store.raw_records(Parent::Temporary, Deletion::PREFIX).await?;
        let is_due = |record: &&RawRecord| match record.decode() {
            Ok(Versioned { value: Some(deletion), .. }) => self.has_expired(&deletion),
            _ => true,
        };
        for some in Vec::from_iter(all.iter().filter(is_due)).chunks(SWEPT_AT_ONCE) {
            let mut update = Update::default();
            for key in some.iter().map(|record| &record.name[Deletion::PREFIX.len()..]) {
                update.set::<Deletion>(&Place::new(Parent::Temporary, key), None);
                update.set::<DeletedCopy>(&Place::new(Parent::Temporary, key), None);
            }
            self.live.commit(update).await?;
        }
        Ok(())
    }
}

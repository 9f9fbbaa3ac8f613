//! Putting a backup's games and records into a store without destroying any that are there.

use std::mem;

use tilefold_protocol::{Id, Owner};

use super::format::Item;
use tilefold_sync::Relation;

use crate::{
    codec::seal,
    error::{Error, Result},
    game::{GameBytes, StoredGame},
    record::{Parent, RawRecord},
    store::Store,
    update::{CommitPlan, Condition, Update},
};

/// A commit is made at this many bytes or updates, which bounds its memory and its time on a link.
const BATCH_BYTES: u64 = 2 << 20;
const BATCH_UPDATES: usize = 1024;

/// What a restore did with the games of a backup.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Restored {
    /// Games that were added or extended.
    pub restored: usize,
    /// The restored games that took the place of a shorter log.
    pub extended: usize,
    /// The restored games that were added beside another line of play.
    pub forked: usize,
    /// Games of which the store had every move already.
    pub kept: usize,
}

/// Whose games and records a restore is about.
pub struct Scope {
    /// Owners that are, or are about to be, one player. Their copies of a game are the same game.
    pub one_player: Vec<Owner>,
    pub games_only: Option<GamesOnly>,
    /// Says of a stored record that no backup may replace it, however new.
    pub is_kept: Box<dyn Fn(&RawRecord) -> bool + Send + Sync>,
}

/// Takes only the games of the owners `from`, and gives them `to` another.
pub struct GamesOnly {
    pub from: Vec<Owner>,
    pub to: Owner,
    /// Which of a game's records come with it.
    pub comes_along: fn(&RawRecord) -> bool,
}

/// Puts a backup's items into a store. A game that is there is replaced only if it is damaged, or by
/// one whose log extends it. If the two went different ways, the backup's becomes a game of its own.
/// Of two copies of a record, the newer stays.
pub struct Restorer<'a> {
    store: &'a dyn Store,
    scope: Scope,
    batch: Batch,
    /// The last game that was taken, whose records follow it.
    last: Option<Placed>,
    pub counts: Restored,
}

/// Updates that wait to be committed together.
#[derive(Default)]
struct Batch {
    updates: Vec<Update>,
    plan: CommitPlan,
    bytes: u64,
}

#[derive(Clone, Copy)]
struct Placed {
    in_backup: Id,
    in_store: Id,
    /// Whether the store lacked the game, and so has no records of it either.
    is_new: bool,
}

/// How a backup's game stands to the one that the store has under the same id.
fn relation(new: &StoredGame, there: &StoredGame) -> Relation {
    match new.owner == there.owner && new.game.setup() == there.game.setup() {
        true => there.log.relation(&new.log.moves),
        false => Relation::Diverges,
    }
}

/// The head of a game that replaces another. Its counts never fall, and it does not become public.
fn merged_head(new: StoredGame, there: StoredGame) -> Vec<u8> {
    let (mut head, old) = (new.head, there.head);
    head.peak = head.peak.max(old.peak);
    head.ever_won |= old.ever_won;
    head.undos = head.undos.max(old.undos);
    head.hints = head.hints.max(old.hints);
    head.unaided = [head.unaided, old.unaided].into_iter().flatten().min();
    head.public &= old.public;
    if old.name != Default::default() {
        head.name = old.name;
    }
    // A client that was playing the shorter log must not resume in this one.
    head.n = head.n.max(old.n);
    (head.seat, head.turn) = (head.seat.max(old.seat) + 1, head.turn.max(old.turn) + 1);
    seal(&head)
}

impl<'a> Restorer<'a> {
    pub fn new(store: &'a dyn Store, scope: Scope) -> Restorer<'a> {
        let (batch, counts) = Default::default();
        Restorer { store, scope, batch, last: None, counts }
    }

    /// Takes a backup's items, in their order.
    pub async fn add(&mut self, item: Item) -> Result<()> {
        match item {
            Item::Game(game) => self.add_game(game).await,
            Item::Records(parent, records) => self.add_records(parent, records).await,
            Item::Record(record) => self.add_records(record.parent, vec![record]).await,
            Item::Key(_) | Item::Database(_) | Item::Deleted(_) | Item::End => Ok(()),
        }
    }

    async fn add_game(&mut self, mut game: GameBytes) -> Result<()> {
        match &self.scope.games_only {
            Some(only) if only.from.contains(&game.owner) => game.owner = only.to,
            Some(_) => return Ok(()),
            None => {}
        }
        self.flush_if_full().await?;
        let in_backup = game.id;
        // A second line of play gets an id that follows from the first line's, so that restoring it
        // again finds it.
        for line in 1.. {
            if self.batch.plan.changes_game(game.id) {
                self.flush().await?;
            }
            let there = self.store.load(game.id).await?;
            self.last = Some(Placed { in_backup, in_store: game.id, is_new: there.is_none() });
            let Some(there) = there else {
                self.counts.forked += usize::from(game.id != in_backup);
                self.write(game, 0);
                return Ok(());
            };
            if [game.owner, there.owner].iter().all(|owner| self.scope.one_player.contains(owner)) {
                game.owner = there.owner;
            }
            if (&there.head, &there.chunks, there.owner) == (&game.head, &game.chunks, game.owner) {
                break;
            }
            let (version, old) = (there.version, there.decode());
            drop(there);
            let Ok(new) = game.decode() else { break };
            let Ok(old) = old else {
                self.write(game, version);
                return Ok(());
            };
            match relation(&new, &old) {
                Relation::Contained => break,
                Relation::Extends => {
                    self.counts.extended += 1;
                    game.head = merged_head(new, old);
                    self.write(game, version);
                    return Ok(());
                }
                Relation::Diverges => {
                    game.id = game.owner.derive(format!("line {line} of {in_backup}").as_bytes());
                }
            }
        }
        self.counts.kept += 1;
        Ok(())
    }

    fn write(&mut self, game: GameBytes, after: u64) {
        self.counts.restored += 1;
        self.batch.push(game.into_write(after).into());
    }

    async fn add_records(&mut self, parent: Parent, records: Vec<RawRecord>) -> Result<()> {
        let (parent, is_new) = match (parent, self.last) {
            (Parent::Game(id), Some(last)) if id == last.in_backup => {
                (Parent::Game(last.in_store), last.is_new)
            }
            (Parent::Group(_), _) if self.scope.games_only.is_none() => (parent, false),
            _ => return Ok(()),
        };
        let mut update = Update::default();
        for record in records {
            if self.scope.games_only.as_ref().is_some_and(|only| !(only.comes_along)(&record)) {
                continue;
            }
            if !is_new {
                if self.batch.plan.changes_record(parent, &record.name) {
                    self.flush().await?;
                }
                let there = self.store.raw_record(parent, &record.name).await?;
                let stays =
                    |there: &RawRecord| !record.supersedes(there) || (self.scope.is_kept)(there);
                if there.as_ref().is_some_and(stays) {
                    continue;
                }
                let version = there.map_or(0, |there| there.version);
                update.conditions.push(Condition::Record(parent, record.name.clone(), version));
            }
            update.records.push(RawRecord { parent, ..record });
        }
        self.batch.push(update);
        if matches!(parent, Parent::Group(_)) { self.flush_if_full().await } else { Ok(()) }
    }

    async fn flush_if_full(&mut self) -> Result<()> {
        let is_full = self.batch.bytes >= BATCH_BYTES || self.batch.updates.len() >= BATCH_UPDATES;
        if is_full { self.flush().await } else { Ok(()) }
    }

    pub async fn flush(&mut self) -> Result<()> {
        let Batch { updates, .. } = mem::take(&mut self.batch);
        if !updates.is_empty() && self.store.commit(updates).await?.contains(&false) {
            return Err(Error::Failed("a game was played meanwhile: run this again".into()));
        }
        Ok(())
    }
}

impl Batch {
    /// A game's records go into the update that writes the game, if there is one.
    fn push(&mut self, mut update: Update) {
        if update.is_empty() {
            return;
        }
        self.bytes += update.bytes();
        self.plan.add(&update);
        let game = update.games_of_records().next();
        match self.updates.last_mut().filter(|last| game.is_some() && last.games().next() == game) {
            Some(last) => {
                last.records.append(&mut update.records);
                last.conditions.append(&mut update.conditions);
            }
            None => self.updates.push(update),
        }
    }
}

//! Putting a backup's games into a store without destroying any that are there.

use std::collections::BTreeSet;

use tilefold_protocol::{Id, Owner};

use super::Item;
use crate::{
    Attachment, Edit, Error, Parent, Record, Result, Store, StoredGame, Update, Write, seal,
};

/// A commit is made at this many bytes or updates, which bounds its memory and its time on a link.
const BATCH_BYTES: usize = 2 << 20;
const BATCH_UPDATES: usize = 1024;

/// Updates that wait to be committed together.
struct Batch<'a> {
    store: &'a dyn Store,
    updates: Vec<Update>,
    games: BTreeSet<Id>,
    bytes: usize,
}

impl<'a> Batch<'a> {
    fn new(store: &'a dyn Store) -> Batch<'a> {
        Batch { store, updates: Vec::new(), games: BTreeSet::new(), bytes: 0 }
    }

    async fn push(&mut self, update: Update) -> Result<()> {
        self.bytes += update.bytes();
        self.games.extend(update.write.as_ref().map(|write| write.id));
        self.updates.push(update);
        let full = self.bytes >= BATCH_BYTES || self.updates.len() >= BATCH_UPDATES;
        if full { self.flush().await } else { Ok(()) }
    }

    async fn flush(&mut self) -> Result<()> {
        let Batch { updates, .. } = std::mem::replace(self, Batch::new(self.store));
        if !updates.is_empty() && self.store.update(updates).await?.contains(&false) {
            return Err(Error::Failed("a game was played meanwhile: run this again".into()));
        }
        Ok(())
    }
}

/// Puts games into a store. One that is there is replaced only if it is damaged, or by one whose
/// log extends it. If the two went different ways, the backup's becomes a game of its own.
pub struct Restorer<'a> {
    batch: Batch<'a>,
    /// The last game's id in the backup and in the store, for the attachments that follow it.
    last: Option<(Id, Id)>,
    /// Games that were added or extended.
    pub restored: usize,
    /// Those of the restored games that took the place of a shorter log.
    pub extended: usize,
    /// Games of which the store had every move already.
    pub kept: usize,
    /// Those of the restored games that were added beside another line of play.
    pub forked: usize,
}

/// How a backup's game stands to the one that the store has under the same id.
enum Relation {
    Extends,
    Contained,
    Diverges,
}

fn relation(new: &StoredGame, there: &StoredGame) -> Relation {
    // Undone moves are kept for redo, so they count as played.
    let (moves, kept) = (&new.log.moves, &there.log.moves);
    if new.owner != there.owner || new.game.setup() != there.game.setup() {
        Relation::Diverges
    } else if moves.starts_with(kept) && moves.len() > kept.len() {
        Relation::Extends
    } else if kept.starts_with(moves) {
        Relation::Contained
    } else {
        Relation::Diverges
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
    pub fn new(store: &'a dyn Store) -> Restorer<'a> {
        Restorer {
            batch: Batch::new(store),
            last: None,
            restored: 0,
            extended: 0,
            kept: 0,
            forked: 0,
        }
    }

    /// Takes a backup's items, in their order.
    pub async fn add_item(&mut self, item: Item) -> Result<()> {
        match item {
            Item::Game { record, current } => self.add(record, current).await,
            Item::Attachments(parent, attachments) => self.attach(parent, attachments).await,
            Item::Key(_) | Item::End | Item::Deleted(_) => Ok(()),
        }
    }

    pub async fn add(&mut self, mut record: Record, current: bool) -> Result<()> {
        let original = record.id;
        // A second line of play gets an id that follows from the first's, so that restoring it
        // again finds it.
        for copy in 1.. {
            if self.batch.games.contains(&record.id) {
                self.batch.flush().await?;
            }
            self.last = Some((original, record.id));
            let Some(there) = self.batch.store.load(record.id).await? else {
                self.forked += usize::from(record.id != original);
                return self.write(record, 0, current && copy == 1).await;
            };
            if (&there.head, &there.chunks, there.owner)
                == (&record.head, &record.chunks, record.owner)
            {
                break;
            }
            let (version, old) = (there.version, there.decode());
            drop(there);
            let Ok(new) = record.decode() else { break };
            let Ok(old) = old else { return self.write(record, version, current).await };
            match relation(&new, &old) {
                Relation::Contained => break,
                Relation::Extends => {
                    self.extended += 1;
                    record.head = merged_head(new, old);
                    return self.write(record, version, current).await;
                }
                Relation::Diverges => {
                    record.id =
                        record.owner.derive(format!("line {copy} of {original}").as_bytes());
                }
            }
        }
        self.kept += 1;
        Ok(())
    }

    async fn write(&mut self, record: Record, after: u64, current: bool) -> Result<()> {
        self.restored += 1;
        self.batch.push(record.into_write(after, current).into()).await
    }

    /// Adds those that the parent lacks.
    async fn attach(&mut self, parent: Parent, attachments: Vec<Attachment>) -> Result<()> {
        let parent = match (parent, self.last) {
            (Parent::Game(id), Some((original, placed))) if id == original => Parent::Game(placed),
            _ => parent,
        };
        let mut edits = Vec::new();
        for attachment in attachments {
            if self.batch.store.attachment(parent, attachment.name()).await?.is_none() {
                edits.push(Edit::Put(parent, attachment));
            }
        }
        if edits.is_empty() { Ok(()) } else { self.batch.push(edits.into()).await }
    }

    pub async fn flush(&mut self) -> Result<()> {
        self.batch.flush().await
    }
}

/// Gives all of one owner's games, drills and puzzles to another.
pub async fn hand_over(store: &dyn Store, from: Owner, to: Owner) -> Result<()> {
    let mut batch = Batch::new(store);
    for (id, _) in store.heads(from).await? {
        if let Some(record) = store.load(id).await? {
            let after = record.version;
            let mut write: Write = Record { owner: to, ..record }.into_write(after, false);
            write.contents.iter_mut().for_each(|contents| contents.chunks = Vec::new());
            batch.push(write.into()).await?;
        }
    }
    let (old, new) = (Parent::Group(from.study()), Parent::Group(to.study()));
    for one in store.attachments(old, Vec::new(), BATCH_UPDATES).await? {
        batch
            .push(vec![Edit::Remove(old, one.name().to_vec()), Edit::Put(new, one)].into())
            .await?;
    }
    batch.flush().await
}

//! Turning updates into one atomic batch of sled's.

use std::sync::atomic::Ordering;

use tilefold_protocol::Id;

use super::{
    fault::Attempt,
    keys::{self, Entry},
    tree::Tree,
};
use crate::{Edit, Parent, Update, Write};

/// sled keeps a copy of a page for each key of a batch until the batch ends, which for the longest
/// game is 200 MB. So a write of more chunks than this leaves out of its batch those that it can.
const MANY_CHUNKS: usize = 1024;

impl Tree {
    pub fn apply(&self, updates: Vec<Update>) -> Attempt<Vec<bool>> {
        let (mut batch, mut applied) = (sled::Batch::default(), Vec::new());
        for Update { write, edits } in updates {
            let accepted = write.map_or(Ok(true), |write| self.stage(write, &mut batch))?;
            for edit in edits.into_iter().filter(|_| accepted) {
                let (parent, name) = edit.target();
                let key = keys::attachment(parent, name);
                match edit {
                    Edit::Put(_, attachment) => batch.insert(key, attachment.value()),
                    Edit::Remove(..) => batch.remove(key),
                }
            }
            applied.push(accepted);
        }
        self.finish(batch, self.commit() + 1)?;
        Ok(applied)
    }

    pub fn fence(&self, id: Id) -> Attempt<()> {
        let Some(entry) = self.entry(id)? else { return Ok(()) };
        let mut batch = sled::Batch::default();
        let raised = Entry { version: entry.version + 1, ..entry };
        batch.insert(keys::of(keys::HEADS, id), raised.encode());
        self.finish(batch, self.commit() + 1)
    }

    /// Applies a batch as commit number `commit`.
    pub fn finish(&self, mut batch: sled::Batch, commit: u64) -> Attempt<()> {
        batch.insert(keys::COMMIT, &commit.to_le_bytes());
        self.db.apply_batch(batch)?;
        self.commit.store(commit, Ordering::Relaxed);
        Ok(())
    }

    fn stage(&self, write: Write, batch: &mut sled::Batch) -> Attempt<bool> {
        let old = self.entry(write.id)?;
        if write.contents.is_some() && old.as_ref().map_or(0, |old| old.version) != write.after {
            return Ok(false);
        }
        self.overwrite(old, write, batch).map(|()| true)
    }

    /// Stages a write in place of `old`, whatever their versions.
    pub fn overwrite(
        &self,
        old: Option<Entry>,
        write: Write,
        batch: &mut sled::Batch,
    ) -> Attempt<()> {
        let Write { id, after, contents } = write;
        for key in self.chunks_from(id, contents.as_ref().map_or(0, |c| c.chunk_count)).keys() {
            batch.remove(key?);
        }
        let (old_owner, owner) = (old.map(|old| old.owner), contents.as_ref().map(|c| c.owner));
        if old_owner != owner {
            old_owner.inspect(|&owner| batch.remove(keys::owned(owner, id.as_str())));
            owner.inspect(|&owner| batch.insert(keys::owned(owner, id.as_str()), &[]));
        }
        let Some(contents) = contents else {
            batch.remove(keys::of(keys::HEADS, id));
            for key in self.db.scan_prefix(keys::attachment(Parent::Game(id), &[])).keys() {
                batch.remove(key?);
            }
            return Ok(());
        };
        let entry = Entry { version: after + 1, owner: contents.owner, head: contents.head };
        batch.insert(keys::of(keys::HEADS, id), entry.encode());
        let are_many = contents.chunks.len() > MANY_CHUNKS;
        for (number, chunk) in contents.chunks {
            let key = keys::chunk(id, number);
            if are_many && old_owner.is_none() {
                // Nothing reads the chunks of a game that has no head, and the batch brings that.
                self.db.insert(key, chunk)?;
            } else if !are_many || self.db.get(&key)?.is_none_or(|there| there != chunk) {
                batch.insert(key, chunk);
            }
        }
        if contents.current {
            batch.insert(keys::channel(contents.owner.channel()), id.as_str());
        }
        Ok(())
    }
}

//! Turning updates into one atomic batch of sled's.

use std::{collections::BTreeSet, sync::atomic::Ordering};

use tilefold_protocol::Id;

use super::{
    fault::Attempt,
    keys::{self, PART_BYTES, RecordHeader, StoredHead},
    tally::Batch,
    tree::Tree,
};
use crate::{
    game::GameWrite,
    record::{Parent, RawRecord},
    update::{Condition, Update, final_records},
};

/// sled keeps a copy of a page for each key of a batch until the batch ends, which for the longest
/// game is 200 MB. So a write of more chunks than this keeps as many as it can out of the batch.
const MANY_CHUNKS: usize = 1024;

impl Tree {
    pub fn apply(&self, updates: &[Update]) -> Attempt<Vec<bool>> {
        let mut batch = Batch::default();
        let (mut accepted, mut verdicts) = (Vec::new(), Vec::new());
        for update in updates {
            let is_accepted = self.meets_conditions(update)?
                && update.game.as_ref().map_or(Ok(true), |it| self.stage_game(it, &mut batch))?;
            accepted.extend(is_accepted.then_some(update));
            verdicts.push(is_accepted);
        }
        for &id in BTreeSet::from_iter(accepted.iter().flat_map(|update| &update.deletions)) {
            self.stage_deletion(id, &mut batch)?;
        }
        for record in final_records(&accepted) {
            self.stage_record(record, &mut batch)?;
        }
        self.finish(batch, self.commit() + 1)?;
        Ok(verdicts)
    }

    fn meets_conditions(&self, update: &Update) -> Attempt<bool> {
        for condition in update.all_conditions() {
            let holds = match condition {
                Condition::Record(parent, name, version) => {
                    self.record_header(parent, &name)?.map_or(0, |it| it.version) == version
                }
                Condition::Revision(parent, revision) => {
                    let versions = self.record_headers(parent).map(|it| Ok(it?.1.version));
                    versions.sum::<Attempt<u64>>()? == revision
                }
                Condition::Game(id, version) => self
                    .head(id)?
                    .is_some_and(|stored| version.is_none_or(|version| version == stored.version)),
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn fence(&self, id: Id) -> Attempt<()> {
        let Some(stored) = self.head(id)? else { return Ok(()) };
        let mut batch = Batch::default();
        batch.replace_version(stored.version, stored.version + 1);
        let raised = StoredHead { version: stored.version + 1, ..stored };
        batch.keys.insert(keys::of(keys::HEADS, id), raised.encode());
        self.finish(batch, self.commit() + 1)
    }

    /// Applies a batch as commit number `commit`.
    pub fn finish(&self, mut batch: Batch, commit: u64) -> Attempt<()> {
        let tally = self.tally.lock().map(|tally| tally.wrapping_add(batch.added));
        let numbers = [commit].into_iter().chain(tally);
        batch.keys.insert(keys::COMMIT, Vec::from_iter(numbers.flat_map(u64::to_le_bytes)));
        self.db.apply_batch(batch.keys)?;
        *self.tally.lock() = tally;
        self.commit.store(commit, Ordering::Relaxed);
        Ok(())
    }

    /// Stages the write if it follows the stored version, and says whether it does.
    fn stage_game(&self, write: &GameWrite, batch: &mut Batch) -> Attempt<bool> {
        let old = self.head(write.id)?;
        if old.as_ref().map_or(0, |old| old.version) != write.after {
            return Ok(false);
        }
        self.overwrite(old, write, batch).map(|()| true)
    }

    /// Stages a write in place of `old`, whatever their versions.
    pub fn overwrite(
        &self,
        old: Option<StoredHead>,
        write: &GameWrite,
        batch: &mut Batch,
    ) -> Attempt<()> {
        batch.replace_version(old.as_ref().map_or(0, |old| old.version), write.after + 1);
        let (id, owner, old_owner) = (write.id, write.owner, old.map(|old| old.owner));
        for key in self.chunks_from(id, write.chunk_count).keys() {
            batch.keys.remove(key?);
        }
        if old_owner != Some(owner) {
            old_owner.inspect(|&old_owner| batch.keys.remove(keys::owned(old_owner, id.as_str())));
            batch.keys.insert(keys::owned(owner, id.as_str()), &[]);
        }
        let stored = StoredHead { version: write.after + 1, owner, head: write.head.clone() };
        batch.keys.insert(keys::of(keys::HEADS, id), stored.encode());
        let are_many = write.chunks.len() > MANY_CHUNKS;
        for (number, chunk) in &write.chunks {
            let key = keys::chunk(id, *number);
            if are_many && old_owner.is_none() {
                // Nothing reads the chunks of a game that has no head, and the head is in the batch.
                self.db.insert(key, &chunk[..])?;
            } else if !are_many || self.db.get(&key)?.is_none_or(|there| there != chunk) {
                batch.keys.insert(key, &chunk[..]);
            }
        }
        Ok(())
    }

    fn stage_deletion(&self, id: Id, batch: &mut Batch) -> Attempt<()> {
        let Some(stored) = self.head(id)? else { return Ok(()) };
        batch.replace_version(stored.version, 0);
        for found in self.record_headers(Parent::Game(id)) {
            batch.replace_version(found?.1.version, 0);
        }
        batch.keys.remove(keys::of(keys::HEADS, id));
        batch.keys.remove(keys::owned(stored.owner, id.as_str()));
        let records = self.db.scan_prefix(keys::record(Parent::Game(id), ""));
        let parts = self.db.scan_prefix(keys::parts(Parent::Game(id)));
        for key in self.chunks_from(id, 0).keys().chain(records.keys()).chain(parts.keys()) {
            batch.keys.remove(key?);
        }
        Ok(())
    }

    pub fn stage_record(&self, record: &RawRecord, batch: &mut Batch) -> Attempt<()> {
        let RawRecord { parent, ref name, version, ref value } = *record;
        let old = self.record_header(parent, name)?.unwrap_or_default();
        let length = value.as_ref().map(Vec::len);
        let new = RecordHeader { version: version.max(old.version + 1), length };
        for number in new.parts()..old.parts() {
            batch.keys.remove(keys::part(parent, name, number));
        }
        let mut parts = value.as_deref().unwrap_or_default().chunks(PART_BYTES);
        if value.is_none() && parent == Parent::Temporary {
            batch.replace_version(old.version, 0);
            batch.keys.remove(keys::record(parent, name));
        } else {
            batch.replace_version(old.version, new.version);
            batch
                .keys
                .insert(keys::record(parent, name), new.encode(parts.next().unwrap_or_default()));
        }
        (1..).zip(parts).for_each(|(n, part)| batch.keys.insert(keys::part(parent, name, n), part));
        Ok(())
    }
}

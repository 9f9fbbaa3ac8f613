//! Noticing that sled has forgotten writes from the middle of its log.
//!
//! After damage in any segment but the last, sled skips to the next segment and reports nothing, so
//! the last commit is there while earlier ones are not. Each commit therefore also stores a *tally*:
//! the sum of the versions of all games and records, which a scan has to arrive at too.

use super::{
    fault::{Attempt, Fault, guarded},
    keys::{self, RecordHeader, StoredHead},
    tree::Tree,
};

/// A batch of sled's, and what it adds to the tally.
#[derive(Default)]
pub struct Batch {
    pub keys: sled::Batch,
    pub added: u64,
}

impl Batch {
    /// A version is 0 where there is no game or record.
    pub fn replace_version(&mut self, old: u64, new: u64) {
        self.added = self.added.wrapping_sub(old).wrapping_add(new);
    }
}

impl Tree {
    /// No log is read: a game's head has what its log must fold to.
    fn count_tally(&self) -> Attempt<u64> {
        let (mut tally, mut games) = (0u64, 0);
        for value in self.db.scan_prefix([keys::HEADS]).values() {
            (tally, games) = (tally.wrapping_add(StoredHead::decode(&value?).version), games + 1);
        }
        for value in keys::RECORDS.into_iter().flat_map(|it| self.db.scan_prefix([it]).values()) {
            tally = tally.wrapping_add(RecordHeader::decode(&value?).0.version);
        }
        let mut listed = self.db.scan_prefix([keys::OWNERS]).keys();
        if listed.try_fold(0, |count, key| key.map(|_| count + 1))? != games {
            return Err(Fault::Damage("its games and their owners' lists differ".into()));
        }
        Ok(tally)
    }

    /// A database that has no tally yet, being new, rebuilt or of an older format, gets one.
    pub fn check_tally(&self) -> Attempt<()> {
        let counted = guarded(|| self.count_tally())?;
        if *self.tally.lock().get_or_insert(counted) != counted {
            return Err(Fault::Damage("some of its earlier commits are missing".into()));
        }
        Ok(())
    }
}

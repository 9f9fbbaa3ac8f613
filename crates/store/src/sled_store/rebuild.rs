//! Building a new database from what is left of the old one and from the automatic backups.

use std::collections::BTreeSet;

use jiff::Timestamp;
use tilefold_protocol::{Id, Repair};

use super::{
    auto_backup::{self, BackupFile},
    fault::Attempt,
    folder::LockedFolder,
    keys,
    opening::DATABASE,
    salvage::{Salvage, salvage},
    scratch::Scratch,
    tree::Tree,
};
use crate::{Parent, Record, backup::Item};

/// Fills `tree`. `commit` is the last one that is known to have been made.
pub fn rebuild(
    folder: &LockedFolder,
    scratch: &Scratch,
    tree: &Tree,
    commit: u64,
    stopped_cleanly: bool,
) -> Attempt<Repair> {
    let mut new = Builder { tree, settled: BTreeSet::new(), damaged: BTreeSet::new() };
    let backups = auto_backup::list(folder)?;
    let good = newest_good(&backups);
    let backed_up = good.map(|backup| backup.commit);
    // A backup that was made at a clean stop has everything.
    let old = match stopped_cleanly && backed_up == Some(commit) {
        true => Salvage::default(),
        false => salvage(&folder.join(DATABASE), scratch, |item| new.take(item))?,
    };
    // Newest first, and down to the full backup that the good one rests on.
    let oldest = good.map_or(0, |backup| backup.since.unwrap_or(backup.commit));
    for backup in backups.iter().filter(|backup| backup.commit >= oldest) {
        let mut named = Vec::new();
        for item in backup.items().map_while(Result::ok) {
            named.extend(auto_backup::parent_of(&item));
            new.take(item)?;
        }
        let sound =
            |parent: &Parent| !matches!(parent, Parent::Game(id) if new.damaged.contains(id));
        let named: Vec<_> = named.into_iter().filter(sound).collect();
        new.settled.extend(named);
    }
    // One more, so that no backup is taken for one of this database.
    tree.finish(sled::Batch::default(), commit + 1)?;
    tree.flush()?;
    tree.sync()?;

    let mut lost = new.damaged;
    for (id, version) in old.unreadable {
        let back = tree.entry(id)?.map(|entry| entry.version);
        if back.is_none() || back < version {
            lost.insert(id);
        }
    }
    let ids = tree.ids(keys::HEADS, None, usize::MAX)?;
    let at = Timestamp::now();
    let name = format!("damaged-{}-{commit}", at.strftime("%Y%m%d-%H%M%S"));
    Ok(Repair {
        at,
        games: ids.iter().filter(|id| !lost.contains(id)).count(),
        lost: lost.into_iter().collect(),
        // With no commit on record, as in a folder of version 1, nothing shows that it is whole.
        unknown_loss: backed_up.max(old.whole_at.filter(|_| commit > 0)) < Some(commit),
        backup_at: good.and_then(BackupFile::made_at),
        set_aside: std::path::absolute(folder.join(&name))?.display().to_string(),
    })
}

/// The newest that can be read to its end, as can the full backup that it rests on.
fn newest_good(backups: &[BackupFile]) -> Option<&BackupFile> {
    let has_base = |since| {
        backups.iter().any(|full| full.since.is_none() && full.commit == since && full.is_sound())
    };
    backups.iter().find(|backup| backup.is_sound() && backup.since.is_none_or(has_base))
}

struct Builder<'a> {
    tree: &'a Tree,
    /// Those of which a backup has had the last word, so that an older one brings back nothing.
    settled: BTreeSet<Parent>,
    /// Games of which no sound copy has been found so far. Their bytes are kept all the same.
    damaged: BTreeSet<Id>,
}

impl Builder<'_> {
    fn take(&mut self, item: Item) -> Attempt<()> {
        if auto_backup::parent_of(&item).is_some_and(|parent| self.settled.contains(&parent)) {
            return Ok(());
        }
        match item {
            Item::Game { record, current } => self.take_game(record, current)?,
            Item::Attachments(parent, attachments) => {
                for attachment in attachments {
                    let key = keys::attachment(parent, attachment.name());
                    if !self.tree.db.contains_key(&key)? {
                        self.tree.db.insert(key, attachment.value())?;
                    }
                }
            }
            Item::Key(_) | Item::End | Item::Deleted(_) => {}
        }
        Ok(())
    }

    /// Of a game's sound copies, the one with the highest version stays.
    fn take_game(&mut self, record: Record, current: bool) -> Attempt<()> {
        let (id, there) = (record.id, self.tree.entry(record.id)?);
        let is_newer = there.as_ref().is_none_or(|there| there.version < record.version);
        if !is_newer && !self.damaged.contains(&id) {
            return Ok(());
        }
        match (record.decode().is_ok(), &there) {
            (true, _) => self.damaged.remove(&id),
            (false, None) => self.damaged.insert(id),
            (false, Some(_)) => return Ok(()),
        };
        let current = current && self.tree.current(record.owner.channel())?.is_none();
        let (after, mut batch) = (record.version.saturating_sub(1), sled::Batch::default());
        self.tree.overwrite(there, record.into_write(after, current), &mut batch)?;
        self.tree.finish(batch, 0)
    }
}

//! Building a new database from what is left of the old one and from the automatic backups.

use std::collections::BTreeSet;

use jiff::Timestamp;
use tilefold_protocol::{Id, Repair};

use super::{
    auto_backup::BackupFile,
    fault::Attempt,
    folder::{DATABASE, LockedFolder},
    keys,
    salvage::{Salvage, open_copy, salvage},
    scratch::Scratch,
    tally::Batch,
    tree::Tree,
};
use crate::{
    backup::Item,
    game::GameBytes,
    record::{Parent, RawRecord},
};

/// Fills `tree`. `commit` is the last commit that is known to have been made, and `backups` are the
/// database's own, the newest first.
pub fn rebuild(
    folder: &LockedFolder,
    scratch: &Scratch,
    tree: &Tree,
    backups: &[BackupFile],
    commit: u64,
    stopped_cleanly: bool,
) -> Attempt<Repair> {
    let mut new = Builder { tree, damaged: BTreeSet::new() };
    let good = newest_good(backups);
    let backed_up = good.map(|backup| backup.commit);
    // A backup that was made at a clean stop has everything.
    let has_everything = stopped_cleanly && backed_up == Some(commit);
    let remains = if has_everything { None } else { open_copy(&folder.join(DATABASE), scratch)? };
    // Remains that are older than the backup could only bring back what has been deleted since.
    let old = match remains.filter(|remains| Some(remains.commit()) > backed_up) {
        Some(remains) => salvage(&remains, |item| new.take(item))?,
        None => Salvage::default(),
    };
    // With no commit on record, as in a folder of version 1, nothing shows that the remains are whole.
    let whole_at = old.whole_at.filter(|_| commit > 0);
    let remains_are_complete = !stopped_cleanly && whole_at >= Some(commit);

    // Games and groups that a newer backup has supplied. Older backups are skipped for these.
    let mut supplied = BTreeSet::new();
    let oldest = good.map_or(0, |backup| backup.since.unwrap_or(backup.commit));
    for backup in backups.iter().filter(|backup| backup.commit >= oldest) {
        let mut named = Vec::new();
        for item in backup.items().map_while(Result::ok) {
            let parent = item.parent();
            let is_known = remains_are_complete || parent.is_some_and(|it| supplied.contains(&it));
            if !is_known || matches!(parent, Some(Parent::Game(id)) if new.damaged.contains(&id)) {
                new.take(item)?;
            }
            named.extend(parent);
        }
        // A damaged file may have ended in the middle of a parent's records.
        if !backup.is_sound() {
            let last = named.pop();
            named.retain(|&parent| Some(parent) != last);
        }
        supplied.extend(named);
    }
    // One commit more, so that the next backup is a new one.
    tree.finish(Batch::default(), commit + 1)?;
    tree.flush()?;
    tree.sync()?;

    let mut lost = new.damaged;
    for (id, version) in old.unreadable {
        let back = tree.head(id)?.map(|stored| stored.version);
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
        unknown_loss: backed_up.max(whole_at) < Some(commit),
        backup_at: good.and_then(BackupFile::made_at),
        set_aside: std::path::absolute(folder.join(&name))?.display().to_string(),
    })
}

/// The newest backup that can be read to its end, as can the full backup that it rests on.
fn newest_good(backups: &[BackupFile]) -> Option<&BackupFile> {
    let has_base = |since| {
        backups.iter().any(|full| full.since.is_none() && full.commit == since && full.is_sound())
    };
    backups.iter().find(|backup| backup.is_sound() && backup.since.is_none_or(has_base))
}

struct Builder<'a> {
    tree: &'a Tree,
    /// Games of which no sound copy has been found so far. Their bytes are kept all the same.
    damaged: BTreeSet<Id>,
}

impl Builder<'_> {
    fn take(&mut self, item: Item) -> Attempt<()> {
        match item {
            Item::Game(game) => self.take_game(game),
            Item::Records(_, records) => records.iter().try_for_each(|it| self.take_record(it)),
            Item::Record(record) => self.take_record(&record),
            Item::Key(_) | Item::Database(_) | Item::Deleted(_) | Item::End => Ok(()),
        }
    }

    /// Of a game's sound copies, the one with the highest version stays.
    fn take_game(&mut self, game: GameBytes) -> Attempt<()> {
        let (id, there) = (game.id, self.tree.head(game.id)?);
        let is_newer = there.as_ref().is_none_or(|there| there.version < game.version);
        if !is_newer && !self.damaged.contains(&id) {
            return Ok(());
        }
        match (game.decode().is_ok(), &there) {
            (true, _) => self.damaged.remove(&id),
            (false, None) => self.damaged.insert(id),
            (false, Some(_)) => return Ok(()),
        };
        let (after, mut batch) = (game.version.saturating_sub(1), Batch::default());
        self.tree.overwrite(there, &game.into_write(after), &mut batch)?;
        self.tree.finish(batch, 0)
    }

    fn take_record(&self, record: &RawRecord) -> Attempt<()> {
        let there = self.tree.record(record.parent, &record.name)?;
        if there.is_some_and(|there| !record.supersedes(&there)) {
            return Ok(());
        }
        let mut batch = Batch::default();
        self.tree.stage_record(record, &mut batch)?;
        self.tree.finish(batch, 0)
    }
}

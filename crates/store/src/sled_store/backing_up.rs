//! Making an automatic backup of a database that is in use.

use std::{
    sync::atomic::Ordering,
    thread,
    time::{Duration, Instant},
};

use tilefold_protocol::Key;

use super::{
    auto_backup::{self, AutoBackups, Draft},
    database::{Database, Open},
    fault::{Attempt, Fault, guarded},
    keys,
    opening::Access,
};
use crate::{backup::Item, record::Parent};

/// In play, a backup rests as long as it has worked, in turns of this length, to leave the
/// processor to moves.
const TURN: Duration = Duration::from_millis(2);

impl Database {
    /// Does nothing if the newest backup has everything. A failure is logged: the older backups
    /// stay, and the next try may succeed.
    pub fn back_up(&self) {
        if self.auto_backups == AutoBackups::Off {
            return;
        }
        let key = self.backup_key.lock();
        let Ok(open) = self.current() else { return };
        if let Err(fault) = guarded(|| self.write_backup(&open, key.clone())) {
            tracing::warn!("the automatic backup failed: {fault}");
            if matches!(fault, Fault::Damage(_)) {
                self.discard(open);
            }
        }
    }

    fn write_backup(&self, open: &Open, key: Option<Key>) -> Attempt<()> {
        let Access::Writable(mark) = &open.access else { return Ok(()) };
        let (commit, mut changed) = match &*self.writer.lock() {
            None => (open.tree.commit(), open.changed.lock().clone()),
            Some(_failed_sync) => return Ok(()),
        };
        changed.remove(&Parent::Temporary);
        let backups = open.identity.backups(&self.folder, commit)?;
        let newest = backups.first().map(|newest| newest.commit);
        if newest == Some(commit) || (commit == 0 && open.tree.db.is_empty()) {
            return Ok(());
        }
        // After a crash, or a run without backups, nobody knows what has changed since the newest.
        let known = newest >= Some(open.first_commit);
        let (since, parents): (_, Vec<_>) =
            match known.then(|| auto_backup::earlier_changes(&backups)).flatten() {
                Some((since, mut parents)) => {
                    parents.extend(changed.into_keys());
                    (Some(since), parents.into_iter().collect())
                }
                None => {
                    let all = |letter| open.tree.ids(letter, None, usize::MAX).map(Vec::into_iter);
                    let (games, groups) = (all(keys::HEADS)?, all(keys::GROUPS)?);
                    (None, games.map(Parent::Game).chain(groups.map(Parent::Group)).collect())
                }
            };
        let mut draft = Draft::new(&self.folder, open.identity.database, since, commit, key)?;
        let mut turn = Instant::now();
        for parent in parents {
            if let Parent::Game(id) = parent {
                draft.add(&self.load(&open.tree, id)?.map_or(Item::Deleted(id), Item::Game))?;
            }
            open.tree.record_items(parent)?.iter().try_for_each(|item| draft.add(item))?;
            if turn.elapsed() > TURN && !self.stopping.load(Ordering::Relaxed) {
                thread::sleep(TURN);
                turn = Instant::now();
            }
        }
        // A backup that is ahead of the mark would be taken for another database's.
        mark.sync()?;
        draft.finish()?;
        auto_backup::prune(&open.identity.backups(&self.folder, commit)?)?;
        open.changed.lock().retain(|_, last| *last > commit);
        Ok(())
    }
}

//! The database through its life: reads, durable writes, opening it anew after a fault, and the stop.

use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use parking_lot::{Mutex, RwLock};
use tilefold_protocol::{Id, Key, Repair};

use super::{
    auto_backup::AutoBackups,
    fault::{Attempt, Fault, guarded},
    folder::{DATABASE, LockedFolder},
    identity::Identity,
    mark::{self, Mark},
    opening::{self, Access, Opened, REPORT},
    tree::{Tree, is_released},
};
use crate::{
    error::{Error, Result},
    game::GameBytes,
    record::Parent,
    touches::TouchLog,
};

/// How often a game is read while writes go on. The next read holds them up.
const HOPEFUL_READS: usize = 3;

pub struct Database {
    state: RwLock<State>,
    /// Held for the whole of a commit. It holds the error of a failed sync: the system may have
    /// dropped those pages, so a later sync that succeeds would prove nothing.
    pub writer: Mutex<Option<Error>>,
    repair: Mutex<Option<Repair>>,
    pub auto_backups: AutoBackups,
    /// The local key, for backups. It is held while one is made.
    pub backup_key: Mutex<Option<Key>>,
    pub stopping: AtomicBool,
    pub touches: TouchLog,
    pub folder: LockedFolder,
}

enum State {
    Open(Arc<Open>),
    /// sled fails for good after one fault, so it has been dropped, and the next use opens it anew.
    Faulted,
    Closed,
}

pub struct Open {
    pub tree: Tree,
    pub access: Access,
    pub identity: Identity,
    /// The commit that it was opened at.
    pub first_commit: u64,
    /// What has changed since then and is in no backup, each with its last commit.
    pub changed: Mutex<BTreeMap<Parent, u64>>,
}

impl Database {
    pub fn open(path: &Path, auto_backups: AutoBackups) -> Result<Database> {
        let database = Database {
            state: State::Faulted.into(),
            writer: Mutex::default(),
            repair: Mutex::default(),
            auto_backups,
            backup_key: Mutex::default(),
            stopping: AtomicBool::new(false),
            touches: TouchLog::default(),
            folder: LockedFolder::new(path)?,
        };
        database.current().map(|_| database)
    }

    pub fn current(&self) -> Result<Arc<Open>> {
        if let State::Open(open) = &*self.state.read() {
            return Ok(open.clone());
        }
        let mut state = self.state.write();
        match &*state {
            State::Open(open) => Ok(open.clone()),
            State::Closed => Err(Error::Failed("the data folder has been closed".into())),
            State::Faulted => {
                let in_folder =
                    |why| Error::Failed(format!("{}: {why}", self.folder.path.display()));
                let Opened { tree, access, identity, repair } =
                    opening::open(&self.folder).map_err(in_folder)?;
                *self.repair.lock() = repair;
                self.touches.forget();
                let (first_commit, changed) = (tree.commit(), Mutex::default());
                let open = Arc::new(Open { tree, access, identity, first_commit, changed });
                *state = State::Open(open.clone());
                Ok(open)
            }
        }
    }

    /// Has the next use open the database anew, unless that has happened already.
    pub fn discard(&self, open: Arc<Open>) {
        let mut state = self.state.write();
        if matches!(&*state, State::Open(now) if Arc::ptr_eq(now, &open)) {
            *state = State::Faulted;
            self.touches.forget();
        }
    }

    /// Damage that a read meets is repaired, and the read is then made again.
    pub fn read<T>(&self, read: impl Fn(&Tree) -> Attempt<T>) -> Result<T> {
        let open = self.current()?;
        match guarded(|| read(&open.tree)) {
            Err(_) => self.discard(open),
            Ok(found) => return Ok(found),
        }
        let open = self.current()?;
        Ok(guarded(|| read(&open.tree))?)
    }

    /// A game as of one moment. A long one takes a while, so writes go on, and it is read again if
    /// one of them was its own.
    pub fn load(&self, tree: &Tree, id: Id) -> Attempt<Option<GameBytes>> {
        for _ in 0..HOPEFUL_READS {
            let Some(game) = tree.load(id)? else { return Ok(None) };
            if tree
                .head(id)?
                .is_some_and(|now| now.version == game.version && now.head == game.head)
            {
                return Ok(Some(game));
            }
        }
        let _no_write = self.writer.lock();
        tree.load(id)
    }

    /// Makes one commit, which changes `parents`, and returns once it is on disk.
    pub fn write<T>(
        &self,
        parents: Vec<Parent>,
        commit: impl FnOnce(&Tree) -> Attempt<T>,
    ) -> Result<T> {
        let mut failed_sync = self.writer.lock();
        if let Some(error) = &*failed_sync {
            return Err(error.clone());
        }
        let mut open = self.current()?;
        if matches!(open.access, Access::ReadOnly { .. }) && self.folder.check_room().is_ok() {
            self.discard(open);
            open = self.current()?;
        }
        let mark = match &open.access {
            Access::Writable(mark) => mark,
            Access::ReadOnly { why, .. } => {
                return Err(Error::Failed(format!("the data folder cannot be written: {why}")));
            }
        };
        let number = open.tree.commit() + 1;
        open.changed.lock().extend(parents.into_iter().map(|parent| (parent, number)));
        let result = match guarded(|| {
            commit(&open.tree).and_then(|result| open.tree.flush().map(|()| result))
        }) {
            Ok(result) => result,
            Err(fault) => {
                self.discard(open);
                return Err(fault.into());
            }
        };
        if let Err(error) = open.tree.sync() {
            let error = Error::Failed(format!("{error}; check the disk, then restart Tilefold"));
            return Err(failed_sync.insert(error).clone());
        }
        mark.write(Mark { commit: open.tree.commit(), checksum: None })?;
        Ok(result)
    }

    pub fn is_read_only(&self) -> bool {
        // It does not wait for a database that is being opened anew.
        let copy = self.state.try_read().is_none_or(|state| match &*state {
            State::Open(open) => matches!(open.access, Access::ReadOnly { .. }),
            State::Faulted | State::Closed => true,
        });
        copy && self.folder.check_room().is_err()
    }

    pub fn repair(&self) -> Option<Repair> {
        self.repair.lock().clone()
    }

    pub fn dismiss_repair(&self) -> Result<()> {
        match std::fs::remove_file(self.folder.join(REPORT)) {
            Err(error) if error.kind() != std::io::ErrorKind::NotFound => return Err(error.into()),
            _ => *self.repair.lock() = None,
        }
        Ok(())
    }

    /// Makes a last backup, notes the checksum of the closed database, and gives up the folder.
    pub fn close(&self) {
        self.stopping.store(true, std::sync::atomic::Ordering::Relaxed);
        if matches!(*self.state.read(), State::Open(_)) {
            self.back_up();
        }
        let failed_sync = self.writer.lock();
        let state = std::mem::replace(&mut *self.state.write(), State::Closed);
        if let (State::Open(open), None) = (state, &*failed_sync)
            && let Err(why) = self.note_clean_stop(open)
        {
            tracing::warn!("the next start will read the database through: {why}");
        }
        self.folder.unlock();
    }

    fn note_clean_stop(&self, open: Arc<Open>) -> Attempt<()> {
        let busy = || Fault::System(std::io::Error::other("it is still in use"));
        let Open { tree, access, .. } = Arc::into_inner(open).ok_or_else(busy)?;
        let (commit, path) = (tree.commit(), self.folder.join(DATABASE));
        drop(tree);
        let Access::Writable(mark) = access else { return Ok(()) };
        if !is_released(&path) {
            return Err(busy());
        }
        // Reading makes sled write too. The checksum must be of what a power cut would leave.
        super::folder::sync(&path.join("db"))?;
        mark.write(Mark { commit, checksum: Some(mark::checksum(&path)?) })?;
        Ok(mark.sync()?)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.close();
    }
}

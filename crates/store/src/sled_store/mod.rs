//! The default store: sled, in a data folder that one process holds.

mod folder;
mod tree;

use std::{path::Path, sync::Arc};

use async_trait::async_trait;
use parking_lot::{Mutex, RwLock};
use tilefold_protocol::{Id, Owner};

use self::{folder::LockedFolder, tree::Tree};
use crate::{Error, Record, Result, Store, Write};

pub struct Sled(Arc<Inner>);

struct Inner {
    /// Readers share this, so that none sees half of a write. It is not held during a sync.
    /// sled fails for good after one failed write, so it is then dropped, and opened anew.
    tree: RwLock<Option<Arc<Tree>>>,
    /// Held for the whole of a commit. It holds the error of a failed sync: the system may have
    /// dropped those pages, so a later sync that succeeds would prove nothing.
    writer: Mutex<Option<Error>>,
    /// Last, so that its lock outlives the database.
    folder: LockedFolder,
}

impl Sled {
    /// Opens or creates the library in `folder`. It blocks while sled recovers.
    pub fn open(folder: &Path) -> Result<Sled> {
        let folder = LockedFolder::new(folder)?;
        let tree = RwLock::new(Some(Arc::new(Tree::open(&folder)?)));
        Ok(Sled(Arc::new(Inner { tree, writer: Mutex::new(None), folder })))
    }

    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Inner) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let inner = self.0.clone();
        let done = tokio::task::spawn_blocking(move || work(&inner)).await;
        done.unwrap_or_else(|panic| Err(Error::Failed(panic.to_string())))
    }

    async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Tree) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(|inner| {
            let tree = inner.tree()?;
            let _no_write = inner.tree.read();
            read(&tree)
        })
        .await
    }
}

impl Inner {
    fn tree(&self) -> Result<Arc<Tree>> {
        if let Some(tree) = &*self.tree.read() {
            return Ok(tree.clone());
        }
        match &mut *self.tree.write() {
            Some(tree) => Ok(tree.clone()),
            closed => Ok(closed.insert(Arc::new(Tree::open(&self.folder)?)).clone()),
        }
    }

    fn write<T>(&self, change: impl FnOnce(&Tree) -> Result<T>) -> Result<T> {
        let mut failed_sync = self.writer.lock();
        if let Some(error) = &*failed_sync {
            return Err(error.clone());
        }
        let tree = self.tree()?;
        let changed = {
            let _no_read = self.tree.write();
            change(&tree)
        };
        let result = changed.and_then(|result| tree.flush().map(|()| result));
        if result.is_err() {
            *self.tree.write() = None;
        } else if let Err(error) = tree.sync() {
            let error = Error::Failed(format!("{error}; check the disk, then restart Tilefold"));
            return Err(failed_sync.insert(error).clone());
        }
        result
    }
}

#[async_trait]
impl Store for Sled {
    async fn commit(&self, writes: Vec<Write>) -> Result<Vec<bool>> {
        self.run(|inner| inner.write(|tree| tree.apply(writes))).await
    }

    async fn fence(&self, id: Id) -> Result<()> {
        self.run(move |inner| inner.write(|tree| tree.fence(id))).await
    }

    async fn version(&self, id: Id) -> Result<Option<u64>> {
        self.read(move |tree| Ok(tree.entry(id)?.map(|entry| entry.version))).await
    }

    async fn load(&self, id: Id) -> Result<Option<Record>> {
        self.read(move |tree| tree.load(id)).await
    }

    async fn heads(&self, owner: Owner) -> Result<Vec<(Id, Vec<u8>)>> {
        // Each head is whole by itself, so a long list need not hold up writes.
        self.run(move |inner| inner.tree()?.heads(owner)).await
    }

    async fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        self.read(move |tree| tree.ids(after, limit)).await
    }

    async fn current(&self, channel: Id) -> Result<Option<Id>> {
        self.read(move |tree| tree.current(channel)).await
    }
}

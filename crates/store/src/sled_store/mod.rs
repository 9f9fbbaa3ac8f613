//! The default store: sled, in a data folder that one process holds. sled is not trusted alone:
//! files beside it show when it is damaged, and automatic backups let it be built anew.

mod auto_backup;
mod backing_up;
mod commit;
mod database;
mod fault;
mod folder;
mod keys;
mod mark;
mod opening;
mod rebuild;
mod salvage;
mod scratch;
mod tree;

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use async_trait::async_trait;
use tilefold_protocol::{Id, Key, Owner, Repair};

pub use self::auto_backup::full_backup_for;
use self::{database::Database, fault::Attempt, tree::Tree};
use crate::{
    Attachment, Error, Listing, Parent, Prefixes, Record, Result, Store, Touch, Touched, Update,
    Write,
};

/// The pause after a backup is at least this many times as long as the backup took.
const PAUSE_TO_WORK: u32 = 50;

/// When backups are made in the data folder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AutoBackups {
    Off,
    /// At a clean stop, and at most this often while the store is served.
    Every(Duration),
}

impl Default for AutoBackups {
    fn default() -> AutoBackups {
        AutoBackups::Every(Duration::from_secs(60))
    }
}

/// Dropping it does what [`Store::close`] does.
pub struct Sled {
    database: Arc<Database>,
    /// The thread that makes the commits. They take turns anyway, and tokio's pool would pass them
    /// round a dozen threads, each with cold caches and freed memory of its own.
    writer: mpsc::Sender<Job>,
    /// Where all other work goes.
    rest: Thread,
}

#[derive(Clone, Copy)]
enum Thread {
    Writer,
    Pooled,
}

type Job = Box<dyn FnOnce() + Send>;

/// What a commit replaces can be freed two epochs later. sled's seven threads would do that, and
/// the allocator would keep the blocks for them, where no later commit can use them.
fn free_replaced_pages() {
    for _ in 0..3 {
        crossbeam_epoch::pin().flush();
    }
}

impl Sled {
    /// Opens or creates the store in `folder`, and repairs it if need be. It blocks meanwhile.
    pub fn open(folder: &Path) -> Result<Sled> {
        Sled::open_with(folder, AutoBackups::default())
    }

    pub fn open_with(folder: &Path, auto_backups: AutoBackups) -> Result<Sled> {
        let database = Arc::new(Database::open(folder, auto_backups)?);
        let (writer, jobs) = mpsc::channel::<Job>();
        std::thread::spawn(move || {
            for job in jobs {
                let _ = catch_unwind(AssertUnwindSafe(|| {
                    job();
                    free_replaced_pages();
                }));
            }
        });
        Ok(Sled { database, writer, rest: Thread::Pooled })
    }

    /// For a bulk load: does all work on one thread. The allocator keeps freed memory for each
    /// thread, so work that moves between threads would take several times as much.
    pub fn on_one_thread(self) -> Sled {
        Sled { rest: Thread::Writer, ..self }
    }

    /// What [`Store::repair`] would give, without opening the folder.
    pub fn last_repair(folder: &Path) -> Option<Repair> {
        opening::read_report(folder)
    }

    /// The local key, as the newest automatic backup that has one gives it.
    pub fn backed_up_key(&self) -> Option<Key> {
        auto_backup::list(&self.database.folder).ok()?.iter().find_map(auto_backup::BackupFile::key)
    }

    /// Puts the local key into automatic backups, since the games are of no use without it.
    pub fn back_up_key(&self, key: &Key) {
        *self.database.backup_key.lock() = Some(key.clone());
    }

    async fn run<T: Send + 'static>(
        &self,
        thread: Thread,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let database = self.database.clone();
        let (sender, result) = tokio::sync::oneshot::channel();
        let job = move || {
            let done = work(&database);
            // So that dropping the store, once this has answered, closes it at once.
            drop(database);
            let _ = sender.send(done);
        };
        self.start(thread, Box::new(job));
        result
            .await
            .unwrap_or_else(|_| Err(Error::Failed("the store's thread has panicked".into())))
    }

    fn start(&self, thread: Thread, job: Job) {
        match thread {
            Thread::Writer => drop(self.writer.send(job)),
            Thread::Pooled => drop(tokio::task::spawn_blocking(job)),
        }
    }

    async fn read<T: Send + 'static>(
        &self,
        read: impl Fn(&Tree) -> Attempt<T> + Send + 'static,
    ) -> Result<T> {
        self.run(self.rest, |database| database.read(read)).await
    }
}

#[async_trait]
impl Store for Sled {
    async fn commit(&self, writes: Vec<Write>) -> Result<Vec<bool>> {
        self.update(writes.into_iter().map(Update::from).collect()).await
    }

    async fn update(&self, updates: Vec<Update>) -> Result<Vec<bool>> {
        let games =
            updates.iter().flat_map(|update| &update.write).map(|write| Parent::Game(write.id));
        let edited = updates.iter().flat_map(|update| &update.edits).map(|edit| edit.target().0);
        let parents = games.chain(edited).collect();
        let touches = Vec::from_iter(updates.iter().flat_map(Touch::all_of));
        self.run(Thread::Writer, |database| {
            let applied = database.write(parents, |tree| tree.apply(updates));
            // A commit that failed may have been applied too.
            database.touches.note(touches);
            applied
        })
        .await
    }

    async fn fence(&self, id: Id) -> Result<()> {
        let fence = move |database: &Database| {
            database.write(vec![Parent::Game(id)], |tree| tree.fence(id))
        };
        self.run(Thread::Writer, fence).await
    }

    async fn version(&self, id: Id) -> Result<Option<u64>> {
        self.read(move |tree| Ok(tree.entry(id)?.map(|entry| entry.version))).await
    }

    async fn head(&self, id: Id) -> Result<Option<(Owner, Vec<u8>)>> {
        self.read(move |tree| Ok(tree.entry(id)?.map(|entry| (entry.owner, entry.head)))).await
    }

    async fn load(&self, id: Id) -> Result<Option<Record>> {
        self.run(self.rest, move |database| database.read(|tree| database.load(tree, id))).await
    }

    async fn heads(&self, owner: Owner) -> Result<Vec<(Id, Vec<u8>)>> {
        self.read(move |tree| tree.heads(owner)).await
    }

    async fn owned(&self, owner: Owner) -> Result<Vec<Id>> {
        self.read(move |tree| tree.owned(owner)).await
    }

    async fn listings(
        &self,
        owner: Owner,
        ids: Vec<Id>,
        prefixes: Prefixes,
    ) -> Result<Vec<Listing>> {
        self.read(move |tree| tree.listings(owner, &ids, prefixes)).await
    }

    async fn touched_since(&self, cursor: Option<u64>) -> Touched {
        self.database.touches.since(cursor)
    }

    async fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        self.read(move |tree| tree.ids(keys::HEADS, after, limit)).await
    }

    async fn groups(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        self.read(move |tree| tree.ids(keys::GROUPS, after, limit)).await
    }

    async fn current(&self, channel: Id) -> Result<Option<Id>> {
        self.read(move |tree| tree.current(channel)).await
    }

    async fn attachments(
        &self,
        parent: Parent,
        from: Vec<u8>,
        limit: usize,
    ) -> Result<Vec<Attachment>> {
        self.read(move |tree| tree.attachments(parent, &from, limit)).await
    }

    fn is_read_only(&self) -> bool {
        self.database.is_read_only()
    }

    fn repair(&self) -> Option<Repair> {
        self.database.repair()
    }

    fn dismiss_repair(&self) -> Result<()> {
        self.database.dismiss_repair()
    }

    async fn maintain(&self) {
        let AutoBackups::Every(every) = self.database.auto_backups else {
            return std::future::pending().await;
        };
        let mut took = Duration::ZERO;
        loop {
            tokio::time::sleep(every.max(took * PAUSE_TO_WORK)).await;
            let (started, database) = (Instant::now(), self.database.clone());
            if tokio::task::spawn_blocking(move || database.back_up()).await.is_err() {
                return;
            }
            took = started.elapsed();
        }
    }

    async fn close(&self) {
        // A panic has been printed, and leaves the folder as a crash would.
        let _ = self
            .run(self.rest, |database| {
                database.close();
                Ok(())
            })
            .await;
    }
}

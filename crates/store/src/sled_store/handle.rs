//! The store as async code uses it. All work on the database goes to other threads.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    sync::{Arc, mpsc},
    time::{Duration, Instant},
};

use async_trait::async_trait;
use tilefold_protocol::{Id, Key, Owner, Repair};

use super::{
    auto_backup::{self, AutoBackups},
    database::Database,
    fault::Attempt,
    folder::{self, LAST_COMMIT},
    keys, opening,
    tree::Tree,
};
use crate::{
    cluster::Cluster,
    error::{Error, Result},
    game::GameBytes,
    listing::{Listing, Prefixes},
    record::{Parent, RawRecord},
    store::{NameRange, RecordCount, Store},
    touches::{Touch, Touched},
    update::Update,
};

/// The pause after a backup is at least this many times as long as the backup took.
const PAUSE_TO_WORK: u32 = 50;

/// After this long without a commit, `last-commit` is synced.
const IDLE: Duration = Duration::from_millis(500);

/// Dropping it does what [`Sled::close`] does.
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

/// The writer's thread, which ends with the store.
fn keep_writing(jobs: &mpsc::Receiver<Job>, last_commit: &Path) {
    while let Ok(first) = jobs.recv() {
        for job in [first].into_iter().chain(std::iter::from_fn(|| jobs.recv_timeout(IDLE).ok())) {
            let _ = catch_unwind(AssertUnwindSafe(|| {
                job();
                free_replaced_pages();
            }));
        }
        // If this fails, the mark on disk is some commits behind, which is safe.
        let _ = folder::sync(last_commit);
    }
}

impl Sled {
    /// Opens or creates the store in `folder`, and repairs it if need be. It blocks meanwhile.
    pub fn open(folder: &Path, auto_backups: AutoBackups) -> Result<Sled> {
        let database = Arc::new(Database::open(folder, auto_backups)?);
        let ((writer, jobs), last_commit) = (mpsc::channel(), folder.join(LAST_COMMIT));
        std::thread::spawn(move || keep_writing(&jobs, &last_commit));
        Ok(Sled { database, writer, rest: Thread::Pooled })
    }

    /// For a bulk load: does all work on one thread. The allocator keeps freed memory for each
    /// thread, so work that moves between threads would take several times as much.
    pub fn on_one_thread(self) -> Sled {
        Sled { rest: Thread::Writer, ..self }
    }

    /// What [`Sled::repair`] would give, without opening the folder.
    pub fn last_repair(folder: &Path) -> Option<Repair> {
        opening::read_report(folder)
    }

    /// The local key, as the newest automatic backup that has one gives it.
    pub fn backed_up_key(&self) -> Option<Key> {
        let database = self.database.current().ok()?.identity.database;
        let mut backups = auto_backup::list(&self.database.folder).ok()?;
        backups.retain(|backup| backup.database.is_none_or(|id| id == database));
        backups.into_iter().find_map(|backup| backup.key)
    }

    /// Puts the local key into automatic backups, since the games are of no use without it.
    pub fn back_up_key(&self, key: &Key) {
        *self.database.backup_key.lock() = Some(key.clone());
    }

    /// Whether writes are refused for now, as on a full disk.
    pub fn is_read_only(&self) -> bool {
        self.database.is_read_only()
    }

    /// The last repair, until it is dismissed.
    pub fn repair(&self) -> Option<Repair> {
        self.database.repair()
    }

    pub fn dismiss_repair(&self) -> Result<()> {
        self.database.dismiss_repair()
    }

    /// Makes the automatic backups, for as long as the store is served.
    pub async fn keep_backing_up(&self) {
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

    /// Makes a last backup, and gives up the folder.
    pub async fn close(&self) {
        // A panic has been printed, and leaves the folder as a crash would.
        let _ = self
            .run(self.rest, |database| {
                database.close();
                Ok(())
            })
            .await;
    }

    async fn run<T: Send + 'static>(
        &self,
        thread: Thread,
        work: impl FnOnce(&Database) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let database = self.database.clone();
        let (sender, result) = tokio::sync::oneshot::channel();
        let job = move || {
            let done = work(&database).map_err(|error| match error {
                Error::Failed(why) if database.is_read_only() => Error::ReadOnly(why),
                error => error,
            });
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

    async fn query<T: Send + 'static>(
        &self,
        read: impl Fn(&Tree) -> Attempt<T> + Send + 'static,
    ) -> Result<T> {
        self.run(self.rest, |database| database.read(read)).await
    }
}

#[async_trait]
impl Store for Sled {
    async fn commit(&self, updates: Vec<Update>) -> Result<Vec<bool>> {
        self.run(Thread::Writer, move |database| {
            let parents = updates.iter().flat_map(Update::parents).collect();
            let accepted = database.write(parents, |tree| tree.apply(&updates));
            // A commit that failed may have been applied too.
            database.touches.note(updates.iter().flat_map(Touch::all_of));
            accepted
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
        self.query(move |tree| Ok(tree.head(id)?.map(|stored| stored.version))).await
    }

    async fn head(&self, id: Id) -> Result<Option<(Owner, Vec<u8>)>> {
        self.query(move |tree| Ok(tree.head(id)?.map(|stored| (stored.owner, stored.head)))).await
    }

    async fn load(&self, id: Id) -> Result<Option<GameBytes>> {
        self.run(self.rest, move |database| database.read(|tree| database.load(tree, id))).await
    }

    async fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        self.query(move |tree| tree.ids(keys::HEADS, after, limit)).await
    }

    async fn groups(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        self.query(move |tree| tree.ids(keys::GROUPS, after, limit)).await
    }

    async fn owned(&self, owner: Owner) -> Result<Vec<Id>> {
        self.query(move |tree| tree.owned(owner)).await
    }

    async fn listings(&self, ids: Vec<Id>, prefixes: Prefixes) -> Result<Vec<Listing>> {
        self.query(move |tree| tree.listings(&ids, prefixes)).await
    }

    async fn records(&self, parent: Parent, names: NameRange) -> Result<Vec<RawRecord>> {
        self.query(move |tree| tree.records(parent, &names)).await
    }

    async fn count_records(&self, parents: Vec<Parent>) -> Result<RecordCount> {
        self.query(move |tree| tree.count_records(&parents)).await
    }

    async fn touched_since(&self, cursor: Option<u64>) -> Touched {
        self.database.touches.since(cursor)
    }

    fn cluster(&self) -> Option<Cluster> {
        None
    }
}

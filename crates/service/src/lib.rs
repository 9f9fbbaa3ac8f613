//! Live games: one writer each, saving and broadcasting. It knows nothing of HTTP or sockets.
//!
//! A game in memory is a `Room`. A command changes it and sends its frame at once, and the saver
//! then writes all changed rooms in one commit. If a commit fails, its rooms are thrown away: their
//! players still hold every unsaved command, and send them again when they rejoin.

mod analyses;
mod catching_up;
mod channels;
mod deleted;
mod games;
mod health;
mod housekeeping;
mod import;
mod labels;
mod library;
mod lines;
mod lobby;
mod memory;
mod metrics;
mod notes;
mod offload;
mod outbox;
mod play;
mod priority;
mod quota;
mod races;
mod reading;
mod rights;
mod room;
mod rooms;
mod saver;
mod scrub;
mod session;
mod standing;
mod study;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

pub use channels::Following;
use jiff::Timestamp;
pub use memory::DEFAULT_MEMORY_BYTES;
pub use metrics::Metrics;
pub use offload::on_a_thread;
pub use outbox::Delivery;
use parking_lot::Mutex;
pub use quota::DEFAULT_QUOTA_BYTES;
pub use races::Spectator;
pub use session::Session;
use tilefold_protocol::{Code, Id, Owner, Reason, Refusal};
use tilefold_store::Store;
use tokio::{
    sync::{Semaphore, mpsc, watch},
    task::JoinSet,
};

use crate::{
    catching_up::CatchUp,
    channels::Channels,
    library::Libraries,
    lobby::Remote,
    memory::Memory,
    offload::{is_brief, offload},
    quota::Quota,
    races::Races,
    rooms::Slot,
    saver::Saver,
};

pub type Result<T> = std::result::Result<T, Refusal>;

/// Tells the time of day, which races start and end by.
pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

/// How long a commit may take before players are told that the disk is failing.
const SAVE_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Service {
    store: Arc<dyn Store>,
    rooms: Mutex<BTreeMap<Id, Slot>>,
    memory: Memory,
    quota: Mutex<Quota>,
    libraries: Mutex<Libraries>,
    undeleting: [tokio::sync::Mutex<()>; deleted::TURNS],
    saver: Saver,
    catch_ups: mpsc::UnboundedSender<CatchUp>,
    /// A permit for each [`Service::read`] under way. Half of the cores are left to live games.
    readers: Arc<Semaphore>,
    remote: Mutex<Remote>,
    channels: Channels,
    races: Races,
    clock: Clock,
    tasks: Mutex<JoinSet<()>>,
    failure: watch::Sender<Option<String>>,
    pub metrics: Metrics,
}

impl Service {
    /// Starts the background tasks, which run until [`Service::stop`].
    pub fn start(store: Arc<dyn Store>) -> Arc<Service> {
        Service::start_with_clock(store, Arc::new(Timestamp::now))
    }

    pub fn start_with_clock(store: Arc<dyn Store>, clock: Clock) -> Arc<Service> {
        let ((saver, jobs), (races, loaded)) = (Saver::new(), Races::new());
        let (catch_ups, behind) = mpsc::unbounded_channel();
        let service = Arc::new(Service {
            store,
            rooms: Mutex::default(),
            memory: Memory::default(),
            quota: Mutex::default(),
            libraries: Mutex::default(),
            undeleting: Default::default(),
            failure: watch::Sender::new(None),
            saver,
            catch_ups,
            readers: Arc::new(Semaphore::new(cores().div_ceil(2))),
            remote: Mutex::default(),
            channels: Channels::default(),
            races,
            clock,
            tasks: Mutex::default(),
            metrics: Metrics::default(),
        });
        let store = service.store.clone();
        let (feed, board) = store.cluster();
        service.supervise("saves games", service.clone().keep_saving(jobs));
        service.supervise("tends rooms", service.clone().keep_house());
        service.supervise("publishes presence", service.clone().keep_publishing(board));
        service.supervise("follows other servers", service.clone().keep_following(feed));
        service.supervise("catches up", service.clone().keep_catching_up(behind));
        service.supervise("tells followers", service.clone().keep_telling_followers());
        service.supervise("sweeps", service.clone().keep_sweeping());
        service.supervise("runs races", service.clone().keep_racing(loaded));
        service.supervise("maintains the store", async move { store.maintain().await });
        service
    }

    /// Bounds the memory of loaded games, in place of [`DEFAULT_MEMORY_BYTES`].
    pub fn set_memory_limit(&self, bytes: usize) {
        self.memory.set_limit(bytes);
    }

    /// Bounds the disk that one key's games take. There is no bound until this is called.
    pub fn set_quota(&self, bytes: Option<u64>) {
        self.quota.lock().limit = bytes;
    }

    /// Names the one owner who has no quota.
    pub fn exempt_from_quota(&self, owner: Option<Owner>) {
        self.quota.lock().exempt = owner;
    }

    fn now(&self) -> Timestamp {
        (self.clock)()
    }

    pub fn store(&self) -> &Arc<dyn Store> {
        &self.store
    }

    /// Waits until every change so far is saved, or has failed to be.
    pub async fn flush(&self) {
        let waits = self.open_rooms().into_iter().map(|room| async move {
            let ticket = room.lock().ticket();
            room.saved(ticket).await
        });
        futures_util::future::join_all(waits).await;
    }

    /// Stops at once, as a crash would. Call [`Service::flush`] first.
    pub async fn stop(&self) {
        let mut tasks = std::mem::take(&mut *self.tasks.lock());
        tasks.shutdown().await;
        for room in self.open_rooms() {
            self.close(
                &room,
                Code::Storage.because("the server is stopping").with(Reason::Stopping),
            );
        }
    }
}

fn not_found(id: Id) -> Refusal {
    Code::NotFound.because(format!("there is no game {id}")).with(Reason::NoGame)
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

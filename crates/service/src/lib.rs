//! Live games: one writer each, saving and broadcasting. It knows nothing of HTTP or sockets.
//!
//! A game in memory is a `Room`. A command changes it and sends its frame at once, and the saver
//! then writes all changed rooms in one commit. If a commit fails, its rooms are thrown away: their
//! players still hold every unsaved command, and send them again when they rejoin.

mod games;
mod housekeeping;
mod import;
mod library;
mod metrics;
mod outbox;
mod play;
mod room;
mod rooms;
mod saver;
mod scrub;
mod session;

use std::{
    collections::BTreeMap,
    sync::{Arc, atomic::AtomicUsize},
    time::Duration,
};

pub use metrics::Metrics;
pub use outbox::{Deliveries, Delivery};
use parking_lot::Mutex;
pub use session::Session;
use tilefold_protocol::{Code, Id, Refusal};
use tilefold_store::{Attendance, Store};
use tokio::task::JoinSet;

use crate::{rooms::Slot, saver::Saver};

pub type Result<T> = std::result::Result<T, Refusal>;

/// How long a commit may take before players are told that the disk is failing.
const SAVE_PATIENCE: Duration = Duration::from_secs(10);

/// Moves in memory, at about 10 bytes each. From half of this on, unused games leave at once.
const MAX_HELD_MOVES: usize = 100_000_000;

pub struct Service {
    store: Arc<dyn Store>,
    rooms: Mutex<BTreeMap<Id, Slot>>,
    /// The moves in all rooms: counted on a timer, and raised by each load in between.
    held_moves: AtomicUsize,
    saver: Saver,
    /// Who is connected on other servers, as of the last exchange.
    elsewhere: Mutex<BTreeMap<Id, Attendance>>,
    tasks: Mutex<JoinSet<()>>,
    pub metrics: Metrics,
}

impl Service {
    /// Starts the background tasks, which run until [`Service::stop`].
    pub fn start(store: Arc<dyn Store>) -> Arc<Service> {
        let (saver, jobs) = Saver::new();
        let service = Arc::new(Service {
            store,
            rooms: Mutex::default(),
            held_moves: AtomicUsize::new(0),
            saver,
            elsewhere: Mutex::default(),
            tasks: Mutex::default(),
            metrics: Metrics::default(),
        });
        let mut tasks = service.tasks.lock();
        tasks.spawn(service.clone().keep_saving(jobs));
        tasks.spawn(service.clone().keep_house());
        tasks.spawn(service.clone().keep_exchanging());
        tasks.spawn(service.clone().keep_following());
        drop(tasks);
        service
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
            self.close(&room, Code::Storage.because("the server is stopping"));
        }
    }
}

fn refusal(error: tilefold_store::Error) -> Refusal {
    tracing::error!("{error}");
    match error {
        tilefold_store::Error::Damaged(..) => Code::Damaged.because(error),
        _ => Code::Storage.because(error),
    }
}

fn not_found(id: Id) -> Refusal {
    Code::NotFound.because(format!("there is no game {id}"))
}

fn not_yours() -> Refusal {
    Code::NotYours.because("only the key that made this game can change it")
}

/// Runs work on `size` moves or games, away from the threads that serve live games if it is much.
async fn offload<T: Send + 'static>(size: usize, work: impl FnOnce() -> T + Send + 'static) -> T {
    if size <= 512 {
        return work();
    }
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) => std::panic::resume_unwind(error.into_panic()),
    }
}

//! Starting and stopping, and changing games and records durably.

use std::{sync::Arc, time::Duration};

use futures_util::future::join_all;
use tilefold_protocol::{Code, Id, Reason, Refusal};
use tilefold_store::{Cluster, Store, Update};
use tokio::{sync::Semaphore, time::Instant};

use crate::{
    catching_up::CatchingUp,
    channels::ChangedChannels,
    error::Result,
    health::Health,
    housekeeping::keep_house,
    memory::Memory,
    metrics::Metrics,
    presence::Presence,
    referee::Referees,
    room::{Outcome, Room, RoomState},
    rooms::Rooms,
    save_queue::SaveQueue,
    saver::Saver,
};

/// How often a change to a game is tried while other servers keep writing first.
const ATTEMPTS: usize = 5;

/// How long a transaction is tried. Each refusal means that another one has succeeded.
const TRANSACTION_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Live {
    pub store: Arc<dyn Store>,
    pub rooms: Arc<Rooms>,
    pub presence: Arc<Presence>,
    pub changed_channels: Arc<ChangedChannels>,
    pub health: Arc<Health>,
    pub metrics: Arc<Metrics>,
    pub(crate) save_queue: SaveQueue,
    /// A permit for each [`Live::read`] under way. Half of the cores are left to live games.
    pub(crate) readers: Arc<Semaphore>,
}

fn contended() -> Refusal {
    Code::Storage.because("others keep changing the same thing: try again").with(Reason::ServerBusy)
}

impl Live {
    /// Starts the background tasks, which run until [`Live::stop`].
    pub fn start(store: Arc<dyn Store>, referees: Arc<dyn Referees>, memory: Memory) -> Arc<Live> {
        let (health, metrics) = (Arc::<Health>::default(), Arc::<Metrics>::default());
        let changed_channels = Arc::<ChangedChannels>::default();
        let rooms = Arc::new(Rooms::new(store.clone(), referees, metrics.clone(), memory));
        let presence = Arc::new(Presence::new(rooms.clone()));
        let (save_queue, saves) = SaveQueue::new();
        let (catching_up, catch_ups) = CatchingUp::new(rooms.clone(), save_queue.clone());
        let saver = Saver {
            store: store.clone(),
            rooms: rooms.clone(),
            catching_up: catching_up.clone(),
            changed_channels: changed_channels.clone(),
            metrics: metrics.clone(),
        };
        health.supervise("saves games", saver.keep_saving(saves));
        health.supervise("catches up", catching_up.clone().keep_catching_up(catch_ups));
        health
            .supervise("tends rooms", keep_house(rooms.clone(), presence.clone(), metrics.clone()));
        if let Some(Cluster { feed, board }) = store.cluster() {
            let publishing = presence.clone().keep_publishing(board, health.clone());
            health.supervise("publishes presence", publishing);
            health.supervise(
                "follows other servers",
                catching_up.keep_following(feed, presence.clone()),
            );
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let readers = Arc::new(Semaphore::new(cores.div_ceil(2)));
        Arc::new(Live {
            store,
            rooms,
            presence,
            changed_channels,
            health,
            metrics,
            save_queue,
            readers,
        })
    }

    /// Whether the update was accepted, once it is on disk. It shares a commit with live games.
    pub async fn commit(&self, update: Update) -> Result<bool> {
        Ok(update.is_empty() || self.save_queue.commit(update).await?)
    }

    /// Commits the update that `plan` makes, and returns the value beside it. If the store refuses
    /// the update, because what `plan` read has changed, `plan` runs again.
    pub async fn transact<T, F>(&self, mut plan: impl FnMut() -> F) -> Result<T>
    where
        F: Future<Output = Result<(Update, T)>>,
    {
        let started = Instant::now();
        while started.elapsed() < TRANSACTION_TIMEOUT {
            let (update, value) = plan().await?;
            if self.commit(update).await? {
                return Ok(value);
            }
        }
        Err(contended())
    }

    /// Makes a change to a game and waits until it is on disk. If another server writes first, that
    /// server is fenced off, and `change` runs again on the game as it was left.
    pub async fn change<T>(
        &self,
        id: Id,
        mut change: impl FnMut(&mut RoomState) -> Result<T>,
    ) -> Result<(Arc<Room>, T)> {
        for _ in 0..ATTEMPTS {
            let room = self.rooms.get(id).await?;
            let (result, ticket) = {
                let mut state = room.lock();
                let result = change(&mut state)?;
                self.save_queue.enqueue_if(&state.changed(), &room);
                (result, state.ticket())
            };
            match room.saved(ticket).await {
                Outcome::Saved => return Ok((room, result)),
                Outcome::Failed(why) => return Err(why),
                Outcome::Overtaken => {
                    self.store.fence(id).await?;
                    self.rooms.reload(&room).await?;
                }
            }
        }
        Err(contended())
    }

    /// Waits until every change so far is saved, or has failed to be.
    pub async fn flush(&self) {
        join_all(self.rooms.all_open().iter().map(|room| room.flush())).await;
    }

    /// Stops at once, as a crash would. Call [`Live::flush`] first.
    pub async fn stop(&self) {
        self.health.stop_tasks().await;
        let why = Code::Storage.because("the server is stopping").with(Reason::Stopping);
        self.rooms.all_open().iter().for_each(|room| self.rooms.close(room, why.clone()));
    }
}

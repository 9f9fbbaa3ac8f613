//! Group commit. Whatever changes while one commit is on its way to disk goes into the next, so all
//! games share each sync.

use std::{collections::BTreeSet, sync::Arc};

use tilefold_protocol::{Code, Id};
use tilefold_store::Write;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot},
    time::{Instant, timeout},
};

use crate::{
    Result, SAVE_PATIENCE, Service,
    room::{Room, RoomState},
};

/// A write takes one place, and one more for each chunk. The longest game needs 19,533.
const PLACES: usize = 32_768;

pub enum Job {
    Room(Arc<Room>),
    /// A write for a game that has no room: a new one, or a deleted one.
    Write(Write, oneshot::Sender<Result<bool>>, OwnedSemaphorePermit),
}

/// The queue holds a room at most once, and other writes up to [`PLACES`].
pub struct Saver {
    jobs: mpsc::UnboundedSender<Job>,
    places: Arc<Semaphore>,
}

impl Saver {
    pub fn new() -> (Saver, mpsc::UnboundedReceiver<Job>) {
        let (jobs, receiver) = mpsc::unbounded_channel();
        (Saver { jobs, places: Arc::new(Semaphore::new(PLACES)) }, receiver)
    }

    pub fn queue(&self, room: &Arc<Room>, state: &mut RoomState) {
        if state.needs_queueing() {
            // It fails only once the service has stopped, which closes every room.
            let _ = self.jobs.send(Job::Room(room.clone()));
        }
    }

    /// Whether the write was applied, once it is on disk.
    pub async fn write(&self, write: Write) -> Result<bool> {
        let chunks = write.contents.as_ref().map_or(0, |contents| contents.chunk_count);
        let answer = async {
            let place = self.places.clone().acquire_many_owned(1 + chunks).await.ok()?;
            let (sender, receiver) = oneshot::channel();
            self.jobs.send(Job::Write(write, sender, place)).ok()?;
            receiver.await.ok()
        };
        let answer = timeout(SAVE_PATIENCE * 3, answer).await.ok().flatten();
        answer.unwrap_or_else(|| Err(Code::Storage.because("storage is not answering")))
    }
}

/// Who is told how a write went.
enum Waiter {
    Room(Arc<Room>),
    Request(oneshot::Sender<Result<bool>>),
}

impl Service {
    pub(crate) async fn keep_saving(self: Arc<Self>, mut queue: mpsc::UnboundedReceiver<Job>) {
        let mut jobs = Vec::new();
        while !jobs.is_empty() || queue.recv_many(&mut jobs, usize::MAX).await > 0 {
            let (mut writes, mut waiters) = (Vec::new(), Vec::new());
            // A commit has one write for a game. A second stays for the next round.
            let mut seen = BTreeSet::<Id>::new();
            let first_for_its_game = |job: &mut Job| match job {
                Job::Room(room) => seen.insert(room.id),
                Job::Write(write, ..) => seen.insert(write.id),
            };
            for job in jobs.extract_if(.., first_for_its_game) {
                let (write, waiter) = match job {
                    Job::Room(room) => (room.clone().lock().take_write(), Waiter::Room(room)),
                    // A request that has given up was told that nothing happened.
                    Job::Write(write, sender, _place) => {
                        ((!sender.is_closed()).then_some(write), Waiter::Request(sender))
                    }
                };
                if let Some(write) = write {
                    writes.push(write);
                    waiters.push(waiter);
                }
            }
            if !writes.is_empty() {
                self.commit(writes, waiters).await;
            }
        }
    }

    async fn commit(&self, writes: Vec<Write>, waiters: Vec<Waiter>) {
        let started = Instant::now();
        let applied = self.store.commit(writes).await.map_err(|why| self.refusal(why));
        self.metrics.sync_seconds.observe(started.elapsed().as_secs_f64());
        let (mut confirmed, mut overtaken) = (Vec::new(), Vec::new());
        for (index, waiter) in waiters.into_iter().enumerate() {
            match (waiter, applied.as_ref().map(|applied| applied[index]).map_err(Clone::clone)) {
                (Waiter::Request(sender), result) => drop(sender.send(result)),
                (Waiter::Room(room), Ok(true)) => {
                    room.lock().confirm_write();
                    confirmed.push(room);
                }
                (Waiter::Room(room), Ok(false)) => overtaken.push(room),
                (Waiter::Room(room), Err(why)) => self.close(&room, why),
            }
        }
        for room in &overtaken {
            match self.load(room.id).await {
                Ok(stored) => room.lock().replace(stored),
                Err(why) => self.close(room, why),
            }
        }
        for room in confirmed.iter().chain(&overtaken) {
            if room.lock().news_waits {
                self.look_into_news(room).await;
            }
        }
    }
}

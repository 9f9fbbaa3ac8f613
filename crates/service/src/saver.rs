//! Group commit. Whatever changes while one commit is on its way to disk goes into the next, so all
//! games share each sync.

use std::{collections::BTreeSet, sync::Arc};

use tilefold_protocol::{Code, Id, Reason};
use tilefold_store::Update;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot},
    time::{Instant, timeout},
};

use crate::{
    Result, SAVE_TIMEOUT, Service,
    catching_up::CatchUp,
    channels::Pointers,
    room::{Effects, Room},
};

/// A write takes one permit, and one more for each chunk. The longest game needs 19,533.
const PERMITS: usize = 32_768;

pub enum Job {
    Room(Arc<Room>),
    /// A write for a game that has no room: a new one, or a deleted one. Or attachments alone.
    Write(Update, oneshot::Sender<Result<bool>>, OwnedSemaphorePermit),
}

/// The queue holds a room at most once, and other writes up to [`PERMITS`].
pub struct Saver {
    jobs: mpsc::UnboundedSender<Job>,
    permits: Arc<Semaphore>,
}

impl Saver {
    pub fn new() -> (Saver, mpsc::UnboundedReceiver<Job>) {
        let (jobs, receiver) = mpsc::unbounded_channel();
        (Saver { jobs, permits: Arc::new(Semaphore::new(PERMITS)) }, receiver)
    }

    pub fn enqueue_if(&self, effects: &Effects, room: &Arc<Room>) {
        if effects.enqueue {
            // It fails only once the service has stopped, which closes every room.
            let _ = self.jobs.send(Job::Room(room.clone()));
        }
    }

    /// Whether the write was applied, once it is on disk.
    pub async fn write(&self, write: impl Into<Update>) -> Result<bool> {
        let write: Update = write.into();
        let chunks: u32 =
            write.write.iter().flat_map(|it| &it.contents).map(|it| it.chunk_count).sum();
        let answer = async {
            let permit = self.permits.clone().acquire_many_owned(1 + chunks).await.ok()?;
            let (sender, receiver) = oneshot::channel();
            self.jobs.send(Job::Write(write, sender, permit)).ok()?;
            receiver.await.ok()
        };
        let answer = timeout(SAVE_TIMEOUT * 3, answer).await.ok().flatten();
        answer.unwrap_or_else(|| {
            Err(Code::Storage.because("storage is not answering").with(Reason::StorageFailing))
        })
    }
}

/// Who is told how a write went.
enum Waiter {
    Room(Arc<Room>),
    Request(oneshot::Sender<Result<bool>>),
}

impl Service {
    pub(crate) async fn keep_saving(self: Arc<Self>, mut queue: mpsc::UnboundedReceiver<Job>) {
        let (mut jobs, mut pointers) = (Vec::new(), Pointers::default());
        while !jobs.is_empty() || queue.recv_many(&mut jobs, usize::MAX).await > 0 {
            let (mut writes, mut waiters) = (Vec::new(), Vec::new());
            // A commit has one write for a game. A second stays for the next round.
            let mut seen = BTreeSet::<Id>::new();
            let first_for_its_game = |job: &mut Job| match job {
                Job::Room(room) => seen.insert(room.id),
                Job::Write(update, ..) => {
                    update.write.as_ref().is_none_or(|write| seen.insert(write.id))
                }
            };
            for job in jobs.extract_if(.., first_for_its_game) {
                let (write, waiter) = match job {
                    Job::Room(room) => (room.clone().lock().take_write(), Waiter::Room(room)),
                    // A request that timed out was told that it failed, so it must not be applied.
                    Job::Write(write, sender, _permit) => {
                        ((!sender.is_closed()).then_some(write), Waiter::Request(sender))
                    }
                };
                if let Some(write) = write {
                    writes.push(write);
                    waiters.push(waiter);
                }
            }
            if !writes.is_empty() {
                let channels = pointers.thin_out(&mut writes);
                self.commit(writes, waiters).await;
                self.channels.notify(channels);
            }
        }
    }

    async fn commit(&self, writes: Vec<Update>, waiters: Vec<Waiter>) {
        let started = Instant::now();
        let applied = self.store.update(writes).await.map_err(|why| self.refusal(why));
        self.metrics.sync_seconds.observe(started.elapsed().as_secs_f64());
        for (index, waiter) in waiters.into_iter().enumerate() {
            match (waiter, applied.as_ref().map(|applied| applied[index]).map_err(Clone::clone)) {
                (Waiter::Request(sender), result) => drop(sender.send(result)),
                (Waiter::Room(room), Ok(true)) => {
                    let effects = room.lock().committed();
                    self.carry_out(&effects, &room);
                }
                (Waiter::Room(room), Ok(false)) => self.catch_up_soon(CatchUp::Conflict(room)),
                (Waiter::Room(room), Err(why)) => self.close(&room, why),
            }
        }
    }

    /// Does what the end of a write calls for.
    pub(crate) fn carry_out(&self, effects: &Effects, room: &Arc<Room>) {
        self.saver.enqueue_if(effects, room);
        if effects.recheck {
            self.hear(room, None);
        }
    }
}

//! What waits for the saver.

use std::sync::Arc;

use tilefold_protocol::{Code, Reason};
use tilefold_store::Update;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot},
    time::timeout,
};

use crate::{
    error::Result,
    room::{Effects, Room, SAVE_TIMEOUT},
};

/// An update takes one permit, and one more for each KiB. So at most 64 MiB wait.
const PERMITS: u32 = 65_536;

pub enum Job {
    Room(Arc<Room>),
    /// Anything but the commands of a room: a new game, a deletion, records.
    Update(Box<Update>, oneshot::Sender<Result<bool>>, OwnedSemaphorePermit),
}

/// It holds a room at most once, and other updates up to [`PERMITS`].
#[derive(Clone)]
pub struct SaveQueue {
    jobs: mpsc::UnboundedSender<Job>,
    permits: Arc<Semaphore>,
}

impl SaveQueue {
    pub fn new() -> (SaveQueue, mpsc::UnboundedReceiver<Job>) {
        let (jobs, receiver) = mpsc::unbounded_channel();
        (SaveQueue { jobs, permits: Arc::new(Semaphore::new(PERMITS as usize)) }, receiver)
    }

    pub fn enqueue_if(&self, effects: &Effects, room: &Arc<Room>) {
        if effects.enqueue {
            // It fails only once the server has stopped, which closes every room.
            let _ = self.jobs.send(Job::Room(room.clone()));
        }
    }

    /// Whether the update was accepted, once it is on disk.
    pub async fn commit(&self, update: Update) -> Result<bool> {
        let permits = (1 + update.bytes() / 1024).min(PERMITS.into()) as u32;
        let answer = async {
            let permit = self.permits.clone().acquire_many_owned(permits).await.ok()?;
            let (sender, receiver) = oneshot::channel();
            self.jobs.send(Job::Update(update.into(), sender, permit)).ok()?;
            receiver.await.ok()
        };
        let answer = timeout(SAVE_TIMEOUT * 3, answer).await.ok().flatten();
        answer.unwrap_or_else(|| {
            Err(Code::Storage.because("storage is not answering").with(Reason::StorageFailing))
        })
    }
}

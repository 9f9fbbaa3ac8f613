//! Group commit. Whatever changes while one commit is on its way to disk goes into the next, so all
//! games share each sync.

use std::{collections::BTreeSet, sync::Arc};

use tilefold_protocol::{Code, Id};
use tilefold_store::Write;
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, timeout},
};

use crate::{
    Result, SAVE_PATIENCE, Service, refusal,
    room::{Live, Room},
};

pub enum Job {
    Room(Arc<Room>),
    /// A write for a game that has no room: a new one, or a deleted one.
    Write(Write, oneshot::Sender<Result<bool>>),
}

/// The queue holds a room at most once, and a write only while a request waits for it.
pub struct Saver(mpsc::UnboundedSender<Job>);

impl Saver {
    pub fn new() -> (Saver, mpsc::UnboundedReceiver<Job>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Saver(sender), receiver)
    }

    pub fn queue(&self, room: &Arc<Room>, live: &mut Live) {
        if live.needs_queueing() {
            // It fails only once the service has stopped, which closes every room.
            let _ = self.0.send(Job::Room(room.clone()));
        }
    }

    /// Whether the write was applied, once it is on disk.
    pub async fn write(&self, write: Write) -> Result<bool> {
        let (sender, receiver) = oneshot::channel();
        let _ = self.0.send(Job::Write(write, sender));
        let answer = timeout(SAVE_PATIENCE * 3, receiver).await.ok().and_then(|sent| sent.ok());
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
                Job::Write(write, _) => seen.insert(write.id),
            };
            for job in jobs.extract_if(.., first_for_its_game) {
                let (write, waiter) = match job {
                    Job::Room(room) => (room.clone().lock().take_write(), Waiter::Room(room)),
                    Job::Write(write, sender) => (Some(write), Waiter::Request(sender)),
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
        let applied = self.store.commit(writes).await.map_err(refusal);
        self.metrics.sync_seconds.observe(started.elapsed().as_secs_f64());
        let mut overtaken = Vec::new();
        for (index, waiter) in waiters.into_iter().enumerate() {
            match (waiter, applied.as_ref().map(|applied| applied[index]).map_err(Clone::clone)) {
                (Waiter::Request(sender), result) => drop(sender.send(result)),
                (Waiter::Room(room), Ok(true)) => room.lock().confirm_write(),
                (Waiter::Room(room), Ok(false)) => overtaken.push(room),
                (Waiter::Room(room), Err(why)) => self.close(&room, why),
            }
        }
        for room in overtaken {
            match self.load(room.id).await {
                Ok(stored) => room.lock().replace(stored),
                Err(why) => self.close(&room, why),
            }
        }
    }
}

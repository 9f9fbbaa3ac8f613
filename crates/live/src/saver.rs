//! Group commit. Whatever changes while one commit is on its way to disk goes into the next, so all
//! games share each sync.

use std::sync::Arc;

use tilefold_protocol::{Id, Refusal};
use tilefold_store::{CommitPlan, Store, Update};
use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};

use crate::{
    catching_up::CatchingUp,
    channels::{ChangedChannels, CurrentGame, RecentPointers},
    error::Result,
    metrics::Metrics,
    room::Room,
    rooms::Rooms,
    save_queue::Job,
};

pub struct Saver {
    pub store: Arc<dyn Store>,
    pub rooms: Arc<Rooms>,
    pub catching_up: Arc<CatchingUp>,
    pub changed_channels: Arc<ChangedChannels>,
    pub metrics: Arc<Metrics>,
}

/// Who is told how an update went.
enum Waiter {
    Room(Arc<Room>),
    Request(oneshot::Sender<Result<bool>>),
}

#[derive(Default)]
struct Batch {
    plan: CommitPlan,
    updates: Vec<Update>,
    waiters: Vec<Waiter>,
    /// The channels that the updates point at another game.
    channels: Vec<Id>,
}

impl Batch {
    /// Takes a job, or gives it back if it has to wait for the next commit.
    fn take(&mut self, job: Job, pointers: &mut RecentPointers) -> Option<Job> {
        let (update, waiter) = match job {
            Job::Room(ref room) if self.plan.changes_game(room.id) => return Some(job),
            Job::Update(ref update, ..) if !self.plan.admits(update) => return Some(job),
            // A request that timed out was told that it failed, so it must not be applied.
            Job::Update(_, sender, _) if sender.is_closed() => return None,
            Job::Update(update, sender, _permit) => (*update, Waiter::Request(sender)),
            Job::Room(room) => {
                let (mut update, channel) = room.lock().take_write()?;
                let is_join = update.game.iter().flat_map(|it| &it.commands).all(Vec::is_empty);
                if let Some(channel) = channel.filter(|&it| pointers.is_due(it, room.id, is_join)) {
                    update.set(&CurrentGame::of(channel), Some(&CurrentGame(room.id)));
                    self.channels.push(channel);
                }
                (update, Waiter::Room(room))
            }
        };
        self.plan.add(&update);
        self.updates.push(update);
        self.waiters.push(waiter);
        None
    }
}

impl Saver {
    pub async fn keep_saving(self, mut queue: mpsc::UnboundedReceiver<Job>) {
        let (mut jobs, mut pointers) = (Vec::new(), RecentPointers::default());
        while !jobs.is_empty() || queue.recv_many(&mut jobs, usize::MAX).await > 0 {
            // Behind any jobs that had to wait come those that have arrived meanwhile.
            jobs.extend(std::iter::from_fn(|| queue.try_recv().ok()));
            pointers.forget_old();
            let mut batch = Batch::default();
            jobs = jobs.into_iter().filter_map(|job| batch.take(job, &mut pointers)).collect();
            if !batch.updates.is_empty() {
                self.commit(batch).await;
            }
        }
    }

    async fn commit(&self, Batch { updates, waiters, channels, .. }: Batch) {
        let started = Instant::now();
        let accepted = self.store.commit(updates).await.map_err(Refusal::from);
        self.metrics.sync_seconds.observe(started.elapsed().as_secs_f64());
        for (index, waiter) in waiters.into_iter().enumerate() {
            match (waiter, accepted.as_ref().map(|all| all[index]).map_err(Clone::clone)) {
                (Waiter::Request(sender), result) => drop(sender.send(result)),
                (Waiter::Room(room), Ok(true)) => {
                    let effects = room.lock().committed();
                    self.catching_up.carry_out(&effects, &room);
                }
                (Waiter::Room(room), Ok(false)) => self.catching_up.settle_soon(room),
                (Waiter::Room(room), Err(why)) => self.rooms.close(&room, why),
            }
        }
        channels.into_iter().for_each(|channel| self.changed_channels.add(channel));
    }
}

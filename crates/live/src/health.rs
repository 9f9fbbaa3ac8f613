//! Background tasks, and noticing that the server can no longer keep its promises, so that its
//! process can end.

use std::{fmt::Display, panic::AssertUnwindSafe, sync::Arc};

use futures_util::FutureExt;
use parking_lot::Mutex;
use tokio::{sync::watch, task::JoinSet};

#[derive(Default)]
pub struct Health {
    tasks: Mutex<JoinSet<()>>,
    failure: watch::Sender<Option<String>>,
}

impl Health {
    /// Runs a task that should never end. `job` completes "the task that".
    pub fn supervise(
        self: &Arc<Self>,
        job: &'static str,
        task: impl Future<Output = ()> + Send + 'static,
    ) {
        let health = self.clone();
        self.tasks.lock().spawn(async move {
            let _ = AssertUnwindSafe(task).catch_unwind().await;
            health.fail(format_args!("the task that {job} has died"));
        });
    }

    pub(crate) async fn stop_tasks(&self) {
        let mut tasks = std::mem::take(&mut *self.tasks.lock());
        tasks.shutdown().await;
    }

    /// Marks the server as broken for good. The first reason is kept.
    pub fn fail(&self, why: impl Display) {
        tracing::error!("{why}");
        self.failure.send_modify(|failure| *failure = failure.take().or(Some(why.to_string())));
    }

    pub fn failure(&self) -> Option<String> {
        self.failure.borrow().clone()
    }

    /// Waits for [`Health::failure`].
    pub async fn failed(&self) -> String {
        let _ = self.failure.subscribe().wait_for(Option::is_some).await;
        self.failure().unwrap_or_default()
    }
}

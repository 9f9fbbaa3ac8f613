//! Noticing that the service can no longer keep its promises, so that its process can end.

use std::{fmt::Display, panic::AssertUnwindSafe, sync::Arc};

use futures_util::FutureExt;
use tilefold_protocol::{Code, Reason, Refusal};

use crate::Service;

impl Service {
    /// Runs a task that should never end.
    pub(crate) fn supervise(
        self: &Arc<Self>,
        name: &'static str,
        task: impl Future<Output = ()> + Send + 'static,
    ) {
        let service = self.clone();
        self.tasks.lock().spawn(async move {
            let _ = AssertUnwindSafe(task).catch_unwind().await;
            service.fail(format_args!("the task that {name} has died"));
        });
    }

    /// Marks the service as broken for good. The first reason is kept.
    pub fn fail(&self, why: impl Display) {
        tracing::error!("{why}");
        self.failure.send_modify(|failure| *failure = failure.take().or(Some(why.to_string())));
    }

    pub fn failure(&self) -> Option<String> {
        self.failure.borrow().clone()
    }

    /// Waits for [`Service::failure`].
    pub async fn failed(&self) -> String {
        let _ = self.failure.subscribe().wait_for(Option::is_some).await;
        self.failure().unwrap_or_default()
    }

    /// A store's error as a client hears of it.
    pub(crate) fn refusal(&self, error: tilefold_store::Error) -> Refusal {
        match error {
            // No retry can help, and the balancer should send players to a newer server.
            tilefold_store::Error::Newer(_) => self.fail(&error),
            _ => tracing::error!("{error}"),
        }
        match error {
            tilefold_store::Error::Damaged(..) => {
                Code::Damaged.because(error).with(Reason::GameDamaged)
            }
            _ if self.store.is_read_only() => Code::Storage.because(error).with(Reason::ReadOnly),
            _ => Code::Storage.because(error).with(Reason::StorageFailing),
        }
    }
}

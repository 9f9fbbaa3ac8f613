//! Keeping long work off the threads that serve live games.

use std::{any::Any, panic::resume_unwind};

use tokio::task::{JoinError, JoinHandle, spawn_blocking};

use crate::{memory::LARGE_MOVES, priority::at_low_priority};

/// Work and its result are boxed, or tokio's task and std's thread would be compiled anew for
/// each of some fifty callers.
type Work = Box<dyn FnOnce() -> Done + Send>;
type Done = Box<dyn Any + Send>;

pub fn is_brief(size: usize) -> bool {
    size <= 512
}

/// Runs work on `size` moves or games. Large work goes to a blocking thread, so live games go on.
pub async fn offload<T: Send + 'static>(
    size: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> T {
    if is_brief(size) {
        return work();
    }
    run(size >= LARGE_MOVES, work).await.unwrap_or_else(|error| resume_unwind(error.into_panic()))
}

/// Runs work on a blocking thread. It fails if the work panics.
pub async fn on_a_thread<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JoinError> {
    run(false, work).await
}

async fn run<T: Send + 'static>(
    gives_way: bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JoinError> {
    let done = run_boxed(gives_way, Box::new(|| Box::new(work()))).await?;
    Ok(*done.downcast().expect("it is the result of this work"))
}

fn run_boxed(gives_way: bool, work: Work) -> JoinHandle<Done> {
    spawn_blocking(move || if gives_way { at_low_priority(work) } else { work() })
}

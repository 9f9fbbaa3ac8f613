//! Keeping long work off the threads that serve live games.

use std::panic::resume_unwind;

use tokio::task::spawn_blocking;

use crate::{memory::LARGE_MOVES, priority::at_low_priority};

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
    let work = move || if size >= LARGE_MOVES { at_low_priority(work) } else { work() };
    spawn_blocking(work).await.unwrap_or_else(|error| resume_unwind(error.into_panic()))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use crate::priority::NICENESS;

    #[tokio::test]
    async fn only_work_on_a_large_game_gives_way() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let usual = niceness();
        assert_eq!(offload(LARGE_MOVES, niceness).await, (usual + NICENESS).min(19));
        assert_eq!(offload(LARGE_MOVES - 1, niceness).await, usual);
    }
}

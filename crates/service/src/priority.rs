//! Letting live games have the cores first. Only Linux gives each thread a niceness of its own.

/// Work this nice gets a tenth of a core that others want. More would starve it on a full server.
#[cfg(target_os = "linux")]
const NICENESS: i32 = 10;

/// Runs `work` behind other threads, and waits for it.
pub fn at_low_priority<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    // A thread cannot take its priority back, so one from a pool will not do.
    let result = std::thread::scope(|scope| {
        let lowered = || {
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(NICENESS);
            work()
        };
        scope.spawn(lowered).join()
    });
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::NICENESS;
    use crate::{memory::LARGE_MOVES, offload};

    #[tokio::test]
    async fn only_work_on_a_large_game_gives_way() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let usual = niceness();
        assert_eq!(offload(LARGE_MOVES, niceness).await, (usual + NICENESS).min(19));
        assert_eq!(offload(LARGE_MOVES - 1, niceness).await, usual);
    }
}

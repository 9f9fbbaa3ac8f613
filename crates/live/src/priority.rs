//! Letting live games have the cores first. Only Linux gives each thread a niceness of its own.

/// Work this nice gets a tenth of a core that others want. More would starve it on a full server.
#[cfg(target_os = "linux")]
pub const NICENESS: i32 = 10;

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

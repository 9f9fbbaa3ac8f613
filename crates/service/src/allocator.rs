//! Having glibc's allocator give freed memory back to the system. With any other, this does nothing.

#![allow(unsafe_code)]

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// A trim holds up other allocations for some milliseconds, so it waits until games stop leaving.
const TRIM_AFTER: Duration = Duration::from_secs(2);

/// How often the gaps that smaller things have left, such as a crowd's handshakes, are returned.
const TRIM_EVERY: Duration = Duration::from_secs(30);

/// When a large game was last dropped, if there has been no trim since.
static DROPPED: Mutex<Option<Instant>> = Mutex::new(None);

/// Call it first in `main`, before there are threads.
///
/// Each time that glibc frees a large block, it raises the size from which it returns blocks to the
/// system, until each of eight arenas a core may keep 64 MiB. It then also clears by hand what it
/// would have mapped as zeros, such as sled's 20 MiB of unused histograms. Fixed limits stop both.
pub fn give_memory_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in [
        (libc::M_MMAP_THRESHOLD, 512 << 10),
        (libc::M_TRIM_THRESHOLD, 2 << 20),
        (libc::M_ARENA_MAX, crate::cores() as i32),
    ] {
        // SAFETY: it takes only numbers, and changes no block that has been handed out.
        unsafe { libc::mallopt(setting, value) };
    }
}

pub fn note_large_drop() {
    *DROPPED.lock() = Some(Instant::now());
}

/// Returns the free pages that lie between those in use. `last` is when it last did.
pub fn trim_if_due(last: &mut Instant) {
    let have_left = DROPPED.lock().take_if(|at| at.elapsed() > TRIM_AFTER).is_some();
    if have_left || last.elapsed() > TRIM_EVERY {
        *last = Instant::now();
        // SAFETY: it touches only free memory, under the allocator's own locks.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        tokio::task::spawn_blocking(|| unsafe { libc::malloc_trim(0) });
    }
}

//! The bound on the memory of loaded games. Large games are refused first, so that however many
//! of them are watched, an ordinary one still loads.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use tilefold_protocol::{Code, Reason};
use tilefold_store::StoredGame;
use tokio::{runtime::Handle, sync::Semaphore};

use crate::error::Result;

pub const DEFAULT_MEMORY_BYTES: usize = 768 << 20;

/// A move's direction twice, its time, and up to two recorded spawns.
const BYTES_PER_MOVE: usize = 14;

/// Beyond any game of 4x4. Games this long may fill only three quarters of the memory.
pub const LARGE_MOVES: usize = 100_000;

/// A game this short takes about as much as its connection, and is never refused.
const SHORT_MOVES: usize = 1000;

pub struct Memory {
    limit: usize,
    used: Arc<AtomicUsize>,
    /// While a game is read, its stored bytes are in memory too.
    pub large_loads: Semaphore,
}

/// One game's share, until it is dropped.
pub struct Reservation {
    used: Arc<AtomicUsize>,
    moves: usize,
}

/// Drops a game. Giving a large one's memory back takes milliseconds, so a blocking thread does that.
pub fn discard(stored: StoredGame) {
    if stored.head.kept >= LARGE_MOVES
        && let Ok(runtime) = Handle::try_current()
    {
        runtime.spawn_blocking(move || drop(stored));
    }
}

impl Memory {
    pub fn new(limit: usize) -> Memory {
        Memory { limit, used: Arc::default(), large_loads: Semaphore::new(1) }
    }

    /// Whether games that nobody uses should leave at once.
    pub fn is_tight(&self) -> bool {
        self.used.load(Relaxed) > self.limit / 2
    }

    /// Counts other large things, such as the coach's tables, towards the same bound. The function
    /// takes bytes and says whether they fit; a negative number gives them back. Like large games,
    /// they may fill only three quarters of the memory.
    pub fn account(&self) -> impl Fn(isize) -> bool + use<> {
        let (used, most) = (self.used.clone(), self.limit / 4 * 3);
        move |bytes| {
            let fits = |used: usize| {
                used.checked_add_signed(bytes).filter(|&total| bytes <= 0 || total <= most)
            };
            used.fetch_update(Relaxed, Relaxed, fits).is_ok()
        }
    }

    pub fn reserve(&self, moves: usize) -> Result<Reservation> {
        let (bytes, limit) = (moves * BYTES_PER_MOVE, self.limit);
        let most = match moves {
            ..=SHORT_MOVES => usize::MAX,
            LARGE_MOVES.. => limit / 4 * 3,
            _ => limit,
        };
        let fits = |used: usize| Some(used + bytes).filter(|&total| total <= most);
        self.used.fetch_update(Relaxed, Relaxed, fits).map_err(|_| {
            Code::Busy
                .because(format!(
                    "the server has no memory for a game of {moves} moves just now: try again soon"
                ))
                .with(Reason::TooLargeForMemory)
        })?;
        Ok(Reservation { used: self.used.clone(), moves })
    }
}

impl Reservation {
    /// Follows a game that is played on.
    pub fn resize(&mut self, moves: usize) {
        self.used.fetch_add(moves * BYTES_PER_MOVE, Relaxed);
        let before = std::mem::replace(&mut self.moves, moves);
        self.used.fetch_sub(before * BYTES_PER_MOVE, Relaxed);
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.resize(0);
    }
}

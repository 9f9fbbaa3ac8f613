//! What a service is told when it starts.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use jiff::Timestamp;
use tilefold_live::DEFAULT_MEMORY_BYTES;
use tilefold_protocol::{Id, Owner, random_u64};
use tilefold_rules::Seed;

/// About 40,000 games that reach 2048.
pub const DEFAULT_QUOTA_BYTES: u64 = 256 << 20;

/// Something that differs from call to call. A test puts its own in its place.
pub type Source<T> = Arc<dyn Fn() -> T + Send + Sync>;

/// Tells the time of day, which races start and end by.
pub type Clock = Source<Timestamp>;

#[derive(Clone)]
pub struct Config {
    /// The hash of the local key. That key has no quota, and no other device can remove it.
    pub local_key: Option<Owner>,
    /// The disk that one player may take.
    pub quota_bytes: Option<u64>,
    /// The memory for loaded games.
    pub memory_bytes: usize,
    pub clock: Clock,
    /// Deals new games and races.
    pub seeds: Source<Seed>,
    /// Names new games, races and links.
    pub ids: Source<Id>,
}

impl Default for Config {
    fn default() -> Config {
        Config {
            local_key: None,
            quota_bytes: Some(DEFAULT_QUOTA_BYTES),
            memory_bytes: DEFAULT_MEMORY_BYTES,
            clock: Arc::new(Timestamp::now),
            seeds: Arc::new(|| Seed(random_u64())),
            ids: Arc::new(Id::random),
        }
    }
}

/// Seeds that follow from `first`, so that a test gets the same deals in every run.
pub fn seeds_from(first: u64) -> Source<Seed> {
    let next = AtomicU64::new(first);
    // The factor spreads the counts over all 64 bits.
    Arc::new(move || Seed(next.fetch_add(1, Ordering::Relaxed).wrapping_mul(0x9e37_79b9_7f4a_7c15)))
}

impl Config {
    pub(crate) fn now(&self) -> Timestamp {
        (self.clock)()
    }

    pub(crate) fn new_seed(&self) -> Seed {
        (self.seeds)()
    }

    pub(crate) fn new_id(&self) -> Id {
        (self.ids)()
    }
}

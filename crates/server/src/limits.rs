//! How much the server takes on at once, so that nobody can crowd out live games.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tilefold_protocol::{Code, Refusal};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// New games, forks and imports from one address: a burst, and then so many a second.
const NEW_GAME_BURST: u32 = 300;
const NEW_GAMES_PER_SECOND: u32 = 5;

/// When this many addresses are remembered, those that have been quiet are forgotten.
const MAX_ADDRESSES: usize = 10_000;

#[derive(Debug, Clone)]
pub struct Limits {
    /// Whether commands and new games are limited by rate.
    pub rates: bool,
    pub connections: usize,
    /// Each may hold a 128 MiB file.
    pub uploads: usize,
    /// GIFs, web pages and analyses, which each keep a core busy.
    pub renders: usize,
    /// Hints, storyboards, and the exports that are quick to make.
    pub downloads: usize,
    pub bots: usize,
    /// How long a client may take to send its request, to join, or to take what is sent to it.
    pub patience: Duration,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            rates: true,
            connections: 20_000,
            uploads: 4,
            renders: 4,
            downloads: 16,
            bots: 8,
            patience: Duration::from_secs(20),
        }
    }
}

/// A number of places for one kind of work.
pub struct Quota {
    places: Arc<Semaphore>,
    limit: usize,
    what: &'static str,
}

impl Quota {
    fn new(limit: usize, what: &'static str) -> Quota {
        Quota { places: Arc::new(Semaphore::new(limit)), limit, what }
    }

    /// Never waits: a full server says so at once.
    pub fn take(&self) -> Result<OwnedSemaphorePermit, Refusal> {
        self.places.clone().try_acquire_owned().map_err(|_| {
            let Quota { limit, what, .. } = self;
            Code::Busy.because(format!(
                "the server is at its limit of {limit} {what} at a time: try again soon"
            ))
        })
    }
}

pub struct Quotas {
    pub connections: Quota,
    pub uploads: Quota,
    pub renders: Quota,
    pub downloads: Quota,
    pub bots: Quota,
    new_games: Mutex<HashMap<IpAddr, Bucket>>,
}

impl Quotas {
    pub fn new(limits: &Limits) -> Quotas {
        Quotas {
            connections: Quota::new(limits.connections, "connections"),
            uploads: Quota::new(limits.uploads, "uploads"),
            renders: Quota::new(limits.renders, "renders and analyses"),
            downloads: Quota::new(limits.downloads, "downloads and hints"),
            bots: Quota::new(limits.bots, "bots"),
            new_games: Mutex::default(),
        }
    }

    pub fn new_game(&self, from: IpAddr) -> Result<(), Refusal> {
        let mut buckets = self.new_games.lock();
        if buckets.len() >= MAX_ADDRESSES {
            buckets.retain(|_, bucket| bucket.full_at > Instant::now());
        }
        if buckets.entry(from).or_default().take(NEW_GAMES_PER_SECOND, NEW_GAME_BURST) {
            return Ok(());
        }
        Err(Code::TooFast.because(format!(
            "the limit is {NEW_GAMES_PER_SECOND} new games a second, in bursts of {NEW_GAME_BURST}"
        )))
    }
}

/// A token bucket, kept as the time at which it will be full again.
pub struct Bucket {
    full_at: Instant,
}

impl Default for Bucket {
    fn default() -> Bucket {
        Bucket { full_at: Instant::now() }
    }
}

impl Bucket {
    pub fn take(&mut self, per_second: u32, burst: u32) -> bool {
        let (now, each) = (Instant::now(), Duration::from_secs(1) / per_second);
        let full_at = self.full_at.max(now) + each;
        let allowed = full_at <= now + each * burst;
        if allowed {
            self.full_at = full_at;
        }
        allowed
    }
}

//! How much the server takes on at once, so that nobody can crowd out live games.

use std::{net::IpAddr, num::NonZeroU32, sync::Arc, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota as Rate, RateLimiter};
use tilefold_protocol::{Code, Reason, Refusal};

use crate::permits::Pool;

/// New games, forks and imports from one address: the burst has room for a folder of replays,
/// and the rate is faster than anyone makes games by hand.
const NEW_GAME_BURST: NonZeroU32 = NonZeroU32::new(300).unwrap();
const NEW_GAMES_PER_SECOND: NonZeroU32 = NonZeroU32::new(5).unwrap();

/// When this many addresses are remembered, those that have been quiet are forgotten.
const MAX_ADDRESSES: usize = 10_000;

/// The MiB of temporary files for uploads and downloads. One key may hold half, which is room
/// for four of the largest replays.
const TRANSFER_UNITS: usize = 1024;

/// Each transfer counts as at least one unit, which also bounds the number of transfers.
pub const TRANSFER_UNIT_BYTES: usize = 1 << 20;

/// What one transfer keeps in memory. Most replays fit, and so never touch the disk.
pub const TRANSFER_MEMORY_BYTES: usize = 256 << 10;

#[derive(Debug, Clone)]
pub struct Limits {
    /// Whether commands and new games are limited by rate.
    pub rates: bool,
    pub connections: usize,
    /// Replays and pictures that have arrived and are being read. Each may hold a 128 MiB file in
    /// memory, or 50 megapixels.
    pub uploads: usize,
    /// GIFs, web pages and analyses, which each keep a core busy.
    pub renders: usize,
    /// Hints, storyboards, and the exports that are quick to make.
    pub downloads: usize,
    pub bots: usize,
    /// The timeout for a client that is silent in its request, does not join, or takes nothing.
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

/// A pool of permits for each of the [`Limits`].
pub struct Pools {
    pub connections: Arc<Pool>,
    /// Space for files on their way in or out. The pools below are for CPU work, and their permits
    /// are not held while the server waits for a client.
    pub transfers: Arc<Pool>,
    pub uploads: Arc<Pool>,
    pub renders: Arc<Pool>,
    pub downloads: Arc<Pool>,
    pub bots: Arc<Pool>,
    new_games: DefaultKeyedRateLimiter<IpAddr>,
}

impl Pools {
    pub fn new(limits: &Limits) -> Pools {
        let new_games = Rate::per_second(NEW_GAMES_PER_SECOND).allow_burst(NEW_GAME_BURST);
        Pools {
            connections: Pool::new(limits.connections, "connections"),
            transfers: Pool::new(TRANSFER_UNITS, "MiB of files in transit"),
            uploads: Pool::new(limits.uploads, "uploads"),
            renders: Pool::new(limits.renders, "renders and analyses"),
            downloads: Pool::new(limits.downloads, "downloads and hints"),
            bots: Pool::new(limits.bots, "bots"),
            new_games: RateLimiter::keyed(new_games),
        }
    }

    pub fn new_game(&self, from: IpAddr) -> Result<(), Refusal> {
        if self.new_games.len() >= MAX_ADDRESSES {
            self.new_games.retain_recent();
        }
        self.new_games.check_key(&from).map_err(|_| {
            let why = format!(
                "the limit is {NEW_GAMES_PER_SECOND} new games a second, in bursts of {NEW_GAME_BURST}"
            );
            Code::TooFast.because(why).with(Reason::TooManyNewGames)
        })
    }
}

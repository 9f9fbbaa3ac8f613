//! How much the server takes on at once, so that nobody can crowd out live games.

use std::{net::IpAddr, num::NonZeroU32, sync::Arc, time::Duration};

use governor::{DefaultKeyedRateLimiter, Quota as Rate, RateLimiter};
use tilefold_protocol::{Code, Reason, Refusal};

use crate::quota::Quota;

/// New games, forks and imports from one address: a burst that takes a folder of replays, and then
/// more a second than anyone makes by hand.
const NEW_GAME_BURST: NonZeroU32 = NonZeroU32::new(300).unwrap();
const NEW_GAMES_PER_SECOND: NonZeroU32 = NonZeroU32::new(5).unwrap();

/// When this many addresses are remembered, those that have been quiet are forgotten.
const MAX_ADDRESSES: usize = 10_000;

/// The MiB of temporary files for uploads and downloads. One key's half holds four of the largest.
const TRANSFER_UNITS: usize = 1024;

/// A transfer counts as at least one of these, which also bounds how many there are.
pub const TRANSFER_UNIT_BYTES: usize = 1 << 20;

/// What one transfer keeps in memory. Most replays fit, and so never touch the disk.
pub const TRANSFER_MEMORY_BYTES: usize = 256 << 10;

#[derive(Debug, Clone)]
pub struct Limits {
    /// Whether commands and new games are limited by rate.
    pub rates: bool,
    pub connections: usize,
    /// Replays that have arrived and are being read. Each may hold a 128 MiB file in memory.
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

pub struct Quotas {
    pub connections: Arc<Quota>,
    /// Space for files on their way in or out. The quotas below are for work, which never waits
    /// for the network.
    pub transfers: Arc<Quota>,
    pub uploads: Arc<Quota>,
    pub renders: Arc<Quota>,
    pub downloads: Arc<Quota>,
    pub bots: Arc<Quota>,
    new_games: DefaultKeyedRateLimiter<IpAddr>,
}

impl Quotas {
    pub fn new(limits: &Limits) -> Quotas {
        let new_games = Rate::per_second(NEW_GAMES_PER_SECOND).allow_burst(NEW_GAME_BURST);
        Quotas {
            connections: Quota::new(limits.connections, "connections"),
            transfers: Quota::new(TRANSFER_UNITS, "MiB of files in transit"),
            uploads: Quota::new(limits.uploads, "uploads"),
            renders: Quota::new(limits.renders, "renders and analyses"),
            downloads: Quota::new(limits.downloads, "downloads and hints"),
            bots: Quota::new(limits.bots, "bots"),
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

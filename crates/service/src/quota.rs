//! How much disk one key may take. It is counted from its library, so it is the same in every store.

use std::{collections::HashMap, time::Duration};

use tilefold_protocol::{Code, Owner, Reason, Refusal};
use tokio::time::Instant;

use crate::{Result, Service, deleted};

/// About 40,000 games that reach 2048.
pub const DEFAULT_QUOTA_BYTES: u64 = 256 << 20;

const BYTES_PER_GAME: i64 = 1024;
const BYTES_PER_MOVE: i64 = 4;

/// How long a count is trusted. Other servers' writes show only in the next.
const TRUSTED_FOR: Duration = Duration::from_secs(300);

/// The same for a count that refuses, since games may have been deleted through another server.
const REFUSAL_TRUSTED_FOR: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Quota {
    pub limit: Option<u64>,
    pub exempt: Option<Owner>,
    usage: HashMap<Owner, Usage>,
    /// The bytes in each owner's copies of deleted games, and when the first was made.
    deleted: HashMap<Owner, (i64, Instant)>,
}

struct Usage {
    bytes: i64,
    counted: Instant,
    touched: Instant,
}

pub fn game_bytes(moves: usize) -> i64 {
    BYTES_PER_GAME + move_bytes(moves as isize)
}

pub fn move_bytes(moves: isize) -> i64 {
    moves as i64 * BYTES_PER_MOVE
}

fn exceeded(code: Code, limit: u64) -> Refusal {
    code.because(format!(
        "this key's games have filled its quota of {} MiB: delete some to make room",
        limit >> 20
    ))
    .with(Reason::QuotaFull { mib: limit >> 20 })
}

impl Quota {
    /// Counts bytes that are taken or freed without asking. An error means that play must pause.
    pub fn adjust(&mut self, owner: Owner, bytes: i64) -> Result<()> {
        let (Some(usage), Some(limit)) = (self.usage.get_mut(&owner), self.limit) else {
            return Ok(());
        };
        (usage.bytes, usage.touched) = (usage.bytes + bytes, Instant::now());
        if usage.bytes > limit as i64 { Err(exceeded(Code::Storage, limit)) } else { Ok(()) }
    }

    /// Whether there is room for a copy of a deleted game. Copies have a quota of their own, since
    /// deleting must make room at once.
    pub fn keeps_deleted(&mut self, owner: Owner, bytes: i64) -> bool {
        let Some(limit) = self.limit.filter(|_| self.exempt != Some(owner)) else { return true };
        let (kept, _) = self.deleted.entry(owner).or_insert((0, Instant::now()));
        let fits = *kept + bytes <= limit as i64;
        *kept += if fits { bytes } else { 0 };
        fits
    }

    pub fn forget_idle(&mut self) {
        self.deleted.retain(|_, (_, first)| first.elapsed() < deleted::KEPT_FOR);
        self.usage.retain(|_, usage| usage.touched.elapsed() < TRUSTED_FOR);
    }
}

impl Service {
    /// Takes `bytes` of the owner's quota for a new game. With 0, it asks whether play may go on,
    /// and a refusal is then that of a full disk, which a client waits out.
    pub(crate) async fn charge(&self, owner: Owner, bytes: i64) -> Result<()> {
        let (limit, is_known) = {
            let quota = self.quota.lock();
            let Some(limit) = quota.limit.filter(|_| quota.exempt != Some(owner)) else {
                return Ok(());
            };
            let is_trusted = |usage: &Usage| {
                let fits = usage.bytes + bytes <= limit as i64;
                usage.counted.elapsed() < if fits { TRUSTED_FOR } else { REFUSAL_TRUSTED_FOR }
            };
            (limit, quota.usage.get(&owner).is_some_and(is_trusted))
        };
        if !is_known {
            let games = self.library(owner).await?.index.bytes;
            let (bytes, now) = (games + self.study_bytes(owner).await?, Instant::now());
            self.quota.lock().usage.insert(owner, Usage { bytes, counted: now, touched: now });
        }
        let mut quota = self.quota.lock();
        quota.adjust(owner, bytes).map_err(|paused| {
            let _ = quota.adjust(owner, -bytes);
            if bytes == 0 { paused } else { exceeded(Code::TooLarge, limit) }
        })
    }
}

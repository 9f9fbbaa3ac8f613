//! How much disk one player may take. What is taken is counted from the store each time.

use std::{
    collections::HashMap,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
};

use parking_lot::Mutex;
use tilefold_live::{Player, Result};
use tilefold_protocol::{Code, Owner, Reason, Refusal};
use tilefold_store::{Parent, RecordCount, Store};

use crate::{
    config::Config,
    costs::{BYTES_PER_PLAYER_RECORD, BYTES_PER_REMOVAL},
    library::indexes::Indexes,
    races::records::{bots_of, race_list_of},
};

pub struct Quota {
    store: Arc<dyn Store>,
    indexes: Arc<Indexes>,
    config: Config,
    pending: Mutex<HashMap<Owner, Weak<Pending>>>,
}

/// What one player's writes that are under way will add.
#[derive(Default)]
struct Pending {
    bytes: AtomicU64,
    /// Held from counting until the bytes are added.
    turn: tokio::sync::Mutex<()>,
}

/// Room for a write that is under way. Keep it until the write has ended.
#[derive(Default)]
pub struct Reserved(Option<(Arc<Pending>, u64)>);

impl Drop for Reserved {
    fn drop(&mut self) {
        if let Some((pending, bytes)) = &self.0 {
            pending.bytes.fetch_sub(*bytes, SeqCst);
        }
    }
}

fn exceeded(code: Code, limit: u64) -> Refusal {
    let mib = limit >> 20;
    let why =
        format!("this player's games have filled the quota of {mib} MiB: delete some to make room");
    code.because(why).with(Reason::QuotaFull { mib })
}

impl Quota {
    pub fn new(store: Arc<dyn Store>, indexes: Arc<Indexes>, config: Config) -> Quota {
        Quota { store, indexes, config, pending: Mutex::default() }
    }

    pub fn limit(&self, player: &Player) -> Option<u64> {
        self.config.quota_bytes.filter(|_| self.config.local_key != Some(player.key))
    }

    /// The player's games, the games of the bots in their races, and their own records.
    async fn used(&self, player: &Player) -> Result<u64> {
        let games = self.indexes.of(player).await?.index.bytes;
        let bots = self.indexes.of(&bots_of(player)).await?.index.bytes;
        let groups = |&owner: &Owner| [Parent::Group(owner.study()), race_list_of(owner)];
        let records = self.store.count_records(player.owners.iter().flat_map(groups).collect());
        let RecordCount { present, removed } = records.await?;
        Ok(games + bots + present * BYTES_PER_PLAYER_RECORD + removed * BYTES_PER_REMOVAL)
    }

    /// Room for a write that adds `bytes`.
    pub async fn reserve(&self, player: &Player, bytes: u64) -> Result<Reserved> {
        let Some(limit) = self.limit(player).filter(|_| bytes > 0) else {
            return Ok(Reserved(None));
        };
        let pending = {
            let mut all = self.pending.lock();
            let pending = all.get(&player.id).and_then(Weak::upgrade).unwrap_or_default();
            all.insert(player.id, Arc::downgrade(&pending));
            pending
        };
        let _turn = pending.turn.lock().await;
        // In this order, a write that ends meanwhile is counted twice, and never missed.
        if pending.bytes.load(SeqCst) + self.used(player).await? + bytes > limit {
            return Err(exceeded(Code::TooLarge, limit));
        }
        pending.bytes.fetch_add(bytes, SeqCst);
        Ok(Reserved(Some((pending.clone(), bytes))))
    }

    /// The bytes that are left for moves. The refusal is that of a full disk, which a client waits out.
    pub async fn room_to_play(&self, player: &Player) -> Result<u64> {
        let Some(limit) = self.limit(player) else { return Ok(u64::MAX) };
        limit.checked_sub(self.used(player).await?).ok_or_else(|| exceeded(Code::Storage, limit))
    }

    pub fn forget_idle(&self) {
        self.pending.lock().retain(|_, pending| pending.strong_count() > 0);
    }
}

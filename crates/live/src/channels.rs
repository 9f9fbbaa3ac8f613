//! A player's *channel* points at the game that they moved in last, or at a new one that they opened.

use std::{
    collections::{BTreeSet, HashMap},
    mem,
    time::Duration,
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tilefold_protocol::Id;
use tilefold_store::{Parent, Place, Record};
use tokio::{sync::Notify, time::Instant};

/// Another server can move a channel too, so one whose player is moving here is written this often.
const REWRITE_EVERY: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
pub struct CurrentGame(pub Id);

impl Record for CurrentGame {
    const PREFIX: &str = "current";
}

impl CurrentGame {
    pub fn of(channel: Id) -> Place<CurrentGame> {
        Place::only(Parent::Group(channel))
    }
}

/// Where moves have lately pointed each channel, so that not every move writes it.
#[derive(Default)]
pub struct RecentPointers(HashMap<Id, (Id, Instant)>);

impl RecentPointers {
    pub fn forget_old(&mut self) {
        let now = Instant::now();
        self.0.retain(|_, (_, written)| now - *written < REWRITE_EVERY);
    }

    /// Whether a write of `game` must point the channel at the game. A join always does.
    pub fn is_due(&mut self, channel: Id, game: Id, is_join: bool) -> bool {
        if is_join {
            self.0.remove(&channel);
        } else if self.0.get(&channel).is_some_and(|(known, _)| *known == game) {
            return false;
        } else {
            self.0.insert(channel, (game, Instant::now()));
        }
        true
    }
}

/// The channels that this server has changed since their followers were told.
#[derive(Default)]
pub struct ChangedChannels {
    channels: Mutex<BTreeSet<Id>>,
    wake: Notify,
}

impl ChangedChannels {
    pub fn add(&self, channel: Id) {
        self.channels.lock().insert(channel);
        self.wake.notify_one();
    }

    /// Waits until there are any, and takes them. It is cancel safe.
    pub async fn take(&self) -> BTreeSet<Id> {
        self.wake.notified().await;
        mem::take(&mut *self.channels.lock())
    }
}

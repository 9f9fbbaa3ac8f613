//! Who is connected to which game, here and on other servers.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tilefold_protocol::Id;
use tilefold_store::{Change, Error, GamePresence, Head, PresenceBoard};
use tokio::time::{Instant, sleep};

use crate::{health::Health, rooms::Rooms};

const PUBLISH_EVERY: Duration = Duration::from_secs(1);

/// A game is *moving* for this long after a move.
const MOVING_FOR: Duration = Duration::from_secs(30);

pub struct Presence {
    rooms: Arc<Rooms>,
    remote: Mutex<Remote>,
}

/// What is known of the other servers.
#[derive(Default)]
struct Remote {
    games: BTreeMap<Id, GamePresence>,
    /// When each of their public games that are moving was moved last.
    moved: BTreeMap<Id, Instant>,
}

/// Adds up what several servers report of each game.
fn merged(all: impl IntoIterator<Item = GamePresence>) -> BTreeMap<Id, GamePresence> {
    let mut merged = BTreeMap::new();
    for one in all {
        let sum = merged.entry(one.id).or_insert(GamePresence { watchers: 0, ..one });
        sum.watchers += one.watchers;
        sum.playing |= one.playing;
        sum.public |= one.public;
    }
    merged
}

impl Presence {
    pub(crate) fn new(rooms: Arc<Rooms>) -> Presence {
        Presence { rooms, remote: Mutex::default() }
    }

    pub(crate) async fn keep_publishing(
        self: Arc<Self>,
        board: Arc<dyn PresenceBoard>,
        health: Arc<Health>,
    ) {
        loop {
            let there = board.publish(self.here()).await;
            // No retry can help, and the balancer should send players to a newer server.
            if let Err(newer @ Error::Newer(_)) = &there {
                health.fail(newer);
            }
            {
                let mut remote = self.remote.lock();
                remote.games = merged(there.unwrap_or_default());
                remote.moved.retain(|_, moved| moved.elapsed() < MOVING_FOR);
            }
            sleep(PUBLISH_EVERY).await;
        }
    }

    /// Takes note of another server's write.
    pub(crate) fn note(&self, Change { id, details, .. }: &Change) {
        let mut remote = self.remote.lock();
        if let Some((commands, head)) = details
            && !commands.is_empty()
            && remote.games.get(id).is_some_and(|game| game.public)
        {
            match Head::decode(*id, head) {
                Ok(head) if !head.summary.over => remote.moved.insert(*id, Instant::now()),
                _ => remote.moved.remove(id),
            };
        }
    }

    fn here(&self) -> Vec<GamePresence> {
        let presence = self.rooms.all_open().into_iter().filter_map(|room| {
            let state = room.lock();
            (!state.audience.is_empty()).then(|| GamePresence {
                id: room.id,
                watchers: state.audience.watchers(),
                playing: state.audience.has_player(),
                public: state.stored.head.public,
            })
        });
        presence.collect()
    }

    /// Who is connected to a game on the other servers.
    pub(crate) fn elsewhere(&self, id: Id) -> Option<GamePresence> {
        self.remote.lock().games.get(&id).copied()
    }

    /// Every game that anyone is connected to, on any server.
    pub fn everywhere(&self) -> BTreeMap<Id, GamePresence> {
        let remote: Vec<_> = self.remote.lock().games.values().copied().collect();
        merged(self.here().into_iter().chain(remote))
    }

    /// How many watch a game, on all servers. Previews are not counted.
    pub fn watchers(&self, id: Id) -> u32 {
        let here = self.rooms.if_open(id).map_or(0, |room| room.lock().audience.watchers());
        here + self.elsewhere(id).map_or(0, |there| there.watchers)
    }

    pub fn is_moving(&self, id: Id) -> bool {
        let here = self.rooms.if_open(id).is_some_and(|room| {
            let state = room.lock();
            let lately = state.last_frame.is_some_and(|frame| frame.elapsed() < MOVING_FOR);
            lately && !state.stored.head.summary.over
        });
        here || self.remote.lock().moved.contains_key(&id)
    }
}

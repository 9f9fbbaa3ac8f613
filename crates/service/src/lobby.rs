//! Who is connected to which game, here and on other servers, and the public games among them.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc, time::Duration};

use tilefold_protocol::{Id, LobbyGame, Owner};
use tilefold_store::{Change, GamePresence, Head, PresenceBoard};
use tokio::time::{Instant, sleep};

use crate::Service;

const PUBLISH_EVERY: Duration = Duration::from_secs(1);

/// The lobby opens a websocket for each of its games.
const LOBBY_GAMES: usize = 12;

/// A game is *moving* for this long after a move.
const MOVING_FOR: Duration = Duration::from_secs(30);

/// What is known of the other servers.
#[derive(Default)]
pub struct Remote {
    pub presence: BTreeMap<Id, GamePresence>,
    /// When each of their public games that are moving was moved last.
    moved: BTreeMap<Id, Instant>,
}

impl Remote {
    pub fn note(&mut self, Change { id, details, .. }: &Change) {
        if let Some((actions, head)) = details
            && !actions.is_empty()
            && self.presence.get(id).is_some_and(|game| game.public)
        {
            match Head::decode(*id, head) {
                Ok(head) if !head.summary.over => self.moved.insert(*id, Instant::now()),
                _ => self.moved.remove(id),
            };
        }
    }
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

impl Service {
    pub(crate) async fn keep_publishing(self: Arc<Self>, board: Arc<dyn PresenceBoard>) {
        loop {
            let there = board.publish(self.presence()).await;
            if let Err(newer @ tilefold_store::Error::Newer(_)) = &there {
                self.fail(newer);
            }
            {
                let mut remote = self.remote.lock();
                remote.presence = merged(there.unwrap_or_default());
                remote.moved.retain(|_, moved| moved.elapsed() < MOVING_FOR);
            }
            sleep(PUBLISH_EVERY).await;
        }
    }

    fn presence(&self) -> Vec<GamePresence> {
        let presence = self.open_rooms().into_iter().filter_map(|room| {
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

    /// How many watch a game, on all servers. Previews are not counted.
    pub fn watchers(&self, id: Id) -> u32 {
        let here = self.open_room(id).map_or(0, |room| room.lock().audience.watchers());
        here + self.remote.lock().presence.get(&id).map_or(0, |there| there.watchers)
    }

    /// Whether a game that is open here is in no race that keeps it from `viewer`.
    fn race_shows(&self, id: Id, viewer: Option<Owner>) -> bool {
        self.open_room(id).is_some_and(|room| {
            room.lock().entry.as_ref().is_none_or(|entry| entry.race.shows_boards(viewer))
        })
    }

    fn is_moving(&self, id: Id) -> bool {
        let here = self.open_room(id).is_some_and(|room| {
            let state = room.lock();
            let lately = state.last_frame.is_some_and(|frame| frame.elapsed() < MOVING_FOR);
            lately && !state.stored.head.summary.over
        });
        here || self.remote.lock().moved.contains_key(&id)
    }

    /// [`Service::lobby_for`], with no key.
    pub async fn lobby(&self) -> Vec<LobbyGame> {
        self.lobby_for(None).await
    }

    /// The public games whose players are connected, on any server: first those that are moving,
    /// and then by their watchers. The viewer's own current game leads, if it is public.
    pub async fn lobby_for(&self, viewer: Option<Owner>) -> Vec<LobbyGame> {
        let remote: Vec<_> = self.remote.lock().presence.values().copied().collect();
        let all = merged(self.presence().into_iter().chain(remote));
        let mut listed: Vec<_> = all.values().filter(|game| game.playing && game.public).collect();
        listed.sort_by_cached_key(|game| Reverse((self.is_moving(game.id), game.watchers)));
        let own = match viewer {
            Some(owner) => self.store.current(owner.channel()).await.unwrap_or_default(),
            None => None,
        };
        let others = listed.into_iter().map(|game| game.id).filter(|&id| Some(id) != own);
        let mut lobby = Vec::new();
        for id in Vec::from_iter(own.into_iter().chain(others.take(LOBBY_GAMES))) {
            // Another server's report may be a second old, so the game itself has the last word.
            let game = self.game(id, viewer, None).await.ok().filter(|game| game.public);
            let game = game.filter(|game| game.mine || self.race_shows(id, viewer));
            let (watchers, playing) =
                all.get(&id).map_or((0, false), |game| (game.watchers, game.playing));
            lobby.extend(game.map(|game| LobbyGame {
                game,
                watchers,
                playing,
                moving: self.is_moving(id),
            }));
        }
        lobby.truncate(LOBBY_GAMES);
        lobby.sort_by_key(|listed| (Some(listed.game.id) != own, listed.game.position.over));
        lobby
    }
}

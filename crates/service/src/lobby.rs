//! The public games that are being played.

use std::{cmp::Reverse, sync::Arc};

use tilefold_live::{CurrentGame, Live, Player};
use tilefold_protocol::{Id, LobbyGame};

use crate::games::Games;

/// The lobby opens a websocket for each of its games.
const LOBBY_GAMES: usize = 12;

pub struct Lobby {
    live: Arc<Live>,
    games: Arc<Games>,
}

impl Lobby {
    pub(crate) fn new(live: &Arc<Live>, games: &Arc<Games>) -> Lobby {
        Lobby { live: live.clone(), games: games.clone() }
    }

    /// The public games whose players are connected, on any server: first those that are moving,
    /// and then by their watchers. The viewer's own current game leads, if it is public.
    pub async fn list(&self, viewer: Option<&Player>) -> Vec<LobbyGame> {
        let (presence, all) = (&self.live.presence, self.live.presence.everywhere());
        let mut listed: Vec<_> = all.values().filter(|game| game.playing && game.public).collect();
        listed.sort_by_cached_key(|game| Reverse((presence.is_moving(game.id), game.watchers)));
        let own = self.current_game(viewer).await;
        let others = listed.into_iter().map(|game| game.id).filter(|&id| Some(id) != own);
        let mut lobby = Vec::new();
        for id in Vec::from_iter(own.into_iter().chain(others.take(LOBBY_GAMES))) {
            // Another server's report may be a second old, so the game itself has the last word.
            let game = self.games.get(id, viewer, None).await.ok().filter(|game| game.public);
            let game = game.filter(|game| game.mine || self.race_shows(id, viewer));
            let (watchers, playing) =
                all.get(&id).map_or((0, false), |game| (game.watchers, game.playing));
            let moving = presence.is_moving(id);
            lobby.extend(game.map(|game| LobbyGame { game, watchers, playing, moving }));
        }
        lobby.truncate(LOBBY_GAMES);
        lobby.sort_by_key(|listed| (Some(listed.game.id) != own, listed.game.position.over));
        lobby
    }

    async fn current_game(&self, viewer: Option<&Player>) -> Option<Id> {
        let current = self.live.store.read(CurrentGame::of(viewer?.id.channel())).await;
        Some(current.ok()?.value?.0)
    }

    /// Whether a game that is open here is in no race that keeps it from `viewer`.
    fn race_shows(&self, id: Id, viewer: Option<&Player>) -> bool {
        self.live.rooms.if_open(id).is_some_and(|room| {
            room.lock().referee.as_ref().is_none_or(|referee| referee.shows_board(viewer))
        })
    }
}

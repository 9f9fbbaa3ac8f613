//! Putting the features together.

use std::{sync::Arc, time::Duration};

use tilefold_live::{Live, Memory, Result, Session};
use tilefold_protocol::{Id, Join};
use tilefold_store::Store;
use tokio::time::sleep;

use crate::{
    config::Config,
    copies::Copies,
    follow_links::FollowLinks,
    games::Games,
    import::Imports,
    leaderboards::Leaderboards,
    library::{Library, indexes::Indexes},
    lobby::Lobby,
    notes::Notes,
    players::{Pairings, Players},
    quota::Quota,
    races::{Races, open::OpenRaces},
    seats::Seats,
    study::{Analyses, Drills, Puzzles},
    trash::Trash,
};

const SWEEP_EVERY: Duration = Duration::from_secs(60);

pub struct Service {
    pub live: Arc<Live>,
    pub players: Arc<Players>,
    pub pairings: Pairings,
    pub follow_links: Arc<FollowLinks>,
    pub games: Arc<Games>,
    pub notes: Arc<Notes>,
    pub copies: Copies,
    pub imports: Arc<Imports>,
    pub trash: Trash,
    pub library: Library,
    pub lobby: Lobby,
    pub races: Arc<Races>,
    pub leaderboards: Leaderboards,
    pub drills: Drills,
    pub puzzles: Arc<Puzzles>,
    pub analyses: Analyses,
    indexes: Arc<Indexes>,
    quota: Arc<Quota>,
}

impl Service {
    /// Starts the background tasks, which run until [`Live::stop`].
    pub fn start(store: Arc<dyn Store>, config: Config) -> Arc<Service> {
        let (open_races, loaded_races) = OpenRaces::new(store.clone(), config.clock.clone());
        let live = Live::start(store.clone(), open_races.clone(), Memory::new(config.memory_bytes));
        let players = Arc::new(Players::new(&live, &config));
        let indexes = Arc::new(Indexes::new(&live));
        let quota = Arc::new(Quota::new(store, indexes.clone(), config.clone()));
        let follow_links = Arc::new(FollowLinks::new(&live, &config));
        let notes = Arc::new(Notes::new(&live, &quota));
        let games = Arc::new(Games::new(&live, &config, &quota, &notes));
        let puzzles = Arc::new(Puzzles::new(&live, &config, &quota, &indexes));
        let races = Arc::new(Races::new(&live, &config, &quota, &indexes, &games, &open_races));
        let imports = Arc::new(Imports::new(&live, &config, &quota, &indexes, &games, &notes));
        let service = Arc::new(Service {
            pairings: Pairings::new(&live, &config, &players, &indexes),
            copies: Copies::new(&live, &config, &quota, &games, &imports),
            trash: Trash::new(&live, &config, &quota, &games, &open_races),
            library: Library::new(&live, &indexes, &players, &notes, &open_races),
            lobby: Lobby::new(&live, &games),
            leaderboards: Leaderboards::new(&live, &config, &players, &races),
            drills: Drills::new(&live, &config, &quota),
            analyses: Analyses::new(&live, &quota, &games, &puzzles),
            live,
            players,
            follow_links,
            games,
            imports,
            notes,
            races,
            puzzles,
            indexes,
            quota,
        });
        let Service { live, players, quota, follow_links, .. } = &*service;
        let seats = Seats::new(live.clone(), players.clone(), quota.clone());
        live.health.supervise("runs races", open_races.keep_racing(live.clone(), loaded_races));
        live.health.supervise("tells followers", follow_links.clone().keep_telling_followers());
        live.health.supervise("checks who plays", seats.keep_checking());
        live.health.supervise("sweeps", service.clone().keep_sweeping());
        service
    }

    /// [`Live::join`], as the player whom the join's key belongs to.
    pub async fn join(&self, id: Id, join: Join) -> Result<Session> {
        let mut player = None;
        if let Some(key) = &join.key {
            let known = player.insert(self.players.visit(key.owner()).await?);
            self.quota.room_to_play(known).await?;
        }
        self.live.join(id, join, player).await
    }

    /// Removes what has expired, from memory and from the store.
    pub async fn sweep(&self) -> Result<()> {
        self.indexes.forget_idle();
        self.quota.forget_idle();
        self.trash.sweep().await?;
        self.pairings.sweep().await?;
        self.leaderboards.sweep().await
    }

    async fn keep_sweeping(self: Arc<Self>) {
        loop {
            sleep(SWEEP_EVERY).await;
            // A failure has been logged, and the next sweep tries again.
            let _ = self.sweep().await;
        }
    }
}

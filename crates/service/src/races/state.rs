//! What requests about races are answered with.

use std::sync::Arc;

use tilefold_live::{Live, Player, Result};
use tilefold_protocol::{Code, Id, Reason};

use super::{open::OpenRaces, race::Race, records::Fact};
use crate::{config::Config, games::Games, library::indexes::Indexes, quota::Quota};

pub struct Races {
    pub(super) live: Arc<Live>,
    pub(super) config: Config,
    pub(super) quota: Arc<Quota>,
    pub(super) indexes: Arc<Indexes>,
    pub(super) games: Arc<Games>,
    pub(super) open: Arc<OpenRaces>,
}

impl Races {
    pub(crate) fn new(
        live: &Arc<Live>,
        config: &Config,
        quota: &Arc<Quota>,
        indexes: &Arc<Indexes>,
        games: &Arc<Games>,
        open: &Arc<OpenRaces>,
    ) -> Races {
        Races {
            live: live.clone(),
            config: config.clone(),
            quota: quota.clone(),
            indexes: indexes.clone(),
            games: games.clone(),
            open: open.clone(),
        }
    }

    /// The race, up to date, if the player is its host.
    pub(super) async fn hosted(&self, id: Id, player: &Player) -> Result<Arc<Race>> {
        let race = self.open.fresh(id, None).await?;
        let is_host = race.scoreboard.lock().terms.host.is_some_and(|host| player.owns(host));
        let why =
            || Code::NotYours.because("only the race's host may do that").with(Reason::HostOnly);
        is_host.then_some(race).ok_or_else(why)
    }

    /// Stores a fact, and then tells the scoreboard.
    pub(super) async fn add_fact(&self, race: &Race, fact: Fact) -> Result<()> {
        let plan = || async {
            let mut update = self.open.fresh(race.id, None).await?.new_update();
            fact.write(race.id, &mut update);
            Ok((update, ()))
        };
        self.live.transact(plan).await?;
        race.scoreboard.lock().learn([fact]);
        Ok(())
    }
}

//! What requests about leaderboards are answered from.

use std::sync::Arc;

use jiff::{ToSpan, civil::Date, tz::TimeZone};
use tilefold_live::{Live, Player, Result, offload};
use tilefold_protocol::{Code, Id, LeaderboardPeriod, Reason, Refusal};
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::{index::Index, rankings::Board};
use crate::{
    config::Config,
    players::{Players, names::Named},
    races::Races,
};

pub const PERIODS: [LeaderboardPeriod; 3] =
    [LeaderboardPeriod::All, LeaderboardPeriod::Month, LeaderboardPeriod::Week];

/// Sorting takes about as long for one game as folding this many moves.
const MOVES_A_GAME: usize = 10;

pub type Held = OwnedMutexGuard<Index>;

pub struct Leaderboards {
    pub(super) live: Arc<Live>,
    pub(super) races: Arc<Races>,
    config: Config,
    players: Arc<Players>,
    index: Arc<Mutex<Index>>,
}

pub fn no_player(id: Id) -> Refusal {
    Code::NotFound.because(format!("there is no player {id}")).with(Reason::NoPlayer)
}

/// The index, with these leaderboards in order.
pub async fn sorted(mut index: Held, boards: Vec<Board>) -> Held {
    let unsorted = boards.iter().filter(|&&board| !index.rankings.is_sorted(board)).count();
    offload(unsorted * index.rankings.len() * MOVES_A_GAME, move || {
        boards.into_iter().for_each(|board| index.rankings.sort(board));
        index
    })
    .await
}

impl Leaderboards {
    pub(crate) fn new(
        live: &Arc<Live>,
        config: &Config,
        players: &Arc<Players>,
        races: &Arc<Races>,
    ) -> Leaderboards {
        let (live, config, index) = (live.clone(), config.clone(), Arc::default());
        Leaderboards { live, config, index, players: players.clone(), races: races.clone() }
    }

    /// The index, with everything that any server has saved. Others wait while it is held.
    pub(super) async fn index(&self) -> Result<Held> {
        let (mut index, live) = (self.index.clone().lock_owned().await, self.live.clone());
        // Making it reads every game's head, which goes on if the request gives up.
        let refresh = tokio::spawn(async move { index.refresh(&live).await.map(|()| index) });
        refresh.await.map_err(|why| Code::Internal.because(why))?
    }

    /// Keeps an index that is in use from falling so far behind that it would have to be made anew.
    pub(crate) async fn sweep(&self) -> Result<()> {
        let Some(mut index) = self.index.try_lock().ok().filter(|index| index.is_made()) else {
            return Ok(());
        };
        index.rankings.keep_periods(&PERIODS.map(|period| self.start_of(period)));
        index.doubt_roll();
        index.refresh(&self.live).await
    }

    /// In milliseconds since 1970.
    pub(super) fn start_of(&self, period: LeaderboardPeriod) -> i64 {
        let today: Date = TimeZone::UTC.to_datetime(self.config.now()).date();
        let first = match period {
            LeaderboardPeriod::All => return i64::MIN,
            LeaderboardPeriod::Month => today.first_of_month(),
            LeaderboardPeriod::Week => {
                today.saturating_sub(today.weekday().to_monday_zero_offset().days())
            }
        };
        TimeZone::UTC.to_timestamp(first.into()).map_or(i64::MIN, |it| it.as_millisecond())
    }

    /// The player who has this public id, or had it before a pairing.
    pub(super) async fn player(&self, id: Id) -> Result<Player> {
        let named = self.live.store.read(Named::of(id)).await?.value;
        self.players.of_owner(named.ok_or_else(|| no_player(id))?.owner).await
    }
}

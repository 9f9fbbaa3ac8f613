//! What is stored for leaderboards, beside the ranked games themselves.

use serde::{Deserialize, Serialize};
use tilefold_live::splits;
use tilefold_protocol::{Measure, Owner};
use tilefold_store::{Record, StoredGame};

/// The start of the names of a ranked game's own records.
pub const RANKED: &str = "ranked ";

/// A cache of a game: the time to each tile from 512 up, in its first `ply` moves.
#[derive(Clone, Serialize, Deserialize)]
pub struct TileTimes {
    pub ply: usize,
    pub times: Box<[u64]>,
}

impl Record for TileTimes {
    const PREFIX: &str = "ranked times";
}

impl TileTimes {
    pub fn of(stored: &StoredGame) -> TileTimes {
        let splits = splits(stored);
        let time_to = |exponent| Some(splits.iter().find(|it| it.exponent >= exponent)?.time);
        let times = (Measure::FIRST_EXPONENT..).map_while(time_to).collect();
        TileTimes { ply: stored.head.ply, times }
    }
}

/// A record of a game that has been taken off the leaderboards.
#[derive(Serialize, Deserialize)]
pub struct TakenOff;

impl Record for TakenOff {
    const PREFIX: &str = "ranked off";
}

/// An owner whose player is on no leaderboard. It lies in the players' roll, under the public id.
#[derive(Serialize, Deserialize)]
pub struct Barred(pub Owner);

impl Record for Barred {
    const PREFIX: &str = "barred ";
}

//! Taking a game or a player off the leaderboards.

use tilefold_live::{Access, Act, Player, Result};
use tilefold_protocol::{Code, Id, Reason};
use tilefold_store::{Parent, Place, Update};

use super::{
    records::{Barred, TakenOff},
    state::Leaderboards,
};
use crate::{
    labels,
    players::{
        names::public_id,
        records::{RollChanged, roll},
    },
    races::records::RankedGame,
};

impl Leaderboards {
    /// The game stays in its library. `asker` has to own it, unless it is `None`, for whoever runs
    /// the server.
    pub async fn take_off(&self, game: Id, asker: Option<&Player>) -> Result<()> {
        let plan = || async {
            let (owner, head) = self.live.rooms.head(game).await?;
            if asker.is_some() {
                Access::new(&head?, owner, asker).require(Act::Edit)?;
            }
            let ranked =
                self.live.store.read(Place::<RankedGame>::only(Parent::Game(game))).await?;
            if ranked.value.is_none() {
                let why = Code::BadRequest.because(format!("game {game} is not a ranked game"));
                return Err(why.with(Reason::NotRanked));
            }
            let mut update = Update::default();
            labels::set(&mut update, game, Some(TakenOff));
            Ok((update, ()))
        };
        self.live.transact(plan).await
    }

    /// Keeps a player off every leaderboard, with their games to come, or lets them back.
    pub async fn bar(&self, player: Id, is_barred: bool) -> Result<()> {
        let mut update = Update::default();
        for &owner in self.player(player).await?.owners.iter() {
            let place = Place::new(roll(), public_id(owner));
            update.set(&place, is_barred.then_some(&Barred(owner)));
        }
        update.set(&RollChanged::place(), Some(&RollChanged));
        self.live.commit(update).await.map(drop)
    }
}

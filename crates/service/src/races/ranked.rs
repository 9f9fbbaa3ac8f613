//! A ranked game: a race with one entrant, no host and no end.

use tilefold_live::{Player, Result};
use tilefold_protocol::{Code, GameInfo, NewGame, Owner, Reason};
use tilefold_store::Update;

use super::{
    entering::add_entry,
    records::{Fact, RankedGame, Terms, game_of},
    state::Races,
};
use crate::{costs::game_bytes, labels, players::names::use_name};

impl Races {
    pub async fn create_ranked(&self, player: &Player, new: NewGame) -> Result<GameInfo> {
        if new.seed.is_some() || new.start.is_some() || new.start_score > 0 || new.bot {
            let why =
                "the server deals a ranked game, so it takes no seed, start, start_score or bot";
            return Err(Code::BadRequest.because(why).with(Reason::RankedIsDealt));
        }
        let (id, created_at) = (self.config.new_id(), self.config.now().as_millisecond());
        let terms = Terms {
            host: None,
            title: String::new(),
            rules: new.rules,
            size: new.size,
            start: None,
            start_score: 0,
            seed: self.config.new_seed().0,
            unused: Owner([0; 32]),
            goal: None,
            live: false,
            created_at,
            ends_at: None,
            challenge: None,
        };
        let (game, mut update) = (game_of(player.id, id), Update::default());
        let mut stored = terms.entrants_game(id, player.id, created_at)?;
        stored.head.name = use_name(&*self.live.store, player, new.name, &mut update).await?;
        stored.head.public = new.public;
        Fact::Terms(terms).write(id, &mut update);
        add_entry(id, &stored, &mut update);
        labels::set(&mut update, game, Some(RankedGame { game, is_given_up: false }));
        let reserved = self.quota.reserve(player, game_bytes(0) + update.record_bytes()).await?;
        if !self.live.commit(update).await? {
            return Err(Code::Internal.because("the new game's id was taken: try again"));
        }
        drop(reserved);
        self.games.get(game, Some(player), None).await
    }
}

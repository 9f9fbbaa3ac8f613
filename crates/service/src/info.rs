//! A game as the API shows it to one viewer.

use std::collections::BTreeSet;

use jiff::Timestamp;
use tilefold_live::{Access, Act, Result};
use tilefold_protocol::{GameInfo, Id};
use tilefold_rules::Seed;
use tilefold_store::Store;

use crate::labels::Labels;

pub fn game_info(id: Id, access: Access, labels: Labels) -> GameInfo {
    let access = Access { shares_notes: labels.shares_notes, ..access };
    let (head, rights) = (access.head, access.rights());
    GameInfo {
        id,
        rules: head.rules,
        size: head.size,
        seed: head.seed.filter(|_| rights.seed).map(Seed),
        start: head.start.clone(),
        start_score: head.start_score,
        origin: head.origin,
        recorded: head.seed.is_none(),
        mine: access.is_owner,
        rights,
        race: access.race.map(|racing| racing.race),
        ranked: access.race.is_some_and(|racing| racing.ranked),
        name: head.name.clone(),
        title: if access.may(Act::ReadNotes) { labels.title } else { String::new() },
        share_notes: labels.shares_notes,
        // An id lets anyone watch, so only the owner is told the parent's.
        parent: labels.parent.filter(|_| access.is_owner),
        public: head.public,
        played_at: Timestamp::from_millisecond(head.played_at).unwrap_or_default(),
        undos: head.undos,
        hints: head.hints,
        unaided: head.unaided_or(head.summary.score),
        time: head.summary.time,
        clock: None,
        position: head.position(),
    }
}

/// A fork whose parent has been deleted has nothing to link to.
pub async fn drop_gone_parents(store: &dyn Store, games: &mut [GameInfo]) -> Result<()> {
    let parents = BTreeSet::from_iter(games.iter().filter_map(|game| Some(game.parent?.game)));
    if !parents.is_empty() {
        let there = store.listings(parents.into_iter().collect(), &[]).await?;
        for game in games {
            game.parent.take_if(|parent| there.iter().all(|listing| listing.id != parent.game));
        }
    }
    Ok(())
}

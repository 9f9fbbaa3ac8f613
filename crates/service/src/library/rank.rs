//! How a game ranks among its player's others of the same rules and size.

use std::time::Duration;

use tilefold_live::{Access, Act, Result, offload};
use tilefold_protocol::{GameRank, Id};
use tokio::time::Instant;

use super::{
    row::{Category, Facet, Order, Row},
    splits::best_splits,
    state::Library,
};

/// Every watching page asks, so a crowd shares the best splits, which take a look at every game.
const SHARED_FOR: Duration = Duration::from_secs(10);

impl Library {
    pub async fn rank(&self, id: Id) -> Result<GameRank> {
        let room = self.live.rooms.get(id).await?;
        let (owner, head, has_crowd) = {
            let state = room.lock();
            (state.stored.owner, state.stored.head.clone(), state.has_crowd())
        };
        let (player, kind) = (self.players.of_owner(owner).await?, (head.rules, head.size));
        let counts = move |facet: &Facet| (facet.kind, facet.category) == (kind, Category::Own);
        let library = self.indexes.of(&player).await?;
        let (library, best_splits) = match library.others_splits.clone() {
            Some((game, made, shared))
                if has_crowd && game == id && made.elapsed() < SHARED_FOR =>
            {
                (library, shared)
            }
            _ => {
                drop(library);
                let is_other = |row: &Row| row.id != id && counts(&row.facet);
                let mut library = self.with_splits(&player, kind, is_other).await?;
                offload(library.index.len(), move || {
                    let games = library.index.select(Order::Played, counts);
                    let best = best_splits(games.unordered().filter(|row| row.id != id));
                    library.others_splits = Some((id, Instant::now(), best.clone()));
                    (library, best)
                })
                .await
            }
        };
        let games = library.index.select(Order::Peak, counts);
        let itself = library.index.get(id).filter(|row| counts(&row.facet));
        let better = games.len() - games.count_low(|row| row.peak <= head.peak);
        let better = better - usize::from(itself.is_some_and(|row| row.peak > head.peak));
        let is_counted = head.kept > 0 && Access::for_owner(&head).may(Act::Count);
        Ok(GameRank {
            rank: is_counted.then_some(better + 1),
            of: games.len() - usize::from(itself.is_some()) + usize::from(is_counted),
            peak: head.peak,
            best: games.last(2).iter().rfind(|row| row.id != id).map_or(0, |row| row.peak),
            best_splits,
        })
    }
}

//! How a game stands among its owner's others of the same rules and size.

use std::time::Duration;

use tilefold_protocol::{BestSplit, Id, Standing};
use tokio::time::Instant;

use crate::{
    Result, Service,
    library::{Facet, Order, Tally, best_splits},
    offload,
    rights::{Access, Act},
    scrub::CROWD,
};

const SHARED_FOR: Duration = Duration::from_secs(10);

/// The best splits of the owner's other games that count.
pub struct Others {
    best_splits: Vec<BestSplit>,
    made: Instant,
}

impl Service {
    pub async fn standing(&self, id: Id) -> Result<Standing> {
        let room = self.room(id).await?;
        let (owner, head, is_crowd) = {
            let state = room.lock();
            (state.stored.owner, state.stored.head.clone(), state.audience.watchers() > CROWD)
        };
        let kind = (head.rules, head.size);
        let counts = move |facet: &Facet| (facet.kind, facet.tally) == (kind, Tally::Own);
        // Every watching page asks, so a crowd shares what takes a look at every game.
        let mut shared = room.others.lock().await;
        let recent = shared.take().filter(|last| is_crowd && last.made.elapsed() < SHARED_FOR);
        let (library, others) = match recent {
            Some(others) => (self.library(owner).await?, others),
            None => {
                let library = self
                    .timed_library(owner, kind, |row| row.id != id && counts(&row.facet))
                    .await?;
                offload(library.index.len(), move || {
                    let games = library.index.select(Order::Played, counts);
                    let best_splits = best_splits(games.unordered().filter(|row| row.id != id));
                    (library, Others { best_splits, made: Instant::now() })
                })
                .await
            }
        };
        let games = library.index.select(Order::Peak, counts);
        let itself = library.index.get(id).filter(|row| counts(&row.facet));
        let better = games.len() - games.count_low(|row| row.peak <= head.peak);
        let better = better - usize::from(itself.is_some_and(|row| row.peak > head.peak));
        let is_counted = head.kept > 0 && Access::new(&head, owner, Some(owner)).may(Act::Count);
        Ok(Standing {
            rank: is_counted.then_some(better + 1),
            of: games.len() - usize::from(itself.is_some()) + usize::from(is_counted),
            best: games.last(2).iter().rfind(|row| row.id != id).map_or(0, |row| row.peak),
            best_splits: shared.insert(others).best_splits.clone(),
        })
    }
}

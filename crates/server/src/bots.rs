//! The bots that are playing on this server.

use std::sync::Arc;

use parking_lot::Mutex;
use tilefold_protocol::{Id, Owner, Refusal};
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::permits::{Caller, Permit, Pool};

/// Oldest first.
#[derive(Default)]
pub struct Bots(Mutex<Vec<Running>>);

/// Dropping it stops the bot, and gives back its permit.
struct Running {
    game: Id,
    owner: Owner,
    _permit: Permit,
    _stop: DropGuard,
}

impl Bots {
    /// A permit for one more bot. If there is none, the owner's oldest unwatched bot gives up its own.
    pub fn make_room(
        &self,
        pool: &Arc<Pool>,
        caller: Caller,
        is_watched: impl Fn(Id) -> bool,
    ) -> Result<Permit, Refusal> {
        let mut running = self.0.lock();
        pool.take(caller).or_else(|full| {
            let spare = |bot: &Running| Some(bot.owner) == caller.owner && !is_watched(bot.game);
            let oldest = running.iter().position(spare).ok_or(full)?;
            running.remove(oldest);
            pool.take(caller)
        })
    }

    /// `stop` is cancelled when the bot must make room for another.
    pub fn add(&self, game: Id, owner: Owner, permit: Permit, stop: CancellationToken) {
        self.0.lock().push(Running { game, owner, _permit: permit, _stop: stop.drop_guard() });
    }

    pub fn remove(&self, game: Id) {
        self.0.lock().retain(|bot| bot.game != game);
    }
}

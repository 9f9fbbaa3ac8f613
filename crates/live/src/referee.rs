//! How a race has its say in an entrant's game.

use async_trait::async_trait;
use tilefold_protocol::{Action, Id};
use tilefold_store::{Command, Head, StoredGame, Update};

use crate::{error::Result, player::Player, rights::Racing};

/// Stands beside one game for as long as the game is in memory. It is called under the room's lock.
pub trait Referee: Send {
    /// What becomes of a player's command.
    fn judge(&self, stored: &mut StoredGame, action: Action) -> Command;

    /// How the game stands in its race now; `None` once the race is gone.
    fn status(&self, head: &Head) -> Option<Racing>;

    /// Whether the lobby may show the game to this viewer.
    fn shows_board(&self, viewer: Option<&Player>) -> bool;

    /// Adds the records that are to be written in the same commit as the game.
    fn add_records(&mut self, stored: &StoredGame, update: &mut Update);

    /// The last update that [`Referee::add_records`] saw is on disk.
    fn committed(&mut self);
}

#[async_trait]
pub trait Referees: Send + Sync + 'static {
    /// The referee of a game that is being loaded, if the game has one.
    async fn referee(&self, id: Id, head: &Head) -> Result<Option<Box<dyn Referee>>>;
}

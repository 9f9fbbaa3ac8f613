//! Turning a replay into a game of the library, once.

use jiff::Timestamp;
use tilefold_protocol::{Code, GameInfo, Origin, Owner, random_u64};
use tilefold_replay::{Replay, tfold};
use tilefold_rules::{Game, Seed, Setup, Spawns};
use tilefold_store::StoredGame;

use crate::{Result, Service, games::info, offload, quota::game_bytes, rights::Access};

impl Service {
    /// The id is worked out from the owner and the game, so a second import finds the first, on
    /// any server. If that one has since been played another way, the replay gets a new game.
    pub async fn import(&self, owner: Owner, replay: Replay) -> Result<GameInfo> {
        let size = replay.game.ply();
        let (mut stored, fingerprint) = offload(size, move || prepare(owner, replay)).await?;
        self.charge(owner, game_bytes(size)).await?;
        for copy in 0.. {
            stored.id = owner.derive(format!("{fingerprint} {copy}").as_bytes());
            let write;
            (write, stored) = offload(size, move || (stored.write_whole(), stored)).await;
            if self.saver.write(write).await? {
                break;
            }
            match self.room(stored.id).await {
                Ok(room) => {
                    let first = &room.lock().stored;
                    if first.owner == owner && first.game.moves().starts_with(stored.game.moves()) {
                        let _ = self.quota.lock().adjust(owner, -game_bytes(size));
                        return Ok(info(first.id, Access::of(first, Some(owner))));
                    }
                }
                Err(why) if matches!(why.code, Code::Damaged | Code::NotFound) => {}
                Err(why) => return Err(why),
            }
        }
        Ok(info(stored.id, Access::of(&stored, Some(owner))))
    }
}

/// The game to store, and a name for its setup and moves that leaves out times and labels.
fn prepare(owner: Owner, replay: Replay) -> Result<(StoredGame, String)> {
    let fingerprint = owner.derive(&tfold::write(&Replay::new(replay.game.clone())));
    let game = if replay.is_position() {
        let spawns = Spawns::Seeded(Seed(random_u64()));
        Game::new(Setup { spawns, ..replay.game.setup().clone() }, vec![])?
    } else {
        replay.game
    };
    let mut stored = StoredGame::new(fingerprint, owner, Origin::Imported, game, replay.ms);
    stored.head.name = replay.name;
    stored.head.undos = replay.undos;
    stored.head.played_at = replay.played_at.unwrap_or_else(Timestamp::now).as_millisecond();
    Ok((stored, fingerprint.to_string()))
}

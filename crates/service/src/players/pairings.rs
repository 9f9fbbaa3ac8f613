//! Codes with which a new device joins a player.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use tilefold_live::{Live, Player, Result};
use tilefold_protocol::{Code, Id, Owner, PairingOffer, Reason};
use tilefold_store::{Parent, Place, Record, Update, Versioned};

use super::devices::{NamedKey, Players};
use crate::{config::Config, library::indexes::Indexes};

const VALID_FOR: SignedDuration = SignedDuration::from_mins(10);

#[derive(Clone, Serialize, Deserialize)]
struct Pairing {
    /// The device that made the code, and its player at that time.
    key: Owner,
    name: String,
    player: Owner,
    expires_at: Timestamp,
}

impl Record for Pairing {
    const PREFIX: &str = "pairing ";
}

/// The store has only a hash of the code.
fn place(code: &str) -> Place<Pairing> {
    Place::new(Parent::Temporary, Id::of(code.as_bytes()))
}

pub struct Pairings {
    live: Arc<Live>,
    config: Config,
    players: Arc<Players>,
    indexes: Arc<Indexes>,
}

impl Pairings {
    pub(crate) fn new(
        live: &Arc<Live>,
        config: &Config,
        players: &Arc<Players>,
        indexes: &Arc<Indexes>,
    ) -> Pairings {
        let (live, config) = (live.clone(), config.clone());
        Pairings { live, config, players: players.clone(), indexes: indexes.clone() }
    }

    /// A new code, and when it expires. It is as hard to guess as a game's id.
    pub async fn create(&self, host: NamedKey<'_>) -> Result<(Id, Timestamp)> {
        let (code, expires_at) = (Id::random(), self.config.now() + VALID_FOR);
        let player = self.players.of_key(host.key).await?.id;
        let pairing = Pairing { key: host.key, name: host.name.into(), player, expires_at };
        let mut update = Update::default();
        update.set(&place(code.as_str()), Some(&pairing));
        self.live.commit(update).await?;
        Ok((code, expires_at))
    }

    /// Whose library a code leads to, for the new device to confirm.
    pub async fn offer(&self, code: &str, viewer: Option<&Player>) -> Result<PairingOffer> {
        let (_, Pairing { key, name, expires_at, .. }) = self.find(code).await?;
        let host = self.players.of_key(key).await?;
        let games = self.indexes.of(&host).await?.index.len();
        let mine = viewer.is_some_and(|viewer| viewer.id == host.id);
        Ok(PairingOffer { device: name, games, mine, expires_at })
    }

    /// Uses the code up.
    pub async fn redeem(&self, code: &str, guest: NamedKey<'_>) -> Result<()> {
        let plan = || async {
            let (found, Pairing { key, name, .. }) = self.find(code).await?;
            let mut update = self.players.plan_join(NamedKey { key, name: &name }, guest).await?;
            update.replace(&found, None);
            Ok((update, ()))
        };
        self.live.transact(plan).await
    }

    /// Ends a code of this player's. One that has ended already is no error.
    pub async fn withdraw(&self, code: &str, player: &Player) -> Result<()> {
        let (found, mut update) = (self.live.store.read(place(code)).await?, Update::default());
        if found.value.is_some_and(|pairing| player.owns(pairing.player)) {
            update.set(&found.place, None);
        }
        self.live.commit(update).await.map(drop)
    }

    /// A code dies with the device that made it.
    async fn find(&self, code: &str) -> Result<(Versioned<Pairing>, Pairing)> {
        let found = self.live.store.read(place(code)).await?;
        if let Some(pairing) = found.value.clone()
            && self.config.now() < pairing.expires_at
            && self.players.of_key(pairing.key).await?.owns(pairing.player)
        {
            return Ok((found, pairing));
        }
        let why = "that pairing code has been used, has expired, or is mistyped: make a new one";
        Err(Code::NotFound.because(why).with(Reason::NoPairing))
    }

    pub(crate) async fn sweep(&self) -> Result<()> {
        let mut update = Update::default();
        for found in self.live.store.read_all(Place::<Pairing>::only(Parent::Temporary)).await? {
            if found.value.is_some_and(|pairing| pairing.expires_at <= self.config.now()) {
                update.set(&found.place, None);
            }
        }
        self.live.commit(update).await.map(drop)
    }
}

//! What others know a player by: one name, and a public id.

use serde::{Deserialize, Serialize};
use tilefold_live::{Player, Result};
use tilefold_protocol::{Id, Owner};
use tilefold_rules::Name;
use tilefold_store::{Parent, Place, Record, Store, Update};

/// No key, follow link or game can be worked out from it.
pub fn public_id(owner: Owner) -> Id {
    owner.derive(b"public")
}

/// A record of the group that has a [`public_id`], which it leads back from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Named {
    pub owner: Owner,
    pub name: Name,
}

impl Record for Named {
    const PREFIX: &str = "player name";
}

impl Named {
    pub fn of(public_id: Id) -> Place<Named> {
        Place::only(Parent::Group(public_id))
    }
}

/// Of two players who were joined, it is the name of the one who made the code, if they had one.
pub async fn name_of(store: &dyn Store, player: &Player) -> Result<Name> {
    for &owner in player.owners.iter() {
        match store.read(Named::of(public_id(owner))).await?.value {
            Some(Named { name, .. }) if !name.is_empty() => return Ok(name),
            _ => {}
        }
    }
    Ok(Name::default())
}

/// The name to play under. One that is `given` becomes the player's, with `update`.
pub async fn use_name(
    store: &dyn Store,
    player: &Player,
    given: Option<Name>,
    update: &mut Update,
) -> Result<Name> {
    let name = match given.filter(|name| !name.is_empty()) {
        Some(name) => name,
        None => name_of(store, player).await?,
    };
    let (place, named) = (Named::of(public_id(player.id)), Named { owner: player.id, name });
    if store.read(place.clone()).await?.value.as_ref() != Some(&named) {
        update.set(&place, Some(&named));
    }
    Ok(named.name)
}

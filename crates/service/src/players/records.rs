//! What is stored of a player who has, or has had, more than one key.

use serde::{Deserialize, Serialize};
use tilefold_live::{Player, Result};
use tilefold_protocol::{Id, Owner, Refusal};
use tilefold_store::{Parent, Place, RawRecord, Record, Store, Versioned};

/// Whom a key belongs to.
#[derive(Serialize, Deserialize)]
pub struct Membership {
    pub player: Owner,
    /// The key was taken from another player, and `player` is a new one with nothing.
    pub was_removed: bool,
}

impl Record for Membership {
    const PREFIX: &str = "member of";
}

impl Membership {
    pub fn of(key: Owner) -> Place<Membership> {
        Place::only(Parent::Group(key.derive(b"key")))
    }
}

/// The player whom an owner of games has become part of. It lies with the owner's channel, so that
/// a follow link finds it.
#[derive(Serialize, Deserialize)]
pub struct PartOf(pub Owner);

impl Record for PartOf {
    const PREFIX: &str = "part of";
}

impl PartOf {
    pub fn of(channel: Id) -> Place<PartOf> {
        Place::only(Parent::Group(channel))
    }
}

/// Written with every pairing and removal, so that any server notices one by reading only this.
#[derive(Serialize, Deserialize)]
pub struct DevicesChanged;

impl Record for DevicesChanged {
    const PREFIX: &str = "devices changed";
}

impl DevicesChanged {
    pub fn place() -> Place<DevicesChanged> {
        Place::only(Parent::Group(Id::of(b"server")))
    }
}

/// The group that tells leaderboards which owners have been paired, and which are barred.
pub fn roll() -> Parent {
    Parent::Group(Id::of(b"roll of players"))
}

/// An owner whose [`PartOf`] has changed. It lies in the [`roll`], under the owner's public id.
#[derive(Serialize, Deserialize)]
pub struct Paired(pub Owner);

impl Record for Paired {
    const PREFIX: &str = "paired ";
}

/// Written with every change to the [`roll`].
#[derive(Serialize, Deserialize)]
pub struct RollChanged;

impl Record for RollChanged {
    const PREFIX: &str = "changed";
}

impl RollChanged {
    pub fn place() -> Place<RollChanged> {
        Place::only(roll())
    }
}

/// One of a player's [`Player::owners`].
#[derive(Serialize, Deserialize)]
pub struct JoinedOwner(pub Owner);

impl Record for JoinedOwner {
    const PREFIX: &str = "owner ";
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Device {
    pub key: Owner,
    pub name: String,
}

impl Record for Device {
    const PREFIX: &str = "device ";
}

/// In milliseconds since 1970. It is apart from the device, so that a visit in a backup is no
/// newer than a removal here.
#[derive(Serialize, Deserialize)]
pub struct LastSeen(pub i64);

impl Record for LastSeen {
    const PREFIX: &str = "seen ";
}

/// The public name of a key, from which nothing else can be worked out.
pub fn device_id(key: Owner) -> Id {
    key.derive(b"device")
}

/// The records of one player. Each owner and each device has its own, so that restoring a backup
/// keeps the pairings of both sides.
pub struct Profile {
    pub id: Owner,
    pub records: Vec<RawRecord>,
}

impl Profile {
    pub async fn read(store: &dyn Store, id: Owner) -> Result<Profile> {
        Ok(Profile { id, records: store.raw_records(Profile::group(id), "").await? })
    }

    pub fn group(id: Owner) -> Parent {
        Parent::Group(id.derive(b"player"))
    }

    /// The place of this player's record about a key or an owner.
    pub fn place<T: Record>(&self, about: Owner) -> Place<T> {
        Place::new(Profile::group(self.id), device_id(about))
    }

    pub fn find<T: Record>(&self, about: Owner) -> Result<Versioned<T>> {
        let place = self.place(about);
        let found = self.records.iter().find(|record| record.name == place.name);
        Ok(found.map_or(Ok(place.empty()), RawRecord::decode)?)
    }

    pub fn all<T: Record>(&self) -> Result<Vec<T>> {
        let of_type = self.records.iter().filter(|record| record.is::<T>());
        of_type
            .filter_map(|it| it.decode().map(|it| it.value).map_err(Into::into).transpose())
            .collect()
    }

    pub fn player(&self, key: Owner) -> Result<Player> {
        let joined = self.all::<JoinedOwner>()?.into_iter().map(|JoinedOwner(owner)| owner);
        let owners = [self.id].into_iter().chain(joined.filter(|&owner| owner != self.id));
        Ok(Player { id: self.id, owners: owners.collect(), key })
    }
}

/// The profile of a key's player, and the record that says so.
pub async fn read_member(
    store: &dyn Store,
    key: Owner,
) -> Result<(Versioned<Membership>, Profile)> {
    let membership = store.read(Membership::of(key)).await?;
    let profile = match &membership.value {
        Some(membership) => Profile::read(store, membership.player).await?,
        None => Profile { id: key, records: Vec::new() },
    };
    Ok((membership, profile))
}

/// The player whom the key with this hash belongs to.
pub async fn player_of_key(store: &dyn Store, key: Owner) -> Result<Player> {
    read_member(store, key).await?.1.player(key)
}

/// The player of a backup's key, as the backup has them.
pub struct BackedUpPlayer {
    pub owners: Vec<Owner>,
    /// The hashes of all their keys.
    pub keys: Vec<Owner>,
}

/// `group` gives the records of a group in the backup.
pub fn player_in_backup<E: From<Refusal>>(
    key: Owner,
    mut group: impl FnMut(Parent) -> std::result::Result<Vec<RawRecord>, E>,
) -> std::result::Result<BackedUpPlayer, E> {
    let membership = group(Membership::of(key).parent)?;
    let membership = membership.iter().find_map(|it| it.decode::<Membership>().ok()?.value);
    let profile = match membership {
        Some(Membership { player: id, .. }) => Profile { id, records: group(Profile::group(id))? },
        None => Profile { id: key, records: Vec::new() },
    };
    let devices = profile.all::<Device>()?.into_iter().map(|device| device.key);
    let keys = [key].into_iter().chain(devices).collect();
    Ok(BackedUpPlayer { owners: profile.player(key)?.owners.to_vec(), keys })
}

//! Whom a key belongs to, joining two players into one, and removing a device.

use std::sync::Arc;

use jiff::Timestamp;
use tilefold_live::{CurrentGame, Live, Player, Result};
use tilefold_protocol::{Code, DeviceInfo, DeviceList, Id, Key, Owner, Reason};
use tilefold_rules::Name;
use tilefold_store::{Condition, Place, RawRecord, Update, Versioned, revision};

use super::names::{Named, name_of, public_id};
use super::records::{
    Device, DevicesChanged, JoinedOwner, LastSeen, Membership, Paired, PartOf, Profile,
    RollChanged, device_id, player_of_key, read_member, roll,
};
use crate::config::Config;

/// The most keys that can ever be joined into one player, since each makes some requests read more.
const MAX_OWNERS: usize = 200;

/// A device's last visit is written when it is this much out of date.
const SEEN_EVERY_MS: i64 = 600_000;

/// Longer than a join takes.
const JUST_NOW_MS: u64 = 15_000;

/// What the local key is called among its player's devices.
pub const LOCAL_DEVICE_NAME: &str = "The Tilefold app";

/// The hash of a key, and what to call it if it has no name as a device yet.
#[derive(Clone, Copy)]
pub struct NamedKey<'a> {
    pub key: Owner,
    pub name: &'a str,
}

pub struct Players {
    live: Arc<Live>,
    config: Config,
}

/// A key's player as it was read.
struct Member {
    membership: Versioned<Membership>,
    profile: Profile,
}

impl Member {
    /// Has the update refused if the key's player, or any of that player's devices, has changed.
    fn require(&self, update: &mut Update) {
        update.require(&self.membership);
        let group = Profile::group(self.profile.id);
        update.conditions.push(Condition::Revision(group, revision(&self.profile.records)));
    }

    fn add(&self, device: &Device, update: &mut Update) {
        let membership = Membership { player: self.profile.id, was_removed: false };
        update.set(&Membership::of(device.key), Some(&membership));
        update.set(&self.profile.place(device.key), Some(device));
    }

    fn remove(&self, key: Owner, update: &mut Update) {
        let membership = Membership { player: Key::random().owner(), was_removed: true };
        update.set(&Membership::of(key), Some(&membership));
        update.set::<Device>(&self.profile.place(key), None);
        update.set::<LastSeen>(&self.profile.place(key), None);
        update.set(&DevicesChanged::place(), Some(&DevicesChanged));
    }
}

impl Players {
    pub(crate) fn new(live: &Arc<Live>, config: &Config) -> Players {
        Players { live: live.clone(), config: config.clone() }
    }

    async fn member(&self, key: Owner) -> Result<Member> {
        let (membership, profile) = read_member(&*self.live.store, key).await?;
        Ok(Member { membership, profile })
    }

    /// The devices of a key's player. A key that was never paired is the only one, and has no record.
    async fn devices_of(
        &self,
        member: &Member,
        NamedKey { key, name }: NamedKey<'_>,
    ) -> Result<Vec<Device>> {
        let mut devices = Vec::new();
        for device in member.profile.all::<Device>()? {
            // A backup can list a device that has been removed here, and its membership decides.
            let membership = self.live.store.read(Membership::of(device.key)).await?.value;
            devices.extend(membership.filter(|it| it.player == member.profile.id).map(|_| device));
        }
        if devices.iter().all(|device| device.key != key) {
            devices.push(Device { key, name: name.into() });
        }
        Ok(devices)
    }

    /// The player whom the key with this hash belongs to.
    pub async fn of_key(&self, key: Owner) -> Result<Player> {
        player_of_key(&*self.live.store, key).await
    }

    /// [`Players::of_key`] for a request, which also notes that the device has been seen.
    pub async fn visit(&self, key: Owner) -> Result<Player> {
        let (profile, now) = (self.member(key).await?.profile, self.config.now().as_millisecond());
        let (device, seen) = (profile.find::<Device>(key)?, profile.find::<LastSeen>(key)?);
        let is_outdated = seen.value.as_ref().is_none_or(|seen| now - seen.0 > SEEN_EVERY_MS);
        if device.value.is_some() && is_outdated {
            let (mut update, live) = (Update::default(), self.live.clone());
            update.replace(&seen, Some(&LastSeen(now)));
            // The request neither waits for this nor fails with it.
            tokio::spawn(async move { live.commit(update).await });
        }
        profile.player(key)
    }

    /// The player who has the games of this owner.
    pub(crate) async fn of_owner(&self, owner: Owner) -> Result<Player> {
        match self.live.store.read(PartOf::of(owner.channel())).await?.value {
            Some(PartOf(id)) => Profile::read(&*self.live.store, id).await?.player(id),
            None => Ok(Player::alone(owner)),
        }
    }

    /// Empty if the player has given none.
    pub async fn name(&self, player: &Player) -> Result<Name> {
        name_of(&*self.live.store, player).await
    }

    /// An empty name makes the player anonymous again.
    pub async fn rename(&self, player: &Player, name: &Name) -> Result<()> {
        let mut update = Update::default();
        for &owner in player.owners.iter() {
            update.set(&Named::of(public_id(owner)), Some(&Named { owner, name: name.clone() }));
        }
        self.live.commit(update).await.map(drop)
    }

    /// Whether the key was taken from a player, and has not been paired since.
    pub async fn was_removed(&self, key: Owner) -> Result<bool> {
        let membership = self.live.store.read(Membership::of(key)).await?.value;
        Ok(membership.is_some_and(|membership| membership.was_removed))
    }

    /// The version of the last pairing or removal of any player's device.
    pub(crate) async fn last_change(&self) -> Result<u64> {
        Ok(self.live.store.read(DevicesChanged::place()).await?.version)
    }

    /// A record's version is the time at which it was written.
    pub(crate) fn has_just_changed(&self, version: u64) -> bool {
        version.abs_diff(Timestamp::now().as_millisecond() as u64) < JUST_NOW_MS
    }

    pub async fn devices(&self, asker: NamedKey<'_>) -> Result<DeviceList> {
        let member = self.member(asker.key).await?;
        let info = |Device { key, name }| {
            let seen = member.profile.find::<LastSeen>(key)?.value.map_or(0, |seen| seen.0);
            let this = key == asker.key;
            let last_seen = match this {
                true => self.config.now(),
                false => Timestamp::from_millisecond(seen).unwrap_or_default(),
            };
            let local = self.config.local_key == Some(key);
            Ok(DeviceInfo { id: device_id(key), name, last_seen, this, local })
        };
        let devices = self.devices_of(&member, asker).await?.into_iter().map(info);
        let mut devices = devices.collect::<Result<Vec<_>>>()?;
        devices.sort_by_key(|device| std::cmp::Reverse((device.this, device.last_seen)));
        Ok(DeviceList { devices })
    }

    /// Makes the players of two keys one.
    pub async fn join(&self, host: NamedKey<'_>, guest: NamedKey<'_>) -> Result<()> {
        self.live.transact(|| async { Ok((self.plan_join(host, guest).await?, ())) }).await
    }

    /// The guest's player, with all of its devices, becomes part of the host's.
    pub(super) async fn plan_join(
        &self,
        host_key: NamedKey<'_>,
        guest_key: NamedKey<'_>,
    ) -> Result<Update> {
        let (host, guest) = (self.member(host_key.key).await?, self.member(guest_key.key).await?);
        let (id, mut update) = (host.profile.id, Update::default());
        if guest.profile.id == id {
            return Ok(update);
        }
        let joined = guest.profile.player(guest_key.key)?.owners;
        if host.profile.player(host_key.key)?.owners.len() + joined.len() > MAX_OWNERS {
            let why = format!("at most {MAX_OWNERS} keys can ever be paired with one player");
            return Err(Code::TooLarge
                .because(why)
                .with(Reason::TooManyDevices { limit: MAX_OWNERS }));
        }
        host.require(&mut update);
        guest.require(&mut update);
        let now = LastSeen(self.config.now().as_millisecond());
        let own = self
            .devices_of(&host, host_key)
            .await?
            .into_iter()
            .filter(|device| device.key == host_key.key);
        for device in own.chain(self.devices_of(&guest, guest_key).await?) {
            host.add(&device, &mut update);
            let seen = guest.profile.find::<LastSeen>(device.key)?.value;
            update.set(&host.profile.place(device.key), seen.as_ref().or(Some(&now)));
        }
        for &owner in joined.iter().chain([&id]) {
            update.set(&host.profile.place(owner), Some(&JoinedOwner(owner)));
            update.set(&PartOf::of(owner.channel()), Some(&PartOf(id)));
        }
        for &owner in joined.iter() {
            update.set(&Place::new(roll(), public_id(owner)), Some(&Paired(owner)));
        }
        update.set(&RollChanged::place(), Some(&RollChanged));
        let removal = |record: &RawRecord| RawRecord { value: None, ..record.clone() };
        update.records.extend(guest.profile.records.iter().map(removal));
        update.set(&DevicesChanged::place(), Some(&DevicesChanged));

        let current = self.live.store.read(CurrentGame::of(id.channel())).await?;
        let guests = self.live.store.read(CurrentGame::of(guest.profile.id.channel())).await?;
        if let (None, Some(game)) = (&current.value, &guests.value) {
            update.replace(&current, Some(game));
        }
        Ok(update)
    }

    /// The device then owns nothing. Its games stay with the player.
    pub async fn remove_device(&self, asker: Owner, id: Id) -> Result<()> {
        let plan = || async {
            let member = self.member(asker).await?;
            let devices = self.devices_of(&member, NamedKey { key: asker, name: "" }).await?;
            let Some(device) = devices.iter().find(|device| device_id(device.key) == id) else {
                let why = Code::NotFound.because("this player has no such device");
                return Err(why.with(Reason::NoDevice));
            };
            if self.config.local_key == Some(device.key) {
                let why = Code::NotYours.because("the local key cannot be removed, only replaced");
                return Err(why.with(Reason::LocalDevice));
            } else if devices.len() == 1 {
                let why = Code::Conflict.because("a player's last device cannot be removed");
                return Err(why.with(Reason::LastDevice));
            }
            let mut update = Update::default();
            member.require(&mut update);
            member.remove(device.key, &mut update);
            Ok((update, ()))
        };
        self.live.transact(plan).await
    }

    /// In one commit, a key that has never been used takes the place of `old`, under the same name.
    pub async fn replace_key(&self, old: NamedKey<'_>, new: Owner) -> Result<()> {
        let plan = || async {
            let (member, mut update) = (self.member(old.key).await?, Update::default());
            member.require(&mut update);
            let name =
                member.profile.find::<Device>(old.key)?.value.map_or(old.name.into(), |it| it.name);
            member.add(&Device { key: new, name }, &mut update);
            member.remove(old.key, &mut update);
            Ok((update, ()))
        };
        self.live.transact(plan).await
    }
}

//! Follow links. A player's *channel* points at the game that they moved in last, and their *link*
//! names the channel. The first link is the channel's own id, and a new one withdraws the last.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    mem,
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tilefold_protocol::{Code, Id, Owner, Reason};
use tilefold_store::{Attachment, Edit, Parent, Update, Write};
use tokio::{
    sync::{Notify, watch},
    time::{Instant, timeout_at},
};

use crate::{Result, Service};

/// The attachment of a channel that names its link, and that of a link that names its channel.
const LINK: &[u8] = b"link";
const CHANNEL: &[u8] = b"channel";

/// Another server can move a channel too. So one that is followed here is read this often, and
/// one whose player is moving here is written this often.
const REFRESH_EVERY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Channels {
    /// By link.
    followed: Mutex<BTreeMap<Id, Followed>>,
    /// The channels that this server has changed since their followers were told.
    changed: Mutex<BTreeSet<Id>>,
    wake: Notify,
}

#[derive(Clone)]
struct Followed {
    channel: Id,
    game: watch::Sender<Result<Option<Id>>>,
}

/// One follower of a link.
pub struct Following(watch::Receiver<Result<Option<Id>>>);

impl Following {
    /// The game that the link leads to now. An error means that the link was withdrawn.
    pub fn game(&mut self) -> Result<Option<Id>> {
        self.0.borrow_and_update().clone()
    }

    /// Waits until [`Following::game`] has another answer. It is cancel safe.
    pub async fn changed(&mut self) {
        if self.0.changed().await.is_err() {
            std::future::pending().await
        }
    }
}

impl Channels {
    pub fn notify(&self, channels: impl IntoIterator<Item = Id>) {
        let mut changed = self.changed.lock();
        changed.extend(channels);
        if !changed.is_empty() {
            self.wake.notify_one();
        }
    }
}

/// Where a move has lately pointed each owner's channel, so that not every move writes it.
#[derive(Default)]
pub struct Pointers(HashMap<Owner, (Id, Instant)>);

impl Pointers {
    /// Leaves the channel out of the writes that need not move it, and returns those that move.
    pub fn thin_out(&mut self, updates: &mut [Update]) -> Vec<Id> {
        let now = Instant::now();
        self.0.retain(|_, (_, written)| now - *written < REFRESH_EVERY);
        let mut moved = BTreeSet::new();
        // Of one owner's games in a commit, the last wins.
        for Write { id, contents, .. } in
            updates.iter_mut().rev().flat_map(|update| &mut update.write)
        {
            let Some(new) = contents.as_mut().filter(|new| new.current) else { continue };
            let is_join = new.actions.as_ref().is_none_or(Vec::is_empty);
            let is_known = self.0.get(&new.owner).is_some_and(|(game, _)| game == id);
            new.current = moved.insert(new.owner.0) && (is_join || !is_known);
            if new.current && is_join {
                self.0.remove(&new.owner);
            } else if new.current {
                self.0.insert(new.owner, (*id, now));
            }
        }
        let contents =
            updates.iter().flat_map(|update| &update.write).flat_map(|write| &write.contents);
        contents.filter(|new| new.current).map(|new| new.owner.channel()).collect()
    }
}

impl Service {
    /// The owner's follow link.
    pub async fn channel(&self, owner: Owner) -> Result<Id> {
        self.look_up(owner.channel(), LINK).await
    }

    /// Withdraws the owner's follow link, and returns a new one.
    pub async fn new_channel(&self, owner: Owner) -> Result<Id> {
        let (channel, link) = (owner.channel(), Id::random());
        let write = async {
            let put = |group, name, id: Id| {
                Attachment::new(name, id.as_str()).map(|new| Edit::Put(Parent::Group(group), new))
            };
            let edits = vec![put(channel, LINK, link)?, put(link, CHANNEL, channel)?];
            self.store.update(vec![edits.into()]).await
        };
        write.await.map_err(|why| self.refusal(why))?;
        self.channels.notify([channel]);
        Ok(link)
    }

    /// The game that a follow link leads to, if it still exists.
    pub async fn current(&self, link: Id) -> Result<Option<Id>> {
        self.game_of(link, self.look_up(link, CHANNEL).await?).await
    }

    /// [`Service::current`], kept up to date. All followers of a link share each read of the store.
    pub async fn follow(&self, link: Id) -> Result<Following> {
        if let Some(followed) = self.channels.followed.lock().get(&link) {
            let mut following = Following(followed.game.subscribe());
            return following.game().map(|_| following);
        }
        let channel = self.look_up(link, CHANNEL).await?;
        let game = watch::Sender::new(Ok(self.game_of(link, channel).await?));
        let mut followed = self.channels.followed.lock();
        Ok(Following(followed.entry(link).or_insert(Followed { channel, game }).game.subscribe()))
    }

    pub(crate) async fn keep_telling_followers(self: Arc<Self>) {
        let mut due = Instant::now() + REFRESH_EVERY;
        loop {
            let _ = timeout_at(due, self.channels.wake.notified()).await;
            let (all, changed) =
                (Instant::now() >= due, mem::take(&mut *self.channels.changed.lock()));
            let links: Vec<_> = {
                let mut followed = self.channels.followed.lock();
                followed.retain(|_, followed| !followed.game.is_closed());
                let wanted =
                    followed.iter().filter(|(_, one)| all || changed.contains(&one.channel));
                wanted.map(|(link, followed)| (*link, followed.clone())).collect()
            };
            for (link, Followed { channel, game }) in links {
                match self.game_of(link, channel).await {
                    // While the store fails, followers stay with the game that they have.
                    Err(why) if why.code != Code::NotFound => break,
                    now => game.send_if_modified(|was| mem::replace(was, now.clone()) != now),
                };
            }
            if all {
                due = Instant::now() + REFRESH_EVERY;
            }
        }
    }

    async fn game_of(&self, link: Id, channel: Id) -> Result<Option<Id>> {
        if self.look_up(channel, LINK).await? != link {
            return Err(Code::NotFound
                .because("its player has withdrawn this link")
                .with(Reason::LinkWithdrawn));
        }
        let Some(id) = self.store.current(channel).await.map_err(|why| self.refusal(why))? else {
            return Ok(None);
        };
        Ok(self.store.version(id).await.map_err(|why| self.refusal(why))?.map(|_| id))
    }

    /// The id in a group's attachment, or the group's own if it has none.
    async fn look_up(&self, group: Id, name: &[u8]) -> Result<Id> {
        let value = self.store.attachment(Parent::Group(group), name).await;
        let value = value.map_err(|why| self.refusal(why))?;
        Ok(value.and_then(|bytes| str::from_utf8(&bytes).ok()?.parse().ok()).unwrap_or(group))
    }
}

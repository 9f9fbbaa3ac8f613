//! Follow links. A player's *link* names their channel, which points at the game that they moved in
//! last. The first link is the channel's own id, and a new link withdraws the last.

use std::{collections::BTreeMap, mem, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tilefold_live::{CurrentGame, Live, Player, Result};
use tilefold_protocol::{Code, Id, Reason, Refusal};
use tilefold_store::{Parent, Place, Record, Update};
use tokio::{
    sync::watch,
    time::{Instant, timeout_at},
};

use crate::{config::Config, players::records::PartOf};

/// Another server can move a channel too, so one that is followed here is read this often.
const REFRESH_EVERY: Duration = Duration::from_secs(1);

/// A channel's link, once that is no longer the channel's own id.
#[derive(Serialize, Deserialize)]
struct LinkOfChannel(Id);

impl Record for LinkOfChannel {
    const PREFIX: &str = "link";
}

#[derive(Serialize, Deserialize)]
struct ChannelOfLink(Id);

impl Record for ChannelOfLink {
    const PREFIX: &str = "channel";
}

fn place<T: Record>(id: Id) -> Place<T> {
    Place::only(Parent::Group(id))
}

fn withdrawn() -> Refusal {
    Code::NotFound.because("its player has withdrawn this link").with(Reason::LinkWithdrawn)
}

pub struct FollowLinks {
    live: Arc<Live>,
    config: Config,
    /// By link.
    followed: Mutex<BTreeMap<Id, Followed>>,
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

impl FollowLinks {
    pub(crate) fn new(live: &Arc<Live>, config: &Config) -> FollowLinks {
        FollowLinks { live: live.clone(), config: config.clone(), followed: Mutex::default() }
    }

    pub async fn link_of(&self, player: &Player) -> Result<Id> {
        self.link_of_channel(player.id.channel()).await
    }

    /// Withdraws every link that leads to the player, and returns a new one.
    pub async fn replace_link(&self, player: &Player) -> Result<Id> {
        let plan = || async {
            let (mut update, link) = (Update::default(), self.config.new_id());
            // A player who was joined from two has the links of both.
            for owner in player.owners.iter() {
                let old = self.live.store.read(place::<LinkOfChannel>(owner.channel())).await?;
                if let Some(LinkOfChannel(old_link)) = old.value {
                    update.set::<ChannelOfLink>(&place(old_link), None);
                }
                update.replace(&old, Some(&LinkOfChannel(link)));
            }
            update.set(&place(link), Some(&ChannelOfLink(player.id.channel())));
            Ok((update, link))
        };
        let link = self.live.transact(plan).await?;
        self.live.changed_channels.add(player.id.channel());
        Ok(link)
    }

    /// The game that a link leads to, if that game still exists.
    pub async fn game_of_link(&self, link: Id) -> Result<Option<Id>> {
        self.game_of_channel(self.channel_of_link(link).await?).await
    }

    /// The game that the player moved in last, if it still exists.
    pub async fn current_game(&self, player: &Player) -> Result<Option<Id>> {
        self.game_of_channel(player.id.channel()).await
    }

    /// [`FollowLinks::game_of_link`], kept up to date. All followers of a link share each read.
    pub async fn follow(&self, link: Id) -> Result<Following> {
        if let Some(followed) = self.followed.lock().get(&link) {
            let mut following = Following(followed.game.subscribe());
            return following.game().map(|_| following);
        }
        let channel = self.channel_of_link(link).await?;
        let game = watch::Sender::new(Ok(self.game_of_channel(channel).await?));
        let mut followed = self.followed.lock();
        Ok(Following(followed.entry(link).or_insert(Followed { channel, game }).game.subscribe()))
    }

    pub(crate) async fn keep_telling_followers(self: Arc<Self>) {
        let mut due = Instant::now() + REFRESH_EVERY;
        loop {
            let changed = timeout_at(due, self.live.changed_channels.take()).await;
            let (all, changed) = (Instant::now() >= due, changed.unwrap_or_default());
            let links: Vec<_> = {
                let mut followed = self.followed.lock();
                followed.retain(|_, followed| !followed.game.is_closed());
                let wanted =
                    followed.iter().filter(|(_, one)| all || changed.contains(&one.channel));
                wanted.map(|(link, followed)| (*link, followed.game.clone())).collect()
            };
            for (link, game) in links {
                match self.game_of_link(link).await {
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

    async fn link_of_channel(&self, channel: Id) -> Result<Id> {
        let link = self.live.store.read(place(channel)).await?.value;
        Ok(link.map_or(channel, |LinkOfChannel(link)| link))
    }

    /// The channel that the link's player has now.
    async fn channel_of_link(&self, link: Id) -> Result<Id> {
        let found = self.live.store.read(place(link)).await?;
        let channel = match found.value {
            Some(ChannelOfLink(channel)) => channel,
            None if found.version == 0 => link,
            None => return Err(withdrawn()),
        };
        if self.link_of_channel(channel).await? != link {
            return Err(withdrawn());
        }
        let joined = self.live.store.read(PartOf::of(channel)).await?.value;
        Ok(joined.map_or(channel, |PartOf(player)| player.channel()))
    }

    async fn game_of_channel(&self, channel: Id) -> Result<Option<Id>> {
        let current = self.live.store.read(CurrentGame::of(channel)).await?.value;
        let Some(CurrentGame(id)) = current else { return Ok(None) };
        Ok(self.live.store.version(id).await?.map(|_| id))
    }
}

//! The connections to one game: at most one player, and any number of watchers.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use tilefold_protocol::{Join, Presence, Refusal, ServerMessage};
use tilefold_store::{GamePresence, Head};
use tokio::time::Instant;

use crate::{
    error::taken_over,
    outbox::{Delivery, Outbox},
};

/// The presence is repeated this often, since a page cannot see pings and must notice a dead server.
const HEARTBEAT: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Audience {
    /// Everyone, the player too, by the order in which they came.
    members: BTreeMap<u64, Member>,
    joins: u64,
    player: Option<Arc<Outbox>>,
    /// The members who are no watchers: previews, and the connections of the game's own player.
    uncounted: u32,
    /// Who is connected on other servers.
    pub remote: Option<GamePresence>,
    announced: Option<(Presence, Instant)>,
}

struct Member {
    outbox: Arc<Outbox>,
    wants_presence: bool,
    is_uncounted: bool,
}

impl Audience {
    /// Returns the number to [`Audience::leave`] with.
    pub fn enter(&mut self, outbox: Arc<Outbox>, join: &Join, is_owner: bool) -> u64 {
        let (wants_presence, is_uncounted) =
            (join.presence, is_owner || (join.preview && join.key.is_none()));
        self.uncounted += u32::from(is_uncounted);
        self.joins += 1;
        self.members.insert(self.joins, Member { outbox, wants_presence, is_uncounted });
        self.announced.take_if(|_| wants_presence);
        self.joins
    }

    pub fn leave(&mut self, member: u64) {
        if let Some(Member { outbox, is_uncounted, .. }) = self.members.remove(&member) {
            self.uncounted -= u32::from(is_uncounted);
            self.player.take_if(|player| Arc::ptr_eq(player, &outbox));
        }
    }

    pub fn seat(&mut self, outbox: &Arc<Outbox>) {
        self.player = Some(outbox.clone());
    }

    /// Turns the player into a watcher.
    pub fn unseat(&mut self) {
        if let Some(player) = self.player.take() {
            player.send(&ServerMessage::Error(taken_over()));
        }
    }

    pub fn is_player(&self, outbox: &Arc<Outbox>) -> bool {
        self.player.as_ref().is_some_and(|player| Arc::ptr_eq(player, outbox))
    }

    pub fn has_player(&self) -> bool {
        self.player.is_some()
    }

    pub fn watchers(&self) -> u32 {
        self.members.len() as u32 - self.uncounted
    }

    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn broadcast(&self, messages: &[ServerMessage]) {
        if messages.is_empty() {
            return;
        }
        let delivery = Delivery::new(messages);
        let outboxes = self.members.values().map(|member| &member.outbox);
        let watchers = outboxes.filter(|outbox| !self.is_player(outbox));
        // The player comes first, so as not to wait behind a crowd.
        self.player.iter().chain(watchers).for_each(|outbox| outbox.push(delivery.clone()));
    }

    pub fn tell_player(&self, message: &ServerMessage) {
        self.player.iter().for_each(|player| player.send(message));
    }

    /// Ends the player's connection, so that it rejoins and resends.
    pub fn dismiss_player(&mut self, why: Refusal) {
        if let Some(player) = self.player.take() {
            player.send(&ServerMessage::Error(why));
            player.close();
        }
    }

    pub fn dismiss_all(&mut self, why: Refusal) {
        self.broadcast(&[ServerMessage::Error(why)]);
        self.members.values().for_each(|member| member.outbox.close());
        self.player = None;
    }

    /// All but the clock.
    pub fn presence(&self, head: &Head) -> Presence {
        Presence {
            name: head.name.clone(),
            public: head.public,
            undos: head.undos,
            hints: head.hints,
            playing: self.has_player() || self.remote.is_some_and(|there| there.playing),
            watchers: self.watchers() + self.remote.map_or(0, |there| there.watchers),
            ..Presence::default()
        }
    }

    /// Sends the presence if it changed. On a timer, so that a crowd's arrival is one message.
    pub fn announce(&mut self, presence: Presence) {
        let fresh = |(last, at): &(Presence, Instant)| {
            // A clock that runs is no news.
            let clock = if presence.running { presence.clock } else { last.clock };
            Presence { clock, ..last.clone() } == presence && at.elapsed() < HEARTBEAT
        };
        if !self.announced.as_ref().is_some_and(fresh) {
            let delivery = Delivery::new(&[ServerMessage::Presence(presence.clone())]);
            let listeners = self.members.values().filter(|member| member.wants_presence);
            listeners.for_each(|member| member.outbox.push(delivery.clone()));
            self.announced = Some((presence, Instant::now()));
        }
    }
}

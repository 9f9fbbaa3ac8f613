//! One client's connection to a game: joining, sending commands, and taking what is sent to it.

use std::{
    sync::Arc,
    task::{Context, Poll},
};

use tilefold_protocol::{
    ClientMessage, ClientName, Code, Id, Join, Reason, Refusal, ServerMessage,
};

use crate::{
    error::{Result, taken_over},
    live::Live,
    outbox::{Delivery, Outbox},
    player::Player,
    rights::Act,
    room::{Room, RoomState},
};

/// Dropping it leaves the game.
pub struct Session {
    live: Arc<Live>,
    room: Arc<Room>,
    outbox: Arc<Outbox>,
    member: u64,
}

/// A join to play that was granted.
struct Seat {
    number: u64,
    turn: u64,
    resumed: bool,
}

impl Live {
    /// A join that may not play still watches, and is told why. An error means that there is
    /// nothing to watch either. `player` is whom the join's key belongs to.
    pub async fn join(
        self: &Arc<Self>,
        id: Id,
        join: Join,
        player: Option<Player>,
    ) -> Result<Session> {
        let (room, seat) = match (&player, &join.client) {
            (None, _) => (self.rooms.get(id).await?, None),
            (Some(_), None) => {
                return Err(Code::BadMessage.because("a join with a key needs a client"));
            }
            (Some(player), Some(client)) => {
                match self.change(id, |state| take_seat(state, player, client, &join)).await {
                    Ok((room, seat)) => (room, Some(Ok(seat))),
                    Err(why)
                        if matches!(
                            why.code,
                            Code::NotYours | Code::TakenOver | Code::Recorded
                        ) =>
                    {
                        (self.rooms.get(id).await?, Some(Err(why)))
                    }
                    Err(why) => return Err(why),
                }
            }
        };
        let outbox = Arc::<Outbox>::default();
        let mut state = room.lock();
        if let Some(why) = state.closed().cloned() {
            return Err(why);
        }
        let is_owner = state.access(player.as_ref()).is_owner;
        let member = state.audience.enter(outbox.clone(), &join, is_owner);
        state.audience.remote = self.presence.elsewhere(id);
        let head = &state.stored.head;
        let refused = match (seat, player) {
            (Some(Ok(seat)), Some(player))
                if seat.number == head.seat && join.client == head.client =>
            {
                state.seat(&outbox, player, seat.resumed, join.slides);
                None
            }
            (watching, _) => {
                let resumed =
                    matches!(&watching, Some(Ok(seat)) if seat.resumed && seat.turn == head.turn);
                outbox.send(&state.snapshot(resumed));
                // A seat that was granted has gone to a newer join while this one was saved.
                watching.map(|seat| seat.err().unwrap_or_else(taken_over))
            }
        };
        drop(state);
        let session = Session { live: self.clone(), room, outbox, member };
        refused.into_iter().for_each(|why| session.refuse(why));
        Ok(session)
    }
}

fn take_seat(
    state: &mut RoomState,
    player: &Player,
    client: &ClientName,
    join: &Join,
) -> Result<Seat> {
    state.access(Some(player)).require(Act::Command)?;
    let head = &mut state.stored.head;
    let same = head.client.as_ref() == Some(client);
    if join.resume && !same && head.client.is_some() {
        return Err(taken_over());
    }
    head.client = Some(client.clone());
    head.seat += 1;
    head.turn += u64::from(!same);
    let resumed = same && join.turn.is_none_or(|turn| turn == head.turn);
    let seat = Seat { number: head.seat, turn: head.turn, resumed };
    // Looking at an older game moves no follow link. A new game is followed from its start.
    if !join.resume && head.kept == 0 {
        state.make_current(player.id);
    }
    state.audience.unseat();
    Ok(seat)
}

impl Session {
    /// Handles messages that follow the join. Any answers go out with the rest.
    pub fn receive(&self, messages: &[ClientMessage]) {
        let commands = messages.iter().filter_map(ClientMessage::as_command);
        let count = commands.clone().count();
        for _join in count..messages.len() {
            self.refuse(Code::BadMessage.because("this connection has joined already"));
        }
        if count == 0 {
            return;
        }
        let mut state = self.room.lock();
        if !state.audience.is_player(&self.outbox) {
            drop(state);
            return commands.for_each(|_| {
                self.refuse(
                    Code::NotYours
                        .because("this connection only watches the game")
                        .with(Reason::NotYours),
                )
            });
        }
        let before = state.stored.head.n;
        let (moved, refusal) = state.commands(commands);
        if state.stored.head.n != before {
            self.live.save_queue.enqueue_if(&state.changed(), &self.room);
        }
        drop(state);
        self.live.metrics.moves.inc_by(moved);
        refusal.into_iter().for_each(|why| self.refuse(why));
    }

    /// Sends an error. After those that call for a rejoin, the session ends.
    pub fn refuse(&self, why: Refusal) {
        self.live.metrics.refused(why.code);
        let fatal = matches!(why.code, Code::OutOfOrder | Code::TooFast | Code::TooLarge);
        self.outbox.send(&ServerMessage::Error(why));
        if fatal {
            self.end();
        }
    }

    /// Takes no more commands, and closes once what is queued has been taken.
    pub fn end(&self) {
        self.room.lock().audience.leave(self.member);
        self.outbox.close();
    }

    /// Whether the player is so far ahead of the disk that its commands should wait. A `saved` or
    /// an error follows.
    pub fn is_congested(&self) -> bool {
        let state = self.room.lock();
        state.is_congested() && state.audience.is_player(&self.outbox)
    }

    /// Waits until the commands so far are saved, or have failed to be.
    pub async fn saved(&self) {
        self.room.flush().await;
    }

    /// The messages for this client; `None` when its connection should close.
    pub fn poll_take(&self, cx: &mut Context) -> Poll<Option<Vec<Delivery>>> {
        self.outbox.poll_take(cx)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.end();
    }
}

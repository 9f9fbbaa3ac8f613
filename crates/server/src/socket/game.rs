//! A game's websocket: commands in, and whatever the session has for it out.

use std::{future::poll_fn, pin::pin, sync::Arc, task::Poll, time::Duration};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use governor::{DefaultDirectRateLimiter, RateLimiter};
use tilefold_protocol::{
    COMMANDS_PER_SECOND, ClientMessage, Code, Id, MAX_MESSAGE_BYTES, Reason, Refusal, ServerMessage,
};
use tilefold_service::{Deliveries, Session};
use tilefold_wire::{LINGER, MAX_UNANSWERED_PINGS, PING, RATE, Wire};
use tokio::time::{Instant, sleep, timeout};
use tungstenite::{Message, protocol::frame::coding::CloseCode};

use super::handshake;
use crate::{
    app::{App, Shared},
    extract::PathId,
    peer::Peer,
    refused::Answer,
};

/// Commands that arrive together are applied together, up to this many. Their frames then reach
/// each watcher in one write, which is what makes bursts cheap.
const BATCH: usize = 64;

/// When the server stops, a player's commands are read until there is a pause this long.
const LAST_COMMANDS: Duration = Duration::from_millis(50);

pub async fn upgrade(
    State(app): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    PathId(id): PathId,
    request: Request,
) -> Answer<Response> {
    handshake::accept(app, request, move |app, wire| {
        Box::new(Connection { app, peer, wire, rate: RateLimiter::direct(RATE) }).run(id)
    })
}

struct Connection {
    app: Arc<App>,
    peer: Arc<Peer>,
    wire: Wire,
    rate: DefaultDirectRateLimiter,
}

/// What a client sent.
enum Incoming {
    Message(ClientMessage),
    Bad(Refusal),
    Ping,
    Gone,
}

/// What a connection that has joined does next.
enum Event {
    Send(Option<Deliveries>),
    Read,
    Ping,
    Stop,
}

/// In these methods, `None` means that the connection is to close.
impl Connection {
    async fn run(mut self: Box<Self>, id: Id) {
        // The rare paths are boxed, because a task is as large as the largest thing that it awaits.
        if let Some(session) = &Box::pin(self.join(id)).await {
            self.relay(session).await;
        }
        if self.peer.stopping.is_cancelled() {
            self.wire.will_close_with(CloseCode::Away);
        }
        Box::pin(self.wire.close()).await;
    }

    async fn join(&mut self, id: Id) -> Option<Session> {
        let stall = self.patience();
        let mut deadline = pin!(sleep(stall));
        loop {
            self.wire.answer(stall).await?;
            let incoming = tokio::select! {
                () = self.wire.readable() => self.try_receive(),
                () = &mut deadline => {
                    self.wire.will_close_with(CloseCode::Policy);
                    Some(Incoming::Bad(Code::Timeout.because("no join came in time")))
                }
                () = self.peer.stopping.cancelled() => return None,
            };
            let why = match incoming {
                Some(Incoming::Message(ClientMessage::Join(join))) => {
                    match self.app.service.join(id, join).await {
                        Ok(session) => return Some(session),
                        Err(why) => why,
                    }
                }
                Some(Incoming::Message(_)) => {
                    Code::BadMessage.because("the first message must be a join")
                }
                Some(Incoming::Bad(why)) => why,
                Some(Incoming::Gone) => return None,
                Some(Incoming::Ping) | None => continue,
            };
            let may_retry = why.code == Code::BadMessage;
            self.app.service.metrics.refused(why.code);
            self.wire.say(&ServerMessage::Error(why), stall).await.filter(|()| may_retry)?;
        }
    }

    /// Every watcher pays for what this keeps across an await, so it keeps little.
    async fn relay(&mut self, session: &Session) -> Option<()> {
        let mut ping = pin!(sleep(self.patience()));
        let mut stopping = pin!(self.peer.stopping.clone().cancelled_owned());
        let (mut unanswered, mut congested) = (0, false);
        // The join is no command, so the first burst may be a full one.
        self.rate = RateLimiter::direct(RATE);
        session.attach(self.wire.sink());
        loop {
            let event = poll_fn(|cx| {
                if let Poll::Ready(deliveries) = session.poll_take(cx) {
                    Poll::Ready(Event::Send(deliveries))
                } else if stopping.as_mut().poll(cx).is_ready() {
                    Poll::Ready(Event::Stop)
                } else if !congested && self.wire.poll_readable(cx).is_ready() {
                    Poll::Ready(Event::Read)
                } else {
                    ping.as_mut().poll(cx).map(|()| Event::Ping)
                }
            });
            let (is_sent, has_more) = match event.await {
                Event::Send(deliveries) => {
                    congested = congested && session.is_congested();
                    (self.wire.try_deliver(&deliveries?), false)
                }
                Event::Stop => break,
                Event::Read => {
                    let has_more = self.take_commands(session)?;
                    (unanswered, congested) = (0, session.is_congested());
                    (self.wire.try_answer(), has_more)
                }
                Event::Ping if unanswered == MAX_UNANSWERED_PINGS => return None,
                Event::Ping => {
                    unanswered += 1;
                    ping.as_mut().reset(Instant::now() + self.patience());
                    (self.wire.try_send(PING), false)
                }
            };
            if !is_sent {
                Box::pin(self.wire.flush(self.patience())).await?;
            }
            if has_more {
                // Lets the watchers be written to, which a flood of commands would starve.
                tokio::task::yield_now().await;
            }
        }
        Box::pin(self.finish(session)).await
    }

    fn patience(&self) -> Duration {
        self.app.config.limits.patience
    }

    /// Takes what the client has sent so far, and tells it once that is saved.
    async fn finish(&mut self, session: &Session) -> Option<()> {
        let last_commands = async {
            while timeout(LAST_COMMANDS, self.wire.readable()).await.is_ok() {
                self.take_commands(session)?;
                tokio::task::yield_now().await;
            }
            Some(())
        };
        let _ = timeout(LINGER, last_commands).await;
        session.saved().await;
        session.end();
        let last = poll_fn(|cx| session.poll_take(cx)).await?;
        if self.wire.try_deliver(&last) { Some(()) } else { self.wire.flush(LINGER).await }
    }

    /// Gives the session a batch of what has arrived, and says whether there may be more.
    fn take_commands(&mut self, session: &Session) -> Option<bool> {
        let mut messages = Vec::new();
        let last = loop {
            match (messages.len() < BATCH).then(|| self.try_receive()).flatten() {
                Some(Incoming::Message(message)) => messages.push(message),
                other => break other,
            }
        };
        session.receive(&messages);
        let more = last.is_some() || messages.len() == BATCH;
        match last {
            Some(Incoming::Gone) => return None,
            Some(Incoming::Bad(why)) => session.refuse(why),
            _ => {}
        }
        Some(more)
    }

    fn try_receive(&mut self) -> Option<Incoming> {
        let read = self.wire.try_receive()?;
        let too_fast = self.app.config.limits.rates && self.rate.check().is_err();
        Some(match read {
            Err(tungstenite::Error::Capacity(_)) => {
                let why =
                    format!("the message is over the limit of {} KiB", MAX_MESSAGE_BYTES >> 10);
                Incoming::Bad(Code::TooLarge.because(why))
            }
            Ok(Message::Close(_)) | Err(_) => Incoming::Gone,
            _ if too_fast => {
                self.wire.will_close_with(CloseCode::Policy);
                let limit = COMMANDS_PER_SECOND;
                let why = Code::TooFast.because(format!("the limit is {limit} commands a second"));
                Incoming::Bad(why.with(Reason::TooManyCommands { limit }))
            }
            Ok(Message::Text(text)) => {
                ClientMessage::parse(&text).map_or_else(Incoming::Bad, Incoming::Message)
            }
            Ok(Message::Binary(_)) => {
                Incoming::Bad(Code::BadMessage.because("messages are JSON text, not binary"))
            }
            Ok(_) => Incoming::Ping,
        })
    }
}

//! One websocket: commands in, and whatever the session has for it out.

mod gate;
mod wire;

use std::{borrow::Cow, future::poll_fn, pin::pin, sync::Arc, task::Poll, time::Duration};

use axum::{
    Extension,
    body::Body,
    extract::{Request, State},
    response::Response,
};
use hyper_util::rt::TokioIo;
use tilefold_protocol::{
    COMMANDS_PER_SECOND, ClientMessage, Code, Id, MAX_MESSAGE_BYTES, Refusal, ServerMessage,
};
use tilefold_service::{Deliveries, Delivery, Session};
use tokio::{
    net::TcpStream,
    time::{Instant, sleep, timeout},
};
use tungstenite::{Message, handshake::server::create_response_with_body};

use self::{gate::Gate, wire::Wire};
use crate::{App, extract::PathId, limits::Bucket, listener::Peer, refused::Answer};

/// Commands that arrive together are applied together, up to this many. Their frames then reach
/// each watcher in one write, which is what makes bursts cheap.
const BATCH: usize = 64;

/// When the server stops, a player's commands are read until there is a pause this long.
const LAST_COMMANDS: Duration = Duration::from_millis(50);

/// How long each step of closing may take.
const LINGER: Duration = Duration::from_millis(500);

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Arc<Peer>>,
    PathId(id): PathId,
    request: Request,
) -> Answer<Response> {
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|why| Code::BadRequest.because(format!("this route is a websocket: {why}")))?;
    let upgraded = hyper::upgrade::on(request);
    app.tasks.clone().spawn(async move {
        let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
        let wire = Wire::new(parts.io.into_inner(), parts.read_buf.to_vec(), MAX_MESSAGE_BYTES);
        // A task of its own, so that none of the handshake's memory stays for the connection's life.
        let connection =
            Box::new(Connection { app: app.clone(), peer, wire, rate: Bucket::default() });
        app.tasks.spawn(connection.run(id));
        Some(())
    });
    Ok(response)
}

struct Connection {
    app: Arc<App>,
    peer: Arc<Peer>,
    wire: Wire,
    rate: Bucket,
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

/// In all of these, `None` means that the connection is to close.
impl Connection {
    async fn run(mut self: Box<Self>, id: Id) {
        // The rare paths are boxed, because a task is as large as the largest thing that it awaits.
        if let Some(session) = Box::pin(self.join(id)).await {
            self.relay(&session).await;
        }
        Box::pin(self.wire.close(LINGER)).await;
    }

    async fn join(&mut self, id: Id) -> Option<Session> {
        let patience = self.app.config.limits.patience;
        let mut deadline = pin!(sleep(patience));
        loop {
            self.wire.answer(patience).await?;
            let incoming = tokio::select! {
                () = self.wire.readable() => self.try_receive(),
                () = &mut deadline => Some(Incoming::Bad(Code::Timeout.because("no join came in time"))),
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
            let text = serde_json::to_vec(&ServerMessage::Error(why)).ok()?;
            self.wire.send(&wire::encode(&[&text]), patience).await.filter(|()| may_retry)?;
        }
    }

    async fn relay(&mut self, session: &Session) -> Option<()> {
        let (patience, peer) = (self.app.config.limits.patience, self.peer.clone());
        let (mut ping, mut stopping) = (pin!(sleep(patience)), pin!(peer.stopping.cancelled()));
        let (gate, mut unanswered, mut congested) = (Gate::new().await, 0, false);
        self.rate = Bucket::default();
        loop {
            let event = poll_fn(|cx| {
                if let Poll::Ready(deliveries) = session.poll_take(cx) {
                    return Poll::Ready(Event::Send(deliveries));
                }
                gate.poll(|cx| {
                    if stopping.as_mut().poll(cx).is_ready() {
                        Poll::Ready(Event::Stop)
                    } else if !congested && self.wire.poll_readable(cx).is_ready() {
                        Poll::Ready(Event::Read)
                    } else {
                        ping.as_mut().poll(cx).map(|()| Event::Ping)
                    }
                })
            });
            match event.await {
                Event::Send(deliveries) => {
                    self.send(&deliveries?, patience).await?;
                    if congested && !session.is_congested() {
                        congested = false;
                        gate.open();
                    }
                }
                Event::Stop => return Box::pin(self.finish(session)).await,
                Event::Read => {
                    let more = self.take_commands(session)?;
                    self.wire.answer(patience).await?;
                    (unanswered, congested) = (0, session.is_congested());
                    if more {
                        // A flood must not keep its watchers from their turn.
                        tokio::task::yield_now().await;
                    }
                }
                Event::Ping => {
                    unanswered += 1;
                    ping.as_mut().reset(Instant::now() + patience);
                    self.wire.send(wire::PING, patience).await.filter(|()| unanswered <= 2)?;
                }
            }
        }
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
        self.send(&poll_fn(|cx| session.poll_take(cx)).await?, LINGER).await
    }

    async fn send(&mut self, deliveries: &[Delivery], patience: Duration) -> Option<()> {
        let bytes = match deliveries {
            [one] => Cow::Borrowed(one.encoded(wire::encode)),
            many => {
                many.iter().map(|one| one.encoded(wire::encode)).collect::<Vec<_>>().concat().into()
            }
        };
        self.wire.send(&bytes, patience).await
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
        let too_fast = self.app.config.limits.rates
            && !self.rate.take(COMMANDS_PER_SECOND, COMMANDS_PER_SECOND);
        Some(match read {
            Err(tungstenite::Error::Capacity(_)) => Incoming::Bad(Code::TooLarge.because(format!(
                "the message is over the limit of {} KiB",
                MAX_MESSAGE_BYTES >> 10
            ))),
            Ok(Message::Close(_)) | Err(_) => Incoming::Gone,
            _ if too_fast => Incoming::Bad(
                Code::TooFast
                    .because(format!("the limit is {COMMANDS_PER_SECOND} commands a second")),
            ),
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

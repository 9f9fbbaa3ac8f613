//! One websocket: commands in, and whatever the session has for it out.

use std::{future::poll_fn, pin::pin, sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{
        State, WebSocketUpgrade,
        ws::{Message, WebSocket, rejection::WebSocketUpgradeRejection},
    },
    response::Response,
};
use futures_util::SinkExt;
use tilefold_protocol::{
    COMMANDS_PER_SECOND, ClientMessage, Code, Id, MAX_MESSAGE_BYTES, Refusal, ServerMessage,
};
use tilefold_service::{Delivery, Session};
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::tungstenite;

use crate::{App, extract::PathId, limits::Bucket, listener::Peer, refused::Answer};

/// Every connection keeps its buffers, and by default they take 128 KiB each.
const READ_BUFFER_BYTES: usize = 512;
const WRITE_BUFFER_BYTES: usize = 4096;

/// When the server stops, a player's commands are read until there is a pause this long.
const LAST_COMMANDS: Duration = Duration::from_millis(50);

/// Closing with unread input resets the connection, and the client might lose the last message.
const LINGER: Duration = Duration::from_millis(500);

pub async fn upgrade(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Arc<Peer>>,
    PathId(id): PathId,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Answer<Response> {
    let upgrade = upgrade
        .map_err(|why| Code::BadRequest.because(format!("this route is a websocket: {why}")))?
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES);
    // A task of its own, so that the handshake's memory does not stay for the connection's life.
    Ok(upgrade.on_upgrade(move |socket| async move {
        let connection =
            Box::new(Connection { app: app.clone(), peer, socket, commands: Bucket::default() });
        app.tasks.spawn(connection.run(id));
    }))
}

struct Connection {
    app: Arc<App>,
    peer: Arc<Peer>,
    socket: WebSocket,
    commands: Bucket,
}

/// What a client sent.
enum Incoming {
    Message(ClientMessage),
    Bad(Refusal),
    Ping,
    Gone,
}

impl Connection {
    async fn run(mut self: Box<Self>, id: Id) {
        // The rare paths are boxed, because a task is as large as the largest thing that it awaits.
        if let Some(session) = Box::pin(self.join(id)).await {
            self.relay(&session).await;
        }
        Box::pin(self.close()).await;
    }

    async fn join(&mut self, id: Id) -> Option<Session> {
        let (patience, stopping) = (self.app.config.limits.patience, self.peer.stopping.clone());
        let mut deadline = pin!(sleep(patience));
        loop {
            let incoming = tokio::select! {
                incoming = self.receive() => incoming,
                () = &mut deadline => Incoming::Bad(Code::Timeout.because("no join came in time")),
                () = stopping.cancelled() => Incoming::Gone,
            };
            let why = match incoming {
                Incoming::Message(ClientMessage::Join(join)) => {
                    match self.app.service.join(id, join).await {
                        Ok(session) => return Some(session),
                        Err(why) => why,
                    }
                }
                Incoming::Message(_) => {
                    Code::BadMessage.because("the first message must be a join")
                }
                Incoming::Bad(why) => why,
                Incoming::Ping => continue,
                Incoming::Gone => return None,
            };
            let may_retry = why.code == Code::BadMessage;
            self.app.service.metrics.refused(why.code);
            let text = serde_json::to_string(&ServerMessage::Error(why)).ok()?;
            timeout(patience, self.socket.send(Message::text(text))).await.ok()?.ok()?;
            if !may_retry {
                return None;
            }
        }
    }

    /// Returns when the connection is to close.
    async fn relay(&mut self, session: &Session) -> Option<()> {
        let (patience, peer) = (self.app.config.limits.patience, self.peer.clone());
        let (mut ping, mut stopping) = (pin!(sleep(patience)), pin!(peer.stopping.cancelled()));
        let (mut unanswered, mut congested) = (0, false);
        self.commands = Bucket::default();
        loop {
            tokio::select! {
                biased;
                deliveries = poll_fn(|cx| session.poll_take(cx)) => {
                    timeout(patience, self.send(deliveries?)).await.ok()??;
                    congested = congested && session.is_congested();
                }
                () = &mut stopping => return Box::pin(self.finish(session)).await,
                incoming = self.receive(), if !congested => {
                    deliver(incoming, session)?;
                    (unanswered, congested) = (0, session.is_congested());
                    // A burst arrives in one read, and must not keep its watchers from their turn.
                    tokio::task::consume_budget().await;
                }
                () = &mut ping => {
                    if unanswered == 2 {
                        return None;
                    }
                    unanswered += 1;
                    ping.as_mut().reset(Instant::now() + patience);
                    Box::pin(timeout(patience, self.socket.send(Message::Ping(Default::default())))).await.ok()?.ok()?;
                }
            }
        }
    }

    /// Takes what the client has sent so far, and tells it once that is saved.
    async fn finish(&mut self, session: &Session) -> Option<()> {
        let last_commands = async {
            while let Ok(incoming) = timeout(LAST_COMMANDS, self.receive()).await {
                deliver(incoming, session)?;
            }
            Some(())
        };
        let _ = timeout(LINGER, last_commands).await;
        session.saved().await;
        session.end();
        timeout(LINGER, self.send(poll_fn(|cx| session.poll_take(cx)).await?)).await.ok()?
    }

    /// One flush for all that is waiting, which is what makes bursts cheap.
    async fn send(&mut self, deliveries: Vec<Delivery>) -> Option<()> {
        for delivery in deliveries {
            self.socket.feed(Message::Text(delivery.text.try_into().ok()?)).await.ok()?;
        }
        self.socket.flush().await.ok()
    }

    async fn receive(&mut self) -> Incoming {
        let message = match self.socket.recv().await {
            Some(Ok(Message::Close(_))) | None => return Incoming::Gone,
            Some(Ok(message)) => message,
            Some(Err(error)) => {
                return match error.into_inner().downcast_ref() {
                    Some(tungstenite::Error::Capacity(_)) => Incoming::Bad(Code::TooLarge.because(
                        format!("the message is over the limit of {} KiB", MAX_MESSAGE_BYTES >> 10),
                    )),
                    _ => Incoming::Gone,
                };
            }
        };
        if self.app.config.limits.rates
            && !self.commands.take(COMMANDS_PER_SECOND, COMMANDS_PER_SECOND)
        {
            let why = format!("the limit is {COMMANDS_PER_SECOND} commands a second");
            return Incoming::Bad(Code::TooFast.because(why));
        }
        match message {
            Message::Text(text) => {
                ClientMessage::parse(&text).map_or_else(Incoming::Bad, Incoming::Message)
            }
            Message::Binary(_) => {
                Incoming::Bad(Code::BadMessage.because("messages are JSON text, not binary"))
            }
            _ => Incoming::Ping,
        }
    }

    async fn close(&mut self) {
        let polite = async {
            let _ = self.socket.send(Message::Close(None)).await;
            while let Some(Ok(_)) = self.socket.recv().await {}
        };
        let _ = timeout(LINGER, polite).await;
    }
}

/// `None` if the client has gone.
fn deliver(incoming: Incoming, session: &Session) -> Option<()> {
    match incoming {
        Incoming::Message(message) => session.receive(&message),
        Incoming::Bad(why) => session.refuse(why),
        Incoming::Ping => {}
        Incoming::Gone => return None,
    }
    Some(())
}

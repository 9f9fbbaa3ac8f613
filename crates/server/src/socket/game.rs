//! A game's websocket: a join and commands in, and the session's messages out.

use std::{future::poll_fn, sync::Arc};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use tilefold_protocol::{ClientMessage, Code, Id, Refusal, ServerMessage};
use tilefold_service::{Delivery, Session};
use tokio::time::{Instant, sleep_until};
use tokio_tungstenite::tungstenite::Message;

use super::{handshake, topic::Topic};
use crate::{
    app::{App, Shared},
    extract::PathId,
    guard::check_key,
    peer::Peer,
};

pub async fn upgrade(
    State(app): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    PathId(id): PathId,
    request: Request,
) -> Response {
    let join_by = Instant::now() + app.config.limits.patience;
    let game = Game {
        app: app.clone(),
        peer: peer.clone(),
        id,
        join_by,
        session: None,
        is_congested: false,
    };
    handshake::accept(app, peer, request, async { Ok(game) })
}

struct Game {
    app: Arc<App>,
    peer: Arc<Peer>,
    id: Id,
    join_by: Instant,
    /// `None` until the client has joined.
    session: Option<Session>,
    /// Remembered, because asking the session takes the room's lock.
    is_congested: bool,
}

impl Topic for Game {
    async fn next(&mut self) -> Result<Option<Vec<Delivery>>, Refusal> {
        let Some(session) = &self.session else {
            sleep_until(self.join_by).await;
            return Err(Code::Timeout.because("no join came in time"));
        };
        let deliveries = poll_fn(|cx| session.poll_take(cx)).await;
        self.is_congested = self.is_congested && session.is_congested();
        Ok(deliveries)
    }

    async fn receive(&mut self, messages: Vec<Message>) -> Result<Vec<Delivery>, Refusal> {
        let mut messages = messages.iter().map(parse);
        let mut replies = Vec::new();
        while self.session.is_none()
            && let Some(first) = messages.next()
        {
            match self.join(first).await {
                Ok(session) => self.session = Some(session),
                // The client may try again.
                Err(why) if why.code == Code::BadMessage => {
                    self.app.service.live.metrics.refused(why.code);
                    replies.push(Delivery::of(&ServerMessage::Error(why)));
                }
                Err(why) => return Err(why),
            }
        }
        if let Some(session) = &self.session {
            let mut commands = Vec::new();
            for message in messages {
                match message {
                    Ok(command) => commands.push(command),
                    Err(why) => {
                        session.receive(&std::mem::take(&mut commands));
                        session.refuse(why);
                    }
                }
            }
            session.receive(&commands);
            self.is_congested = session.is_congested();
        }
        Ok(replies)
    }

    fn is_ready_to_receive(&self) -> bool {
        !self.is_congested
    }

    /// Waits for the disk, so that the player hears which commands are saved.
    async fn finish(&mut self) -> Vec<Delivery> {
        let Some(session) = &self.session else { return Vec::new() };
        session.saved().await;
        session.end();
        poll_fn(|cx| session.poll_take(cx)).await.unwrap_or_default()
    }
}

impl Game {
    async fn join(&self, first: Result<ClientMessage, Refusal>) -> Result<Session, Refusal> {
        let ClientMessage::Join(join) = first? else {
            return Err(Code::BadMessage.because("the first message must be a join"));
        };
        check_key(&self.app, &self.peer, join.key.as_ref())?;
        Box::pin(self.app.service.join(self.id, join)).await
    }
}

fn parse(message: &Message) -> Result<ClientMessage, Refusal> {
    match message {
        Message::Text(text) => ClientMessage::parse(text),
        _ => Err(Code::BadMessage.because("messages are JSON text, not binary")),
    }
}

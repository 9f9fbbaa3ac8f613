//! A race's websocket: the standings and the boards, for entrants and spectators alike.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use tilefold_protocol::{Code, RaceClientMessage, Refusal};
use tilefold_service::{Delivery, Spectator};
use tokio_tungstenite::tungstenite::Message;

use super::{handshake, topic::Topic};
use crate::{
    app::{App, Shared},
    extract::{RaceId, viewer},
    guard::check_key,
    peer::Peer,
};

pub async fn upgrade(
    State(app): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    RaceId(id): RaceId,
    request: Request,
) -> Response {
    handshake::accept(app.clone(), peer.clone(), request, async move {
        let mut spectator = app.service.races.spectate(id).await?;
        Ok(Race { app, peer, first: Some(spectator.view_as(None)), spectator, has_joined: false })
    })
}

struct Race {
    app: Arc<App>,
    peer: Arc<Peer>,
    spectator: Spectator,
    /// The whole race, until it has been sent.
    first: Option<Delivery>,
    has_joined: bool,
}

impl Topic for Race {
    async fn next(&mut self) -> Result<Option<Vec<Delivery>>, Refusal> {
        Ok(Some(vec![match self.first.take() {
            Some(first) => first,
            None => self.spectator.next().await?,
        }]))
    }

    /// The first text must be a join. Every other message is ignored.
    async fn receive(&mut self, messages: Vec<Message>) -> Result<Vec<Delivery>, Refusal> {
        let text = messages.iter().find(|message| message.is_text() && !self.has_joined);
        let Some(Message::Text(text)) = text else { return Ok(Vec::new()) };
        let RaceClientMessage::Join { key } = serde_json::from_str(text)
            .map_err(|why| Code::BadMessage.because(format!("bad message: {why}")))?;
        check_key(&self.app, &self.peer, key.as_ref())?;
        self.has_joined = true;
        Ok(vec![self.spectator.view_as(viewer(&self.app, key).await?)])
    }
}

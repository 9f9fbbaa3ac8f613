//! A channel's websocket: it tells a follower which game the player is playing.

use std::{sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use tilefold_protocol::{ChannelMessage, Refusal};
use tilefold_service::{Delivery, Following};
use tokio::time::{Instant, timeout_at};
use tokio_tungstenite::tungstenite::Message;

use super::{handshake, topic::Topic};
use crate::{app::Shared, extract::PathId, peer::Peer};

/// A page cannot see pings, so the message is repeated. Silence then means a dead server.
const HEARTBEAT: Duration = Duration::from_secs(3);

pub async fn upgrade(
    State(app): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    PathId(link): PathId,
    request: Request,
) -> Response {
    handshake::accept(app.clone(), peer, request, async move {
        Ok(Channel { following: app.service.follow_links.follow(link).await?, due: Instant::now() })
    })
}

struct Channel {
    following: Following,
    /// When to send the next message, even if nothing has changed.
    due: Instant,
}

impl Topic for Channel {
    async fn next(&mut self) -> Result<Option<Vec<Delivery>>, Refusal> {
        let _ = timeout_at(self.due, self.following.changed()).await;
        self.due = Instant::now() + HEARTBEAT;
        Ok(Some(vec![Delivery::of(&ChannelMessage::Channel { game: self.following.game()? })]))
    }

    /// A follower has nothing to say.
    async fn receive(&mut self, _: Vec<Message>) -> Result<Vec<Delivery>, Refusal> {
        Ok(Vec::new())
    }
}

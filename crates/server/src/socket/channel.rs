//! A channel's websocket: it tells a follower which game the player is playing.

use std::{pin::pin, sync::Arc, time::Duration};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use governor::RateLimiter;
use tilefold_protocol::{ChannelMessage, Id, Refusal};
use tilefold_wire::{RATE, Wire};
use tokio::time::sleep;
use tungstenite::{Message, protocol::frame::coding::CloseCode};

use super::handshake;
use crate::{
    app::{App, Shared},
    extract::PathId,
    peer::Peer,
    refused::Answer,
};

/// A page cannot see pings, so the message is repeated: silence then tells it of a dead server.
const HEARTBEAT: Duration = Duration::from_secs(3);

pub async fn upgrade(
    State(app): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    PathId(link): PathId,
    request: Request,
) -> Answer<Response> {
    handshake::accept(app, request, move |app, mut wire| async move {
        match peer.stopping.run_until_cancelled(relay(&app, &mut wire, link)).await {
            Some(Ok(())) => {}
            Some(Err(why)) => {
                app.service.metrics.refused(why.code);
                wire.say(&ChannelMessage::Error(why), app.config.limits.patience).await;
            }
            None => wire.will_close_with(CloseCode::Away),
        }
        wire.close().await;
    })
}

/// Returns when the client has gone, or with the reason why the link cannot be followed.
async fn relay(app: &App, wire: &mut Wire, link: Id) -> Result<(), Refusal> {
    let mut following = Box::pin(app.service.follow(link)).await?;
    let (stall, rate) = (app.config.limits.patience, RateLimiter::direct(RATE));
    while wire.say(&ChannelMessage::Channel { game: following.game()? }, stall).await.is_some() {
        let mut heartbeat = pin!(sleep(HEARTBEAT));
        loop {
            tokio::select! {
                () = following.changed() => break,
                () = &mut heartbeat => break,
                () = wire.readable() => {}
            }
            // A follower has nothing to say, but its pings and its close are answered.
            match wire.try_receive() {
                Some(Ok(Message::Close(_)) | Err(_)) => return Ok(()),
                Some(Ok(_)) if rate.check().is_err() => {
                    wire.will_close_with(CloseCode::Policy);
                    return Ok(());
                }
                _ if wire.answer(stall).await.is_none() => return Ok(()),
                _ => {}
            }
        }
    }
    Ok(())
}

//! A race's websocket: the standings and the boards, for entrants and spectators alike.

use std::{pin::pin, sync::Arc};

use axum::{
    Extension,
    extract::{Request, State},
    response::Response,
};
use governor::RateLimiter;
use tilefold_protocol::{Code, Id, RaceClientMessage, RaceMessage, Refusal};
use tilefold_wire::{RATE, Wire, encode};
use tokio_util::sync::CancellationToken;
use tungstenite::{Message, protocol::frame::coding::CloseCode};

use super::handshake;
use crate::{
    app::{App, Shared},
    extract::RaceId,
    peer::Peer,
    refused::Answer,
};

pub async fn upgrade(
    State(app): Shared,
    Extension(peer): Extension<Arc<Peer>>,
    RaceId(id): RaceId,
    request: Request,
) -> Answer<Response> {
    handshake::accept(app, request, move |app, mut wire| async move {
        if let Err(why) = relay(&app, &mut wire, id, &peer.stopping).await {
            app.service.metrics.refused(why.code);
            wire.say(&RaceMessage::Error(why), app.config.limits.patience).await;
        }
        Box::pin(wire.close()).await;
    })
}

/// Returns when the connection is to close, with the reason if the client is to be told one.
async fn relay(
    app: &App,
    wire: &mut Wire,
    id: Id,
    stopping: &CancellationToken,
) -> Result<(), Refusal> {
    let mut spectator = Box::pin(app.service.spectate(id)).await?;
    let (stall, rate) = (app.config.limits.patience, RateLimiter::direct(RATE));
    let (mut next, mut has_joined) = (Some(spectator.view_as(None)), false);
    let mut stopping = pin!(stopping.cancelled());
    loop {
        let sent = match next.take() {
            Some(message) => wire.send(message.encoded(encode), stall).await,
            None => wire.answer(stall).await,
        };
        if sent.is_none() {
            return Ok(());
        }
        let received = tokio::select! {
            biased;
            message = spectator.next() => {
                next = Some(message);
                None
            }
            () = wire.readable() => wire.try_receive(),
            () = &mut stopping => {
                wire.will_close_with(CloseCode::Away);
                return Ok(());
            }
        };
        match received {
            Some(Ok(Message::Close(_)) | Err(_)) => return Ok(()),
            Some(Ok(_)) if rate.check().is_err() => {
                wire.will_close_with(CloseCode::Policy);
                return Ok(());
            }
            Some(Ok(Message::Text(text))) if !has_joined => {
                let bad = |why| Code::BadMessage.because(format!("bad message: {why}"));
                let RaceClientMessage::Join { key } = serde_json::from_str(&text).map_err(bad)?;
                (next, has_joined) = (Some(spectator.view_as(key.map(|key| key.owner()))), true);
            }
            _ => {}
        }
    }
}

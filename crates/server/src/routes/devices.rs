//! Pairing a new device with a player, and listing and removing devices.

use axum::{
    Json,
    extract::{FromRequestParts, Path},
    http::{HeaderMap, header, request::Parts},
    response::NoContent,
};
use tilefold_protocol::{Code, DeviceList, NewDevice, Owner, Pairing, PairingOffer, Reason};
use tilefold_service::{LOCAL_DEVICE_NAME, NamedKey};
use woothee::{parser::Parser, woothee::VALUE_UNKNOWN};

use super::created::Created;
use crate::{
    app::{App, Shared},
    body::JsonBody,
    extract::{Bearer, Keyed, Maker, PathId, Viewer},
    refused::{Answer, Refused},
};

/// The `{code}` in the path.
pub struct PairingCode(String);

impl<S: Send + Sync> FromRequestParts<S> for PairingCode {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<PairingCode> {
        let path = Path::<String>::from_request_parts(parts, state).await;
        Ok(PairingCode(path.map(|Path(code)| code).unwrap_or_default()))
    }
}

/// What to call the device that sent a request, such as "Firefox on Android".
fn device_name(app: &App, key: Owner, request: &HeaderMap) -> String {
    let agent = request.get(header::USER_AGENT).and_then(|agent| agent.to_str().ok());
    match agent.and_then(|agent| Parser::new().parse(agent)) {
        _ if app.config.is_local(key) => LOCAL_DEVICE_NAME.into(),
        Some(agent) if agent.os != VALUE_UNKNOWN => format!("{} on {}", agent.name, agent.os),
        _ => "Another program".into(),
    }
}

/// The address at which another device reaches this server.
async fn link_base(app: &App, key: Owner, request: &HeaderMap) -> Answer<String> {
    let shared = match app.config.is_local(key) {
        true => app.sharing.device_url(&app.chores).await?,
        false => None,
    };
    let public = app.config.public_url.as_ref().map(ToString::to_string);
    let host = request.get(header::HOST).and_then(|host| host.to_str().ok());
    let asked = host.map_or_else(|| app.local_url.to_string(), |host| format!("http://{host}/"));
    Ok(shared.or(public).unwrap_or(asked))
}

/// Each call stores a record, so it counts as a new game.
pub async fn create_pairing(
    app: Shared,
    Maker(player): Maker,
    request: HeaderMap,
) -> Answer<Created<Pairing>> {
    let host = NamedKey { key: player.key, name: &device_name(&app, player.key, &request) };
    let (code, expires_at) = app.service.pairings.create(host).await?;
    let link = format!("{}#/pair/{code}", link_base(&app, player.key, &request).await?);
    Ok(Created(Pairing { code, link, expires_at }))
}

pub async fn read_pairing(
    app: Shared,
    PairingCode(code): PairingCode,
    Viewer(viewer): Viewer,
) -> Answer<Json<PairingOffer>> {
    Ok(Json(app.service.pairings.offer(&code, viewer.as_ref()).await?))
}

pub async fn withdraw_pairing(
    app: Shared,
    PairingCode(code): PairingCode,
    Keyed(player): Keyed,
) -> Answer<NoContent> {
    app.service.pairings.withdraw(&code, &player).await?;
    Ok(NoContent)
}

pub async fn pair(
    app: Shared,
    PairingCode(code): PairingCode,
    Bearer(key): Bearer,
    request: HeaderMap,
    JsonBody(new): JsonBody<NewDevice>,
) -> Answer<Json<DeviceList>> {
    let (key, name) = (key.owner(), new.name.filter(|name| !name.is_empty()));
    let name = name.map_or_else(|| device_name(&app, key, &request), |name| name.to_string());
    let guest = NamedKey { key, name: &name };
    app.service.pairings.redeem(&code, guest).await?;
    Ok(Json(app.service.players.devices(guest).await?))
}

pub async fn list(
    app: Shared,
    Bearer(key): Bearer,
    request: HeaderMap,
) -> Answer<Json<DeviceList>> {
    let asker = NamedKey { key: key.owner(), name: &device_name(&app, key.owner(), &request) };
    Ok(Json(app.service.players.devices(asker).await?))
}

pub async fn remove(app: Shared, id: Answer<PathId>, Bearer(key): Bearer) -> Answer<NoContent> {
    let none = |_| Code::NotFound.because("no device has that id").with(Reason::NoDevice);
    let PathId(id) = id.map_err(none)?;
    app.service.players.remove_device(key.owner(), id).await?;
    Ok(NoContent)
}

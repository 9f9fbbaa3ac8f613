//! Reads the parts of a request. Unlike axum's own extractors, these refuse in the API's form.

use std::sync::Arc;

use axum::{
    body::{Body, HttpBody},
    extract::{FromRequest, FromRequestParts, RawPathParams, Request},
    http::{header, request::Parts},
};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tilefold_protocol::{Code, Id, Key, Owner};
use tokio::time::timeout;

use crate::{
    App,
    listener::Peer,
    refused::{Answer, Refused},
};

/// Many times the largest body that is not a replay.
const MAX_JSON_BYTES: usize = 16 << 10;

fn key(parts: &Parts) -> Answer<Option<Key>> {
    let Some(value) = parts.headers.get(header::AUTHORIZATION) else { return Ok(None) };
    match str::from_utf8(value.as_bytes()).ok().and_then(|value| value.split_once(' ')) {
        Some((scheme, key)) if scheme.eq_ignore_ascii_case("bearer") => Ok(Some(key.parse()?)),
        _ => Err(Code::NoKey.because("send the key as Authorization: Bearer KEY").into()),
    }
}

/// Whoever asks, with or without a key.
pub struct Viewer(pub Option<Owner>);

/// A caller with a key.
pub struct Player(pub Key);

/// A caller with a key who is within the limit on new games.
pub struct Maker(pub Key);

/// A caller with the local key.
pub struct Local(pub Owner);

/// The `{id}` in the path.
pub struct PathId(pub Id);

pub struct Query<T>(pub T);

/// A JSON body, whatever its content type says. An empty body is `{}`.
pub struct JsonBody<T>(pub T);

impl FromRequestParts<Arc<App>> for Viewer {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Answer<Viewer> {
        Ok(Viewer(key(parts)?.map(|key| key.owner())))
    }
}

impl FromRequestParts<Arc<App>> for Player {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Answer<Player> {
        let missing = || Code::NoKey.because("this needs a key: send Authorization: Bearer KEY");
        Ok(Player(key(parts)?.ok_or_else(missing)?))
    }
}

impl FromRequestParts<Arc<App>> for Maker {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Maker> {
        let Player(key) = Player::from_request_parts(parts, app).await?;
        // Only behind a proxy is this header the proxy's word, and then only its last entry.
        let forwarded = app.config.public_url.as_ref().and_then(|_| {
            let header = parts.headers.get_all("x-forwarded-for").iter().next_back()?;
            header.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
        });
        let from = forwarded.or(parts.extensions.get::<Arc<Peer>>().map(|peer| peer.address));
        let limited = app.config.limits.rates && Some(key.owner()) != app.config.local;
        from.filter(|_| limited).map(|from| app.quotas.new_game(from)).transpose()?;
        Ok(Maker(key))
    }
}

impl FromRequestParts<Arc<App>> for Local {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Local> {
        let owner = Player::from_request_parts(parts, app).await?.0.owner();
        if Some(owner) != app.config.local {
            return Err(Code::NotYours.because("only this library's local key may do that").into());
        }
        Ok(Local(owner))
    }
}

impl FromRequestParts<Arc<App>> for PathId {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<PathId> {
        let params = RawPathParams::from_request_parts(parts, app).await.ok();
        let id = params.iter().flatten().find(|(name, _)| *name == "id");
        Ok(PathId(id.map_or("", |(_, id)| id).parse()?))
    }
}

impl<T: DeserializeOwned> FromRequestParts<Arc<App>> for Query<T> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Answer<Query<T>> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        Ok(Query(query.map_err(|why| Code::BadRequest.because(why.body_text()))?.0))
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<App>> for JsonBody<T> {
    type Rejection = Refused;

    async fn from_request(request: Request, app: &Arc<App>) -> Answer<JsonBody<T>> {
        let bytes = read_body(app, request.into_body(), MAX_JSON_BYTES).await?;
        let json =
            serde_json::from_slice(if bytes.trim_ascii().is_empty() { b"{}" } else { &bytes });
        Ok(JsonBody(
            json.map_err(|why| Code::BadRequest.because(format!("bad request body: {why}")))?,
        ))
    }
}

/// Refuses a body that is too large before it is read, where its length is announced.
pub async fn read_body(app: &App, body: Body, limit: usize) -> Answer<Vec<u8>> {
    let too_large = || {
        let (size, unit) =
            if limit < 1 << 20 { (limit >> 10, "KiB") } else { (limit >> 20, "MiB") };
        Code::TooLarge.because(format!("the body is over the limit of {size} {unit}")).into()
    };
    if body.size_hint().lower() > limit as u64 {
        return Err(too_large());
    }
    let read = async {
        let (mut bytes, mut chunks) = (Vec::new(), body.into_data_stream());
        while let Some(chunk) = timeout(app.config.limits.patience, chunks.next()).await.ok()? {
            let Ok(chunk) = chunk else {
                return Some(Err(Code::BadRequest.because("the body is cut off").into()));
            };
            if bytes.len() + chunk.len() > limit {
                return Some(Err(too_large()));
            }
            bytes.extend_from_slice(&chunk);
        }
        Some(Ok(bytes))
    };
    // The outer limit is for a client that sends just enough to pass the inner one.
    let read = timeout(app.config.limits.patience * 15, read).await.ok().flatten();
    read.unwrap_or_else(|| Err(Code::Timeout.because("the body took too long to arrive").into()))
}

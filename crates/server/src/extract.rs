//! Reads the parts of a request. Unlike axum's own extractors, these refuse in the API's form.

use std::sync::Arc;

use axum::{
    extract::{FromRequestParts, RawPathParams},
    http::{HeaderMap, header, request::Parts},
};
use serde::de::DeserializeOwned;
use tilefold_protocol::{Code, Id, Key, Owner, Reason, Refusal};
use tilefold_service::Player;

use crate::{
    app::App,
    peer::Peer,
    permits::Caller,
    refused::{Answer, Refused},
};

pub fn bearer_key(headers: &HeaderMap) -> Answer<Option<Key>> {
    let Some(value) = headers.get(header::AUTHORIZATION) else { return Ok(None) };
    match str::from_utf8(value.as_bytes()).ok().and_then(|value| value.split_once(' ')) {
        Some((scheme, key)) if scheme.eq_ignore_ascii_case("bearer") => Ok(Some(key.parse()?)),
        _ => Err(Code::NoKey.because("send the key as Authorization: Bearer KEY").into()),
    }
}

/// The player whom a key belongs to, if there is a key.
pub async fn viewer(app: &App, key: Option<Key>) -> Result<Option<Player>, Refusal> {
    let Some(key) = key else { return Ok(None) };
    app.service.players.visit(key.owner()).await.map(Some)
}

/// Whoever asks, with or without a key.
pub struct Viewer(pub Option<Player>);

/// The caller's key itself. The store is not asked whose it is.
pub struct Bearer(pub Key);

/// A caller with a key.
pub struct Keyed(pub Player);

/// A caller with a key who is within the limit on new games.
pub struct Maker(pub Player);

/// A caller with the local key. It holds that key's hash.
pub struct Local(pub Owner);

/// The `{id}` in the path.
pub struct PathId(pub Id);

/// The same, where it is a race's.
pub struct RaceId(pub Id);

pub struct Query<T>(pub T);

/// A bad key counts as none here. Routes that need one have another extractor that says so.
impl FromRequestParts<Arc<App>> for Caller {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Caller> {
        // Anyone can send this header. Only its last entry, and only behind a proxy, is the proxy's.
        let forwarded = app.config.public_url.as_ref().and_then(|_| {
            let header = parts.headers.get_all("x-forwarded-for").iter().next_back()?;
            header.to_str().ok()?.rsplit(',').next()?.trim().parse().ok()
        });
        let address = forwarded.or(parts.extensions.get::<Arc<Peer>>().map(|peer| peer.address));
        let address =
            address.ok_or_else(|| Code::Internal.because("the request has no address"))?;
        let owner = bearer_key(&parts.headers).ok().flatten().map(|key| key.owner());
        Ok(Caller::new(address, owner, owner.is_some_and(|key| app.config.is_local(key))))
    }
}

impl FromRequestParts<Arc<App>> for Viewer {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Viewer> {
        Ok(Viewer(viewer(app, bearer_key(&parts.headers)?).await?))
    }
}

impl FromRequestParts<Arc<App>> for Bearer {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Answer<Bearer> {
        let missing = || Code::NoKey.because("this needs a key: send Authorization: Bearer KEY");
        Ok(Bearer(bearer_key(&parts.headers)?.ok_or_else(missing)?))
    }
}

impl FromRequestParts<Arc<App>> for Keyed {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Keyed> {
        let Bearer(key) = Bearer::from_request_parts(parts, app).await?;
        Ok(Keyed(app.service.players.visit(key.owner()).await?))
    }
}

impl FromRequestParts<Arc<App>> for Maker {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Maker> {
        let Keyed(player) = Keyed::from_request_parts(parts, app).await?;
        let caller = Caller::from_request_parts(parts, app).await?;
        if app.config.limits.rates && !caller.trusted {
            app.pools.new_game(caller.address)?;
        }
        Ok(Maker(player))
    }
}

impl FromRequestParts<Arc<App>> for Local {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<Local> {
        let owner = Bearer::from_request_parts(parts, app).await?.0.owner();
        if !app.config.is_local(owner) {
            let why = Code::NotYours.because("only this data folder's local key may do that");
            return Err(why.with(Reason::LocalOnly).into());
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

impl FromRequestParts<Arc<App>> for RaceId {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Answer<RaceId> {
        let why = "no race has that id: an id is 20 letters and digits";
        let id = PathId::from_request_parts(parts, app).await;
        Ok(RaceId(id.map_err(|_| Code::NotFound.because(why).with(Reason::NoRace))?.0))
    }
}

impl<T: DeserializeOwned> FromRequestParts<Arc<App>> for Query<T> {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Answer<Query<T>> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        Ok(Query(query.map_err(|why| Code::BadRequest.because(why.body_text()))?.0))
    }
}

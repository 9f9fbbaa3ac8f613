//! Keeps other web pages out, keeps the owner's powers off the shared port, and counts refusals.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Extension, Request},
    http::{HeaderMap, HeaderValue, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tilefold_protocol::{Code, Key, Reason, Refusal};

use crate::{
    app::{App, Shared},
    extract::bearer_key,
    layers::WINDOW_ORIGINS,
    peer::{Peer, Reach},
    refused::Refused,
};

/// Routes for whoever runs the server, which the shared port does not serve.
const PRIVATE_PATHS: [&str; 2] = ["/metrics", "/api/backup"];

pub async fn guard(
    app: Shared,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(&app, &peer, &request) {
        Err(why) => Refused(why).into_response(),
        Ok(()) => next.run(request).await,
    };
    if let Some(&code) = response.extensions().get::<Code>() {
        app.service.live.metrics.refused(code);
    }
    if peer.permit.is_err() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

fn admit(app: &App, peer: &Peer, request: &Request) -> Result<(), Refusal> {
    peer.permit.as_ref().map_err(|why| Refusal::clone(why))?;
    check_address(app, peer, request.headers())?;
    let path = request.uri().path();
    if peer.reach == Reach::Shared && PRIVATE_PATHS.contains(&path) {
        let why = format!("the port for sharing on the network does not serve {path}");
        return Err(Code::Forbidden.because(why).with(Reason::LocalOnly));
    }
    // A malformed key is refused by the routes that read one.
    check_key(app, peer, bearer_key(request.headers()).ok().flatten().as_ref())
}

/// Refuses the local key on the shared port, where anyone on the network could read it. Every key
/// passes through here, whether it comes in a header or in a websocket's join.
pub fn check_key(app: &App, peer: &Peer, key: Option<&Key>) -> Result<(), Refusal> {
    let is_local = |key: &Key| app.config.is_local(key.owner());
    if peer.reach == Reach::Shared && key.is_some_and(is_local) {
        let why = "the port for sharing on the network does not take the local key: \
            give this device a key of its own, and pair it";
        return Err(Code::Forbidden.because(why).with(Reason::LocalKeyOnNetwork));
    }
    Ok(())
}

/// Checks `Host` and `Origin`.
fn check_address(app: &App, peer: &Peer, headers: &HeaderMap) -> Result<(), Refusal> {
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let (host, public) = (text(header::HOST), app.config.public_url.as_ref());

    // Against DNS rebinding: a foreign site can point its name at this address, and so pass the
    // check of the origin.
    if let Some(host) = host {
        let authority = host.parse::<Authority>().ok();
        let name = authority.as_ref().map_or("", Authority::host).to_ascii_lowercase();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>().ok();
        let fits = match peer.reach {
            Reach::Loopback => address.is_some_and(|address| address.is_loopback()),
            // No foreign site can have a `.local` name.
            Reach::Shared => address.is_some() || app.config.network_name.as_ref() == Some(&name),
            Reach::Public => true,
        };
        if !(fits || name == "localhost" || public.is_some_and(|url| url.host_str() == Some(&name)))
        {
            let why = "this server does not answer to that Host: behind a proxy, set --public-url";
            return Err(Code::Forbidden.because(why).with(Reason::WrongAddress));
        }
    }

    let is_ours = |origin: &str| {
        WINDOW_ORIGINS.contains(&origin)
            || public.is_some_and(|url| url.origin().ascii_serialization() == origin)
            || host.is_some_and(|host| origin.strip_prefix("http://") == Some(host))
    };
    if text(header::ORIGIN).is_none_or(is_ours) {
        return Ok(());
    }
    Err(Code::Forbidden
        .because("a page from another origin may not use this server")
        .with(Reason::WrongAddress))
}

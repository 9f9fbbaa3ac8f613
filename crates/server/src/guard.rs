//! Keeps other web pages out, and counts refusals.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Extension, Request},
    http::{HeaderMap, HeaderValue, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tilefold_protocol::{Code, Reason, Refusal};

use crate::{
    app::{App, Shared},
    layers::WINDOW_ORIGINS,
    peer::{Hosts, Peer},
    refused::Refused,
};

pub async fn guard(
    app: Shared,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match admit(&app, &peer, request.headers()) {
        Err(why) => Refused(why).into_response(),
        Ok(()) => next.run(request).await,
    };
    if let Some(&code) = response.extensions().get::<Code>() {
        app.service.metrics.refused(code);
    }
    if peer.permit.is_err() {
        response.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    response
}

fn admit(app: &App, peer: &Peer, headers: &HeaderMap) -> Result<(), Refusal> {
    peer.permit.as_ref().map_err(|why| Refusal::clone(why))?;
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let (host, public) = (text(header::HOST), app.config.public_url.as_ref());

    // A foreign page can point its own name at this address, and would then be its own origin.
    if let Some(host) = host {
        let authority = host.parse::<Authority>().ok();
        let name = authority.as_ref().map_or("", Authority::host).to_ascii_lowercase();
        let address = name.trim_matches(['[', ']']).parse::<IpAddr>().ok();
        let fits = match peer.hosts {
            Hosts::Loopback => address.is_some_and(|address| address.is_loopback()),
            Hosts::Addresses => address.is_some(),
            Hosts::Any => true,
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

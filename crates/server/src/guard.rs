//! Keeps other web pages out, and gives every response its security headers.

use std::{net::IpAddr, sync::Arc};

use axum::{
    extract::{Extension, Request, State},
    http::{HeaderMap, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tilefold_protocol::{Code, Refusal};

use crate::{
    App,
    listener::{Hosts, Peer},
    refused::Refused,
};

/// The desktop window's origin on Linux and macOS, and on Windows.
const WINDOW_ORIGINS: [&str; 2] = ["tauri://localhost", "http://tauri.localhost"];

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

pub async fn guard(
    State(app): State<Arc<App>>,
    Extension(peer): Extension<Arc<Peer>>,
    request: Request,
    next: Next,
) -> Response {
    let origin = request.headers().get(header::ORIGIN);
    let window =
        origin.filter(|origin| WINDOW_ORIGINS.iter().any(|known| *origin == known)).cloned();
    let mut response = match admit(&app, &peer, request.headers()) {
        Err(why) => Refused(why).into_response(),
        Ok(()) if request.method() == Method::OPTIONS => StatusCode::NO_CONTENT.into_response(),
        Ok(()) => next.run(request).await,
    };
    if let Some(&code) = response.extensions().get::<Code>() {
        app.service.metrics.refused(code);
    }
    let headers = response.headers_mut();
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    let mut set = |name, value| headers.insert(name, HeaderValue::from_static(value));
    set(header::CONTENT_SECURITY_POLICY, POLICY);
    set(header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    set(header::REFERRER_POLICY, "same-origin");
    if peer.place.is_err() {
        set(header::CONNECTION, "close");
    }
    if let Some(origin) = window {
        set(header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, PUT, PATCH, DELETE");
        set(header::ACCESS_CONTROL_ALLOW_HEADERS, "authorization, content-type");
        set(header::ACCESS_CONTROL_EXPOSE_HEADERS, "content-disposition, tilefold-note");
        set(header::ACCESS_CONTROL_MAX_AGE, "86400");
        headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
    }
    response
}

fn admit(app: &App, peer: &Peer, headers: &HeaderMap) -> Result<(), Refusal> {
    peer.place.as_ref().map_err(Clone::clone)?;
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
            return Err(Code::Forbidden.because(why));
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
    Err(Code::Forbidden.because("a page from another origin may not use this server"))
}

//! What every response passes through: security headers, CORS and compression.

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    body::{Body, HttpBody, to_bytes},
    http::{HeaderName, HeaderValue, Method, Response, header},
    middleware::map_response_with_state,
};
use tilefold_protocol::Code;
use tokio::runtime::Handle;
use tower::ServiceBuilder;
use tower_http::{
    compression::{CompressionLayer, Predicate, predicate::NotForContentType},
    cors::CorsLayer,
    set_header::SetResponseHeaderLayer,
};

use crate::{
    app::{App, Shared},
    refused::Answer,
};

/// The desktop window's origin on Linux and macOS, and on Windows.
pub const WINDOW_ORIGINS: [&str; 2] = ["tauri://localhost", "http://tauri.localhost"];

/// Says what an export leaves out.
pub const NOTE: HeaderName = HeaderName::from_static("tilefold-note");

pub const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; \
    style-src 'self'; font-src 'self'; img-src 'self' data:; connect-src 'self'; \
    manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The longest that any browser remembers a preflight.
const PREFLIGHT_LIFE: Duration = Duration::from_secs(86_400);

/// Below this, gzip saves less than its own headers and its time cost.
const MIN_COMPRESSED_BYTES: u64 = 256;

pub fn wrap(app: &Arc<App>, router: Router) -> Router {
    let set =
        |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    let cors = CorsLayer::new()
        .allow_origin(WINDOW_ORIGINS.map(HeaderValue::from_static))
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
        .expose_headers([header::CONTENT_DISPOSITION, NOTE])
        // A module is asked for with an `Origin`, and must find the copy that was fetched without one.
        // The window reads only the API, whose answers are not kept.
        .vary([])
        .max_age(PREFLIGHT_LIFE);
    // Pictures and the coach's weights are packed already.
    let unpacked =
        NotForContentType::IMAGES.and(NotForContentType::const_new("application/octet-stream"));
    let compression = CompressionLayer::new().compress_when(WholeBodies.and(unpacked));
    router.layer(cors).layer(compression).layer(
        ServiceBuilder::new()
            .layer(set(header::CACHE_CONTROL, "no-store"))
            .layer(set(header::CONTENT_SECURITY_POLICY, POLICY))
            .layer(set(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
            .layer(set(header::REFERRER_POLICY, "same-origin"))
            .layer(map_response_with_state(app.clone(), compress_as_a_chore)),
    )
}

/// The compression layer does its work when the body is read, which would be on an async thread.
/// So a chore reads the body here. All of its input is in memory, so the chore never waits.
async fn compress_as_a_chore(app: Shared, response: Response<Body>) -> Answer<Response<Body>> {
    if !response.headers().contains_key(header::CONTENT_ENCODING) {
        return Ok(response);
    }
    let (head, body) = response.into_parts();
    let bytes = app.chores.run(|| Handle::current().block_on(to_bytes(body, usize::MAX))).await?;
    Ok(Response::from_parts(head, bytes.map_err(|why| Code::Internal.because(why))?.into()))
}

/// Streams are not compressed, since that would hold back their lines of progress.
#[derive(Clone, Copy)]
struct WholeBodies;

impl Predicate for WholeBodies {
    fn should_compress<B: HttpBody>(&self, response: &Response<B>) -> bool {
        response.body().size_hint().exact().is_some_and(|bytes| bytes >= MIN_COMPRESSED_BYTES)
    }
}

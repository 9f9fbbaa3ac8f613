//! What every response passes through: security headers, CORS and compression.

use std::time::Duration;

use axum::{
    Router,
    body::HttpBody,
    http::{HeaderName, HeaderValue, Method, Response, header},
};
use tower::ServiceBuilder;
use tower_http::{
    compression::{CompressionLayer, Predicate},
    cors::CorsLayer,
    set_header::SetResponseHeaderLayer,
};

/// The desktop window's origin on Linux and macOS, and on Windows.
pub const WINDOW_ORIGINS: [&str; 2] = ["tauri://localhost", "http://tauri.localhost"];

/// Says what an export leaves out.
pub const NOTE: HeaderName = HeaderName::from_static("tilefold-note");

pub const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; \
    img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

/// The longest that any browser remembers a preflight.
const PREFLIGHT_LIFE: Duration = Duration::from_secs(86_400);

/// Below this, gzip saves less than its own headers and its time cost.
const MIN_COMPRESSED_BYTES: u64 = 256;

pub fn wrap(router: Router) -> Router {
    let set =
        |name, value| SetResponseHeaderLayer::if_not_present(name, HeaderValue::from_static(value));
    let cors = CorsLayer::new()
        .allow_origin(WINDOW_ORIGINS.map(HeaderValue::from_static))
        .allow_methods([Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE])
        .allow_headers([header::AUTHORIZATION, header::CONTENT_TYPE])
        .expose_headers([header::CONTENT_DISPOSITION, NOTE])
        .max_age(PREFLIGHT_LIFE);
    router.layer(
        ServiceBuilder::new()
            .layer(set(header::CACHE_CONTROL, "no-store"))
            .layer(set(header::CONTENT_SECURITY_POLICY, POLICY))
            .layer(set(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
            .layer(set(header::REFERRER_POLICY, "same-origin"))
            .layer(CompressionLayer::new().compress_when(WholeBodies))
            .layer(cors),
    )
}

/// Streams are left as they are. Compressing one would hold back its progress, and would be work
/// without a permit, on the threads that serve live games.
#[derive(Clone, Copy)]
struct WholeBodies;

impl Predicate for WholeBodies {
    fn should_compress<B: HttpBody>(&self, response: &Response<B>) -> bool {
        response.body().size_hint().exact().is_some_and(|bytes| bytes >= MIN_COMPRESSED_BYTES)
    }
}

//! A browser's key and its earlier ones, kept in a cookie too. Safari clears a site's local storage after a week
//! without a visit, but spares a cookie that the server has set.

use std::time::Duration;

use axum::{
    Json,
    http::{HeaderMap, HeaderValue, header},
    response::{IntoResponse, NoContent, Response},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use headers::{Cookie, HeaderMapExt, Host};
use tilefold_protocol::{Code, EarlierKeys, KeptKey, Refusal};

use crate::{
    app::Shared, body::JsonBody, extract::Bearer, layers::WINDOW_ORIGINS, refused::Answer,
};

/// The longest that browsers allow. Each `PUT` starts it again.
const LIFE: Duration = Duration::from_secs(400 * 86_400);

/// With this many of the longest keys, the cookie is still within the 4 KiB that browsers keep.
const MAX_EARLIER_KEYS: usize = 20;

pub async fn keep(
    app: Shared,
    Bearer(key): Bearer,
    request: HeaderMap,
    JsonBody(EarlierKeys { earlier }): JsonBody<EarlierKeys>,
) -> Answer<Response> {
    let host = own_page(&request)?;
    let public = app.config.public_url.as_ref();
    let over_tls =
        |url: &url::Url| url.scheme() == "https" && url.host_str() == Some(host.hostname());
    let keys = std::iter::once(&key).chain(earlier.iter().take(MAX_EARLIER_KEYS));
    // A key may hold characters that a cookie may not.
    let encoded: Vec<_> = keys.map(|key| URL_SAFE_NO_PAD.encode(key.reveal())).collect();
    let cookie = format!(
        "{}={}; Path=/api/key; Max-Age={}; HttpOnly; SameSite=Strict{}",
        cookie_name(&host),
        encoded.join("."),
        LIFE.as_secs(),
        if public.is_some_and(over_tls) { "; Secure" } else { "" },
    );
    Ok(([(header::SET_COOKIE, cookie)], NoContent).into_response())
}

pub async fn recall(request: HeaderMap) -> Answer<Json<KeptKey>> {
    let name = cookie_name(&own_page(&request)?);
    let cookies = request.typed_get::<Cookie>();
    let value = cookies.as_ref().and_then(|cookies| cookies.get(&name)).unwrap_or_default();
    let mut keys = value.split('.').map(|encoded| {
        let bytes = URL_SAFE_NO_PAD.decode(encoded).ok()?;
        str::from_utf8(&bytes).ok()?.parse().ok()
    });
    Ok(Json(KeptKey { key: keys.next().flatten(), earlier: keys.flatten().collect() }))
}

/// Browsers share cookies among a host's ports, and each port is another Tilefold.
fn cookie_name(host: &Host) -> String {
    host.port().map_or("tilefold_key".into(), |port| format!("tilefold_key_{port}"))
}

/// The host that was asked, if this server's own page asks. The guard has turned away every other
/// `Origin` but the desktop window's; a link or a `<script>` sends none, and shows in this header.
fn own_page(request: &HeaderMap) -> Result<Host, Refusal> {
    let is_window = |origin: &HeaderValue| WINDOW_ORIGINS.iter().any(|known| origin == known);
    let foreign = request.get(header::ORIGIN).is_some_and(is_window)
        || request.get("sec-fetch-site").is_some_and(|site| site != "same-origin");
    let host = request.typed_get().filter(|_| !foreign);
    host.ok_or_else(|| Code::Forbidden.because("only this server's own page may use its cookie"))
}

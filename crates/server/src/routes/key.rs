//! A browser's key, kept in a cookie too. Safari clears a site's local storage after a week
//! without a visit, but spares a cookie that the server has set.

use std::time::Duration;

use axum::{
    Json,
    http::{HeaderMap, HeaderValue, header},
    response::{IntoResponse, NoContent, Response},
};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use headers::{Cookie, HeaderMapExt, Host};
use tilefold_protocol::{Code, KeptKey, Refusal};

use crate::{app::Shared, extract::Player, layers::WINDOW_ORIGINS, refused::Answer};

/// The longest that browsers allow. Each `PUT` starts it again.
const LIFE: Duration = Duration::from_secs(400 * 86_400);

pub async fn keep(app: Shared, Player(key): Player, request: HeaderMap) -> Answer<Response> {
    let host = own_page(&request)?;
    let public = app.config.public_url.as_ref();
    let over_tls =
        |url: &url::Url| url.scheme() == "https" && url.host_str() == Some(host.hostname());
    let cookie = format!(
        "{}={}; Path=/api/key; Max-Age={}; HttpOnly; SameSite=Strict{}",
        cookie_name(&host),
        // A key may hold characters that a cookie may not.
        URL_SAFE_NO_PAD.encode(key.reveal()),
        LIFE.as_secs(),
        if public.is_some_and(over_tls) { "; Secure" } else { "" },
    );
    Ok(([(header::SET_COOKIE, cookie)], NoContent).into_response())
}

pub async fn recall(request: HeaderMap) -> Answer<Json<KeptKey>> {
    let name = cookie_name(&own_page(&request)?);
    let key = request.typed_get::<Cookie>().and_then(|cookies| {
        let bytes = URL_SAFE_NO_PAD.decode(cookies.get(&name)?).ok()?;
        str::from_utf8(&bytes).ok()?.parse().ok()
    });
    Ok(Json(KeptKey { key }))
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

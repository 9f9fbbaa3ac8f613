//! The files of ui/.

use axum::{
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use rust_embed::Embed;
use tilefold_protocol::Code;

use crate::refused::Answer;

#[derive(Embed)]
#[folder = "../../ui"]
struct Ui;

/// `index.html`, for any address. `head` takes the place of its title.
pub fn shell(head: Option<&str>) -> String {
    const TITLE: &str = "<title>Tilefold</title>";
    let file = Ui::get("index.html").expect("ui/ has an index.html");
    String::from_utf8_lossy(&file.data).replacen(TITLE, head.unwrap_or(TITLE), 1)
}

pub async fn file(method: Method, uri: Uri, request: HeaderMap) -> Answer<Response> {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty());
    let file = Ui::get(path.unwrap_or("index.html")).filter(|_| method.is_safe());
    let file = file.ok_or_else(|| Code::NotFound.because("there is no such route"))?;
    let hash = file.metadata.sha256_hash();
    // Weak, because the file is the same whether it is compressed or not.
    let tag = format!("W/\"{:x}\"", u64::from_le_bytes(std::array::from_fn(|i| hash[i])));
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, "no-cache"),
        (header::ETAG, &tag),
        (header::VARY, "accept-encoding"),
    ];
    let known = request.typed_get::<IfNoneMatch>().zip(tag.parse::<ETag>().ok());
    if known.is_some_and(|(known, tag)| !known.precondition_passes(&tag)) {
        return Ok((StatusCode::NOT_MODIFIED, headers).into_response());
    }
    Ok((headers, file.data).into_response())
}

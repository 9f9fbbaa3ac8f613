//! The page and its files.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use axum::{
    http::{HeaderMap, Method, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use headers::{ETag, HeaderMapExt, IfNoneMatch};
use tilefold_export::Language;
use tilefold_protocol::Code;

use crate::{layers::POLICY, refused::Answer, ui};

pub fn language(request: &HeaderMap) -> Language {
    let wanted = request.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    Language::of(wanted.unwrap_or_default())
}

pub async fn file(method: Method, uri: Uri, request: HeaderMap) -> Answer<Response> {
    let (version, path) = ui::split_version(uri.path());
    if !version.is_empty() && !ui::is_served(version) {
        // Today's file would meet the other modules of an older page. That page reloads instead.
        return Err(Code::NotFound.because("that version of the page is gone: reload").into());
    }
    let is_shell = ui::is_shell(path);
    let (file, policy) = if is_shell {
        let shell = ui::shell(language(&request) == Language::Chinese, None);
        let policy = shell.policy();
        (Some(("text/html".into(), shell.html.into_bytes().into())), policy)
    } else if path == ui::SERVICE_WORKER {
        (Some(("text/javascript".into(), ui::service_worker().into_bytes().into())), POLICY.into())
    } else {
        // Only a document or a worker needs the whole policy, which would weigh on many small files.
        let runs_scripts = path.ends_with(".html") || path.ends_with("-worker.js");
        (ui::file(path), if runs_scripts { POLICY } else { "default-src 'none'" }.into())
    };
    let missing = || Code::NotFound.because("there is no such route");
    let (media_type, content) = file.filter(|_| method.is_safe()).ok_or_else(missing)?;
    let keeping = match is_shell {
        // A kept shell saves a round trip. Its `early.js` finds out if there is a newer one.
        true if version.is_empty() => "private, max-age=2592000",
        false if !version.is_empty() => "max-age=31536000, immutable",
        _ => "no-cache",
    };
    // Weak, because the file is the same whether it is compressed or not.
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&content);
    let tag = format!("W/\"{hash:x}\"");
    let headers = [
        (header::CONTENT_TYPE, media_type.as_str()),
        (header::CACHE_CONTROL, keeping),
        (header::CONTENT_SECURITY_POLICY, &policy),
        (header::ETAG, &tag),
        (
            header::VARY,
            if is_shell { "accept-encoding, accept-language" } else { "accept-encoding" },
        ),
    ];
    let known = request.typed_get::<IfNoneMatch>().zip(tag.parse::<ETag>().ok());
    if known.is_some_and(|(known, tag)| !known.precondition_passes(&tag)) {
        return Ok((StatusCode::NOT_MODIFIED, headers).into_response());
    }
    Ok((headers, content).into_response())
}

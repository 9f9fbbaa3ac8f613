//! What the routes that give files share.

use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use tilefold_protocol::Id;

use crate::refused::{Answer, Refused};

/// The `{extension}` in the path.
pub struct Extension(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Extension {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<Extension> {
        let path = Path::<(String, String)>::from_request_parts(parts, state).await;
        Ok(Extension(path.map(|Path((_, extension))| extension).unwrap_or_default()))
    }
}

/// The file's name holds no text of a user's. `extension` must be one that names a format.
pub fn disposition(score: u64, id: Id, extension: &str) -> String {
    attachment(&tilefold_export::file_name(score, id, extension))
}

pub fn attachment(name: &str) -> String {
    format!("attachment; filename=\"{name}\"")
}

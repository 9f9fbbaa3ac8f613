//! What the routes that give files share.

use axum::{
    extract::{FromRequestParts, Path},
    http::request::Parts,
};
use serde::Deserialize;
use tilefold_export::Theme;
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

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Colours {
    /// The colours of a clip, a picture or a web page.
    theme: Option<ExportTheme>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(test, schemars(inline))]
enum ExportTheme {
    Original,
}

impl Colours {
    pub fn theme(&self) -> Theme {
        match self.theme {
            Some(ExportTheme::Original) => Theme::Original,
            None => Theme::Light,
        }
    }
}

/// The file's name holds no text of a user's. `extension` must be one that names a format.
pub fn disposition(score: u64, id: Id, extension: &str) -> String {
    format!("attachment; filename=\"tilefold-{score}-{id}.{extension}\"")
}

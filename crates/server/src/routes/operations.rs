//! For whoever runs the server: health, metrics and backups.

use axum::{Json, body::Body, http::header, response::IntoResponse};
use futures_util::{StreamExt, stream};
use tilefold_protocol::Health;
use tilefold_store::backup::{self, Cursor, Entry};

use super::Shared;
use crate::extract::Local;

pub async fn health(app: Shared) -> Json<Health> {
    Json(Health { version: env!("CARGO_PKG_VERSION").into(), instance: app.instance })
}

pub async fn metrics(app: Shared) -> impl IntoResponse {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, media_type)], app.service.metrics.text())
}

pub async fn backup(app: Shared, _: Local) -> Body {
    app.service.flush().await;
    let entries = stream::try_unfold(Some(Cursor::default()), move |cursor| {
        let service = app.service.clone();
        async move {
            let Some(mut cursor) = cursor else { return Ok(None) };
            let entry = cursor.next(service.store()).await?;
            Ok::<_, tilefold_store::Error>(Some((
                entry.encode(),
                (entry != Entry::End).then_some(cursor),
            )))
        }
    });
    Body::from_stream(stream::once(async { Ok(backup::header()) }).chain(entries))
}

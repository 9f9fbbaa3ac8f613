//! For whoever runs the server: health, metrics and backups.

use axum::{Json, body::Body, http::header, response::IntoResponse};
use tilefold_protocol::Health;
use tilefold_store::backup;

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
    Body::from_stream(backup::stream(app.service.store().clone()))
}

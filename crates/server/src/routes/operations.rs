//! For whoever runs the server: health, metrics and backups.

use axum::{
    Json,
    body::Body,
    http::{StatusCode, header},
    response::IntoResponse,
};
use tilefold_protocol::{Code, Health};
use tilefold_store::backup;

use super::Shared;
use crate::{extract::Local, refused::Answer};

pub async fn health(app: Shared) -> Answer<Json<Health>> {
    if let Some(why) = app.service.failure() {
        return Err(Code::Storage.because(why).into());
    }
    Ok(Json(Health { version: env!("CARGO_PKG_VERSION").into(), instance: app.instance }))
}

pub async fn dismiss_repair(app: Shared, _: Local) -> Answer<StatusCode> {
    app.service.store().dismiss_repair().map_err(|why| Code::Storage.because(why))?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn metrics(app: Shared) -> impl IntoResponse {
    let media_type = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    ([(header::CONTENT_TYPE, media_type)], app.service.metrics.text())
}

pub async fn backup(app: Shared, _: Local) -> Body {
    app.service.flush().await;
    Body::from_stream(backup::stream(app.service.store().clone()))
}

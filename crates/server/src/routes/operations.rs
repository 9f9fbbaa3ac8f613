//! For whoever runs the server: health, metrics, backups and the API's description.

use axum::{
    Json,
    body::Body,
    http::header,
    response::{IntoResponse, NoContent, Response},
};
use tilefold_protocol::{Code, Health, Reason};
use tilefold_store::backup;

use crate::{app::Shared, extract::Local, refused::Answer};

pub const METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A test in `table.rs` makes it from the routes.
pub const DESCRIPTION: &str = include_str!("../../openapi.json");

pub async fn health(app: Shared) -> Answer<Json<Health>> {
    if let Some(why) = app.service.failure() {
        return Err(Code::Storage.because(why).into());
    }
    Ok(Json(Health { version: env!("CARGO_PKG_VERSION").into(), instance: app.instance }))
}

pub async fn dismiss_repair(app: Shared, _: Local) -> Answer<NoContent> {
    let failed = |why| Code::Storage.because(why).with(Reason::StorageFailing);
    app.service.store().dismiss_repair().map_err(failed)?;
    Ok(NoContent)
}

pub async fn metrics(app: Shared) -> Response {
    ([(header::CONTENT_TYPE, METRICS_TYPE)], app.service.metrics.text()).into_response()
}

pub async fn backup(app: Shared, _: Local) -> Response {
    app.service.flush().await;
    Body::from_stream(backup::stream(app.service.store().clone())).into_response()
}

pub async fn description() -> Response {
    ([(header::CONTENT_TYPE, "application/json")], DESCRIPTION).into_response()
}

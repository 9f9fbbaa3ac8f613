//! For whoever runs the server: health, metrics, backups and the API's description.

use axum::{
    Json,
    body::Body,
    http::header,
    response::{IntoResponse, NoContent, Response},
};
use tilefold_protocol::{Code, Health, Refusal};
use tilefold_store::backup;

use crate::{app::Shared, extract::Local, refused::Answer};

pub const METRICS_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A test in `list.rs` makes it from the routes.
pub const DESCRIPTION: &str = include_str!("../../openapi.json");

pub async fn health(app: Shared) -> Answer<Json<Health>> {
    if let Some(why) = app.service.live.health.failure() {
        return Err(Code::Storage.because(why).into());
    }
    Ok(Json(Health { version: env!("CARGO_PKG_VERSION").into(), instance: app.instance }))
}

pub async fn dismiss_repair(app: Shared, _: Local) -> Answer<NoContent> {
    if let Some(sled) = app.config.data_folder.clone() {
        app.chores.run(move || sled.dismiss_repair()).await?.map_err(Refusal::from)?;
    }
    Ok(NoContent)
}

pub async fn metrics(app: Shared) -> Response {
    ([(header::CONTENT_TYPE, METRICS_TYPE)], app.service.live.metrics.text()).into_response()
}

pub async fn backup(app: Shared, _: Local) -> Response {
    app.service.live.flush().await;
    Body::from_stream(backup::stream(app.service.live.store.clone())).into_response()
}

pub async fn description() -> Response {
    ([(header::CONTENT_TYPE, "application/json")], DESCRIPTION).into_response()
}

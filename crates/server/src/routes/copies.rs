//! A game's log on its way to a device, and the device's copy on its way back.

use axum::{Json, extract::Request};
use tilefold_protocol::{Code, CopyReceipt, DeviceCopy, GameWithLog};

use crate::{
    app::Shared,
    body::{Upload, parse},
    chores::LongJson,
    extract::{Maker, PathId, Viewer},
    permits::Caller,
    refused::Answer,
    stream::blocking,
};

pub async fn log(
    app: Shared,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
    caller: Caller,
) -> Answer<LongJson<GameWithLog>> {
    let _permit = app.pools.downloads.wait(caller, app.config.limits.patience).await?;
    app.chores.json(app.service.copies.log(id, viewer.as_ref()).await?).await
}

pub async fn receive(
    app: Shared,
    PathId(id): PathId,
    Maker(player): Maker,
    caller: Caller,
    request: Request,
) -> Answer<Json<CopyReceipt>> {
    let upload = Upload::receive(&app, caller, request.into_body()).await?;
    let permit = app.pools.uploads.wait(caller, app.config.limits.patience).await?;
    // The permit goes with the work, which does not stop if the client leaves.
    let work = tokio::spawn(async move {
        let _permit = permit;
        let copy = blocking(move || parse::<DeviceCopy>(&upload.read()?)).await??;
        Ok(Json(app.service.copies.receive(id, &player, copy).await?))
    });
    work.await.map_err(|why| Code::Internal.because(why))?
}

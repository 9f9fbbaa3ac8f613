//! Scrubbing and exporting.

use axum::{
    Json,
    http::header,
    response::{AppendHeaders, IntoResponse, Response},
};
use tilefold_export::{ClipFormat, Export, Format};
use tilefold_protocol::{
    ClipOptions, ExportOptions, FramesQuery, LineQuery, ReplayFrame, Timeline,
};
use tilefold_replay::Annotated;

use super::{
    clips::{self, Order, Reporting},
    download::{Colours, Extension, disposition},
};
use crate::{
    app::Shared,
    chores::LongJson,
    extract::{PathId, Query, Viewer},
    layers::NOTE,
    permits::Caller,
    refused::Answer,
    stream::{self, blocking},
};

pub async fn frames(
    app: Shared,
    PathId(id): PathId,
    Query(query): Query<FramesQuery>,
) -> Answer<LongJson<Vec<ReplayFrame>>> {
    app.chores.json(app.service.frames(id, query).await?).await
}

pub async fn storyboard(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
) -> Answer<LongJson<Vec<ReplayFrame>>> {
    let _permit = app.pools.downloads.take(caller)?;
    app.chores.json(app.service.storyboard(id).await?).await
}

pub async fn timeline(app: Shared, PathId(id): PathId) -> Answer<Json<Timeline>> {
    Ok(Json(app.service.timeline(id).await?))
}

pub async fn line(
    app: Shared,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
    Query(query): Query<LineQuery>,
) -> Answer<Json<ReplayFrame>> {
    Ok(Json(app.service.line(id, viewer, query).await?))
}

#[expect(clippy::too_many_arguments, reason = "each is a part of the request")]
pub async fn export(
    app: Shared,
    PathId(id): PathId,
    Extension(extension): Extension,
    Viewer(viewer): Viewer,
    caller: Caller,
    Query(options): Query<ExportOptions>,
    Query(looks): Query<ClipOptions>,
    Query(colours): Query<Colours>,
    Query(Reporting { progress }): Query<Reporting>,
) -> Answer<Response> {
    let theme = colours.theme();
    if let Some(format) = ClipFormat::of(&extension, &looks) {
        let order = Order { format, extension, options, looks, theme, progress };
        return clips::export(&app, id, viewer, caller, order).await;
    }
    let format: Format = extension.parse()?;
    let heavy = matches!(format, Format::Gif | Format::Html);
    let permit = if heavy { &app.pools.renders } else { &app.pools.downloads }.take(caller)?;
    let space = app.pools.transfers.take(caller)?;
    let replay = app.service.replay(id, viewer).await?;
    let disposition = disposition(replay.game.score(), id, &extension);
    let annotated = Annotated { replay, annotations: app.service.annotations(id).await? };
    let (export, permit) =
        blocking(move || (Export::annotated(annotated, format, options), permit)).await?;
    let export = export?.with_theme(theme);
    let headers = [
        (header::CONTENT_TYPE, format.media_type().to_owned()),
        (header::CONTENT_DISPOSITION, disposition),
    ];
    let note = AppendHeaders(export.note.clone().map(|note| (NOTE, note)));
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let _permit = permit;
        export.write(out, |_, _| {})
    });
    Ok((headers, note, body).into_response())
}

//! Scrubbing and exporting.

use axum::{
    Json,
    http::header,
    response::{AppendHeaders, IntoResponse, Response},
};
use tilefold_export::{Export, Format};
use tilefold_protocol::{ExportOptions, FramesQuery, LineQuery, ReplayFrame, Timeline};

use super::{
    clips::write_after_progress,
    download::{Extension, disposition},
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
    app.chores.json(app.service.live.frames(id, query).await?).await
}

pub async fn storyboard(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
) -> Answer<LongJson<Vec<ReplayFrame>>> {
    let _permit = app.pools.downloads.take(caller)?;
    app.chores.json(app.service.live.storyboard(id).await?).await
}

pub async fn timeline(app: Shared, PathId(id): PathId) -> Answer<Json<Timeline>> {
    Ok(Json(app.service.live.timeline(id).await?))
}

pub async fn line(
    app: Shared,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
    Query(query): Query<LineQuery>,
) -> Answer<Json<ReplayFrame>> {
    Ok(Json(app.service.games.line(id, viewer.as_ref(), query).await?))
}

pub async fn export(
    app: Shared,
    PathId(id): PathId,
    Extension(extension): Extension,
    Viewer(viewer): Viewer,
    caller: Caller,
    Query(options): Query<ExportOptions>,
) -> Answer<Response> {
    let format: Format = extension.parse()?;
    let heavy = matches!(format, Format::Mp4 | Format::Gif | Format::Html);
    let permit = if heavy { &app.pools.renders } else { &app.pools.downloads }.take(caller)?;
    let space = app.pools.transfers.take(caller)?;
    let replay = app.service.games.export(id, viewer.as_ref()).await?;
    let with_progress = options.progress && format.is_clip(&options);
    let media_type = if with_progress { "application/octet-stream" } else { format.media_type() };
    let headers = [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_DISPOSITION, disposition(replay.game.score(), id, &extension)),
    ];
    let (export, permit) =
        blocking(move || (Export::new(replay, format, &options), permit)).await?;
    let export = export?;
    let note = AppendHeaders(export.note.clone().map(|note| (NOTE, note)));
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let _permit = permit;
        match with_progress {
            true => write_after_progress(&export, out),
            false => export.write(out, &mut |_, _| {}),
        }
    });
    Ok((headers, note, body).into_response())
}

//! Scrubbing, importing and exporting.

use axum::{
    Json,
    extract::Request,
    http::header,
    response::{AppendHeaders, IntoResponse, Response},
};
use tilefold_export::{ClipFormat, Export, Format};
use tilefold_protocol::{
    ClipOptions, ExportOptions, FramesQuery, GameEdit, LineQuery, Refusal, ReplayFrame, Timeline,
};
use tilefold_replay::Annotated;

use super::{
    clips::{self, Order, Reporting},
    created::Created,
    download::{Colours, Extension, disposition},
};
use crate::{
    app::Shared,
    body::Upload,
    extract::{Maker, PathId, Query, Viewer},
    layers::NOTE,
    quota::Caller,
    refused::Answer,
    stream::{self, blocking},
};

pub async fn frames(
    app: Shared,
    PathId(id): PathId,
    Query(query): Query<FramesQuery>,
) -> Answer<Json<Vec<ReplayFrame>>> {
    Ok(Json(app.service.frames(id, query).await?))
}

pub async fn storyboard(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
) -> Answer<Json<Vec<ReplayFrame>>> {
    let _permit = app.quotas.downloads.take(caller)?;
    Ok(Json(app.service.storyboard(id).await?))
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

pub async fn import(
    app: Shared,
    Maker(key): Maker,
    caller: Caller,
    request: Request,
) -> Answer<Created> {
    let upload = Upload::receive(&app, caller, request.into_body()).await?;
    let permit = app.quotas.uploads.wait(caller, app.config.limits.patience).await?;
    let read = move || Ok::<_, Refusal>(tilefold_replay::examine_annotated(&upload.read()?)?);
    // The permit goes with the work, which does not stop if the client leaves.
    let (read, _permit) = blocking(move || (read(), permit)).await?;
    let Annotated { replay, annotations } = read?;
    let mut game = app.service.import(key.owner(), replay).await?;
    if !annotations.title.is_empty() {
        game = app.service.game(game.id, Some(key.owner()), None).await?;
    }
    if !annotations.title.is_empty() && game.title.is_empty() {
        let edit = GameEdit { title: Some(annotations.title), ..GameEdit::default() };
        game = app.service.edit(game.id, key.owner(), edit).await?;
    }
    app.service.add_notes(game.id, key.owner(), annotations.notes).await?;
    Ok(Created(game))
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
    let permit = if heavy { &app.quotas.renders } else { &app.quotas.downloads }.take(caller)?;
    let space = app.quotas.transfers.take(caller)?;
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

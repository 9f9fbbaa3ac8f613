//! Scrubbing, importing and exporting.

use aide::{OperationInput, generate::GenContext, openapi::Operation};
use axum::{
    Json,
    extract::{FromRequestParts, Path, Request},
    http::{header, request::Parts},
    response::{AppendHeaders, IntoResponse, Response},
};
use tilefold_export::{Export, Format};
use tilefold_protocol::{
    ExportOptions, FramesQuery, GameEdit, LineQuery, Refusal, ReplayFrame, Timeline,
};
use tilefold_replay::Annotated;

use super::created::Created;
use crate::{
    app::Shared,
    body::Upload,
    extract::{Maker, PathId, Query, Viewer},
    layers::NOTE,
    openapi::path_parameter,
    quota::Caller,
    refused::{Answer, Refused},
    stream::{self, blocking},
};

/// The `{extension}` in the path, and the format that it names.
pub struct FileType(String, Format);

impl<S: Send + Sync> FromRequestParts<S> for FileType {
    type Rejection = Refused;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Answer<FileType> {
        let path = Path::<(String, String)>::from_request_parts(parts, state).await;
        let extension = path.map(|Path((_, extension))| extension).unwrap_or_default();
        Ok(extension.parse().map(|format| FileType(extension, format))?)
    }
}

impl OperationInput for FileType {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        path_parameter::<String>(context, operation, "extension");
    }
}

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

#[derive(serde::Deserialize, schemars::JsonSchema)]
pub struct Looks {
    /// The colours of a GIF, a PNG or a web page.
    theme: Option<ExportTheme>,
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
enum ExportTheme {
    Original,
}

pub async fn export(
    app: Shared,
    PathId(id): PathId,
    FileType(extension, format): FileType,
    Viewer(viewer): Viewer,
    caller: Caller,
    Query(options): Query<ExportOptions>,
    Query(looks): Query<Looks>,
) -> Answer<Response> {
    let heavy = matches!(format, Format::Gif | Format::Html);
    let permit = if heavy { &app.quotas.renders } else { &app.quotas.downloads }.take(caller)?;
    let space = app.quotas.transfers.take(caller)?;
    let replay = app.service.replay(id, viewer).await?;
    // The file's name holds no text of a user's.
    let disposition =
        format!("attachment; filename=\"tilefold-{}-{id}.{extension}\"", replay.game.score());
    let annotated = Annotated { replay, annotations: app.service.annotations(id).await? };
    let (export, permit) =
        blocking(move || (Export::annotated(annotated, format, options), permit)).await?;
    let export = export?.with_theme(match looks.theme {
        Some(ExportTheme::Original) => tilefold_export::Theme::Original,
        None => tilefold_export::Theme::Light,
    });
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

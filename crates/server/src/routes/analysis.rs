//! Analysing a game, and the analysis that is stored with it.

use std::{
    io::{self, Write},
    ops::ControlFlow,
};

use axum::{
    Json,
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use tilefold_protocol::{Code, Id};
use tilefold_service::Player;
use tilefold_study::{AnalysisLine, AnalysisQuery, GameHabit};

use crate::{
    app::Shared,
    extract::{PathId, Query, Viewer},
    permits::Caller,
    refused::Answer,
    stream,
};

const LINES: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/x-ndjson")];

/// The stored analysis, as one line.
async fn stored_line(
    app: &Shared,
    caller: Caller,
    id: Id,
    viewer: Option<&Player>,
) -> Answer<Option<Body>> {
    let permit = app.pools.downloads.take(caller)?;
    let Some(json) = app.service.analyses.stored(id, viewer).await? else {
        return Ok(None);
    };
    let space = app.pools.transfers.take(caller)?;
    Ok(Some(stream::body(space, app.config.limits.patience, move |out| {
        let _permit = permit;
        out.write_all(&json).and_then(|()| writeln!(out))
    })))
}

/// It computes nothing, and never counts as a hint.
pub async fn stored(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
) -> Answer<Response> {
    let line = stored_line(&app, caller, id, viewer.as_ref()).await?;
    let line = line.ok_or_else(|| Code::NotFound.because("this game has not been analysed"))?;
    Ok(([(header::CONTENT_TYPE, "application/json")], line).into_response())
}

/// Answers with a line of JSON for each step of progress, and then one with the analysis.
pub async fn analyse(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
    Query(query): Query<AnalysisQuery>,
) -> Answer<Response> {
    if let Some(line) = stored_line(&app, caller, id, viewer.as_ref()).await? {
        return Ok((LINES, line).into_response());
    }
    let permit = app.pools.renders.take(caller)?;
    let space = app.pools.transfers.take(caller)?;
    let job = app.service.analyses.begin(id, viewer.as_ref()).await?;
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let _permit = permit;
        let say = |line: AnalysisLine| match write(out, line) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        };
        let analysis =
            app.service.analyses.run(job, query, say).ok_or(io::ErrorKind::BrokenPipe)?;
        write(out, AnalysisLine::Done(&analysis))
    });
    Ok((LINES, body).into_response())
}

pub async fn habit(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
) -> Answer<Json<GameHabit>> {
    let _permit = app.pools.downloads.take(caller)?;
    Ok(Json(app.service.analyses.habit(id, viewer.as_ref()).await?))
}

fn write(out: &mut dyn Write, line: AnalysisLine) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out).and_then(|()| out.flush())
}

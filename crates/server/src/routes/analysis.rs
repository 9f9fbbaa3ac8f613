//! Analysing a game, and the analysis that is stored with it.

use std::{
    io::{self, Write},
    ops::ControlFlow,
    time::{Duration, Instant},
};

use axum::{
    body::Body,
    http::header,
    response::{IntoResponse, Response},
};
use serde::Serialize;
use tilefold_coach::Analysis;
use tilefold_protocol::{Code, Id};
use tilefold_service::{AnalysisStep, Player};

use crate::{
    app::Shared,
    extract::{PathId, Viewer},
    permits::Caller,
    refused::Answer,
    stream,
};

/// Moves between lines of progress, and the longest time. Only a write finds that the client has left.
const PROGRESS_EVERY: usize = 100;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

const LINES: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/x-ndjson")];

#[derive(Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum AnalysisLine<'a> {
    Progress {
        done: usize,
        total: usize,
        /// A quick analysis of the whole game, to show meanwhile. At most one line has it.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, schemars(with = "Analysis"))]
        draft: Option<&'a Analysis>,
    },
    Done(&'a Analysis),
}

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
) -> Answer<Response> {
    if let Some(line) = stored_line(&app, caller, id, viewer.as_ref()).await? {
        return Ok((LINES, line).into_response());
    }
    let permit = app.pools.renders.take(caller)?;
    let space = app.pools.transfers.take(caller)?;
    let job = app.service.analyses.begin(id, viewer.as_ref()).await?;
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let (_permit, total) = (permit, job.game.ply());
        let (mut next, mut written) = (0, Instant::now());
        let report = |step: AnalysisStep| {
            let (done, draft) = match step {
                AnalysisStep::Progress(done) => (done, None),
                AnalysisStep::Draft(draft) => (0, Some(draft)),
            };
            if draft.is_none() && done < next && written.elapsed() < PROGRESS_INTERVAL {
                return ControlFlow::Continue(());
            }
            (next, written) = ((done / PROGRESS_EVERY + 1) * PROGRESS_EVERY, Instant::now());
            match write(out, AnalysisLine::Progress { done, total, draft }) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        };
        let analysis = app.service.analyses.run(job, report).ok_or(io::ErrorKind::BrokenPipe)?;
        write(out, AnalysisLine::Done(&analysis))
    });
    Ok((LINES, body).into_response())
}

fn write(out: &mut dyn Write, line: AnalysisLine) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out).and_then(|()| out.flush())
}

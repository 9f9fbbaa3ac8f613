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
use tilefold_coach::{Analysis, Effort, VERSION};
use tilefold_protocol::{Code, Id, Owner, Reason};
use tilefold_rules::Game;
use tokio::runtime::Handle;

use super::mistakes::mistakes;
use crate::{
    app::Shared,
    extract::{PathId, Viewer},
    permits::Caller,
    refused::Answer,
    stream,
};

/// That takes minutes. The command line has no such limit.
const MAX_ANALYSED_MOVES: usize = 100_000;

/// A shorter game is analysed in full as quickly as anyone could read a draft.
const DRAFT_FROM_MOVES: usize = 200;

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
    viewer: Option<Owner>,
) -> Answer<Option<Body>> {
    let permit = app.pools.downloads.take(caller)?;
    let Some(json) = app.service.stored_analysis(id, viewer, VERSION).await? else {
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
    let line = stored_line(&app, caller, id, viewer).await?;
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
    if let Some(line) = stored_line(&app, caller, id, viewer).await? {
        return Ok((LINES, line).into_response());
    }
    let permit = app.pools.renders.take(caller)?;
    let space = app.pools.transfers.take(caller)?;
    let info = app.service.game(id, viewer, None).await?;
    if info.position.ply > MAX_ANALYSED_MOVES {
        let why = format!(
            "the limit is {MAX_ANALYSED_MOVES} moves: export the game and run tilefold analyze"
        );
        let reason = Reason::TooLongToAnalyse { limit: MAX_ANALYSED_MOVES };
        return Err(Code::TooLarge.because(why).with(reason).into());
    }
    let game = app.service.begin_analysis(id, viewer).await?.game;
    let (owner, runtime) = (viewer.filter(|_| info.mine), Handle::current());
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let _permit = permit;
        if game.ply() >= DRAFT_FROM_MOVES {
            let draft = grade(&game, Effort::Draft, out)?;
            write(out, AnalysisLine::Progress { done: 0, total: game.ply(), draft: Some(&draft) })?;
        }
        let analysis = grade(&game, Effort::Full, out)?;
        if let Some(owner) = owner {
            runtime.block_on(on_analysed(&app, id, owner, &game, &analysis));
        }
        write(out, AnalysisLine::Done(&analysis))
    });
    Ok((LINES, body).into_response())
}

/// Keeps what an owner's analysis found. The analysis is answered even if that fails.
async fn on_analysed(app: &Shared, id: Id, owner: Owner, game: &Game, analysis: &Analysis) {
    let json = serde_json::to_vec(analysis).expect("an analysis is plain data");
    if let Err(why) = app.service.keep_analysis(id, owner, game, VERSION, &json).await {
        tracing::info!("an analysis was not stored: {why}");
    }
    if let Err(why) = app.service.add_puzzles(id, mistakes(game, analysis)).await {
        tracing::info!("an analysis gave no puzzles: {why}");
    }
    if let Err(why) = app.service.keep_accuracy(id, game.ply(), analysis.accuracy).await {
        tracing::info!("an accuracy was not stored: {why}");
    }
}

fn write(out: &mut dyn Write, line: AnalysisLine) -> io::Result<()> {
    serde_json::to_writer(&mut *out, &line)?;
    writeln!(out).and_then(|()| out.flush())
}

/// Writes lines of progress meanwhile. A draft's all say 0, so that the count never goes back.
fn grade(game: &Game, effort: Effort, out: &mut dyn Write) -> io::Result<Analysis> {
    let (mut next, mut written) = (0, Instant::now());
    let progress = |done| {
        let done = if effort == Effort::Draft { 0 } else { done };
        if done < next && written.elapsed() < PROGRESS_INTERVAL {
            return ControlFlow::Continue(());
        }
        (next, written) = ((done / PROGRESS_EVERY + 1) * PROGRESS_EVERY, Instant::now());
        match write(out, AnalysisLine::Progress { done, total: game.ply(), draft: None }) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    };
    Ok(tilefold_coach::analyse(game, effort, progress).ok_or(io::ErrorKind::BrokenPipe)?)
}

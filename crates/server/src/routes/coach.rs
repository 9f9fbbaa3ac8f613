//! Hints, analysis and the bot.

use std::{
    io::{self, Write},
    ops::ControlFlow,
    panic::AssertUnwindSafe,
    time::{Duration, Instant},
};

use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::FutureExt;
use schemars::JsonSchema;
use serde::Serialize;
use tilefold_bot::{Bot, PACES};
use tilefold_client::Live;
use tilefold_coach::{Analysis, DEFAULT_DEPTH, Hint, Wait};
use tilefold_protocol::{Code, NewAdvice, NewBot, NewGame, Reason};
use tilefold_rules::{Board, Game, Rules};

use super::created::Created;
use crate::{
    app::Shared,
    body::JsonBody,
    extract::{Maker, PathId, Player, Viewer},
    quota::{Caller, Permit},
    refused::Answer,
    stream::{self, blocking},
};

/// Up to four minutes of one core. The command line has no such limit.
const MAX_ANALYSED_MOVES: usize = 100_000;

/// Moves between lines of progress, and the longest time. Only a write finds that the client has left.
const PROGRESS_EVERY: usize = 100;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(200);

/// How long a bot plays on with nobody watching.
const UNWATCHED_BOT_TIMEOUT: Duration = Duration::from_secs(20);

#[derive(Serialize, JsonSchema)]
pub struct BoardHint {
    #[serde(flatten)]
    hint: Hint,
    /// The board that the advice is for, since the player may have moved on meanwhile.
    cells: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
pub enum AnalysisLine {
    Progress { done: usize, total: usize },
    Done(Analysis),
}

pub async fn hint(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
    Player(key): Player,
) -> Answer<Json<BoardHint>> {
    let permit = app.quotas.downloads.take(caller)?;
    let (rules, position) = app.service.take_hint(id, key.owner()).await?;
    advise(rules, position.cells, permit).await
}

pub async fn advice(
    app: Shared,
    caller: Caller,
    JsonBody(new): JsonBody<NewAdvice>,
) -> Answer<Json<BoardHint>> {
    let board = new.board()?;
    advise(new.rules, board, app.quotas.downloads.take(caller)?).await
}

async fn advise(rules: Rules, board: Board, permit: Permit) -> Answer<Json<BoardHint>> {
    let (hint, _permit) =
        blocking(move || (tilefold_coach::hint(rules, &board, Wait::BRIEFLY), permit)).await?;
    let hint = hint.map_err(|why| Code::Over.because(why).with(Reason::GameOver))?;
    Ok(Json(BoardHint { hint, cells: board.to_string() }))
}

/// Answers with a line of JSON for each step of progress, and then one with the analysis.
pub async fn analysis(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
) -> Answer<Response> {
    let permit = app.quotas.renders.take(caller)?;
    let space = app.quotas.transfers.take(caller)?;
    let info = app.service.game(id, viewer, None).await?;
    if info.position.ply > MAX_ANALYSED_MOVES {
        let why = format!(
            "the limit is {MAX_ANALYSED_MOVES} moves: export the game and run tilefold analyze"
        );
        let reason = Reason::TooLongToAnalyse { limit: MAX_ANALYSED_MOVES };
        return Err(Code::TooLarge.because(why).with(reason).into());
    }
    let game = app.service.begin_analysis(id, viewer).await?.game;
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let _permit = permit;
        write_analysis(&game, out)
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
}

fn write_analysis(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let mut write = |line: AnalysisLine| {
        serde_json::to_writer(&mut *out, &line)?;
        writeln!(out).and_then(|()| out.flush())
    };
    let (mut next, mut written) = (0, Instant::now());
    let progress = |done| {
        if done < next && written.elapsed() < PROGRESS_INTERVAL {
            return ControlFlow::Continue(());
        }
        (next, written) = ((done / PROGRESS_EVERY + 1) * PROGRESS_EVERY, Instant::now());
        match write(AnalysisLine::Progress { done, total: game.ply() }) {
            Ok(()) => ControlFlow::Continue(()),
            Err(_) => ControlFlow::Break(()),
        }
    };
    let analysis = tilefold_coach::analyse(game, progress).ok_or(io::ErrorKind::BrokenPipe)?;
    write(AnalysisLine::Done(analysis))
}

pub async fn bot(
    app: Shared,
    caller: Caller,
    Maker(key): Maker,
    JsonBody(bot): JsonBody<NewBot>,
) -> Answer<Created> {
    if !PACES.contains(&bot.pace) {
        let (low, high) = PACES.into_inner();
        return Err(Code::BadRequest
            .because(format!("pace must be from {low} to {high} moves a second"))
            .with(Reason::BadSpeed)
            .into());
    }
    let is_watched = |game| app.service.watchers(game) > 0;
    let permit = app.bots.make_room(&app.quotas.bots, caller, is_watched)?;
    let new =
        NewGame { rules: bot.rules, size: bot.size, public: true, bot: true, ..NewGame::default() };
    let game = app.service.create(key.owner(), new).await?;
    let bot =
        Bot { depth: DEFAULT_DEPTH, pace: bot.pace, lonely_after: Some(UNWATCHED_BOT_TIMEOUT) };
    let stop = app.stopping.child_token();
    app.bots.add(game.id, key.owner(), permit, stop.clone());
    let (live, its_game) = (Live::play(&app.local_url, game.id, key), game.clone());
    app.tasks.clone().spawn(async move {
        let playing = AssertUnwindSafe(bot.play(live, &its_game)).catch_unwind();
        if let Some(Ok(Err(why))) = stop.run_until_cancelled(playing).await {
            tracing::info!("a bot stopped early: {why}");
        }
        app.bots.remove(its_game.id);
    });
    Ok(Created(game))
}

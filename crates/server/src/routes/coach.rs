//! Hints, analysis and the bot.

use std::{
    io::{self, Write},
    ops::ControlFlow,
    time::Duration,
};

use axum::{
    Json,
    http::header,
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};
use tilefold_bot::{Bot, PACES};
use tilefold_client::Live;
use tilefold_coach::{Advice, DEFAULT_DEPTH};
use tilefold_protocol::{Code, NewBot, NewGame, Origin};
use tilefold_rules::Game;

use super::{
    Shared,
    games::{Created, created},
};
use crate::{
    extract::{JsonBody, Maker, PathId, Player, Viewer},
    refused::Answer,
    stream::{self, blocking},
};

/// About half a minute of one core. The command line has no such limit.
const MAX_ANALYSED_MOVES: usize = 100_000;
const PROGRESS_EVERY: usize = 100;

/// How long a bot plays on with nobody watching.
const BOT_LONELINESS: Duration = Duration::from_secs(20);

pub async fn hint(app: Shared, PathId(id): PathId, Player(key): Player) -> Answer<Json<Value>> {
    let place = app.quotas.downloads.take()?;
    let (rules, position) = app.service.take_hint(id, key.owner()).await?;
    let (advice, _place) =
        blocking(move || (tilefold_coach::advise_now(rules, &position.cells), place)).await?;
    let advice: Advice = advice.map_err(|why| Code::Over.because(why))?;
    let mut body = json!(advice);
    // The player may have moved on meanwhile, so the advice names its board.
    body["cells"] = json!(position.cells);
    Ok(Json(body))
}

/// Answers with a line of JSON for each step of progress, and then one with the analysis.
pub async fn analysis(app: Shared, PathId(id): PathId, Viewer(viewer): Viewer) -> Answer<Response> {
    let place = app.quotas.renders.take()?;
    let info = app.service.game(id, viewer, None).await?;
    if info.position.ply > MAX_ANALYSED_MOVES {
        let why = format!(
            "the limit is {MAX_ANALYSED_MOVES} moves: export the game and run tilefold analyze"
        );
        return Err(Code::TooLarge.because(why).into());
    }
    if !info.position.over && !info.recorded && info.origin != Origin::Bot {
        let why = "only its player can have a game analysed while it is in play";
        let owner = viewer.filter(|_| info.mine).ok_or_else(|| Code::NotYours.because(why))?;
        app.service.take_hint(id, owner).await?;
    }
    let game = app.service.replay(id, viewer).await?.game;
    let body = stream::body(app.config.limits.patience, move |out| {
        let _place = place;
        write_analysis(&game, out)
    });
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response())
}

fn write_analysis(game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let mut report = |done| {
        writeln!(out, "{}", json!({"done": done, "total": game.ply()}))?;
        out.flush()
    };
    let progress = |done| match done % PROGRESS_EVERY {
        0 if report(done).is_err() => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    };
    let analysis = tilefold_coach::analyse(game, progress).ok_or(io::ErrorKind::BrokenPipe)?;
    serde_json::to_writer(&mut *out, &analysis)?;
    writeln!(out)
}

pub async fn bot(app: Shared, Maker(key): Maker, JsonBody(bot): JsonBody<NewBot>) -> Created {
    if !PACES.contains(&bot.pace) {
        let (low, high) = PACES.into_inner();
        return Err(Code::BadRequest
            .because(format!("pace must be from {low} to {high} moves a second"))
            .into());
    }
    let place = app.quotas.bots.take()?;
    let new =
        NewGame { rules: bot.rules, size: bot.size, public: true, bot: true, ..NewGame::default() };
    let game = app.service.create(key.owner(), new).await?;
    let bot = Bot { depth: DEFAULT_DEPTH, pace: bot.pace, lonely_after: Some(BOT_LONELINESS) };
    let (live, stopping, its_game) =
        (Live::play(&app.local_url, game.id, key), app.stopping.clone(), game.clone());
    app.tasks.spawn(async move {
        let _place = place;
        if let Some(Err(why)) = stopping.run_until_cancelled(bot.play(live, &its_game)).await {
            tracing::info!("a bot stopped early: {why}");
        }
    });
    created(game)
}

//! Hints and the bot.

use std::{panic::AssertUnwindSafe, time::Duration};

use axum::Json;
use futures_util::FutureExt;
use tilefold_client::{Bot, Live, PACES};
use tilefold_coach::{DEFAULT_DEPTH, ShownLines, Wait};
use tilefold_protocol::{Code, DrillPosition, NewAdvice, NewBot, NewGame, NewLines, Reason};
use tilefold_rules::{Board, Rules};
use tilefold_study::BoardHint;

use super::created::Created;
use crate::{
    app::Shared,
    body::JsonBody,
    extract::{Bearer, Keyed, Maker, PathId},
    permits::{Caller, Permit},
    refused::Answer,
    stream::blocking,
};

/// How long a bot plays on with nobody watching.
const UNWATCHED_BOT_TIMEOUT: Duration = Duration::from_secs(20);

pub async fn hint(
    app: Shared,
    caller: Caller,
    PathId(id): PathId,
    Keyed(player): Keyed,
) -> Answer<Json<BoardHint>> {
    let permit = app.pools.downloads.take(caller)?;
    let (rules, position) = app.service.games.take_hint(id, &player).await?;
    advise(rules, position.cells, Vec::new(), permit).await
}

pub async fn advice(
    app: Shared,
    caller: Caller,
    JsonBody(position): JsonBody<NewAdvice>,
) -> Answer<Json<BoardHint>> {
    let board = position.board()?;
    advise(position.rules, board, position.held, app.pools.downloads.take(caller)?).await
}

pub async fn drill_advice(
    app: Shared,
    caller: Caller,
    JsonBody(position): JsonBody<DrillPosition>,
) -> Answer<Json<BoardHint>> {
    let permit = app.pools.downloads.take(caller)?;
    let advise = move || tilefold_study::advise_in_drill(&position, Wait::BRIEFLY);
    Ok(Json(blocking(move || (advise(), permit).0).await??))
}

pub async fn lines(
    app: Shared,
    caller: Caller,
    JsonBody(new): JsonBody<NewLines>,
) -> Answer<Json<ShownLines>> {
    let permit = app.pools.downloads.take(caller)?;
    Ok(Json(blocking(move || (tilefold_study::lines(&new, Wait::BRIEFLY), permit).0).await??))
}

async fn advise(
    rules: Rules,
    board: Board,
    held: Vec<usize>,
    permit: Permit,
) -> Answer<Json<BoardHint>> {
    let advise = move || tilefold_study::advise(rules, &board, &held, Wait::BRIEFLY);
    Ok(Json(blocking(move || (advise(), permit).0).await??))
}

pub async fn bot(
    app: Shared,
    caller: Caller,
    Bearer(key): Bearer,
    Maker(player): Maker,
    JsonBody(bot): JsonBody<NewBot>,
) -> Answer<Created> {
    if !PACES.contains(&bot.pace) {
        let (low, high) = PACES.into_inner();
        return Err(Code::BadRequest
            .because(format!("pace must be from {low} to {high} moves a second"))
            .with(Reason::BadSpeed)
            .into());
    }
    let is_watched = |game| app.service.live.presence.watchers(game) > 0;
    let permit = app.bots.make_room(&app.pools.bots, caller, is_watched)?;
    let new =
        NewGame { rules: bot.rules, size: bot.size, public: true, bot: true, ..NewGame::default() };
    let game = app.service.games.create(&player, new).await?;
    let bot = Bot {
        depth: Some(DEFAULT_DEPTH),
        pace: bot.pace,
        lonely_after: Some(UNWATCHED_BOT_TIMEOUT),
    };
    let stop = app.stopping.child_token();
    app.bots.add(game.id, player.key, permit, stop.clone());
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

//! Boards that belong to no game, drills and puzzles.

use axum::{Json, response::NoContent};
use tilefold_protocol::{
    Drill, DrillHistory, DrillList, DrillMove, DrillMoveResult, DrillRate, MoveResult, NewAttempt,
    NewMove, PuzzleAnswer, PuzzleAnswered, PuzzleQueue,
};

use crate::{
    app::Shared,
    body::JsonBody,
    extract::{Keyed, Maker, PathId},
    permits::Caller,
    refused::Answer,
    stream::blocking,
};

pub async fn play(JsonBody(new): JsonBody<NewMove>) -> Answer<Json<MoveResult>> {
    Ok(Json(new.play()?))
}

pub async fn play_drill(JsonBody(new): JsonBody<DrillMove>) -> Answer<Json<DrillMoveResult>> {
    Ok(Json(new.play()?))
}

pub async fn drills(app: Shared, Keyed(player): Keyed) -> Answer<Json<DrillList>> {
    Ok(Json(app.service.drills.list(&player).await?))
}

pub async fn count_attempt(
    app: Shared,
    Maker(player): Maker,
    JsonBody(attempt): JsonBody<NewAttempt>,
) -> Answer<Json<DrillHistory>> {
    Ok(Json(app.service.drills.count_attempt(&player, attempt).await?))
}

pub async fn forget_drill(
    app: Shared,
    PathId(id): PathId,
    Keyed(player): Keyed,
) -> Answer<NoContent> {
    app.service.drills.forget(&player, id).await?;
    Ok(NoContent)
}

pub async fn coach_rate(
    app: Shared,
    caller: Caller,
    JsonBody(drill): JsonBody<Drill>,
) -> Answer<Json<DrillRate>> {
    let (drill, permit) = (drill.check()?, app.pools.renders.take(caller)?);
    Ok(Json(blocking(move || (tilefold_study::coach_rate(&drill), permit).0).await?))
}

pub async fn puzzles(app: Shared, Keyed(player): Keyed) -> Answer<Json<PuzzleQueue>> {
    Ok(Json(app.service.puzzles.queue(&player).await?))
}

pub async fn answer_puzzle(
    app: Shared,
    PathId(id): PathId,
    Keyed(player): Keyed,
    JsonBody(answer): JsonBody<PuzzleAnswer>,
) -> Answer<Json<PuzzleAnswered>> {
    Ok(Json(app.service.puzzles.answer(&player, id, answer).await?))
}

//! Boards that belong to no game, drills and puzzles.

use std::time::{Duration, Instant};

use axum::{Json, response::NoContent};
use tilefold_coach::{DEFAULT_DEPTH, advise};
use tilefold_protocol::{
    CheckedDrill, Drill, DrillList, DrillMove, DrillMoveResult, DrillOutcome, DrillRate,
    DrillRecord, MoveResult, NewAttempt, NewMove, PuzzleAnswer, PuzzleAnswered, PuzzleQueue,
    Readings, TypedBoard,
};
use tilefold_rules::Seed;

use crate::{
    app::Shared,
    body::JsonBody,
    extract::{Maker, PathId, Player},
    permits::Caller,
    refused::Answer,
    stream::blocking,
};

/// The coach tries a drill this often, or for this long.
const COACH_ATTEMPTS: u64 = 200;
const COACH_TIME: Duration = Duration::from_secs(2);

/// With more empty cells than this, a search that is one move shallower does as well.
const CROWDED: usize = 3;

pub async fn read_board(JsonBody(typed): JsonBody<TypedBoard>) -> Answer<Json<Readings>> {
    Ok(Json(typed.read()?))
}

pub async fn play(JsonBody(new): JsonBody<NewMove>) -> Answer<Json<MoveResult>> {
    Ok(Json(new.play()?))
}

pub async fn play_drill(JsonBody(new): JsonBody<DrillMove>) -> Answer<Json<DrillMoveResult>> {
    Ok(Json(new.play()?))
}

pub async fn drills(app: Shared, Player(key): Player) -> Answer<Json<DrillList>> {
    Ok(Json(app.service.drills(key.owner()).await?))
}

pub async fn count_attempt(
    app: Shared,
    Maker(key): Maker,
    JsonBody(attempt): JsonBody<NewAttempt>,
) -> Answer<Json<DrillRecord>> {
    Ok(Json(app.service.count_attempt(key.owner(), attempt).await?))
}

pub async fn forget_drill(
    app: Shared,
    PathId(id): PathId,
    Player(key): Player,
) -> Answer<NoContent> {
    app.service.forget_drill(key.owner(), id).await?;
    Ok(NoContent)
}

pub async fn coach_rate(
    app: Shared,
    caller: Caller,
    JsonBody(drill): JsonBody<Drill>,
) -> Answer<Json<DrillRate>> {
    let (drill, permit) = (drill.check()?, app.pools.renders.take(caller)?);
    let attempts = move || {
        let (_permit, mut rate, mut began) = (permit, DrillRate::default(), None);
        let attempt = |seed| coach_attempt(&drill, Seed(seed), &mut began);
        (0..COACH_ATTEMPTS).map_while(attempt).for_each(|success| rate.count(success));
        rate
    };
    Ok(Json(blocking(attempts).await?))
}

/// `None` if time is up. It runs from the first advice, which may have had a small board to solve.
fn coach_attempt(drill: &CheckedDrill, seed: Seed, began: &mut Option<Instant>) -> Option<bool> {
    let mut game = drill.attempt(seed);
    loop {
        let board = game.position().cells;
        let depth = DEFAULT_DEPTH - u8::from(board.empty_cells().count() > CROWDED);
        let best = advise(game.setup().rules, &board, depth).ok()?.best;
        if began.get_or_insert_with(Instant::now).elapsed() > COACH_TIME {
            return None;
        }
        let step = game.play(best).ok()?;
        if let Some(outcome) = drill.outcome(&game.position().cells, &step, game.ply()) {
            return Some(outcome == DrillOutcome::Success);
        }
    }
}

pub async fn puzzles(app: Shared, Player(key): Player) -> Answer<Json<PuzzleQueue>> {
    Ok(Json(app.service.puzzles(key.owner()).await?))
}

pub async fn answer_puzzle(
    app: Shared,
    PathId(id): PathId,
    Player(key): Player,
    JsonBody(answer): JsonBody<PuzzleAnswer>,
) -> Answer<Json<PuzzleAnswered>> {
    Ok(Json(app.service.answer_puzzle(key.owner(), id, answer).await?))
}

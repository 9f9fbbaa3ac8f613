//! Boards, drills and puzzles. All of it is quick and needs no weights. The page keeps the lists.

use serde_json::json;
use tilefold_protocol::{DrillMove, Id, NewAttempt, NewMove, PuzzleAnswered, TypedBoard};
use tilefold_study::{
    Attempts, MAX_DRILLS, MAX_PUZZLES, Queued, mistakes, no_such_puzzle, puzzles_of, queue,
};
use wasm_bindgen::prelude::*;

use crate::wire::{Answer, from_json, now, replay_of, to_json};

#[wasm_bindgen]
pub fn read_board(body: &str) -> Answer {
    Ok(to_json(&from_json::<TypedBoard>(body)?.read()?))
}

#[wasm_bindgen]
pub fn play(body: &str) -> Answer {
    Ok(to_json(&from_json::<NewMove>(body)?.play()?))
}

#[wasm_bindgen]
pub fn play_drill(body: &str) -> Answer {
    Ok(to_json(&from_json::<DrillMove>(body)?.play()?))
}

/// The list of drills after an attempt. That attempt's drill comes first.
#[wasm_bindgen]
pub fn count_attempt(drills: &str, body: &str) -> Answer {
    let (mut drills, attempt): (Vec<Attempts>, NewAttempt) = (from_json(drills)?, from_json(body)?);
    let drill = attempt.drill.clone().check()?;
    let known = drills.extract_if(.., |it| it.history.drill == *drill.drill()).next();
    let mut attempts = known.unwrap_or_else(|| Attempts::none(&drill, now()));
    attempts.count(&attempt, now());
    drills.insert(0, attempts);
    drills.truncate(MAX_DRILLS);
    Ok(to_json(&drills))
}

/// The list of puzzles, with those that the analysis of a game adds.
#[wasm_bindgen]
pub fn add_puzzles(puzzles: &str, id: &str, replay: &str, analysis: &str) -> Answer {
    let mut known: Vec<Queued> = from_json(puzzles)?;
    let mistakes = mistakes(&replay_of(replay)?.game, &from_json(analysis)?);
    let mut new = puzzles_of(id.parse()?, mistakes, now());
    for old in &mut known {
        new.iter().for_each(|later| _ = old.regrade(later));
    }
    new.retain(|new| known.iter().all(|old| old.id != new.id));
    known.sort_by_key(Queued::keeping_order);
    known.truncate(MAX_PUZZLES - new.len());
    Ok(to_json(&[new, known].concat()))
}

#[wasm_bindgen]
pub fn puzzle_queue(puzzles: &str) -> Answer {
    Ok(to_json(&queue(&from_json::<Vec<Queued>>(puzzles)?, now())?))
}

/// The route's `reply`, and the `puzzle` as it is afterwards.
#[wasm_bindgen]
pub fn answer_puzzle(puzzles: &str, id: &str, body: &str) -> Answer {
    let (mut puzzles, id): (Vec<Queued>, Id) = (from_json(puzzles)?, id.parse()?);
    let index = puzzles.iter().position(|puzzle| puzzle.id == id).ok_or_else(no_such_puzzle)?;
    puzzles[index].answer(&from_json(body)?, now());
    let reply = PuzzleAnswered { again_at: puzzles[index].due, queue: queue(&puzzles, now())? };
    Ok(to_json(&json!({ "reply": reply, "puzzle": puzzles[index] })))
}

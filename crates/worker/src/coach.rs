//! What the coach says. It may take long, and needs the weights.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicIsize, Ordering::Relaxed},
    time::Duration,
};

use js_sys::Function;
use tilefold_coach::{Progress, VERSION, Wait};
use tilefold_protocol::{Drill, NewAdvice};
use tilefold_study::{AnalysisLine, AnalysisQuery, check_length};
use wasm_bindgen::prelude::*;

use crate::wire::{Answer, from_json, replay_of, to_json};

/// What the solver's tables may take in one worker. It holds all of 2x4, and a phone can spare it.
const TABLE_BYTES: isize = 320 << 20;

#[wasm_bindgen(start)]
fn limit_memory() {
    static FREE: AtomicIsize = AtomicIsize::new(TABLE_BYTES);
    tilefold_coach::set_memory_account(|bytes| {
        let take = |free: isize| free.checked_sub(bytes).filter(|&left| left >= 0);
        FREE.fetch_update(Relaxed, Relaxed, take).is_ok()
    });
}

#[wasm_bindgen]
pub fn set_weights(name: String, bytes: Vec<u8>) {
    tilefold_coach::set_weights(name, bytes);
}

/// The page cancels by ending the worker.
fn tell(listener: &Function, news: impl Into<JsValue>) -> ControlFlow<()> {
    let _ = listener.call1(&JsValue::NULL, &news.into());
    ControlFlow::Continue(())
}

/// With a `listener`, the table that a hint needs is solved first, and the listener hears how far
/// that has got. Without one, the hint is `solving` if it lacks a table.
fn waiting<T>(listener: Option<Function>, ask: impl FnOnce(Wait) -> T) -> T {
    match listener {
        Some(listener) => ask(Wait::Solved(&mut |done: Progress| tell(&listener, done.share()))),
        None => ask(Wait::For(Duration::ZERO)),
    }
}

#[wasm_bindgen]
pub fn advice(body: &str, listener: Option<Function>) -> Answer {
    let new: NewAdvice = from_json(body)?;
    let board = new.board()?;
    let hint = waiting(listener, |wait| tilefold_study::advise(new.rules, &board, &new.held, wait));
    Ok(to_json(&hint?))
}

#[wasm_bindgen]
pub fn drill_advice(body: &str, listener: Option<Function>) -> Answer {
    let position = from_json(body)?;
    Ok(to_json(&waiting(listener, |wait| tilefold_study::advise_in_drill(&position, wait))?))
}

#[wasm_bindgen]
pub fn lines(body: &str) -> Answer {
    Ok(to_json(&tilefold_study::lines(&from_json(body)?, Wait::For(Duration::ZERO))?))
}

/// It needs no weights.
#[wasm_bindgen]
pub fn habit(replay: &str) -> Answer {
    Ok(to_json(&tilefold_study::habit(&replay_of(replay)?.game)))
}

#[wasm_bindgen]
pub fn coach_rate(body: &str) -> Answer {
    Ok(to_json(&tilefold_study::coach_rate(&from_json::<Drill>(body)?.check()?)))
}

/// A kept analysis holds while this stays the same. A game that is too long to analyse is refused.
#[wasm_bindgen]
pub fn analysis_tag(replay: &str) -> Answer {
    let game = replay_of(replay)?.game;
    check_length(game.ply())?;
    Ok(to_json(&(VERSION, tilefold_study::fingerprint(&game))))
}

/// Returns the last line of the analysis. `listener` hears the others.
#[wasm_bindgen]
pub fn analysis(replay: &str, from: Option<usize>, listener: &Function) -> Answer {
    let game = replay_of(replay)?.game;
    let say = |line: AnalysisLine| tell(listener, to_json(&line));
    let analysis = tilefold_study::analyse(&game, AnalysisQuery { from }, say);
    Ok(to_json(&analysis.expect("nothing cancels it")))
}

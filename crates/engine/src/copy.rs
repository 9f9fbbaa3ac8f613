//! A game that the page folds itself.

use serde::{Deserialize, Serialize};
use tilefold_protocol::{Action, GameLog, Position, ReplayFrame, Timeline, ids_of_branch};
use tilefold_sync::{self as sync, Meeting};
use wasm_bindgen::prelude::*;

use crate::json::{read, write};

/// A copy as the browser stores it. The names of the fields are that store's format.
#[derive(Serialize, Deserialize)]
struct Stored {
    log: GameLog,
    #[serde(default)]
    commands: Vec<Action>,
    told_hints: Option<u64>,
}

/// What play changes of a `GameInfo`, and what the bests need.
#[derive(Serialize)]
struct Summary {
    position: Position,
    time: u64,
    redo: usize,
    undos: u64,
    hints: u64,
    unaided: u64,
    peak: u64,
    ever_won: bool,
}

#[wasm_bindgen]
pub struct GameCopy(pub(crate) sync::GameCopy);

#[wasm_bindgen]
pub struct Upload(sync::Upload);

#[wasm_bindgen]
impl GameCopy {
    #[wasm_bindgen(constructor)]
    pub fn new(stored: &str) -> Result<GameCopy, JsError> {
        let Stored { log, commands, told_hints } = read(stored)?;
        let copy = sync::GameCopy::new(log, &commands, told_hints);
        copy.map(GameCopy).map_err(|_| JsError::new("the log cannot be played"))
    }

    pub fn stored(&self) -> String {
        let (log, commands) = (self.0.saved().to_log(), self.0.commands().clone().into());
        write(&Stored { log, commands, told_hints: self.0.told_hints() })
    }

    /// The `GameLog` with every command played.
    pub fn log(&self) -> String {
        write(&self.0.now().to_log())
    }

    pub fn summary(&self) -> String {
        let now = self.0.now();
        write(&Summary {
            position: now.game.position().into(),
            time: now.time,
            redo: now.redo(),
            undos: now.undos,
            hints: now.hints,
            unaided: now.unaided_score(),
            peak: now.peak,
            ever_won: now.ever_won,
        })
    }

    /// The `Frame` of an `Action`, and the action as it is kept. Nothing if it is blocked.
    pub fn apply(&mut self, action: &str) -> Result<Option<String>, JsError> {
        let frame = self.0.apply(read(action)?).ok();
        Ok(frame.map(|frame| write(&(frame, self.0.commands().back()))))
    }

    /// The `ReplayFrame` at a ply, or the last one.
    pub fn frame(&self, ply: usize) -> String {
        let now = self.0.now();
        write(&ReplayFrame::walk(&now.game, &now.log.ms, ply.min(now.game.ply())).next())
    }

    pub fn timeline(&self) -> String {
        write(&Timeline::of(&self.0.now().game, &self.0.now().log.ms))
    }

    pub fn unsaved(&self) -> usize {
        self.0.commands().len()
    }

    #[wasm_bindgen(js_name = isWaiting)]
    pub fn is_waiting(&self) -> bool {
        self.0.is_waiting()
    }

    #[wasm_bindgen(js_name = takeHint)]
    pub fn take_hint(&mut self) {
        self.0.take_hint();
    }

    #[wasm_bindgen(js_name = hearHints)]
    pub fn hear_hints(&mut self, hints: u32) {
        self.0.hear_hints(hints.into());
    }

    #[wasm_bindgen(js_name = markSaved)]
    pub fn mark_saved(&mut self, commands: usize) {
        self.0.mark_saved(commands);
    }

    #[wasm_bindgen(js_name = beginUpload)]
    pub fn begin_upload(&self) -> Upload {
        Upload(self.0.begin_upload())
    }

    #[wasm_bindgen(js_name = endUpload)]
    pub fn end_upload(&mut self, upload: Upload) {
        self.0.end_upload(upload.0);
    }

    /// How this copy stands to another: `same`, `behind`, `extends` or `diverges`.
    pub fn meet(&self, other: &GameCopy) -> String {
        match self.0.meet(other.0.now()) {
            Meeting::Same => "same",
            Meeting::Behind => "behind",
            Meeting::Extends(_) => "extends",
            Meeting::Diverges => "diverges",
        }
        .into()
    }
}

/// The id of a game that begins on this device.
#[wasm_bindgen(js_name = idOfBranch)]
pub fn id_of_branch(branch: &str) -> Option<String> {
    Some(ids_of_branch(&branch.parse().ok()?).next()?.to_string())
}

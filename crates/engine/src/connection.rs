//! A connection's side of the protocol. Each `hear…` returns `stay`, `rejoin` or `stop`.

use serde::{
    Deserialize,
    de::value::{Error, StrDeserializer},
};
use tilefold_protocol::{ClientMessage, Code, Join};
use tilefold_sync::{self as sync, Mark, Next};
use wasm_bindgen::prelude::*;

use crate::{
    copy::GameCopy,
    json::{read, write},
};

/// With a key it asks to play.
fn first_join(key: Option<String>, client: &str) -> Join {
    let (key, client) = (key.and_then(|key| key.parse().ok()), client.parse().ok());
    Join { client: client.filter(|_| key.is_some()), key, presence: true, ..Join::default() }
}

fn code(name: &str) -> Code {
    Code::deserialize(StrDeserializer::<Error>::new(name)).unwrap_or(Code::Unknown)
}

fn named(next: Next) -> String {
    match next {
        Next::Stay => "stay",
        Next::Rejoin => "rejoin",
        Next::Stop => "stop",
    }
    .into()
}

/// For a watcher, and for a player who waits for the server's frames.
#[wasm_bindgen]
pub struct Rejoiner(sync::Rejoiner);

#[wasm_bindgen]
impl Rejoiner {
    #[wasm_bindgen(constructor)]
    pub fn new(key: Option<String>, client: &str, preview: bool) -> Rejoiner {
        let slides = key.is_some();
        Rejoiner(sync::Rejoiner::new(Join { slides, preview, ..first_join(key, client) }))
    }

    pub fn connect(&mut self) -> String {
        write(&ClientMessage::Join(self.0.connect()))
    }

    pub fn plays(&self) -> bool {
        self.0.plays()
    }

    pub fn n(&self) -> f64 {
        self.0.n() as f64
    }

    pub fn unsaved(&self) -> usize {
        self.0.unsaved()
    }

    #[wasm_bindgen(js_name = isFull)]
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    /// Whether the `Action` was taken.
    pub fn push(&mut self, action: &str) -> Result<bool, JsError> {
        Ok(self.0.push(read(action)?).is_some())
    }

    #[wasm_bindgen(js_name = nextToSend)]
    pub fn next_to_send(&mut self) -> Option<String> {
        self.0.next_to_send().as_ref().map(write)
    }

    #[wasm_bindgen(js_name = hearState)]
    pub fn hear_state(&mut self, n: f64, resumed: bool, turn: f64) {
        self.0.hear_state(n as u64, resumed, turn as u64);
    }

    #[wasm_bindgen(js_name = hearSaved)]
    pub fn hear_saved(&mut self, n: f64) {
        self.0.hear_saved(n as u64);
    }

    #[wasm_bindgen(js_name = hearError)]
    pub fn hear_error(&mut self, name: &str) -> String {
        named(self.0.hear_error(code(name)))
    }
}

/// For a player who has a copy of the game.
#[wasm_bindgen]
pub struct Streamer(sync::Streamer);

#[wasm_bindgen]
impl Streamer {
    #[wasm_bindgen(constructor)]
    pub fn new(key: String, client: &str) -> Streamer {
        Streamer(sync::Streamer::new(first_join(Some(key), client)))
    }

    pub fn connect(&mut self) -> String {
        write(&ClientMessage::Join(self.0.connect()))
    }

    pub fn disconnect(&mut self) {
        self.0.disconnect();
    }

    pub fn plays(&self) -> bool {
        self.0.plays()
    }

    #[wasm_bindgen(js_name = isSeated)]
    pub fn is_seated(&self) -> bool {
        self.0.is_seated()
    }

    #[wasm_bindgen(js_name = isStale)]
    pub fn is_stale(&self) -> bool {
        self.0.is_stale()
    }

    #[wasm_bindgen(js_name = nextToSend)]
    pub fn next_to_send(&mut self, copy: &GameCopy) -> Option<String> {
        self.0.next_to_send(&copy.0).as_ref().map(write)
    }

    /// `state` is the message's text.
    #[wasm_bindgen(js_name = hearState)]
    pub fn hear_state(&mut self, copy: &GameCopy, state: &str) -> Result<String, JsError> {
        #[derive(Deserialize)]
        struct State {
            n: u64,
            resumed: bool,
            turn: u64,
            ply: usize,
            undos: u64,
            cells: String,
        }
        let State { n, resumed, turn, ply, undos, cells } = read(state)?;
        Ok(named(self.0.hear_state(&copy.0, n, resumed, turn, &Mark { ply, undos, cells })))
    }

    #[wasm_bindgen(js_name = hearSaved)]
    pub fn hear_saved(&mut self, copy: &mut GameCopy, n: f64) -> String {
        named(self.0.hear_saved(&mut copy.0, n as u64))
    }

    #[wasm_bindgen(js_name = hearError)]
    pub fn hear_error(&mut self, name: &str) -> String {
        named(self.0.hear_error(code(name)))
    }
}

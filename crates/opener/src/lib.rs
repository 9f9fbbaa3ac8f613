//! Opens screenshots and archives for the page. `ui/parts/opener-worker.js` is the other side.
//!
//! What is not a file's bytes comes back as JSON, and an error is thrown as the JSON of a refusal.

use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

fn refusal(reason: &str, message: impl ToString) -> String {
    json!({"code": "bad_request", "reason": reason, "message": message.to_string()}).to_string()
}

/// The boards in a picture, as `POST /api/boards` lists them.
#[wasm_bindgen(js_name = readPicture)]
pub fn read_picture(file: &[u8]) -> Result<String, String> {
    let boards = tilefold_picture::read(file).map_err(|why| refusal(why.reason(), why))?;
    let boards = boards.into_iter().map(|seen| {
        let (cells, size) = (seen.board.to_string(), seen.board.size());
        json!({"cells": cells, "size": size, "unsure": seen.unsure, "area": seen.area})
    });
    Ok(Value::from_iter(boards).to_string())
}

#[wasm_bindgen]
pub struct Archive(tilefold_archive::Archive);

#[wasm_bindgen]
impl Archive {
    #[wasm_bindgen(constructor)]
    pub fn new(file: Vec<u8>) -> Result<Archive, String> {
        tilefold_archive::Archive::open(file).map(Archive).map_err(|why| refusal(why.reason(), why))
    }

    /// Each file's `name`, `size` and `index`.
    pub fn entries(&self) -> String {
        let entries = self.0.entries().iter();
        Value::from_iter(
            entries.map(|it| json!({"name": it.name, "size": it.size, "index": it.index})),
        )
        .to_string()
    }

    pub fn read(&mut self, index: usize) -> Result<Vec<u8>, String> {
        self.0.read(index).map_err(|why| refusal(why.reason(), why))
    }
}

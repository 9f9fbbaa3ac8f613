//! JSON text, in and out.

use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::JsError;

pub fn read<T: DeserializeOwned>(text: &str) -> Result<T, JsError> {
    Ok(serde_json::from_str(text)?)
}

pub fn write(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

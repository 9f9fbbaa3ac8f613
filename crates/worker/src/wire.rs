//! What crosses between the page and this module.

use jiff::Timestamp;
use serde::{Serialize, de::DeserializeOwned};
use tilefold_protocol::{Code, Refusal};
use tilefold_replay::Replay;
use wasm_bindgen::JsValue;

pub struct Refused(Refusal);

pub type Answer<T = String> = Result<T, Refused>;

impl<Why: Into<Refusal>> From<Why> for Refused {
    fn from(why: Why) -> Refused {
        Refused(why.into())
    }
}

impl From<Refused> for JsValue {
    fn from(refused: Refused) -> JsValue {
        to_json(&refused.0).into()
    }
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Answer<T> {
    Ok(serde_json::from_str(text).map_err(|why| Code::BadRequest.because(why))?)
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a reply is plain data")
}

pub fn replay_of(json: &str) -> Answer<Replay> {
    Ok(tilefold_replay::read(json.as_bytes())?)
}

pub fn now() -> Timestamp {
    Timestamp::from_millisecond(js_sys::Date::now() as i64).unwrap_or_default()
}

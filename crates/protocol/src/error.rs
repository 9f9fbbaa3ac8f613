//! How the server says no, over HTTP and on the websocket.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::Reason;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Code {
    BadRequest,
    BadMessage,
    BadReplay,
    NoKey,
    NotYours,
    /// The request's `Origin` or `Host` is not this server's.
    Forbidden,
    NotFound,
    /// The game's spawns are recorded, so it cannot be played on.
    Recorded,
    /// The game is over, so there is no move to advise.
    Over,
    CannotExport,
    TooLarge,
    TooFast,
    Busy,
    Timeout,
    TakenOver,
    OutOfOrder,
    Storage,
    Damaged,
    Internal,
    /// The game's race does not allow that yet.
    InRace,
    /// What is stored is not as the request expects.
    Conflict,
    /// A code from a newer server.
    #[serde(other)]
    #[cfg_attr(feature = "schema", schemars(skip))]
    Unknown,
}

/// An error. `code` says what a program can do about it, and `message` says it in English.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{message}")]
pub struct Refusal {
    pub code: Code,
    pub message: String,
    // Also `None` for a reason from a newer server.
    #[serde(flatten)]
    #[cfg_attr(feature = "schema", schemars(with = "Cause"))]
    pub reason: Option<Reason>,
}

// How a `Reason` looks among an error's fields.
#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Cause {
    #[schemars(with = "Reason", skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    /// The values that the reason names.
    #[schemars(
        with = "std::collections::BTreeMap<String, Param>",
        skip_serializing_if = "Option::is_none"
    )]
    params: Option<std::collections::BTreeMap<String, Param>>,
}

#[cfg(feature = "schema")]
#[derive(schemars::JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
enum Param {
    Number(f64),
    Text(String),
}

impl Code {
    pub fn because(self, message: impl Display) -> Refusal {
        Refusal { code: self, message: message.to_string(), reason: None }
    }
}

impl Refusal {
    #[must_use]
    pub fn with(self, reason: Reason) -> Refusal {
        Refusal { reason: Some(reason), ..self }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_reason_travels_beside_the_code_and_an_unknown_one_is_dropped() {
        let plain = Code::TooLarge.because("no");
        let exact = plain.clone().with(Reason::TooManyMoves { limit: 5 });
        let mut sent = json!(exact);
        assert_eq!(json!(plain), json!({"code": "too_large", "message": "no"}));
        assert_eq!(
            (&sent["reason"], &sent["params"]),
            (&json!("too_many_moves"), &json!({"limit": 5}))
        );
        assert_eq!(from_value::<Refusal>(sent.clone()).unwrap(), exact);
        let bare = plain.clone().with(Reason::BadSize);
        assert_eq!(
            json!(bare),
            json!({"code": "too_large", "message": "no", "reason": "bad_size"})
        );
        for why in [&plain, &bare] {
            assert_eq!(&from_value::<Refusal>(json!(why)).unwrap(), why);
        }
        sent["reason"] = json!("from_the_future");
        assert_eq!(from_value::<Refusal>(sent).unwrap(), plain);
    }
}

//! An error's `reason` and `params`, read and written by way of plain JSON values. The code for all
//! the reasons is then compiled once, and not again for each reader and writer.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};

use crate::Reason;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Loose {
    #[serde(skip_serializing_if = "Value::is_null")]
    reason: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    params: Value,
}

impl Loose {
    fn of(reason: &Option<Reason>) -> Loose {
        serde_json::from_value(json!(reason)).unwrap_or_default()
    }

    fn known(self) -> Option<Reason> {
        serde_json::from_value(json!(self)).ok()
    }
}

pub fn serialize<S: Serializer>(reason: &Option<Reason>, to: S) -> Result<S::Ok, S::Error> {
    Loose::of(reason).serialize(to)
}

pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Reason>, D::Error> {
    Loose::deserialize(from).map(Loose::known)
}

#[cfg(test)]
mod tests {
    use crate::{Code, Reason, Refusal};

    fn refusal(reason: Option<Reason>) -> Refusal {
        Refusal { reason, ..Code::Busy.because("no") }
    }

    #[test]
    fn a_reason_stands_among_the_fields_of_its_error() {
        for (reason, fields) in [
            (None, ""),
            (Some(Reason::BadSize), r#","reason":"bad_size""#),
            (
                Some(Reason::NameTooLong { limit: 40 }),
                r#","reason":"name_too_long","params":{"limit":40}"#,
            ),
        ] {
            let (why, text) =
                (refusal(reason), format!(r#"{{"code":"busy","message":"no"{fields}}}"#));
            assert_eq!(serde_json::to_string(&why).unwrap(), text);
            assert_eq!(serde_json::from_str::<Refusal>(&text).unwrap(), why);
        }
    }

    #[test]
    fn an_error_with_a_reason_from_a_newer_server_is_read_without_it() {
        let text = r#"{"code":"busy","message":"no","reason":"eclipse","params":{"until":3}}"#;
        assert_eq!(serde_json::from_str::<Refusal>(text).unwrap(), refusal(None));
    }
}

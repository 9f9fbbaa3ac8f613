//! The JSON Schemas that cannot be derived.

use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use crate::{ClientName, Id, Key, Reason};

macro_rules! text {
    ($type:ident, $description:literal) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "description": $description})
            }
        }
    };
}

text!(Id, "Names a game or a channel: 20 letters and digits.");
text!(Key, "A player's secret, of 16 to 128 characters.");
text!(ClientName, "Tells one page load or process from another: up to 64 characters.");

// How a `Reason` looks among an error's fields.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct Cause {
    #[schemars(with = "Reason", skip_serializing_if = "Option::is_none")]
    reason: Option<Reason>,
    /// The values that the reason names.
    #[schemars(with = "BTreeMap<String, Param>", skip_serializing_if = "Option::is_none")]
    params: Option<BTreeMap<String, Param>>,
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
#[expect(dead_code, reason = "only its schema is used")]
enum Param {
    Number(f64),
    Text(String),
}

/// Turns the schema of `{reason, params}` into that of `reason` alone.
pub fn names_only(schema: &mut Schema) {
    for variant in schema.get_mut("oneOf").and_then(Value::as_array_mut).into_iter().flatten() {
        let name = &variant["properties"]["reason"]["const"];
        *variant = json!({"type": "string", "const": name, "description": variant["description"]});
    }
}

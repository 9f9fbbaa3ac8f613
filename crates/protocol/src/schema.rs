//! The JSON Schemas that cannot be derived.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{ClientName, Id, Key};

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

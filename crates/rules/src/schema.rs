//! JSON Schemas for the types that travel as text.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::{Dir, Name, Rules, Seed, Size};

macro_rules! text {
    ($type:ident, $description:literal, $keyword:literal: $value:expr) => {
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({"type": "string", "description": $description, $keyword: $value})
            }
        }
    };
}

text!(Dir, "A move: left, up, right or down.", "enum": Dir::ALL);
text!(Rules, "A rule set.", "enum": Rules::ALL);
text!(Size, "Rows by columns, such as 4x4.", "pattern": "^[2-8]x[2-8]$");
text!(Seed, "A 64-bit number, in decimal.", "pattern": "^[0-9]{1,20}$");
text!(Name, "A player's display name.", "maxLength": Name::MAX_CHARS);

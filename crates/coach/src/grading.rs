//! Grades, which follow from the share that a move gives away.

use serde::{Deserialize, Serialize};

use crate::values::{Values, highest};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

/// The moves hardly differ if none gives away this much.
const CLOSE: f64 = 0.02;

pub fn are_close(costs: Values) -> bool {
    costs.iter().flatten().count() > 1 && highest(costs) < CLOSE
}

pub fn grade_of(share_lost: f64) -> Grade {
    match share_lost {
        ..1e-6 => Grade::Best,
        ..0.05 => Grade::Good,
        ..0.12 => Grade::Inaccuracy,
        ..0.25 => Grade::Mistake,
        _ => Grade::Blunder,
    }
}

//! Grades, which follow from the share that a move gives away.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tilefold_rules::Dir;

use crate::{Advice, Method, Values, network::OVERSTATEMENT};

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

pub fn grade_of(share_lost: f64) -> Grade {
    match share_lost {
        ..1e-6 => Grade::Best,
        ..0.05 => Grade::Good,
        ..0.12 => Grade::Inaccuracy,
        ..0.25 => Grade::Mistake,
        _ => Grade::Blunder,
    }
}

impl Advice {
    /// The share of the position's worth that each move gives away.
    pub(crate) fn shares_lost(&self) -> Values {
        // Without a floor, any move in a game that is lost anyway would be a blunder.
        let whole = match self.method {
            Method::Exact => self.value(self.best) + 16.0,
            Method::Network => OVERSTATEMENT,
            Method::Search => self.value(self.best) + 0.05,
        };
        below_best(self.values).map(|gap| Some(gap? / whole))
    }

    fn value(&self, dir: Dir) -> f64 {
        self.values[dir as usize].unwrap_or(0.0)
    }

    /// The grade of playing `dir` instead, and what that gives away in the method's own unit.
    pub fn grade(&self, dir: Dir) -> (Grade, f64) {
        let share = self.shares_lost()[dir as usize];
        (share.map_or(Grade::Blunder, grade_of), self.value(self.best) - self.value(dir))
    }
}

pub fn rounded(share: f64) -> f64 {
    (share * 1e4).round() / 1e4
}

pub fn by_direction(chances: Values) -> BTreeMap<Dir, f64> {
    Dir::ALL.into_iter().filter_map(|dir| Some((dir, rounded(chances[dir as usize]?)))).collect()
}

pub fn highest(values: Values) -> f64 {
    values.into_iter().flatten().fold(0.0, f64::max)
}

pub fn below_best(values: Values) -> Values {
    values.map(|value| Some(highest(values) - value?))
}

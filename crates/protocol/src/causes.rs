//! The errors of the rules and of the replay readers, as refusals with a [`Reason`].

use tilefold_replay::{Error as ReplayError, MAX_FILE_BYTES};
use tilefold_rules::{
    Error as RulesError, Illegal, MAX_MOVES, MAX_START_EXPONENT, MAX_START_SCORE, Name,
};

use crate::{Code, Reason, Refusal};

impl From<RulesError> for Refusal {
    fn from(error: RulesError) -> Refusal {
        Code::BadRequest.because(&error).with(rules_reason(&error))
    }
}

impl From<ReplayError> for Refusal {
    fn from(error: ReplayError) -> Refusal {
        let code = match error {
            ReplayError::VerseRules | ReplayError::VerseStart => Code::CannotExport,
            _ => Code::BadReplay,
        };
        code.because(&error).with(replay_reason(&error))
    }
}

impl Reason {
    /// The reason for a bad value in a request's field, if it is one that a player fills in.
    pub fn for_field(field: &str) -> Option<Reason> {
        match field.split('.').next()? {
            "goal" => Some(Reason::BadGoal),
            "rules" => Some(Reason::UnknownRules),
            "size" => Some(Reason::BadSize),
            "seed" => Some(Reason::BadSeed),
            "name" => Some(Reason::NameTooLong { limit: Name::MAX_CHARS }),
            _ => None,
        }
    }
}

fn rules_reason(error: &RulesError) -> Reason {
    match *error {
        RulesError::Rules(_) => Reason::UnknownRules,
        RulesError::Size(_) => Reason::BadSize,
        RulesError::Seed(_) => Reason::BadSeed,
        RulesError::Name(_) => Reason::NameTooLong { limit: Name::MAX_CHARS },
        RulesError::CellCount { rows, cols, found } => {
            Reason::CellCount { expected: rows * cols, found }
        }
        RulesError::CellDigit(cell) => Reason::BadCell { cell },
        RulesError::EmptyStart => Reason::EmptyStart,
        RulesError::StartTile(_) => Reason::StartTileTooLarge { limit: 1 << MAX_START_EXPONENT },
        RulesError::StartScore => Reason::StartScoreTooLarge { limit: MAX_START_SCORE },
        RulesError::Move { why: Illegal::TooLong, .. } => Reason::TooManyMoves { limit: MAX_MOVES },
        RulesError::Move { number, .. } | RulesError::MoveLetter { number, .. } => {
            Reason::BadMove { number }
        }
        RulesError::Dir(_) | RulesError::NoStart | RulesError::SpareSpawns(_) => {
            Reason::FileDamaged
        }
    }
}

fn replay_reason(error: &ReplayError) -> Reason {
    match *error {
        ReplayError::Empty => Reason::FileEmpty,
        ReplayError::TooLarge => Reason::FileTooLarge { mib: MAX_FILE_BYTES >> 20 },
        ReplayError::Unknown => Reason::UnknownFormat,
        ReplayError::Archive => Reason::IsArchive,
        ReplayError::Version(_) => Reason::NewerFormat,
        ReplayError::CutOff(_) => Reason::FileCutOff,
        ReplayError::Json(_) | ReplayError::Malformed(_) | ReplayError::Times { .. } => {
            Reason::FileDamaged
        }
        ReplayError::Game(ref error) => rules_reason(error),
        ReplayError::Final { .. } => Reason::WrongEnding,
        ReplayError::TooManyMoves(_) => Reason::TooManyMoves { limit: MAX_MOVES },
        ReplayError::Move { number, .. } => Reason::BadMove { number },
        ReplayError::OtherRules { number, .. } => Reason::OtherRules { number },
        ReplayError::NotSquare { cells, .. } => Reason::NotSquare { cells },
        ReplayError::Tile { row, column, .. } => Reason::BadTile { row, column },
        ReplayError::Walls { inner, .. } => {
            Reason::Walls { board: format!("{} {inner}", inner.size()) }
        }
        ReplayError::UnclearRow { row } => Reason::UnclearRow { row },
        ReplayError::Boards { ref each, .. } => Reason::SeveralBoards { count: each.len() },
        ReplayError::LostMoves { number } => Reason::LostMoves { number },
        ReplayError::Comment => Reason::StartsWithComment,
        ReplayError::VerseRules => Reason::VerseRules,
        ReplayError::VerseStart => Reason::VerseStart,
    }
}

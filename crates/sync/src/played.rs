//! A game with its times, what can be redone, and the help that its player has had.

use tilefold_protocol::{Action, Code, Frame, GameLog, Refusal, time_played};
use tilefold_rules::{Board, Dir, Error, Game, Illegal, Setup, Spawns};

use crate::log::Log;

#[derive(Debug, Clone, PartialEq)]
pub struct Played {
    pub game: Game,
    pub log: Log,
    /// Milliseconds played.
    pub time: u64,
    pub undos: u64,
    pub hints: u64,
    /// The score at the first undo or hint.
    pub unaided: Option<u64>,
    /// The highest score of the log and of the commands since, and whether any of them made 2048.
    pub peak: u64,
    pub ever_won: bool,
}

#[derive(Debug)]
pub enum BadLog {
    Rules(Error),
    /// `ms` or `redo` does not fit the moves.
    Lengths,
    /// The command with this number, from 1, does nothing.
    Command(usize),
}

impl From<Error> for BadLog {
    fn from(error: Error) -> BadLog {
        BadLog::Rules(error)
    }
}

impl From<BadLog> for Refusal {
    fn from(bad: BadLog) -> Refusal {
        match bad {
            BadLog::Rules(error) => error.into(),
            BadLog::Lengths => Code::BadRequest
                .because("a log has a time or null for each move, and no more to redo than moves"),
            BadLog::Command(number) => {
                Code::BadRequest.because(format!("command {number} cannot be played"))
            }
        }
    }
}

impl Played {
    /// Folds the whole log, with what is kept for redo.
    pub fn fold(from: GameLog) -> Result<Played, BadLog> {
        let GameLog { rules, size, start_score, undos, hints, unaided, ms, .. } = from;
        let moves = Dir::parse_log(&from.moves)?;
        let ply = moves.len().checked_sub(from.redo).filter(|_| ms.len() == moves.len());
        let ply = ply.ok_or(BadLog::Lengths)?;
        let start = from.start.map(|cells| Board::parse(size, &cells)).transpose()?;
        let spawns = from.seed.map_or_else(|| Spawns::Recorded(from.spawns.into()), Spawns::Seeded);
        let mut game = Game::new(Setup { rules, size, start, start_score, spawns }, moves.clone())?;
        let end = game.position();
        if from.redo > 0 {
            game = Game::new(game.setup().clone(), moves[..ply].to_vec())?;
        }
        Ok(Played {
            game,
            time: time_played(&ms[..ply]),
            log: Log { moves, ms },
            undos,
            hints,
            unaided,
            peak: end.score,
            ever_won: end.won,
        })
    }

    pub fn to_log(&self) -> GameLog {
        let setup = self.game.setup();
        GameLog {
            rules: setup.rules,
            size: setup.size,
            seed: setup.seed(),
            start: setup.start.map(|board| board.to_string()),
            start_score: setup.start_score,
            spawns: setup.recorded_spawns().unwrap_or_default().to_vec(),
            moves: self.log.moves.iter().map(|dir| dir.letter()).collect(),
            redo: self.redo(),
            ms: self.log.ms.clone(),
            undos: self.undos,
            hints: self.hints,
            unaided: self.unaided,
        }
    }

    /// How many undone moves can be played again.
    pub fn redo(&self) -> usize {
        self.log.moves.len() - self.game.ply()
    }

    /// The score before the first undo or hint. It is 0 if a file has undos but does not say when.
    pub fn unaided_score(&self) -> u64 {
        self.unaided.unwrap_or(if self.undos > 0 { 0 } else { self.game.score() })
    }

    /// The frame has no command's number.
    pub fn apply(&mut self, action: Action) -> Result<Frame, Illegal> {
        let (undo, unaided) = (action == Action::Undo, self.unaided_score());
        let (step, ms) = self.log.apply(&mut self.game, action)?;
        if undo {
            (self.time, self.unaided) = (self.time.saturating_sub(ms), Some(unaided));
            self.undos = self.undos.saturating_add(1);
        } else {
            self.time += ms;
        }
        let position = self.game.position();
        (self.peak, self.ever_won) = (self.peak.max(position.score), self.ever_won || position.won);
        Ok(Frame {
            n: 0,
            position: position.into(),
            step,
            undo,
            redo: self.redo(),
            time: self.time,
        })
    }

    /// Counts the hints that another copy of this game knows of.
    pub fn share_hints(&mut self, other: &Played) {
        if other.hints > self.hints {
            self.hints = other.hints;
            self.unaided = Some(self.unaided.unwrap_or(u64::MAX).min(other.unaided_score()));
        }
    }
}

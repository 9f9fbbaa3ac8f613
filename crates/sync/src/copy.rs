//! A device's copy of a game, and the rule for two copies.

use std::collections::VecDeque;

use tilefold_protocol::{Action, Frame, GameLog};
use tilefold_rules::Illegal;

use crate::{
    log::Relation,
    played::{BadLog, Played},
};

/// A game as the server last had it, and the commands that the device has played since.
///
/// ```
/// use tilefold_protocol::{Action, GameLog};
/// use tilefold_rules::{Dir, Seed};
/// use tilefold_sync::{GameCopy, Meeting};
///
/// let start = GameLog { seed: Some(Seed(42)), ..GameLog::default() };
/// let here = GameCopy::new(start.clone(), &[], Some(0)).unwrap();
/// let left = Action::Move(Dir::Left, Some(200));
/// let arriving = GameCopy::new(start, &[left], Some(0)).unwrap();
/// assert_eq!(arriving.meet(here.now()), Meeting::Extends(vec![left]));
/// assert_eq!(here.meet(arriving.now()), Meeting::Behind);
/// ```
#[derive(Debug, Clone)]
pub struct GameCopy {
    saved: Played,
    /// Each is an undo or a move. A redo is kept as the move that it made.
    commands: VecDeque<Action>,
    now: Played,
    /// How many hints the server knows of. `None` while it lacks the game.
    told_hints: Option<u64>,
}

/// How a copy stands to the game that it meets.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Meeting {
    Same,
    /// The game has every move of the copy, and has gone on.
    Behind,
    /// These commands take the game to where the copy is.
    Extends(Vec<Action>),
    Diverges,
}

/// How far a copy had come when it was sent. It may be played on before the answer comes.
#[derive(Debug, Clone, Copy)]
pub struct Upload {
    commands: usize,
    hints: u64,
}

impl GameCopy {
    pub fn new(
        saved: GameLog,
        commands: &[Action],
        told_hints: Option<u64>,
    ) -> Result<GameCopy, BadLog> {
        let saved = Played::fold(saved)?;
        let mut copy =
            GameCopy { now: saved.clone(), saved, commands: VecDeque::new(), told_hints };
        for (number, &action) in (1..).zip(commands) {
            copy.apply(action).map_err(|_| BadLog::Command(number))?;
        }
        Ok(copy)
    }

    pub fn now(&self) -> &Played {
        &self.now
    }

    /// The game before [`GameCopy::commands`].
    pub fn saved(&self) -> &Played {
        &self.saved
    }

    pub fn commands(&self) -> &VecDeque<Action> {
        &self.commands
    }

    pub fn told_hints(&self) -> Option<u64> {
        self.told_hints
    }

    /// Whether the server lacks anything: the game, a command or a hint.
    pub fn is_waiting(&self) -> bool {
        !self.commands.is_empty() || self.told_hints != Some(self.now.hints)
    }

    /// A command that does nothing is not kept.
    pub fn apply(&mut self, action: Action) -> Result<Frame, Illegal> {
        let frame = self.now.apply(action)?;
        self.commands.push_back(match frame.undo {
            true => Action::Undo,
            false => Action::Move(frame.step.dir, self.now.log.ms[frame.position.ply - 1]),
        });
        Ok(frame)
    }

    /// Counts a hint that the device has given.
    pub fn take_hint(&mut self) {
        self.now.hints += 1;
        self.now.unaided = Some(self.now.unaided_score());
        self.saved.share_hints(&self.now);
    }

    /// Catches up with the hints that the server has counted.
    pub fn hear_hints(&mut self, hints: u64) {
        if hints > self.now.hints {
            self.now.hints = hints - 1;
            self.take_hint();
            self.told_hints = Some(hints);
        }
    }

    /// The server has saved so many more commands.
    pub fn mark_saved(&mut self, commands: usize) {
        for action in self.commands.drain(..commands.min(self.commands.len())) {
            self.saved.apply(action).expect("it was played on the same game");
        }
    }

    pub fn begin_upload(&self) -> Upload {
        Upload { commands: self.commands.len(), hints: self.now.hints }
    }

    /// The server has taken what was sent, into this game or into a fork.
    pub fn end_upload(&mut self, upload: Upload) {
        self.mark_saved(upload.commands);
        self.told_hints = self.told_hints.max(Some(upload.hints));
    }

    /// The rule for two copies. An undo counts only if this copy made it from the game as it is `here`.
    pub fn meet(&self, here: &Played) -> Meeting {
        if self.now.game.setup() != here.game.setup() {
            return Meeting::Diverges;
        }
        if let Some(known) = self.commands_to(here) {
            let rest = Vec::from_iter(self.commands.range(known..).copied());
            return if rest.is_empty() { Meeting::Same } else { Meeting::Extends(rest) };
        }
        let moves = self.now.game.moves();
        match here.log.relation(moves) {
            Relation::Contained => Meeting::Behind,
            Relation::Diverges => Meeting::Diverges,
            Relation::Extends => {
                let play = |ply| Action::Move(moves[ply], self.now.log.ms[ply]);
                Meeting::Extends((here.game.ply()..moves.len()).map(play).collect())
            }
        }
    }

    /// After how many of its commands this copy was the game `here`, if it ever was. Each command
    /// adds a move or an undo, so no two states of a copy have the same number of both.
    fn commands_to(&self, here: &Played) -> Option<usize> {
        let (mut moves, mut undos) = (self.saved.game.moves().to_vec(), self.saved.undos);
        for count in 0.. {
            if (undos, moves.len()) == (here.undos, here.game.ply()) {
                return (moves == here.game.moves()).then_some(count);
            }
            match *self.commands.get(count)? {
                Action::Move(dir, _) => moves.push(dir),
                _ => undos = undos.saturating_add(moves.pop().is_some().into()),
            }
        }
        None
    }
}

//! A checked log of moves: play appends to it, undo pops it, and seeking folds a prefix.

use crate::{Dir, Error, Fold, Illegal, Position, Setup, Step};

/// Moves between checkpoints. Seeking and undo fold at most this many, in some microseconds.
const CHECKPOINT_EVERY: usize = 1024;

const CHECKED: &str = "the log was checked when it was made";

/// A setup and a log in which every move is legal.
///
/// ```
/// use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup};
///
/// let size = "2x2".parse()?;
/// let start = Some(Board::parse(size, "1100")?);
/// let mut game = Game::new(Setup { start, ..Setup::seeded(Rules::Classic, size, Seed(1)) }, vec![])?;
/// assert!(game.play(Dir::Up).is_err());
/// assert_eq!(game.play(Dir::Left).unwrap().gained, 4);
/// assert_eq!(game.position_at(0).cells.to_string(), "1100");
/// # Ok::<(), tilefold_rules::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Game {
    setup: Setup,
    moves: Vec<Dir>,
    /// The fold at ply 0 and at each multiple of `CHECKPOINT_EVERY`.
    checkpoints: Vec<Fold>,
    end: Fold,
}

impl Game {
    pub fn new(setup: Setup, moves: Vec<Dir>) -> Result<Game, Error> {
        let mut end = Fold::start(&setup)?;
        let mut checkpoints = vec![end.clone()];
        for run in moves.chunks(CHECKPOINT_EVERY) {
            end.run(&setup, run)?;
            if run.len() == CHECKPOINT_EVERY {
                checkpoints.push(end.clone());
            }
        }
        match setup.recorded_spawns().map_or(0, |spawns| spawns.len() - end.used) {
            0 => Ok(Game { setup, moves, checkpoints, end }),
            spare => Err(Error::SpareSpawns(spare)),
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    pub fn moves(&self) -> &[Dir] {
        &self.moves
    }

    pub fn ply(&self) -> usize {
        self.moves.len()
    }

    pub fn score(&self) -> u64 {
        self.end.score
    }

    pub fn position(&self) -> Position {
        self.end.position(self.setup.rules)
    }

    /// The position after `ply` moves; a `ply` past the end gives the last one.
    pub fn position_at(&self, ply: usize) -> Position {
        self.fold_at(ply).position(self.setup.rules)
    }

    pub fn play(&mut self, dir: Dir) -> Result<Step, Illegal> {
        let mut step = Step::new(dir);
        self.end.play(&self.setup, dir, &mut step)?;
        self.moves.push(dir);
        if self.ply().is_multiple_of(CHECKPOINT_EVERY) {
            self.checkpoints.push(self.end.clone());
        }
        Ok(step)
    }

    /// The [`Step::paths`] that this move would have, if it is legal. They tell nothing of the seed.
    pub fn paths(&self, dir: Dir) -> Option<Vec<[u8; 2]>> {
        let mut step = Step::new(dir);
        self.end.clone().play(&self.setup, dir, &mut step).ok().map(|()| step.paths)
    }

    /// Pops the last move and returns what it had done. The generator goes back with it.
    /// A game with recorded spawns cannot be played on, so it has no undo.
    pub fn undo(&mut self) -> Option<Step> {
        self.setup.seed()?;
        let ply = self.ply().checked_sub(1)?;
        let (_, step) = self.walk(ply).next()?;
        self.end = self.fold_at(ply);
        self.moves.pop();
        self.checkpoints.truncate(ply / CHECKPOINT_EVERY + 1);
        Some(step)
    }

    /// Each move after the first `from`, with the position that it leads to.
    pub fn walk(&self, from: usize) -> impl Iterator<Item = (Position, Step)> + '_ {
        let mut fold = self.fold_at(from);
        self.moves[fold.ply..].iter().map(move |&dir| {
            let mut step = Step::new(dir);
            fold.play(&self.setup, dir, &mut step).expect(CHECKED);
            (fold.position(self.setup.rules), step)
        })
    }

    /// The same game with its spawns written out, which tells nothing of the seed.
    #[must_use]
    pub fn recorded(&self) -> Game {
        let mut fold = self.fold_at(0);
        let (start, start_score) = (fold.board, fold.score);
        let mut spawns = Vec::with_capacity(self.ply());
        for &dir in &self.moves {
            fold.play(&self.setup, dir, &mut spawns).expect(CHECKED);
        }
        let setup = Setup::recorded(self.setup.rules, start, start_score, spawns);
        Game::new(setup, self.moves.clone()).expect(CHECKED)
    }

    /// The positions at which a new top tile first appears.
    pub fn splits(&self) -> Vec<Position> {
        let mut splits = Vec::new();
        let (mut low, mut top) = (0, self.checkpoints[0].board.top());
        // The top tile never shrinks, so each split can be found by bisection.
        while top < self.end.board.top() {
            let mut high = self.ply();
            while low + 1 < high {
                let middle = low.midpoint(high);
                if self.fold_at(middle).board.top() > top { high = middle } else { low = middle }
            }
            let split = self.position_at(high);
            (low, top) = (high, split.cells.top());
            splits.push(split);
        }
        splits
    }

    fn fold_at(&self, ply: usize) -> Fold {
        if ply >= self.ply() {
            return self.end.clone();
        }
        let mut fold = self.checkpoints[ply / CHECKPOINT_EVERY].clone();
        fold.run(&self.setup, &self.moves[fold.ply..ply]).expect(CHECKED);
        fold
    }
}

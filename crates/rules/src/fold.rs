//! The fold: the state after a prefix of a log, and how a move advances it.

use rand_pcg::{Pcg64, rand_core::Rng};

use crate::{Board, Dir, Error, Illegal, MAX_MOVES, Position, Rules, Setup, Spawn, step::Trace};

/// The generator's stream. Like all of [`Draw`], it is part of every stored game.
const STREAM: u128 = 2048;

/// One number from the generator, which decides one spawn.
#[derive(Clone, Copy)]
pub(crate) struct Draw(u64);

impl Draw {
    #[inline]
    pub fn next(generator: &mut Pcg64) -> Draw {
        Draw(generator.next_u64())
    }

    /// Which of the empty cells gets the tile, counted from 0 in cells order.
    #[inline]
    pub fn nth(self, empties: u32) -> u32 {
        (((self.0 >> 32) * u64::from(empties)) >> 32) as u32
    }

    #[inline]
    pub fn exponent(self, rules: Rules) -> u8 {
        1 + u8::from(((self.0 & 0xffff_ffff) * 100) >> 32 < u64::from(rules.percent_fours()))
    }
}

/// The state after a prefix of a log. It is small, so it also serves as a checkpoint.
/// Most callers want `Game`, which keeps the log too.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fold {
    pub(crate) board: Board,
    pub(crate) score: u64,
    pub(crate) ply: usize,
    pub(crate) generator: Pcg64,
    /// How many recorded spawns have been used.
    pub(crate) used: usize,
}

impl Fold {
    pub fn start(setup: &Setup) -> Result<Fold, Error> {
        setup.check()?;
        let mut fold = Fold {
            board: setup.start.unwrap_or(Board::empty(setup.size)),
            score: setup.start_score,
            ply: 0,
            generator: Pcg64::new(setup.seed().map_or(0, |seed| seed.0.into()), STREAM),
            used: 0,
        };
        if setup.start.is_none() {
            for _ in 0..2 {
                let spawn = fold.draw(setup.rules);
                fold.board = fold.board.with(spawn);
            }
        }
        Ok(fold)
    }

    pub fn position(&self, rules: Rules) -> Position {
        Position {
            ply: self.ply,
            score: self.score,
            cells: self.board,
            won: self.board.is_won(),
            over: rules.is_over(&self.board),
        }
    }

    /// Plays `moves` with plain loops: the reference that [`Fold::run`] must equal.
    pub fn run_plain(&mut self, setup: &Setup, moves: &[Dir]) -> Result<(), Error> {
        for &dir in moves {
            let number = self.ply + 1;
            self.play(setup, dir, &mut ()).map_err(|why| Error::Move {
                number,
                dir: dir.name(),
                why,
            })?;
        }
        Ok(())
    }

    /// Plays one move. If it is illegal, nothing changes.
    #[inline]
    pub(crate) fn play(
        &mut self,
        setup: &Setup,
        dir: Dir,
        trace: &mut impl Trace,
    ) -> Result<(), Illegal> {
        if setup.rules.ends_at_win() && self.board.is_won() {
            return Err(Illegal::Over);
        }
        if self.ply >= MAX_MOVES {
            return Err(Illegal::TooLong);
        }
        let slid = self.board.slide_traced(dir, |from, to, merges| trace.tile(from, to, merges));
        let Some((board, points)) = slid else {
            return Err(if self.board.has_move() { Illegal::Blocked } else { Illegal::Over });
        };
        trace.points(points);
        let mut next =
            Fold { board, score: self.score + points, ply: self.ply + 1, ..self.clone() };
        for _ in 0..setup.rules.spawns_per_move() {
            if !next.board.exponents().contains(&0) {
                break;
            }
            let spawn = match setup.recorded_spawns() {
                Some(spawns) => next.take(spawns)?,
                None => next.draw(setup.rules),
            };
            next.board = next.board.with(spawn);
            trace.spawn(spawn);
        }
        *self = next;
        Ok(())
    }

    /// The next seeded spawn. The board has an empty cell.
    #[inline]
    fn draw(&mut self, rules: Rules) -> Spawn {
        let draw = Draw::next(&mut self.generator);
        let nth = draw.nth(self.board.empty_cells().count() as u32);
        let cell = self.board.empty_cells().nth(nth as usize).expect("nth is below the count");
        Spawn(cell, draw.exponent(rules))
    }

    fn take(&mut self, spawns: &[Spawn]) -> Result<Spawn, Illegal> {
        let &Spawn(cell, exponent) = spawns.get(self.used).ok_or(Illegal::NoSpawn)?;
        if self.board.exponents().get(usize::from(cell)) != Some(&0) {
            return Err(Illegal::SpawnCell(cell));
        }
        if !matches!(exponent, 1 | 2) {
            return Err(Illegal::SpawnTile(exponent));
        }
        self.used += 1;
        Ok(Spawn(cell, exponent))
    }
}

//! Fits the [estimates](crate::estimate) to games that are played out from sampled moves.

use rand_pcg::{Pcg64, rand_core::Rng};
use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup, Size};

use crate::{
    estimate::{Journey, TERMS, dot, logistic, searched},
    formation::block,
    grid::{self, Grid},
    network::{Position, Searcher},
    shape, stake,
    values::{highest, leader},
};

/// A depth, the moves in 100 that are made at random, and the positions that are taken from one game.
type Player = (u8, u32, f64);

const PLAYERS: [Player; 6] =
    [(2, 0, 60.0), (2, 0, 60.0), (1, 0, 30.0), (1, 2, 20.0), (1, 12, 12.0), (1, 60, 6.0)];

/// At every so many moves of their games, this player goes on for a while with the tiles in a block.
const BLOCK_EVERY: usize = 1500;
const BLOCK_PLAYER: Player = (2, 0, 3.0);
const BLOCK_MOVES: usize = 260;

/// Positions are taken in proportion to their risk plus this, since most are calm.
const CALM_WEIGHT: f64 = 0.004;

const GAMES_A_MOVE: u32 = 2;

/// A move's terms, and the share of its games that did not make the tile.
type Sample = ([f64; TERMS], f64);

struct Sampler {
    dice: Pcg64,
    searcher: Searcher,
    samples: Vec<Sample>,
}

/// The weights of the estimates for classic 4x4 or 3x4, from at least `moves` sampled moves.
/// `None` for a size without a network.
pub fn fit_estimates(size: Size, moves: usize) -> Option<[f64; TERMS]> {
    let new = |seed| Game::new(Setup::seeded(Rules::Classic, size, Seed(seed)), vec![]).ok();
    let searcher = Searcher::new(Position::of(Rules::Classic, &new(0)?.position().cells)?);
    let (mut sampler, mut seed) =
        (Sampler { dice: Pcg64::new(100, 0), searcher, samples: Vec::new() }, 100);
    while sampler.samples.len() < moves {
        seed += 1;
        let boards = sampler.sample(new(seed)?, PLAYERS[seed as usize % PLAYERS.len()], usize::MAX);
        for board in boards.iter().step_by(BLOCK_EVERY).skip(1).filter(|_| size == Size::STANDARD) {
            sampler.sample_a_block(board);
        }
    }
    Some(regression(&sampler.samples))
}

impl Sampler {
    /// The best move, and its risk.
    fn advice(&mut self, board: &Board, depth: u8) -> Option<(Dir, f64)> {
        let values = self.searcher.values(Position::of(Rules::Classic, board)?, depth);
        Some((leader(values)?, 1.0 - highest(values)))
    }

    /// Plays up to `most_moves`, samples some of the positions, and returns them all.
    fn sample(&mut self, mut game: Game, player: Player, most_moves: usize) -> Vec<Board> {
        let ((depth, careless, taken), mut seen) = (player, Vec::new());
        while seen.len() < most_moves
            && let Some((best, risk)) = self.advice(&game.position().cells, depth)
        {
            seen.push((game.position().cells, risk + CALM_WEIGHT));
            let is_careless = self.dice.next_u32() % 100 < careless;
            let _ = game.play(if is_careless {
                Dir::from_bits(self.dice.next_u32() as u8)
            } else {
                best
            });
        }
        let total: f64 = seen.iter().map(|(_, weight)| weight).sum();
        for (board, weight) in &seen {
            if f64::from(self.dice.next_u32()) / 2_f64.powi(32) <= taken * weight / total {
                let sample = self.try_a_move(board);
                self.samples.extend(sample);
            }
        }
        seen.into_iter().map(|(board, _)| board).collect()
    }

    /// Samples play from the tiles of a 4x4 board, laid out as a block.
    fn sample_a_block(&mut self, board: &Board) -> Option<()> {
        let (_, bits) = Grid::of(Rules::Classic, board)?;
        let tiles = grid::exponents(block(bits, |limit| self.dice.next_u32() % limit));
        let game = self.game_from(&Board::new(board.size(), &tiles).ok()?, vec![])?;
        self.sample(game, BLOCK_PLAYER, BLOCK_MOVES);
        Some(())
    }

    fn game_from(&mut self, board: &Board, moves: Vec<Dir>) -> Option<Game> {
        let seeded = Setup::seeded(Rules::Classic, board.size(), Seed(self.dice.next_u64()));
        Game::new(Setup { start: Some(*board), ..seeded }, moves).ok()
    }

    fn try_a_move(&mut self, board: &Board) -> Option<Sample> {
        let values = searched(board, Position::of(Rules::Classic, board)?);
        let legal = Vec::from_iter(shape::legal(board).map(|(dir, _)| dir));
        let dir = match self.dice.next_u32() % 5 {
            0 => leader(values)?,
            _ => legal[self.dice.next_u32() as usize % legal.len()],
        };
        let tile = stake::at_stake(board);
        let failures = (0..GAMES_A_MOVE).filter(|_| self.makes(board, dir, tile).is_none()).count();
        let terms = Journey::new(board, tile).terms(1.0 - values[dir as usize]?);
        Some((terms, failures as f64 / f64::from(GAMES_A_MOVE)))
    }

    /// Plays at the bot's depth, except where the board is so calm that less does as well.
    fn makes(&mut self, board: &Board, dir: Dir, tile: u64) -> Option<()> {
        let (mut game, mut depth) = (self.game_from(board, vec![dir])?, 3);
        while !stake::is_made(board, &game.position().cells, tile) {
            let (best, risk) = self.advice(&game.position().cells, depth)?;
            depth = 1 + u8::from(risk > 0.002) + u8::from(risk > 0.03);
            game.play(best).ok()?;
        }
        Some(())
    }
}

/// Newton's method, with each step's equations solved by relaxation.
fn regression(samples: &[Sample]) -> [f64; TERMS] {
    let mut weights = [0.0; TERMS];
    for _ in 0..30 {
        let (mut slope, mut curvature) = ([0.0; TERMS], [[0.0; TERMS]; TERMS]);
        for (terms, failures) in samples {
            let loss = logistic(dot(&weights, terms));
            for (i, j) in (0..TERMS).flat_map(|i| (0..TERMS).map(move |j| (i, j))) {
                curvature[i][j] += loss * (1.0 - loss) * terms[i] * terms[j];
            }
            (0..TERMS).for_each(|i| slope[i] += (failures - loss) * terms[i]);
        }
        let mut step = [0.0; TERMS];
        for i in (0..TERMS).cycle().take(5000 * TERMS) {
            step[i] += (slope[i] - dot(&curvature[i], &step)) / (curvature[i][i] + 1e-9);
        }
        (0..TERMS).for_each(|i| weights[i] += step[i]);
    }
    weights
}

//! The vector fold, the plain fold, and the crate `twothousand-forty-eight`.

use std::{hint::black_box, time::Instant};

use anyhow::Result;
use rand_pcg::{Pcg64, rand_core::Rng};
use tilefold_rules::{Board, Dir, Fold, Game, Size};
use twothousand_forty_eight::{
    board::check_move, direction::Direction, unified::validation::Validatable,
    v2::recording::SeededRecording,
};

use crate::{
    load::{bot_game, new_game},
    row, table,
};

/// Enough that the processor cannot learn the moves by heart.
const MOVES: usize = 300_000;

/// Nanoseconds a move: the best of several passes, since noise only ever adds.
fn best_of(passes: usize, moves: usize, mut pass: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..passes).try_fold(f64::MAX, |best, _| {
        let started = Instant::now();
        pass()?;
        Ok(best.min(started.elapsed().as_nanos() as f64 / moves as f64))
    })
}

pub fn random_game(size: Size, seed: u64, most: usize) -> Game {
    let (mut game, mut dice) = (new_game(size, seed), Pcg64::new(seed.into(), 0));
    while game.ply() < most && !game.position().over {
        let _ = game.play(Dir::from_bits(dice.next_u32() as u8));
    }
    game
}

/// The crate has its own spawns, so the same coach plays its games on its own board.
fn crate_game(seed: u32) -> Result<SeededRecording> {
    let mut recording = SeededRecording::empty(seed, 4, 4);
    let mut board = recording.get_current_board()?;
    loop {
        let mut cells = [0; 16];
        board
            .get_occupied_tiles()
            .iter()
            .for_each(|tile| cells[tile.y * 4 + tile.x] = tile.value.ilog2() as u8);
        let Ok(advice) =
            tilefold_coach::advise(Default::default(), &Board::new(Size::STANDARD, &cells)?, 1)
        else {
            return Ok(recording);
        };
        let dir = [Direction::LEFT, Direction::UP, Direction::RIGHT, Direction::DOWN]
            [advice.best as usize];
        board = check_move(board, dir)?.board;
        board.add_random_tile();
        recording.moves.push(dir);
    }
}

pub fn run() -> Result<()> {
    table("Size | Vector, ns a move | Plain | Plain ÷ vector | The crate | Crate ÷ vector");
    for size in ["4x4", "2x2", "2x4", "3x3", "2x8", "4x5", "5x5", "6x6", "8x8"] {
        let (size, mut games, mut moves) = (size.parse()?, Vec::new(), 0);
        while moves < MOVES {
            let seed = games.len() as u64;
            games.push(if size == Size::STANDARD {
                bot_game(size, seed, 1)
            } else {
                random_game(size, seed, MOVES)
            });
            moves += games[games.len() - 1].ply();
        }
        let [vector, plain] = [Fold::run, Fold::run_plain].map(|run| {
            best_of(15, moves, || {
                games.iter().try_for_each(|game| {
                    let mut fold = Fold::start(game.setup())?;
                    run(&mut fold, game.setup(), game.moves())?;
                    black_box(fold);
                    Ok(())
                })
            })
        });
        let (vector, plain, mut peer) = (vector?, plain?, " | ".to_owned());
        if size == Size::STANDARD {
            let theirs = (1..=5).map(crate_game).collect::<Result<Vec<_>>>()?;
            let moves = theirs.iter().map(|game| game.moves.len()).sum();
            let ns = best_of(5, moves, || {
                theirs.iter().try_for_each(|game| Ok(game.validate().map(|v| _ = black_box(v))?))
            })?;
            peer = format!("{ns:.0} | {:.0}", ns / vector);
        }
        row(format_args!("{size} | {vector:.1} | {plain:.0} | {:.1} | {peer}", plain / vector));
    }
    Ok(())
}

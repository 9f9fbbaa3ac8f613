//! How well the coach plays, how fast it grades, and whether its grades mean anything.

use std::{collections::BTreeMap, ops::ControlFlow, time::Instant};

use anyhow::Result;
use rand_pcg::{Pcg64, rand_core::Rng};
use rayon::prelude::*;
use tilefold_coach::{DEFAULT_DEPTH, Grade, advise, analyse, play_out};
use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup, Size};

use crate::{
    cpu,
    load::{bot_game, new_game, script},
    row, table,
};

const GAMES: u64 = 200;

/// The moves of each grade that are rolled out, and the games from each of their two boards.
const SAMPLES: usize = 150;
const ROLLOUTS: u64 = 20;

/// The mean and its standard error.
fn mean(values: &[f64]) -> (f64, f64) {
    let (count, mean) = (values.len() as f64, values.iter().sum::<f64>() / values.len() as f64);
    (
        mean,
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
            .sqrt(),
    )
}

pub fn strength() -> Result<()> {
    table("Classic 4x4, 200 games | Mean score | CPU µs a move");
    for depth in 1..=3 {
        let before = cpu::of_process(std::process::id())?;
        // The trainer draws its tiles from another stream, so it has seen none of these games.
        let games: Vec<_> = (0..GAMES)
            .into_par_iter()
            .map(|seed| bot_game(Size::STANDARD, 1_000_000 + seed, depth))
            .collect();
        let moves: usize = games.iter().map(Game::ply).sum();
        let micros = (cpu::of_process(std::process::id())? - before) * 1e6 / moves as f64;
        let (mean, error) = mean(&games.iter().map(|game| game.score() as f64).collect::<Vec<_>>());
        row(format_args!("Depth {depth} | {mean:.0} ± {error:.0} | {micros:.1}"));
    }
    let game = Game::new(script().setup().clone(), script().moves()[..1000].to_vec())?;
    let started = Instant::now();
    analyse(&game, |_| ControlFlow::Continue(()));
    println!("\nGrading 1,000 moves takes {:.2} s on one core.", started.elapsed().as_secs_f64());
    Ok(())
}

/// The mean points that the network, at depth 1, scores from this move on.
fn rollout(board: Board, dir: Dir, salt: u64) -> f64 {
    let play = |round| {
        let setup = Setup {
            start: Some(board),
            ..Setup::seeded(Rules::Classic, board.size(), Seed(salt * ROLLOUTS + round))
        };
        let mut game = Game::new(setup, vec![dir]).expect("the move was legal when it was played");
        play_out(&mut game, 1, |_| {});
        game.score() as f64
    };
    (0..ROLLOUTS).map(play).sum::<f64>() / ROLLOUTS as f64
}

/// A careless player, who moves at random one time in eight, supplies moves of every grade.
pub fn grades() -> Result<()> {
    let (mut dice, mut found) = (Pcg64::new(1, 0), BTreeMap::<Grade, Vec<_>>::new());
    for seed in 0..300 {
        let mut game = new_game(Size::STANDARD, seed);
        while let Ok(advice) = advise(Rules::Classic, &game.position().cells, 1) {
            let (board, careless) = (game.position().cells, dice.next_u32() % 8 == 0);
            let dir = if careless { Dir::from_bits(dice.next_u32() as u8) } else { advice.best };
            if game.play(dir).is_ok() && careless {
                let advice = advise(Rules::Classic, &board, DEFAULT_DEPTH)?;
                found.entry(advice.grade(dir).0).or_default().push((board, advice.best, dir));
            }
        }
    }
    table("Grade | Moves rolled out | Points lost against the best move");
    for (grade, moves) in found.range(Grade::Good..) {
        let sample: Vec<_> =
            moves.iter().step_by((moves.len() / SAMPLES).max(1)).take(SAMPLES).zip(0..).collect();
        let lost = |&(&(board, best, played), salt): &(&(Board, Dir, Dir), u64)| {
            rollout(board, best, salt) - rollout(board, played, salt)
        };
        let (mean, error) = mean(&sample.par_iter().map(lost).collect::<Vec<_>>());
        row(format_args!("{grade:?} | {} | {mean:.0} ± {error:.0}", sample.len()));
    }
    Ok(())
}

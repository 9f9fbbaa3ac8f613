//! How well the coach plays, how fast it grades, and whether its grades mean anything.

use std::{collections::BTreeMap, ops::ControlFlow, time::Instant};

use anyhow::Result;
use rand_pcg::{Pcg64, rand_core::Rng};
use rayon::prelude::*;
use tilefold_coach::{
    DEFAULT_DEPTH, Effort, Goal, Grade, Wait, advise, analyse, best_move, hint, play_out,
};
use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup, Size};

use crate::{
    cpu,
    load::{bot_game, new_game},
    row, table,
};

const GAMES: u64 = 200;

/// The moves of each grade that are rolled out, and the games from each of their two boards.
const SAMPLES: usize = 100;
const ROLLOUTS: u64 = 10;

/// The positions that are rolled out for each fifth of the range of chances.
const CHANCE_SAMPLES: usize = 30;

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
    for depth in 1..=2 {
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
    table("Analysing a game of 4,000 moves, played at depth 1 | Takes");
    let long = (0..).map(|seed| bot_game(Size::STANDARD, seed, 1)).find(|game| game.ply() >= 4000);
    let long = long.expect("some game is that long");
    let game = Game::new(long.setup().clone(), long.moves()[..4000].to_vec())?;
    for effort in [Effort::Draft, Effort::Full] {
        let started = Instant::now();
        analyse(&game, effort, |_| ControlFlow::Continue(()));
        row(format_args!("{effort:?} | {:.2} s", started.elapsed().as_secs_f64()));
    }
    Ok(())
}

/// Plays as hints would, until the game ends or makes the tile of exponent `goal`.
fn hinted_game(setup: Setup, goal: u8) -> Game {
    let (rules, mut game) = (setup.rules, Game::new(setup, vec![]).expect("the setup is a game"));
    let mut wait = |_| ControlFlow::Continue(());
    while game.position().cells.top() < goal
        && let Ok(dir) = best_move(rules, &game.position().cells, Wait::Solved(&mut wait))
        && game.play(dir).is_ok()
    {}
    game
}

/// `BENCH_GAMES` sets the number of games of each kind. A game of classic 4x4 takes about 15 s.
pub fn hints() -> Result<()> {
    let count = std::env::var("BENCH_GAMES").map_or(Ok(100), |games| games.parse())?;
    table("Following hints | Games | Mean score | Makes | Share of games | CPU ms a move");
    for (name, rules, size, start, tile) in [
        ("Classic 4x4", Rules::Classic, "4x4", None, 14),
        ("3x4", Rules::Classic, "3x4", None, 11),
        ("From `eda1cb9187611111`", Rules::Classic, "4x4", Some("eda1cb9187611111"), 15),
        ("3x3", Rules::Classic, "3x3", None, 9),
        ("`sprint`", Rules::Sprint, "4x4", None, 11),
    ] {
        let (size, before) = (size.parse()?, cpu::of_process(std::process::id())?);
        let start = start.map(|cells| Board::parse(size, cells)).transpose()?;
        let setup = |seed| Setup { start, ..Setup::seeded(rules, size, Seed(1_000_000 + seed)) };
        let goal = if start.is_some() { tile } else { u8::MAX };
        // The solver uses rayon's threads, so the games have their own.
        let cores = rayon::current_num_threads();
        let games: Vec<Game> = std::thread::scope(|scope| {
            let share = |first| {
                (first..count).step_by(cores).map(|seed| hinted_game(setup(seed), goal)).collect()
            };
            let threads =
                Vec::from_iter((0..cores as u64).map(|first| scope.spawn(move || share(first))));
            threads
                .into_iter()
                .flat_map(|thread| -> Vec<Game> { thread.join().expect("a game ends") })
                .collect()
        });
        let moves: usize = games.iter().map(Game::ply).sum();
        let millis = (cpu::of_process(std::process::id())? - before) * 1e3 / moves as f64;
        let of = |value: &dyn Fn(&Game) -> f64| mean(&Vec::from_iter(games.iter().map(value)));
        let (score, error) = of(&|game| game.score() as f64);
        let (made, spread) = of(&|game| 100.0 * f64::from(game.position().cells.top() >= tile));
        row(format_args!(
            "{name} | {count} | {score:.0} ± {error:.0} | {} | {made:.0}% ± {spread:.0} | {millis:.1}",
            1 << tile
        ));
    }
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

/// The hinted move's chance of surviving, and for how many moves.
fn estimate(board: &Board) -> Option<(f64, u8)> {
    let hint = hint(Rules::Classic, board, Wait::BRIEFLY).ok()?;
    let Goal::Survive { horizon } = hint.goal else { return None };
    Some((hint.moves[&hint.advice.best].chance?, horizon))
}

/// Holds the estimated chances of surviving against games that follow the hints.
pub fn chances() -> Result<()> {
    let mut fifths: [Vec<_>; 5] = Default::default();
    for seed in 0..GAMES {
        let game = bot_game(Size::STANDARD, seed, 1);
        for back in (2..=20).step_by(3) {
            let board = game.position_at(game.ply().saturating_sub(back)).cells;
            if let Some((chance @ ..0.99, horizon)) = estimate(&board) {
                fifths[(5.0 * chance) as usize].push((board, chance, horizon));
            }
        }
    }
    table("Positions | Mean estimated chance | Rollouts that survive");
    for fifth in &mut fifths {
        fifth.truncate(CHANCE_SAMPLES);
        let survives = |seed: usize| {
            let (board, _, horizon) = fifth[seed % fifth.len()];
            let seeded = Setup::seeded(Rules::Classic, board.size(), Seed(seed as u64));
            let mut game =
                Game::new(Setup { start: Some(board), ..seeded }, vec![]).expect("it is a game");
            let moves = |_| {
                let best = best_move(Rules::Classic, &game.position().cells, Wait::BRIEFLY);
                best.is_ok_and(|dir| game.play(dir).is_ok())
            };
            100.0 * f64::from((0..horizon).all(moves))
        };
        let rollouts = (0..fifth.len() * ROLLOUTS as usize).into_par_iter().map(survives);
        let (survived, error) = mean(&rollouts.collect::<Vec<_>>());
        let (estimated, _) = mean(&Vec::from_iter(fifth.iter().map(|it| 100.0 * it.1)));
        row(format_args!("{} | {estimated:.0}% | {survived:.0}% ± {error:.0}", fifth.len()));
    }
    Ok(())
}

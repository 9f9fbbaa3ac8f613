//! How well the coach plays, and how fast it grades.

use std::{ops::ControlFlow, time::Instant};

use anyhow::Result;
use rayon::prelude::*;
use tilefold_coach::{Effort, Wait, analyse, best_move};
use tilefold_rules::{Board, Game, Rules, Seed, Setup, Size};

use crate::{cpu, load::bot_game, row, table};

const GAMES: u64 = 200;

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
        analyse(&game, effort, None, |_, _| ControlFlow::Continue(()));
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

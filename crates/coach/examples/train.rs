//! Makes `weights.bin`: `cargo run --release -p tilefold-coach --example train -- SEED MOVES OUT`

use std::{env, error::Error, fs};

const GAMES_PER_REPORT: u64 = 5000;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [seed, moves, out] = &args[..] else {
        return Err("usage: train SEED MOVES OUT".into());
    };
    let (mut games, mut total) = (0, 0);
    let weights = tilefold_coach::train(seed.parse()?, moves.parse()?, |played, score| {
        (games, total) = (games + 1, total + score);
        if games == GAMES_PER_REPORT {
            eprintln!("{played} moves: mean score {}", total / games);
            (games, total) = (0, 0);
        }
    });
    Ok(fs::write(out, weights)?)
}

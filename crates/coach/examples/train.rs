//! Makes a network's weights: `cargo run --release -p tilefold-coach --example train -- SEED MOVES OUT [3x4]`

use std::{env, error::Error, fs};

const LOSSES_PER_REPORT: u64 = 20_000;

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = env::args().skip(1).collect();
    let (mut losses, mut before) = (0, 0);
    let report = |played: u64, _| {
        losses += 1;
        if losses % LOSSES_PER_REPORT == 0 {
            eprintln!("{played} moves: one loss in {}", (played - before) / LOSSES_PER_REPORT);
            before = played;
        }
    };
    let (weights, out) = match &args[..] {
        [seed, moves, out] => (tilefold_coach::train(seed.parse()?, moves.parse()?, report), out),
        [seed, moves, out, size] if size == "3x4" => {
            (tilefold_coach::train_three_by_four(seed.parse()?, moves.parse()?, report), out)
        }
        _ => return Err("usage: train SEED MOVES OUT [3x4]".into()),
    };
    Ok(fs::write(out, weights)?)
}

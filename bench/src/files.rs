//! The size of a `.tfold`, the making of a GIF and of clips, and `verify` over many files.

use std::fs;

use anyhow::Result;
use tilefold_replay::{Replay, tfold};

use crate::{
    fold::random_game,
    load::{ms, script},
    process::{scratch, tilefold, timed},
    row, table,
};

const MOVES: usize = 1_000_000;

pub fn run() -> Result<()> {
    let folder = scratch()?;
    let path = |name: &str| folder.path().join(name);
    table("Work | Result");
    let bare = Replay::new(random_game("8x8".parse()?, 1, MOVES));
    let with_times = Replay { ms: (0..MOVES).map(|n| Some(ms(n))).collect(), ..bare.clone() };
    let [bare, with_times] = [bare, with_times].map(|replay| tfold::write(&replay));
    row(format_args!(
        "`.tfold` of 1,000,000 moves, with times | {:.2} B a move",
        with_times.len() as f64 / MOVES as f64
    ));
    row(format_args!(
        "The same without times | {:.3} bits a move",
        8.0 * bare.len() as f64 / MOVES as f64
    ));

    fs::write(path("game"), tfold::write(&Replay::new(script().clone())))?;
    let mut convert = tilefold(folder.path())?;
    let (seconds, cpu) = timed(
        convert.arg("convert").args([path("game"), path("game.gif")]).args(["--to", "1000"]),
    )?;
    let megabytes = path("game.gif").metadata()?.len() as f64 / 1e6;
    row(format_args!(
        "GIF of 1,000 moves, 370 by 400 px | {seconds:.2} s ({cpu:.2} s of CPU), {megabytes:.2} MB"
    ));

    for (what, name, flags) in [
        ("MP4 of 20 s, 720 by 720 px, 5 moves a second", "square.mp4", "--to 90"),
        ("The same upright, at 30 moves a second", "upright.mp4", "--to 540 --speed 30 --upright"),
        ("Sliding GIF of 10 s, 480 by 480 px", "sliding.gif", "--to 40 --slide"),
    ] {
        let mut convert = tilefold(folder.path())?;
        convert.arg("convert").args([path("game"), path(name)]).args(flags.split(' '));
        let (seconds, cpu) = timed(&mut convert)?;
        let megabytes = path(name).metadata()?.len() as f64 / 1e6;
        row(format_args!("{what} | {seconds:.2} s ({cpu:.2} s of CPU), {megabytes:.2} MB"));
    }

    fs::write(path("long"), bare)?;
    let (seconds, cpu) =
        timed(tilefold(folder.path())?.arg("verify").args(vec![path("long"); 100]))?;
    row(format_args!(
        "`verify` of 100 games of 1,000,000 moves on 8x8 | {seconds:.2} s, {:.1} cores busy",
        cpu / seconds
    ));
    Ok(())
}

//! `show` and `verify`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tilefold_replay::Replay;

use crate::{
    boards,
    terminal::{self, say, say_json},
};

pub fn read(path: &Path) -> Result<Replay> {
    let read = || anyhow::Ok(tilefold_replay::read(&tilefold_local::read_replay_file(path)?)?);
    read().with_context(|| path.display().to_string())
}

/// A picture is shown as a replay that has no moves.
fn read_to_show(path: &Path) -> Result<Replay> {
    let file = tilefold_local::read_replay_file(path)?;
    Ok(match tilefold_picture::is_picture(&file) {
        true => Replay::position(boards::in_picture(&file)?, 0)?,
        false => tilefold_replay::read(&file)?,
    })
}

pub fn show(path: &Path, at: Option<usize>, json: bool) -> Result<()> {
    let game = read_to_show(path).with_context(|| path.display().to_string())?.game;
    let ply = at.unwrap_or(game.ply());
    ensure!(
        ply <= game.ply(),
        "{}: there is no move {ply}: the game has {} moves",
        path.display(),
        game.ply()
    );
    let position = game.position_at(ply).into();
    if json {
        return Ok(say_json(&position)?);
    }
    Ok(write!(
        io::stdout(),
        "{}",
        terminal::board(game.setup().size, &position, terminal::wants_colour())
    )?)
}

pub fn verify(paths: &[PathBuf]) -> Result<()> {
    let ends: Vec<_> =
        paths.par_iter().map(|path| read(path).map(|replay| replay.game.position())).collect();
    let failed = ends.iter().filter(|end| end.is_err()).count();
    for (path, end) in paths.iter().zip(ends) {
        match end {
            // A closed pipe must not change the exit code.
            Ok(end) => drop(say(format_args!(
                "{}: ok, {} moves, {} points",
                path.display(),
                end.ply,
                end.score
            ))),
            Err(error) => terminal::complain(&error),
        }
    }
    ensure!(failed == 0, "{failed} of {} files failed", paths.len());
    Ok(())
}

//! `hint`, `solve` and `analyze`.

use std::{ops::ControlFlow, path::Path};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use serde_json::json;
use tilefold_client::Api;
use tilefold_coach::{Analysis, Endgame, Goal, Grade, Graded, Method, Over, Progress, Wait};
use tilefold_folder::Folder;
use tilefold_protocol::Id;
use tilefold_rules::{Board, Dir, Game, Size};

use crate::{
    args::BoardChoice,
    files, games,
    terminal::{self, say, say_json},
};

fn describe(method: Method) -> &'static str {
    match method {
        Method::Exact => "solved exactly",
        Method::Network => "by the trained network",
        Method::Search => "by a general search",
    }
}

pub fn read_board(text: &str, size: Option<Size>) -> Result<Board> {
    let board = tilefold_replay::read_board(text, size).context(
        "a board is one digit for each cell, such as 2000200000000010, with --size unless it is square; \
         or rows of tiles, such as \"4 0 / 2 2\"",
    )?;
    ensure!(board.top() > 0, "the board has no tiles");
    Ok(board)
}

/// Does `work`, and shows how far the solver has got if it has to wait for a table.
pub fn solving<T>(work: impl FnOnce(Wait) -> T) -> T {
    let mut bar: Option<ProgressBar> = None;
    work(Wait::Solved(&mut |Progress { found, valued }| {
        terminal::advance(
            bar.get_or_insert_with(|| terminal::progress("boards", found)),
            valued,
            found,
        );
        ControlFlow::Continue(())
    }))
}

fn named(dir: Dir) -> String {
    format!("{dir} ({dir:?})")
}

pub fn hint(choice: &BoardChoice, json: bool) -> Result<()> {
    let board = read_board(&choice.cells, choice.size)?;
    let hint = solving(|wait| tilefold_coach::hint(choice.rules, &board, wait))?;
    if json {
        return Ok(say_json(&hint)?);
    }
    let method = if hint.exact { Method::Exact } else { hint.advice.method };
    let expected = hint.advice.expected.map(|points| format!(", {points:.1} points still to come"));
    say(format_args!(
        "{}, {}{}",
        named(hint.advice.best),
        describe(method),
        expected.unwrap_or_default()
    ))?;
    match hint.goal {
        Goal::Tile { tile } => {
            say(format_args!("chance of making {tile}, with the large tiles held:"))?
        }
        Goal::Survive { horizon } => {
            say(format_args!("estimated chance of surviving {horizon} moves:"))?
        }
        _ => return Ok(say("on a board like this one, that is only a guess")?),
    }
    let chances = hint.moves.iter().filter_map(|(&dir, outlook)| Some((dir, outlook.chance?)));
    Ok(say_chances(chances)?)
}

fn say_chances(chances: impl IntoIterator<Item = (Dir, f64)>) -> std::io::Result<()> {
    let line = |(dir, chance): (Dir, f64)| say(format_args!("  {dir} {:>5.1}%", 100.0 * chance));
    chances.into_iter().try_for_each(line)
}

pub fn solve(choice: &BoardChoice, hold: u64, json: bool) -> Result<()> {
    let board = read_board(&choice.cells, choice.size)?;
    ensure!(!choice.rules.is_over(&board), Over);
    let endgame = Endgame::new(choice.rules, &board, hold)?;
    let mut chances = solving(|wait| endgame.chances(wait))?;
    chances.values_mut().for_each(|chance| *chance = (*chance * 1e4).round() / 1e4);
    let (&best, _) = chances.iter().min_by(|a, b| b.1.total_cmp(a.1)).ok_or(Over)?;
    if json {
        return Ok(say_json(&json!({"best": best, "chances": chances}))?);
    }
    let (goal, free) = (endgame.goal(), endgame.free_cells());
    say(format_args!("{}; chance of making {goal} in {free} free cells:", named(best)))?;
    Ok(say_chances(chances)?)
}

pub async fn analyze(
    folder: impl FnOnce() -> tilefold_folder::Result<Folder>,
    name: &Path,
    json: bool,
) -> Result<()> {
    let id = name.to_str().and_then(|text| text.parse::<Id>().ok()).filter(|_| !name.exists());
    let game = match id {
        Some(id) => {
            let export = async |api: &Api| Ok(api.export(id, "tfold").await?);
            tilefold_replay::read(&games::visit(&folder()?, export).await?)?.game
        }
        None => files::read(name)?.game,
    };
    let bar = terminal::progress("moves", game.ply());
    let analysis = tilefold_coach::analyse(&game, |done| {
        bar.set_position(done as u64);
        ControlFlow::Continue(())
    });
    drop(bar);
    let analysis = analysis.context("the analysis stopped early")?;
    Ok(if json { say_json(&analysis) } else { print_analysis(&game, &analysis) }?)
}

fn grade_name(grade: Grade) -> String {
    format!("{grade:?}").to_lowercase()
}

fn print_move(graded: &Graded) -> std::io::Result<()> {
    let mut line = format!("{:>6} {} {}", graded.ply, graded.played, grade_name(graded.grade));
    if graded.grade != Grade::Best {
        line += &format!(", best was {}", graded.best);
        line.extend(graded.lost.map(|lost| format!(", lost {lost:.1} points")));
    }
    say(line)
}

fn print_analysis(game: &Game, analysis: &Analysis) -> std::io::Result<()> {
    let Some(method) = analysis.method else { return say("no moves to grade") };
    let counts: Vec<_> =
        analysis.counts.iter().map(|(&grade, n)| format!("{} {n}", grade_name(grade))).collect();
    say(format_args!(
        "accuracy {:.1}%, {}: {}",
        analysis.accuracy,
        describe(method),
        counts.join(", ")
    ))?;
    match analysis.turning_point {
        Some(ply) => say(format_args!("the game turned at move {ply}"))?,
        None if !game.position().cells.has_move() => {
            say("no mistake lost the game: it was bad luck")?
        }
        None => {}
    }
    let mistakes: Vec<_> =
        analysis.moves.iter().filter(|graded| graded.grade >= Grade::Mistake).collect();
    if !mistakes.is_empty() {
        say("mistakes:")?;
        mistakes.into_iter().try_for_each(print_move)?;
    }
    say("every move:")?;
    analysis.moves.iter().try_for_each(print_move)
}

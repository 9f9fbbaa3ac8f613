//! `analyze`: grades a file's game, or one in the library.

use std::{ops::ControlFlow, path::Path, time::Duration};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use tilefold_client::{Api, Error};
use tilefold_coach::{Analysis, Effort, Grade, Graded};
use tilefold_local::DataFolder;
use tilefold_protocol::{Code, Id};
use tilefold_rules::Game;

use crate::{
    coach::describe,
    files, games,
    terminal::{self, say, say_json},
};

const STOPPED: &str = "the analysis stopped early";

pub async fn run(
    folder: impl FnOnce() -> tilefold_local::Result<DataFolder>,
    name: &Path,
    json: bool,
) -> Result<()> {
    let id = name.to_str().and_then(|text| text.parse::<Id>().ok()).filter(|_| !name.exists());
    let analysis = match id {
        Some(id) => {
            games::visit(&folder()?, async |api: &Api| of_stored_game(api, id).await).await?
        }
        None => here(&files::read(name)?.game)?,
    };
    Ok(if json { say_json(&analysis) } else { print_analysis(&analysis) }?)
}

fn here(game: &Game) -> Result<Analysis> {
    let bar = terminal::progress("moves", game.ply());
    let progress = |done| {
        bar.set_position(done as u64);
        ControlFlow::Continue(())
    };
    tilefold_coach::analyse(game, Effort::Full, progress).context(STOPPED)
}

/// A finished game is analysed by the server, which stores the result. A game in play is analysed
/// here, since the server would count that as a hint, and so is a game too long for the server.
async fn of_stored_game(api: &Api, id: Id) -> Result<Analysis> {
    let game = api.game(id).await?;
    if game.position.over {
        let spinner = ProgressBar::new_spinner().with_message("analysing");
        spinner.enable_steady_tick(Duration::from_millis(100));
        match Api::send(api.request("POST".parse()?, &format!("api/games/{id}/analysis"))).await {
            Ok(lines) => {
                let lines = lines.text().await.context(STOPPED)?;
                return serde_json::from_str(lines.lines().last().unwrap_or("")).context(STOPPED);
            }
            Err(Error::Refused(why)) if why.code == Code::TooLarge => {}
            Err(why) => return Err(why.into()),
        }
    }
    let game = tilefold_replay::read(&api.export(id, "tfold").await?)?.game;
    tokio::task::block_in_place(|| here(&game))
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

fn print_analysis(analysis: &Analysis) -> std::io::Result<()> {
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
        None if analysis.bad_luck => say("no mistake lost the game: it was bad luck")?,
        None => {}
    }
    let mut mistakes: Vec<_> =
        analysis.moves.iter().filter(|it| it.grade >= Grade::Mistake).collect();
    mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    if !mistakes.is_empty() {
        say("mistakes, worst first:")?;
        mistakes.into_iter().try_for_each(print_move)?;
    }
    say("every move:")?;
    analysis.moves.iter().try_for_each(print_move)
}

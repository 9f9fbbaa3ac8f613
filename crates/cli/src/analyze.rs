//! `analyze`: grades the games of files, or games in the library.

use std::{
    fs, io,
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;
use tilefold_client::{Api, Error};
use tilefold_coach::{Analysis, Effort, Grade, Graded};
use tilefold_local::DataFolder;
use tilefold_protocol::{Code, Id};
use tilefold_rules::{Game, Size};

use crate::{
    coach::describe,
    files, games,
    terminal::{self, say, say_json},
};

const STOPPED: &str = "the analysis stopped early";

/// One of several analyses.
#[derive(Serialize)]
struct Named<'a> {
    file: String,
    #[serde(flatten)]
    analysis: &'a Analysis,
}

/// One game is printed move by move. Of several, each gets its verdict, and one that fails does not
/// stop the others.
pub async fn run(
    folder: impl Fn() -> tilefold_local::Result<DataFolder>,
    names: &[PathBuf],
    json: bool,
) -> Result<()> {
    if let [name] = names
        && !name.is_dir()
    {
        let (analysis, size) = analyse(&folder, name).await?;
        if json {
            return Ok(say_json(&analysis)?);
        }
        print_verdict(&analysis)?;
        return Ok(print_moves(&analysis, size)?);
    }
    let (names, mut failed) = (files_in(names)?, 0);
    for name in &names {
        let file = name.display().to_string();
        match analyse(&folder, name).await {
            Ok((analysis, _)) if json => say_json(&Named { file, analysis: &analysis })?,
            Ok((analysis, _)) => {
                say(format_args!("{file}:")).and_then(|()| print_verdict(&analysis))?
            }
            Err(error) => {
                failed += 1;
                terminal::complain(&error);
            }
        }
    }
    ensure!(failed == 0, "{failed} of {} games were not analysed", names.len());
    Ok(())
}

/// Puts each folder's files in its place, in order of name, without hidden ones.
fn files_in(names: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut all = Vec::new();
    for name in names {
        if !name.is_dir() {
            all.push(name.clone());
            continue;
        }
        let entries = fs::read_dir(name).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.with_context(|| name.display().to_string())?;
        let shown =
            entries.iter().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
        let mut files = Vec::from_iter(shown.map(|it| it.path()).filter(|path| path.is_file()));
        ensure!(!files.is_empty(), "{}: the folder has no files", name.display());
        files.sort();
        all.extend(files);
    }
    Ok(all)
}

async fn analyse(
    folder: &impl Fn() -> tilefold_local::Result<DataFolder>,
    name: &Path,
) -> Result<(Analysis, Size)> {
    let id = name.to_str().and_then(|text| text.parse::<Id>().ok()).filter(|_| !name.exists());
    match id {
        Some(id) => games::visit(&folder()?, async |api: &Api| of_stored_game(api, id).await).await,
        None => here(&files::read(name)?.game),
    }
}

fn here(game: &Game) -> Result<(Analysis, Size)> {
    let bar = terminal::progress("moves", game.ply());
    let progress = |done, _: &[Graded]| {
        bar.set_position(done as u64);
        ControlFlow::Continue(())
    };
    let analysis = tilefold_coach::analyse(game, Effort::Full, None, progress);
    Ok((analysis.context(STOPPED)?, game.setup().size))
}

/// A finished game is analysed by the server, which stores the result. A game in play is analysed
/// here, since the server would count that as a hint, and so is a game too long for the server.
async fn of_stored_game(api: &Api, id: Id) -> Result<(Analysis, Size)> {
    let game = api.game(id).await?;
    if game.position.over {
        let spinner = ProgressBar::new_spinner().with_message("analysing");
        spinner.enable_steady_tick(Duration::from_millis(100));
        match Api::send(api.request("POST".parse()?, &format!("api/games/{id}/analysis"))).await {
            Ok(lines) => {
                let lines = lines.text().await.context(STOPPED)?;
                let analysis = serde_json::from_str(lines.lines().last().unwrap_or(""));
                return Ok((analysis.context(STOPPED)?, game.size));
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

fn print_verdict(analysis: &Analysis) -> io::Result<()> {
    let Some(method) = analysis.method else { return say("no moves to grade") };
    let counts: Vec<_> =
        analysis.counts.iter().map(|(&grade, n)| format!("{} {n}", grade_name(grade))).collect();
    say(format_args!(
        "accuracy {:.1}%, {}: {}",
        analysis.accuracy,
        describe(method),
        counts.join(", ")
    ))?;
    if let Some(habit) = &analysis.habit {
        let (sentence, ply) = (habit.name.sentence(), habit.ply);
        say(format_args!("a habit to change, as at move {ply}: {sentence}"))?;
    }
    match analysis.turning_point {
        Some(ply) => say(format_args!("the game turned at move {ply}"))?,
        None if analysis.bad_luck => say("no mistake lost the game: it was bad luck")?,
        None => {}
    }
    if analysis.provisional {
        say("there was no memory for some endgames, so their moves have estimates")?;
    }
    Ok(())
}

fn print_moves(analysis: &Analysis, size: Size) -> io::Result<()> {
    let print = |graded: &Graded| {
        let mut line = format!("{:>6} {} {}", graded.ply, graded.played, grade_name(graded.grade));
        if graded.grade != Grade::Best {
            line += &format!(", best was {}", graded.best);
            line.extend(graded.lost.map(|lost| format!(", lost {lost:.1} points")));
            line.extend(graded.why.map(|why| format!(". {}", why.sentence(size))));
        }
        say(line)
    };
    let mut mistakes: Vec<_> =
        analysis.moves.iter().filter(|it| it.grade >= Grade::Mistake).collect();
    mistakes.sort_by(|a, b| b.cost.total_cmp(&a.cost));
    if !mistakes.is_empty() {
        say("mistakes, worst first:")?;
        mistakes.into_iter().try_for_each(print)?;
    }
    if !analysis.moves.is_empty() {
        say("every move:")?;
    }
    analysis.moves.iter().try_for_each(print)
}

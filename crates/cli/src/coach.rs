//! `hint`, `analyze` and `bot`.

use std::{ops::ControlFlow, path::Path};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use tilefold_client::{Api, Live, Url};
use tilefold_coach::{Analysis, DEFAULT_DEPTH, Grade, Method};
use tilefold_export::Visibility;
use tilefold_protocol::{Key, NewGame, Position, random_u64};
use tilefold_replay::Replay;
use tilefold_rules::{Board, Game, Rules, Seed, Setup, Size};

use crate::{
    args::{Bot, Output},
    files, output,
    terminal::{self, say, say_json},
};

fn describe(method: Method) -> &'static str {
    match method {
        Method::Exact => "solved exactly",
        Method::Network => "by the trained network",
        Method::Search => "by a general search",
    }
}

pub fn hint(cells: &str, size: Option<Size>, rules: Rules, json: bool) -> Result<()> {
    // As in an imported file, the size may come first.
    let (size, cells) = match cells.trim().split_once(' ') {
        Some((first, cells)) if first.contains(['x', 'X']) => (Some(first.parse()?), cells.trim()),
        _ => (size, cells.trim()),
    };
    // Before the size is guessed from the count, which means nothing for a list or a file's name.
    if let Some(cell) = cells.chars().position(|digit| !digit.is_ascii_alphanumeric()) {
        return Err(tilefold_rules::Error::CellDigit(cell + 1))
            .context("a board is one digit for each cell, such as 2000200000000010");
    }
    let count = cells.len();
    let size = size.or(Size::square(count));
    let size =
        size.with_context(|| format!("{count} cells are no square board: give --size ROWSxCOLS"))?;
    let board = Board::parse(size, cells)?;
    ensure!(board.top() > 0, "the board has no tiles");
    let advice = tilefold_coach::advise(rules, &board, DEFAULT_DEPTH)?;
    if json {
        return Ok(say_json(&advice)?);
    }
    let expected = advice.expected.map(|points| format!(", {points:.1} points still to come"));
    let (best, method) = (advice.best, describe(advice.method));
    Ok(say(format_args!("{best} ({best:?}), {method}{}", expected.unwrap_or_default()))?)
}

pub fn analyze(path: &Path, json: bool) -> Result<()> {
    let game = files::read(path)?.game;
    let bar = terminal::progress("moves", game.ply());
    let analysis = tilefold_coach::analyse(&game, |done| {
        bar.set_position(done as u64);
        ControlFlow::Continue(())
    });
    drop(bar);
    let analysis = analysis.context("the analysis stopped early")?;
    Ok(if json { say_json(&analysis) } else { print_analysis(&analysis) }?)
}

fn print_analysis(analysis: &Analysis) -> std::io::Result<()> {
    let Some(method) = analysis.method else { return say("no moves to grade") };
    let name = |grade: Grade| format!("{grade:?}").to_lowercase();
    for graded in &analysis.moves {
        let mut line = format!("{:>6} {} {}", graded.ply, graded.played, name(graded.grade));
        if graded.grade != Grade::Best {
            line += &format!(", best was {}", graded.best);
            line.extend(graded.lost.map(|lost| format!(", lost {lost:.1} points")));
        }
        say(line)?;
    }
    let counts: Vec<_> =
        analysis.counts.iter().map(|(&grade, n)| format!("{} {n}", name(grade))).collect();
    say(format_args!(
        "accuracy {:.1}%, {}: {}",
        analysis.accuracy,
        describe(method),
        counts.join(", ")
    ))?;
    analysis
        .turning_point
        .iter()
        .try_for_each(|ply| say(format_args!("the game turned at move {ply}")))
}

pub async fn bot(args: Bot) -> Result<()> {
    let end = match (&args.server, &args.out) {
        (Some(server), _) => play_live(&args, server).await?,
        (None, out) => {
            play_to_file(&args, out.as_deref().context("give --out or --server")?).await?
        }
    };
    Ok(say(format_args!("{} moves, {} points{}", end.ply, end.score, terminal::ending(&end)))?)
}

async fn play_to_file(args: &Bot, path: &Path) -> Result<Position> {
    // A bad name is better found before the game than after it.
    output::format(path)?;
    drop(output::draft(path, args.force, Visibility::Usual)?);
    let seed = args.seed.unwrap_or_else(|| Seed(random_u64()));
    let mut game = Game::new(Setup::seeded(args.rules, args.size, seed), vec![])?;
    let spinner = ProgressBar::new_spinner();
    tilefold_coach::play_out(&mut game, args.depth, |game| {
        if game.ply() % 100 == 0 {
            spinner.set_message(format!("{} moves, {} points", game.ply(), game.score()));
        }
    });
    spinner.finish_and_clear();
    let end = game.position().into();
    let output = Output {
        path: path.into(),
        force: args.force,
        from: None,
        to: None,
        speed: None,
        at: None,
    };
    output::export(Replay { name: "Bot".parse()?, ..Replay::new(game) }, output).await?;
    Ok(end)
}

async fn play_live(args: &Bot, server: &Url) -> Result<Position> {
    // Never the local key: the server may be a stranger's.
    let key = Key::random();
    let new = NewGame {
        rules: args.rules,
        size: args.size,
        seed: args.seed,
        public: true,
        bot: true,
        ..NewGame::default()
    };
    let game = Api::new(server.clone(), Some(key.clone()))?.create(&new).await?;
    say(format_args!("{server}#/g/{}", game.id))?;
    let bot = tilefold_bot::Bot { depth: args.depth, pace: args.pace, lonely_after: None };
    Ok(bot.play(Live::play(server, game.id, key), &game).await?)
}

//! `bot`: the coach plays, here or on a server.

use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;
use tilefold_client::{Api, Live, Url};
use tilefold_coach::{Progress, Wait};
use tilefold_export::Visibility;
use tilefold_local::stop_signal;
use tilefold_protocol::{Key, NewGame, Position, random_u64};
use tilefold_replay::Replay;
use tilefold_rules::{Board, Game, Seed, Setup, Size};

use crate::{
    args::{Bot, Output},
    boards::read_board,
    output,
    terminal::{self, say, say_json},
};

pub async fn run(args: Bot) -> Result<()> {
    let start = args.start.as_ref().map(|cells| read_board(cells, args.size)).transpose()?;
    let size = start.map(|board| board.size()).or(args.size).unwrap_or_default();
    if let Some(server) = &args.server {
        return report(&args, args.seed, &play_live(&args, server, size, start).await?);
    }
    if let Some(path) = &args.out {
        // A bad name is better found before the game than after it.
        output::check_format(path)?;
        drop(output::draft(path, args.force, Visibility::Usual)?);
    }
    let (signal, stopped) = (stop_signal()?, Arc::new(AtomicBool::new(false)));
    let stop = stopped.clone();
    tokio::spawn(async move {
        signal.await;
        stop.store(true, Ordering::Relaxed);
    });
    let first = args.seed.map_or_else(random_u64, |seed| seed.0);
    let mut totals = Totals::default();
    for number in 0..args.games {
        let seed = Seed(first.wrapping_add(number));
        let seeded = Setup::seeded(args.rules, size, seed);
        let mut game = Game::new(Setup { start, ..seeded }, vec![])?;
        tokio::task::block_in_place(|| play(&args, &mut game, &stopped));
        let (end, top) = (game.position().into(), game.position().cells.top());
        if let Some(path) = &args.out {
            let (path, force) = (path.clone(), args.force);
            let output = Output { path, force, ..Output::default() };
            output::export(Replay { name: "Bot".parse()?, ..Replay::new(game) }, output).await?;
        }
        report(&args, Some(seed), &end)?;
        let kept = if args.out.is_some() { "; the game so far is in the file" } else { "" };
        ensure!(!stopped.load(Ordering::Relaxed), "stopped early{kept}");
        totals.scores.push(end.score as f64);
        *totals.largest.entry(top).or_default() += 1;
    }
    match args.games {
        1 => {}
        // Standard output stays one line of JSON for each game.
        _ if args.json => terminal::note(totals.summary()),
        _ => say(totals.summary())?,
    }
    Ok(())
}

#[derive(Default)]
struct Totals {
    scores: Vec<f64>,
    /// How many games ended with each largest exponent.
    largest: BTreeMap<u8, usize>,
}

impl Totals {
    /// The mean with its standard error, and the share of games that reached each tile.
    fn summary(&self) -> String {
        let count = self.scores.len() as f64;
        let mean = self.scores.iter().sum::<f64>() / count;
        let squares: f64 = self.scores.iter().map(|score| (score - mean).powi(2)).sum();
        let error = (squares / (count - 1.0) / count).sqrt();
        let reached = |&top: &u8| {
            let games: usize = self.largest.range(top..).map(|(_, games)| games).sum();
            format!("{} in {:.0}%", 1_u64 << top, 100.0 * games as f64 / count)
        };
        let reached = Vec::from_iter(self.largest.keys().map(reached)).join(", ");
        format!("{count} games: mean {mean:.0} ± {error:.0} points; reached {reached}")
    }
}

#[derive(Serialize)]
struct Played<'a> {
    #[serde(flatten)]
    end: &'a Position,
    /// `None` if a server chose it.
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<Seed>,
}

fn report(args: &Bot, seed: Option<Seed>, end: &Position) -> Result<()> {
    if args.json {
        return Ok(say_json(&Played { end, seed })?);
    }
    Ok(say(format_args!("{} moves, {} points{}", end.ply, end.score, terminal::ending(end)))?)
}

fn play(args: &Bot, game: &mut Game, stopped: &AtomicBool) {
    let spinner = ProgressBar::new_spinner();
    let goes_on = || !stopped.load(Ordering::Relaxed);
    let mut solving = |Progress { found, valued }| {
        spinner.set_message(format!("solving: {valued} of {found} boards"));
        if goes_on() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    while goes_on() && args.moves.is_none_or(|most| game.ply() < most) {
        let board = game.position().cells;
        let best = match args.depth {
            Some(depth) => {
                tilefold_coach::advise(args.rules, &board, depth).map(|advice| advice.best)
            }
            None => tilefold_coach::best_move(args.rules, &board, Wait::Solved(&mut solving)),
        };
        if !best.is_ok_and(|dir| game.play(dir).is_ok()) {
            break;
        }
        if game.ply().is_multiple_of(100) {
            spinner.set_message(format!("{} moves, {} points", game.ply(), game.score()));
        }
    }
    spinner.finish_and_clear();
}

async fn play_live(args: &Bot, server: &Url, size: Size, start: Option<Board>) -> Result<Position> {
    // Never the local key: the server may be a stranger's.
    let key = Key::random();
    let new = NewGame {
        rules: args.rules,
        size,
        seed: args.seed,
        start: start.map(|board| board.to_string()),
        public: true,
        bot: true,
        ..NewGame::default()
    };
    let game = Api::new(server.clone(), Some(key.clone()))?.create(&new).await?;
    let link = format!("{server}#/g/{}", game.id);
    if args.json {
        terminal::note(link)
    } else {
        say(link)?
    }
    let bot = tilefold_client::Bot { depth: args.depth, pace: args.pace, lonely_after: None };
    Ok(bot.play(Live::play(server, game.id, key), &game).await?)
}

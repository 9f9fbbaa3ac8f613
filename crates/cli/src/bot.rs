//! `bot`: the coach plays, here or on a server.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use tilefold_client::{Api, Live, Url};
use tilefold_coach::{Progress, Wait};
use tilefold_export::Visibility;
use tilefold_local::stop_signal;
use tilefold_protocol::{Key, NewGame, Position, random_u64};
use tilefold_replay::Replay;
use tilefold_rules::{Board, Game, Seed, Setup, Size};

use crate::{
    args::{Bot, Output},
    coach::read_board,
    output,
    terminal::{self, say, say_json},
};

pub async fn run(args: Bot) -> Result<()> {
    let start = args.start.as_ref().map(|cells| read_board(cells, args.size)).transpose()?;
    let size = start.map(|board| board.size()).or(args.size).unwrap_or_default();
    if let Some(server) = &args.server {
        return report(&args, &play_live(&args, server, size, start).await?);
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
    for number in 0..args.games {
        let seeded = Setup::seeded(args.rules, size, Seed(first.wrapping_add(number)));
        let mut game = Game::new(Setup { start, ..seeded }, vec![])?;
        tokio::task::block_in_place(|| play(&args, &mut game, &stopped));
        let end = game.position().into();
        if let Some(path) = &args.out {
            let (path, force) = (path.clone(), args.force);
            let output = Output { path, force, ..Output::default() };
            output::export(Replay { name: "Bot".parse()?, ..Replay::new(game) }, output).await?;
        }
        report(&args, &end)?;
        let kept = if args.out.is_some() { "; the game so far is in the file" } else { "" };
        ensure!(!stopped.load(Ordering::Relaxed), "stopped early{kept}");
    }
    Ok(())
}

fn report(args: &Bot, end: &Position) -> Result<()> {
    if args.json {
        return Ok(say_json(end)?);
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

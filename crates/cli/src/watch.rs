//! `watch`: a live game in the terminal.

use std::{
    io::{self, IsTerminal, Write},
    time::Duration,
};

use anyhow::Result;
use tilefold_client::{Api, Event, Follow, Link, Live, Target};
use tilefold_protocol::{Code, GameInfo, Id, Origin, Presence, ServerMessage};
use tokio::time::sleep;

use crate::{
    terminal::{self, plain},
    watch_race,
};

/// How long to wait before asking again for a game that the server could not give.
const RETRY: Duration = Duration::from_secs(1);

pub async fn run(url: &str) -> Result<()> {
    let link: Link = url.parse()?;
    let api = Api::new(link.server, None)?;
    let channel = match link.target {
        Target::Game(id) => return follow(&api, id).await,
        Target::Race(id) => return watch_race::run(&api, id, draw).await,
        Target::Channel(channel) => channel,
    };
    // Asked once by HTTP, so that a wrong address is an error and not an endless retry.
    api.current(channel).await?;
    let mut player = Follow::new(&api.server, channel);
    let mut current = player.next().await?;
    loop {
        let watching = async {
            match current {
                Some(id) => keep_showing(&api, id).await?,
                None => terminal::note("waiting for the player to start a game"),
            }
            std::future::pending::<Result<()>>().await
        };
        current = tokio::select! {
            failed = watching => return failed,
            next = player.next() => next?,
        };
    }
}

/// Returns when the game is gone. One failed request must not cost the rest of a game.
async fn keep_showing(api: &Api, id: Id) -> Result<()> {
    while let Err(error) = follow(api, id).await {
        match error.downcast::<tilefold_client::Error>()?.code() {
            Some(Code::NotFound | Code::Damaged) => break,
            _ => sleep(RETRY).await,
        }
    }
    Ok(())
}

/// Goes on after the game is over, because its player may undo.
async fn follow(api: &Api, id: Id) -> Result<()> {
    let mut game = api.game(id).await?;
    let mut live = Live::watch(&api.server, id);
    let (mut presence, mut last_move, mut shown) =
        (Presence::default(), String::new(), String::new());
    loop {
        let event = live.next().await?;
        let online = matches!(event, Event::Message(_));
        match event {
            Event::Message(ServerMessage::State(state)) => {
                (game.position, presence, last_move) =
                    (state.position, state.presence, String::new());
            }
            Event::Message(ServerMessage::Frame(frame)) => {
                last_move =
                    if frame.undo { "undo".into() } else { format!("{:?}", frame.step.dir) };
                game.position = frame.position;
            }
            Event::Message(ServerMessage::Presence(now)) => presence = now,
            _ => {}
        }
        let screen = screen(&game, &presence, online, &last_move);
        if screen != shown {
            draw(&screen)?;
            shown = screen;
        }
    }
}

fn screen(game: &GameInfo, presence: &Presence, online: bool, last_move: &str) -> String {
    let name = match (game.origin, presence.name.is_empty()) {
        (Origin::Bot, _) => "Bot".into(),
        (_, true) => "Anonymous".into(),
        (_, false) => plain(&presence.name),
    };
    let status = match (online, presence.playing) {
        (false, _) => "reconnecting",
        (true, true) => "playing",
        (true, false) => "away",
    };
    let board = terminal::board(game.size, &game.position, terminal::wants_colour());
    format!("{name} ({status}), {} {}\n\n{board}{last_move}\n", game.rules, game.size)
}

/// A terminal is drawn over. A pipe gets one screen after another.
fn draw(screen: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    if out.is_terminal() {
        write!(out, "\x1b[H{}\x1b[J", screen.replace('\n', "\x1b[K\n"))?;
    } else {
        writeln!(out, "{screen}")?;
    }
    out.flush()
}

//! A bot that plays a live game through the ordinary client, as any program could.

use std::{ops::RangeInclusive, time::Duration};

use tilefold_protocol::{Action, Code, GameInfo, Position, ServerMessage};
use tilefold_rules::{Board, Dir};
use tokio::time::{Instant, sleep_until};

use crate::{
    error::{Error, Result},
    live::{Event, Live},
};

/// Moves a second. The top is well within a connection's limit on commands.
pub const PACES: RangeInclusive<f64> = 0.1..=500.0;

/// How long a bot goes on trying to reach its server.
const OFFLINE_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Bot {
    /// Moves to look ahead. `None` plays at the strength of a hint.
    pub depth: Option<u8>,
    /// One of [`PACES`].
    pub pace: f64,
    /// Stops early once nobody has watched for this long.
    pub lonely_after: Option<Duration>,
}

impl Bot {
    /// Plays until the game is over and saved, and returns its last position.
    pub async fn play(&self, mut live: Live, game: &GameInfo) -> Result<Position> {
        let (mut position, mut my_turn, mut watchers) = (game.position.clone(), false, 0);
        let (mut due, mut watched, mut heard) = (Instant::now(), Instant::now(), Instant::now());
        loop {
            if watchers > 0 {
                watched = Instant::now();
            }
            let stop =
                position.over || self.lonely_after.is_some_and(|most| watched.elapsed() > most);
            if stop && live.unsaved() == 0 {
                return Ok(position);
            }
            let ready = my_turn && !stop && live.unsaved() < tilefold_protocol::MAX_UNSAVED;
            let event = tokio::select! {
                biased;
                event = live.next() => event?,
                () = sleep_until(due), if ready => {
                    due = Instant::now() + Duration::from_secs_f64(1.0 / self.pace);
                    live.send(Action::Move(choose(self.depth, game, &position).await?, None));
                    my_turn = false;
                    continue;
                }
            };
            let message = match event {
                Event::Message(message) => message,
                Event::Offline(why) if heard.elapsed() > OFFLINE_TIMEOUT => {
                    return Err(Error::Unreachable(why));
                }
                Event::Offline(_) => continue,
            };
            heard = Instant::now();
            match message {
                ServerMessage::State(now) => {
                    (my_turn, position) = (now.n == live.n(), now.position)
                }
                ServerMessage::Frame(now) => {
                    (my_turn, position) = (now.n == live.n(), now.position)
                }
                ServerMessage::Presence(presence) => watchers = presence.watchers,
                ServerMessage::Error(why) if !matches!(why.code, Code::Storage | Code::TooFast) => {
                    return Err(why.into());
                }
                _ => {}
            }
        }
    }
}

async fn choose(depth: Option<u8>, game: &GameInfo, position: &Position) -> Result<Dir> {
    let board =
        Board::parse(game.size, &position.cells).map_err(|why| Code::BadMessage.because(why))?;
    let rules = game.rules;
    let best = tokio::task::spawn_blocking(move || match depth {
        Some(depth) => tilefold_coach::advise(rules, &board, depth).map(|advice| advice.best),
        None => tilefold_coach::best_move(rules, &board, tilefold_coach::Wait::BRIEFLY),
    });
    let best = best.await.map_err(|why| Code::Internal.because(why))?;
    Ok(best.map_err(|why| Code::Over.because(why))?)
}

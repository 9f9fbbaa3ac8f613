//! Players who time their moves while their server is busy with something else.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::future::try_join_all;
use tokio::time::sleep_until;

use crate::{
    load::{Socket, command, create_games},
    median,
    process::Server,
};

const PLAYERS: u32 = 50;
const GAP: Duration = Duration::from_millis(200);

/// A table's rows take turns, so that a slow spell of the machine falls on all of them.
pub const TURNS: usize = 7;
const MOVES_A_TURN: usize = 25;

/// The milliseconds from a move to its frame, and to its `saved`.
pub type Delays = [f64; 2];

/// One turn, in which `work` is done again and again. Returns how often, and the p99 of the delays.
pub async fn play(server: &Server, work: impl AsyncFn() -> Result<()>) -> Result<(usize, Delays)> {
    let games = create_games(server, PLAYERS as usize).await?;
    let players = Socket::join_all(games.into_iter().map(|id| (&server.url, id)), true).await?;
    let (started, is_over) = (Instant::now() + GAP, Cell::new(false));
    let playing = async {
        let first = |index| started + GAP * index / PLAYERS;
        let all = players.into_iter().zip(0..);
        let all = all.map(|(player, index)| tokio::spawn(play_one(player, first(index))));
        let all = try_join_all(all).await;
        is_over.set(true);
        all?.into_iter().collect::<Result<Vec<_>>>()
    };
    let working = async {
        let mut times = 0;
        sleep_until(started.into()).await;
        while !is_over.get() {
            work().await?;
            times += 1;
        }
        Ok(times)
    };
    let (all, times) = tokio::try_join!(playing, working)?;
    Ok((times, p99s(&all.concat())))
}

async fn play_one(mut player: Socket, first: Instant) -> Result<Vec<Delays>> {
    let mut delays = Vec::new();
    for n in 1..=MOVES_A_TURN {
        // A late move counts from when it was due, so a stall cannot hide by delaying it.
        let mut from = first + GAP * (n as u32 - 1);
        if Instant::now() < from {
            sleep_until(from.into()).await;
            from = Instant::now();
        }
        player.send([command(n)]).await?;
        player.reach("frame", n).await?;
        let frame = from.elapsed();
        player.reach("saved", n).await?;
        delays.push([frame, from.elapsed()].map(|delay| delay.as_secs_f64() * 1000.0));
    }
    Ok(delays)
}

/// One pause of the whole machine would set the p99 of all turns together, but not their median.
pub fn median_of(turns: &[Delays]) -> Delays {
    [0, 1].map(|which| median(turns.iter().map(|both| both[which]).collect()))
}

fn p99s(delays: &[Delays]) -> Delays {
    [0, 1].map(|which| {
        let mut delays = Vec::from_iter(delays.iter().map(|both| both[which]));
        delays.sort_by(f64::total_cmp);
        delays[delays.len() * 99 / 100]
    })
}

//! A full live race before a crowd: how long a move takes to reach a spectator, and at what cost.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use serde_json::json;
use tilefold_client::Api;
use tilefold_protocol::{GameInfo, Id, Key, NewEntry, NewRace, RaceInfo, RaceMessage};
use tokio::time::sleep_until;

use crate::{
    load::{Socket, command, create_games, post},
    process::{Server, scratch},
    row, table,
};

const ENTRANTS: u32 = 100;
const SPECTATORS: usize = 1000;
const MOVES: usize = 100;
const MOVE_EVERY: Duration = Duration::from_millis(200);

/// Every spectator reads every message, and one in this many parses and times them.
const TIMED_EVERY: usize = 20;

async fn enter(server: &Server, race: Id) -> Result<(Id, Socket)> {
    let key = Key::random();
    let api = Api::new(server.url.clone(), Some(key.clone()))?;
    let game: GameInfo =
        post(&api, &format!("api/races/{race}/entries"), &NewEntry::default()).await?;
    let standings = api.race(race).await?.standings;
    let row = standings.iter().find(|row| row.mine).context("no own row")?;
    let mut socket = Socket::open(&server.url, &format!("games/{}", game.id)).await?;
    socket.send([json!({"t": "join", "key": key, "client": "load"}).to_string().into()]).await?;
    Ok((row.entrant, socket))
}

async fn play(mut socket: Socket, first: Instant) -> Result<()> {
    for n in 1..=MOVES {
        sleep_until((first + MOVE_EVERY * (n as u32 - 1)).into()).await;
        socket.send([command(n)]).await?;
        socket.reach("frame", n).await?;
    }
    socket.reach("saved", MOVES).await.map(drop)
}

/// Returns how many messages came and, with `firsts`, how long after it was due each move was seen.
async fn watch(
    mut socket: Socket,
    firsts: Option<Arc<HashMap<Id, Instant>>>,
) -> Result<(usize, Vec<Duration>)> {
    let (mut messages, mut delays, mut seen) = (0, Vec::new(), HashMap::new());
    loop {
        let text = socket.next().await?;
        messages += 1;
        if let Some(firsts) = &firsts {
            let now = Instant::now();
            let plies: Vec<_> = match serde_json::from_str(&text)? {
                RaceMessage::Race(race) => {
                    race.standings.iter().map(|row| (row.entrant, row.ply)).collect()
                }
                RaceMessage::Boards(boards) => {
                    boards.moved.iter().map(|row| (row.entrant, row.ply)).collect()
                }
                _ => Vec::new(),
            };
            for (entrant, ply) in plies {
                let new = seen.insert(entrant, ply).unwrap_or(0)..ply;
                delays
                    .extend(new.map(|index| now - (firsts[&entrant] + MOVE_EVERY * index as u32)));
            }
        }
        if text.starts_with(r#"{"t":"race""#) && text.contains(r#""state":"finished""#) {
            return Ok((messages, delays));
        }
    }
}

pub async fn run() -> Result<()> {
    let data = scratch()?;
    let server = Server::tilefold(data.path(), &[])?;
    let (host, from) = (server.api()?, create_games(&server, 1).await?.pop());
    let race: RaceInfo =
        post(&host, "api/races", &NewRace { live: true, from, ..NewRace::default() }).await?;
    let entrants = try_join_all((0..ENTRANTS).map(|_| enter(&server, race.id))).await?;
    let path = format!("races/{}", race.id);
    let kib_before = server.kib()?;
    let sockets = stream::iter(0..SPECTATORS).map(|_| Socket::open(&server.url, &path));
    let sockets: Vec<Socket> = sockets.buffered(32).try_collect().await?;

    let _: RaceInfo = post(&host, &format!("api/{path}/start"), &()).await?;
    let start = Instant::now() + Duration::from_secs(4);
    let first = |number| start + MOVE_EVERY * number / ENTRANTS;
    let firsts: Arc<HashMap<_, _>> =
        Arc::new(entrants.iter().zip(0..).map(|((id, _), n)| (*id, first(n))).collect());
    let spectate = |(socket, n): (Socket, usize)| {
        tokio::spawn(watch(socket, n.is_multiple_of(TIMED_EVERY).then(|| firsts.clone())))
    };
    let spectators: Vec<_> = sockets.into_iter().zip(0..).map(spectate).collect();
    let players: Vec<_> = entrants
        .into_iter()
        .zip(0..)
        .map(|((_, socket), n)| tokio::spawn(play(socket, first(n))))
        .collect();
    sleep_until(start.into()).await;
    let before = server.cpu_seconds()?;
    try_join_all(players).await?.into_iter().collect::<Result<()>>()?;
    let seconds = start.elapsed().as_secs_f64();
    let cores = (server.cpu_seconds()? - before) / seconds;
    let kib = (server.kib()? - kib_before) / SPECTATORS as f64;
    let _: RaceInfo = post(&host, &format!("api/{path}/finish"), &()).await?;

    let (stayed, dropped): (Vec<_>, Vec<_>) =
        try_join_all(spectators).await?.into_iter().partition(Result::is_ok);
    let (messages, delays): (Vec<_>, Vec<_>) = stayed.into_iter().flatten().unzip();
    let mut delays = delays.concat();
    delays.sort();
    let ms = |share: f64| delays[(delays.len() as f64 * share) as usize].as_secs_f64() * 1000.0;
    let rate = messages.into_iter().max().unwrap_or(0) as f64 / seconds;
    table(
        "Entrants | Spectators | Dropped | Messages a second | p50 | p99 | Server's cores | KiB a spectator",
    );
    row(format_args!(
        "{ENTRANTS} | {SPECTATORS} | {} | {rate:.1} | {:.0} ms | {:.0} ms | {cores:.2} | {kib:.1}",
        dropped.len(),
        ms(0.5),
        ms(0.99)
    ));
    Ok(())
}

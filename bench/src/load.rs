//! Players and watchers that cost this process as little as they can.

use std::{
    sync::LazyLock,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail};
use futures_util::{SinkExt, StreamExt, TryStreamExt, future::try_join_all, stream};
use rand_pcg::{Pcg64, rand_core::Rng};
use serde_json::json;
use tilefold_client::{Api, Url};
use tilefold_protocol::{Id, NewGame};
use tilefold_rules::{Dir, Game, Rules, Seed, Setup, Size};
use tokio::{net::TcpStream, time::sleep_until};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{Message, Utf8Bytes, protocol::WebSocketConfig},
};

use crate::process::{Server, key};

/// A classic 4x4 game of 10,000 moves, which every player here plays again. If the coach loses before
/// that, some moves are taken back and it is nudged another way.
pub fn script() -> &'static Game {
    static SCRIPT: LazyLock<Game> = LazyLock::new(|| {
        let (mut game, mut dice) = (new_game(Size::STANDARD, 1), Pcg64::new(1, 0));
        while game.ply() < 10_000 {
            let advice = tilefold_coach::advise(Rules::Classic, &game.position().cells, 2);
            let _ = match advice {
                Ok(advice) => game.play(advice.best),
                Err(_) => {
                    (0..dice.next_u32() % 100).for_each(|_| drop(game.undo()));
                    game.play(Dir::from_bits(dice.next_u32() as u8))
                }
            };
        }
        game
    });
    &SCRIPT
}

pub fn new_game(size: Size, seed: u64) -> Game {
    Game::new(Setup::seeded(Rules::Classic, size, Seed(seed)), vec![]).expect("a seed is a game")
}

pub fn bot_game(size: Size, seed: u64, depth: u8) -> Game {
    let mut game = new_game(size, seed);
    tilefold_coach::play_out(&mut game, depth, |_| {});
    game
}

/// A person's time for move `n`: 100 to 500 ms.
pub fn ms(n: usize) -> u32 {
    100 + (n * 7919 % 400) as u32
}

pub fn command(n: usize) -> Utf8Bytes {
    format!(r#"{{"t":"move","n":{n},"dir":"{}","ms":{}}}"#, script().moves()[n - 1], ms(n)).into()
}

pub async fn post<T: serde::de::DeserializeOwned>(
    api: &Api,
    path: &str,
    body: &impl serde::Serialize,
) -> Result<T> {
    Ok(Api::send(api.request("POST".parse()?, path).json(body)).await?.json().await?)
}

pub async fn create_games(server: &Server, count: usize) -> Result<Vec<Id>> {
    let (api, new) =
        (server.api()?, NewGame { seed: script().setup().seed(), ..NewGame::default() });
    let games = stream::iter(0..count).map(|_| api.create(&new)).buffered(32);
    Ok(games.map_ok(|game| game.id).try_collect().await?)
}

pub struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    /// `path` is what lies between `/api/` and `/live`.
    pub async fn open(server: &Url, path: &str) -> Result<Socket> {
        let url = format!("ws://{}/api/{path}/live", server.authority());
        let config = WebSocketConfig::default().read_buffer_size(4096);
        Ok(Socket(connect_async_with_config(url, Some(config), true).await?.0))
    }

    /// Returns once the join is answered. The peers answer it too.
    pub async fn join(server: &Url, id: Id, plays: bool) -> Result<Socket> {
        let mut socket = Socket::open(server, &format!("games/{id}")).await?;
        let join = if plays {
            json!({"t": "join", "key": key(), "client": "load"})
        } else {
            json!({"t": "join"})
        };
        socket.send([join.to_string().into()]).await?;
        socket.next().await?;
        Ok(socket)
    }

    pub async fn join_all(
        all: impl Iterator<Item = (&Url, Id)>,
        plays: bool,
    ) -> Result<Vec<Socket>> {
        stream::iter(all)
            .map(|(server, id)| Socket::join(server, id, plays))
            .buffered(32)
            .try_collect()
            .await
    }

    /// In one write.
    pub async fn send(&mut self, texts: impl IntoIterator<Item = Utf8Bytes>) -> Result<()> {
        for text in texts {
            self.0.feed(Message::Text(text)).await?;
        }
        Ok(self.0.flush().await?)
    }

    pub async fn next(&mut self) -> Result<Utf8Bytes> {
        loop {
            if let Message::Text(text) =
                self.0.next().await.context("a connection was dropped")??
            {
                return Ok(text);
            }
        }
    }

    /// Reads up to the message of this kind for command `n`, and returns it.
    pub async fn reach(&mut self, kind: &str, n: usize) -> Result<Utf8Bytes> {
        let start = format!(r#"{{"t":"{kind}","n":{n}"#);
        loop {
            let text = self.next().await?;
            if text.strip_prefix(&start).is_some_and(|rest| rest.starts_with([',', '}'])) {
                return Ok(text);
            }
            if text.starts_with(r#"{"t":"error"#) {
                bail!("the server said {text}");
            }
        }
    }
}

/// Each player sends `window` moves, waits until they are saved, and so on, up to `moves`.
/// Returns the saved moves a second.
pub async fn play_flat_out(players: Vec<Socket>, moves: usize, window: usize) -> Result<f64> {
    let (started, total) = (Instant::now(), players.len() * moves);
    let play = |mut player: Socket| async move {
        for first in (1..=moves).step_by(window) {
            let last = moves.min(first + window - 1);
            player.send((first..=last).map(command)).await?;
            player.reach("saved", last).await?;
        }
        anyhow::Ok(())
    };
    try_join_all(players.into_iter().map(|player| tokio::spawn(play(player))))
        .await?
        .into_iter()
        .collect::<Result<()>>()?;
    Ok(total as f64 / started.elapsed().as_secs_f64())
}

/// Each player makes five moves a second. The watchers are in the players' order, as many for each.
/// Returns the p50 and p99 of the milliseconds from a move to a watcher; any lost frame is an error.
pub async fn play_paced(
    players: Vec<Socket>,
    watchers: Vec<Socket>,
    seconds: usize,
) -> Result<(f64, f64)> {
    const GAP: Duration = Duration::from_millis(200);
    let (moves, games, each) = (5 * seconds, players.len() as u32, watchers.len() / players.len());
    let (started, mut watchers, mut tasks) =
        (Instant::now() + GAP, watchers.into_iter(), Vec::new());
    for (mut player, index) in players.into_iter().zip(0..) {
        // Delays count from when a move was due, so a stall cannot hide by delaying the next move.
        let due = move |n: usize| started + GAP * index / games + GAP * (n as u32 - 1);
        for mut watcher in watchers.by_ref().take(each) {
            tasks.push(tokio::spawn(async move {
                let mut delays = Vec::with_capacity(moves);
                for n in 1..=moves {
                    let frame = tokio::time::timeout(GAP * 100, watcher.reach("frame", n)).await;
                    frame.context("a frame was lost")??;
                    delays.push(due(n).elapsed().as_secs_f64() * 1000.0);
                }
                anyhow::Ok(delays)
            }));
        }
        tasks.push(tokio::spawn(async move {
            for n in 1..=moves {
                sleep_until(due(n).into()).await;
                player.send([command(n)]).await?;
                player.reach("frame", n).await?;
            }
            player.reach("saved", moves).await.map(|_| Vec::new())
        }));
    }
    let mut delays = try_join_all(tasks).await?.into_iter().collect::<Result<Vec<_>>>()?.concat();
    delays.sort_by(f64::total_cmp);
    Ok((delays[delays.len() / 2], delays[delays.len() * 99 / 100]))
}

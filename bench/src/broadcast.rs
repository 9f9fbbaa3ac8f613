//! Sending frames to watchers: beside Bun and `ws`, and to a crowd.

use std::{iter::repeat_n, process::Command, time::Instant};

use anyhow::Result;
use tilefold_protocol::Id;
use tokio_tungstenite::tungstenite::Utf8Bytes;

use crate::{
    load::{Socket, command, create_games, play_paced},
    median,
    process::{Server, peers, scratch},
    row, table,
};

const WATCHERS: usize = 1000;
const ROUNDS: usize = 41;

/// In each round, this many frames go out one at a time, and this many bursts of 16.
const SINGLES: usize = 30;
const BURSTS: usize = 12;
const FRAMES: usize = ROUNDS * (SINGLES + 16 * BURSTS);

/// One game on one server, with its watchers.
pub struct Stage {
    server: Server,
    player: Socket,
    watchers: Vec<Socket>,
    /// What the player sends: moves to Tilefold, and to a peer the frames that Tilefold made.
    texts: Vec<Utf8Bytes>,
    sent: usize,
    kib_before: f64,
}

impl Stage {
    async fn new(server: Server, id: Id, watchers: usize, texts: Vec<Utf8Bytes>) -> Result<Stage> {
        let player = Socket::join(&server.url, id, true).await?;
        let kib_before = server.kib()?;
        let watchers = Socket::join_all(repeat_n((&server.url, id), watchers), false).await?;
        Ok(Stage { server, player, watchers, texts, sent: 0, kib_before })
    }

    pub async fn tilefold(data: &std::path::Path, watchers: usize) -> Result<Stage> {
        let server = Server::tilefold(data, &[])?;
        let id = create_games(&server, 1).await?[0];
        Stage::new(server, id, watchers, (1..=FRAMES).map(command).collect()).await
    }

    pub fn kib_per_watcher(&self) -> Result<f64> {
        Ok((self.server.kib()? - self.kib_before) / self.watchers.len() as f64)
    }

    /// The server's CPU microseconds for each frame delivered. Each burst is read by every watcher
    /// before the next is sent, so no server can merge two.
    pub async fn publish(&mut self, bursts: usize, burst: usize) -> Result<f64> {
        let before = self.server.cpu_seconds()?;
        for _ in 0..bursts {
            self.player.send(self.texts[self.sent..][..burst].iter().cloned()).await?;
            self.sent += burst;
            for socket in self.watchers.iter_mut().chain([&mut self.player]) {
                socket.reach("frame", self.sent).await?;
            }
        }
        Ok((self.server.cpu_seconds()? - before) * 1e6
            / (bursts * burst * self.watchers.len()) as f64)
    }
}

pub async fn beside_peers() -> Result<()> {
    let (first, second) = (scratch()?, scratch()?);
    let (mut rehearsal, mut frames) = (Stage::tilefold(first.path(), 0).await?, Vec::new());
    for n in 1..=FRAMES {
        rehearsal.player.send([command(n)]).await?;
        frames.push(rehearsal.player.reach("frame", n).await?);
    }
    drop(rehearsal);
    let mut stages = vec![("Tilefold", Stage::tilefold(second.path(), WATCHERS).await?)];
    for (name, runtime, file) in
        [("Bun", peers().join("node_modules/.bin/bun"), "bun.js"), ("ws", "node".into(), "ws.js")]
    {
        let server = Server::start(Command::new(runtime).arg(peers().join(file)))?;
        stages.push((name, Stage::new(server, Id::random(), WATCHERS, frames.clone()).await?));
    }
    let idle =
        stages.iter().map(|(_, stage)| stage.kib_per_watcher()).collect::<Result<Vec<_>>>()?;
    // They take turns, so that a noisy moment falls on all alike.
    let mut costs = vec![(Vec::new(), Vec::new()); stages.len()];
    for _ in 0..ROUNDS {
        for ((_, stage), (singly, in_bursts)) in stages.iter_mut().zip(&mut costs) {
            singly.push(stage.publish(SINGLES, 1).await?);
            in_bursts.push(stage.publish(BURSTS, 16).await?);
        }
    }
    println!(
        "\nThe mean frame is {} bytes.",
        frames.iter().map(|frame| frame.len()).sum::<usize>() / FRAMES
    );
    table(
        "Server | CPU µs a frame, one at a time | In bursts of 16 | KiB a watcher, idle | After traffic",
    );
    for (((name, stage), (singly, in_bursts)), idle) in stages.iter().zip(costs).zip(idle) {
        let (singly, in_bursts, busy) =
            (median(singly), median(in_bursts), stage.kib_per_watcher()?);
        row(format_args!("{name} | {singly:.2} | {in_bursts:.2} | {idle:.1} | {busy:.1}"));
    }
    Ok(())
}

pub async fn crowd() -> Result<()> {
    let folder = scratch()?;
    let server = Server::tilefold(folder.path(), &[])?;
    let games = create_games(&server, 1000).await?;
    let seats =
        |each| games.iter().flat_map(move |&id| repeat_n(id, each)).map(|id| (&server.url, id));
    let (players, watchers) =
        (Socket::join_all(seats(1), true).await?, Socket::join_all(seats(10), false).await?);
    let (started, before) = (Instant::now(), server.cpu_seconds()?);
    let (p50, p99) = play_paced(players, watchers, 60).await?;
    let cores = (server.cpu_seconds()? - before) / started.elapsed().as_secs_f64();
    table(
        "Load, held for 60 s with no frame lost | Move to watcher, p50 | p99 | Server's cores | Memory",
    );
    let mib = server.kib()? / 1024.0;
    row(format_args!(
        "10,000 watchers, 1,000 games, 5 moves a second each | {p50:.1} ms | {p99:.1} ms | {cores:.2} | {mib:.0} MiB"
    ));
    Ok(())
}

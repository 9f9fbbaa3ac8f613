//! Ten times the games, the moves and the watchers.

use std::{path::Path, time::Instant};

use anyhow::Result;
use tilefold_protocol::{Id, Origin};
use tilefold_rules::Game;
use tilefold_store::{AutoBackups, Sled, Store, StoredGame};

use crate::{
    broadcast::Stage,
    fold::random_game,
    load::{ms, script},
    process::{Server, key, scratch, tilefold, timed},
    row, table,
};

/// Stores `count` copies of a game, and returns one's id.
pub async fn fill(folder: &Path, game: Game, count: usize) -> Result<Id> {
    let times = (0..game.ply()).map(|n| Some(ms(n))).collect();
    let (store, mut stored) = (
        Sled::open(folder, AutoBackups::default())?,
        StoredGame::new(Id::random(), key().owner(), Origin::Standard, game, times),
    );
    for first in (0..count).step_by(1000) {
        let copy = |_| {
            stored.id = Id::random();
            stored.write_whole()
        };
        store.commit((first..count.min(first + 1000)).map(copy).map(Into::into).collect()).await?;
    }
    Ok(stored.id)
}

pub fn thousand_moves() -> Result<Game> {
    Ok(Game::new(script().setup().clone(), script().moves()[..1000].to_vec())?)
}

async fn millis<T>(work: impl Future<Output = tilefold_client::Result<T>>) -> Result<f64> {
    let started = Instant::now();
    work.await?;
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

pub async fn run() -> Result<()> {
    table("Games of 1,000 moves, all one player's | Start | Memory | `check`");
    for games in [10_000, 100_000] {
        let folder = scratch()?;
        fill(folder.path(), thousand_moves()?, games).await?;
        // sled reads what the last run wrote when it next starts, so that start is not counted.
        drop(Sled::open(folder.path(), AutoBackups::default())?);
        let started = Instant::now();
        let server = Server::tilefold(folder.path(), &[])?;
        let start = started.elapsed().as_millis();
        let mib = server.kib()? / 1024.0;
        drop(server);
        // That was a kill, and the start after one has its own benchmark.
        drop(Sled::open(folder.path(), AutoBackups::default())?);
        let (seconds, cpu) = timed(tilefold(folder.path())?.arg("check"))?;
        row(format_args!(
            "{games} | {start} ms | {mib:.0} MiB | {seconds:.1} s on {:.1} cores",
            cpu / seconds
        ));
    }

    table("Moves in one 8x8 game | Load and fold | Seek | Memory");
    for moves in [100_000, 1_000_000] {
        let folder = scratch()?;
        let id = fill(folder.path(), random_game("8x8".parse()?, 1, moves), 1).await?;
        let server = Server::tilefold(folder.path(), &[])?;
        let (api, before, seek) = (
            server.api()?,
            server.kib()?,
            format!("api/games/{id}/frames?from={}&count=17", moves - 100),
        );
        let (load, seek) =
            (millis(api.game(id)).await?, millis(api.get::<serde_json::Value>(&seek)).await?);
        row(format_args!(
            "{moves} | {load:.0} ms | {seek:.1} ms | {:.1} MiB",
            (server.kib()? - before) / 1024.0
        ));
    }

    table("Watchers of one game | CPU µs a frame | KiB a watcher");
    for watchers in [1000, 10_000] {
        let folder = scratch()?;
        let mut stage = Stage::tilefold(folder.path(), watchers).await?;
        let cost = stage.publish(500_000 / watchers, 1).await?;
        row(format_args!("{watchers} | {cost:.1} | {:.1}", stage.kib_per_watcher()?));
    }
    Ok(())
}

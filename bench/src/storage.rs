//! How fast moves are saved, and how much disk they take.

use std::{env, fs::File, io::Write, iter::repeat_n, time::Instant};

use anyhow::{Context, Result};

use crate::{
    load::{Socket, create_games, play_flat_out, play_paced},
    process::{Server, scratch},
    row, table,
};

/// Players for new games, spread over the servers.
async fn players(servers: &[Server], count: usize) -> Result<Vec<Socket>> {
    let games = create_games(&servers[0], count).await?;
    Socket::join_all(servers.iter().map(|server| &server.url).cycle().zip(games), true).await
}

pub async fn saves() -> Result<()> {
    const SYNCS: u32 = 2000;
    let folder = scratch()?;
    let (mut log, started) = (File::create(folder.path().join("log"))?, Instant::now());
    for _ in 0..SYNCS {
        log.write_all(b"L")?;
        log.sync_data()?;
    }
    let alone = f64::from(SYNCS) / started.elapsed().as_secs_f64();
    table("Saving | Moves a second | Times a sync for each move");
    row(format_args!("A bare file, with a sync for each move | {alone:.0} | 1"));
    let server = [Server::tilefold(&folder.path().join("data"), &[])?];
    for (moves, window) in [(100, 1), (1024, 16), (2000, 500)] {
        let rate = play_flat_out(players(&server, 1000).await?, moves, window).await?;
        row(format_args!(
            "1,000 games, each with {window} unsaved at a time | {rate:.0} | {:.0}",
            rate / alone
        ));
    }
    Ok(())
}

pub async fn disk() -> Result<()> {
    const MOVES: usize = 1_000_000;
    table("1,000,000 moves with times, each saved before the next | Bytes a move in the store");
    for games in [100, 1000] {
        let folder = scratch()?;
        let server = [Server::tilefold(folder.path(), &[])?];
        play_flat_out(players(&server, games).await?, MOVES / games, 1).await?;
        let files = folder.path().join("games").read_dir()?;
        let bytes: Result<u64> = files.map(|file| Ok(file?.metadata()?.len())).sum();
        row(format_args!("{games} live games | {:.1}", bytes? as f64 / MOVES as f64));
    }
    Ok(())
}

pub async fn cluster() -> Result<()> {
    let url = env::var("BENCH_POSTGRES")
        .context("scripts/bench starts a database and sets BENCH_POSTGRES")?;
    table("Store | Saved moves a second, 1 unsaved | 16 unsaved | Move to watcher, p50 | p99");
    let postgres = ["--postgres", &url];
    for (name, count, args) in [
        ("sled", 1, &[][..]),
        ("PostgreSQL, 1 server", 1, &postgres),
        ("PostgreSQL, 3 servers", 3, &postgres),
    ] {
        let folder = scratch()?;
        let servers = (0..count)
            .map(|_| Server::tilefold(folder.path(), args))
            .collect::<Result<Vec<_>>>()?;
        let singly = play_flat_out(players(&servers, 1000).await?, 50, 1).await?;
        let in_sixteens = play_flat_out(players(&servers, 1000).await?, 512, 16).await?;

        // A game's six watchers are spread over all servers.
        let games = create_games(&servers[0], 200).await?;
        let urls = || servers.iter().map(|server| &server.url).cycle();
        let players = Socket::join_all(urls().zip(games.iter().copied()), true).await?;
        let watchers =
            Socket::join_all(urls().zip(games.iter().flat_map(|&id| repeat_n(id, 6))), false)
                .await?;
        let (p50, p99) = play_paced(players, watchers, 10).await?;
        row(format_args!("{name} | {singly:.0} | {in_sixteens:.0} | {p50:.1} ms | {p99:.1} ms"));
    }
    Ok(())
}

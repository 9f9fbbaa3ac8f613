//! What automatic backups, and the checks at a start, cost with many games.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use tilefold_protocol::Id;
use tilefold_store::{AutoBackups, Sled, Store};

use crate::{
    process::{Server, scratch},
    row,
    scale::{fill, thousand_moves},
    table,
};

fn has_backup(folder: &Path) -> bool {
    folder.join("backups").read_dir().is_ok_and(|mut files| files.next().is_some())
}

/// Saves one game 100 times a second until `done`. Returns the p50, p99 and longest wait, in ms.
async fn save_until(store: &Sled, id: Id, done: impl Fn() -> bool) -> Result<[f64; 3]> {
    let mut game = store.load(id).await?.context("the game is gone")?.decode()?;
    let mut waits = Vec::new();
    while !done() {
        tokio::time::sleep(Duration::from_millis(10)).await;
        let started = Instant::now();
        store.commit(vec![game.write(999..1000, None).into()]).await?;
        waits.push(started.elapsed().as_secs_f64() * 1000.0);
        game.version += 1;
    }
    waits.sort_by(f64::total_cmp);
    Ok([50, 99, 100].map(|percent| waits[(waits.len() - 1) * percent / 100]))
}

async fn millis<T>(work: impl Future<Output = Result<T>>) -> Result<(T, u128)> {
    let started = Instant::now();
    Ok((work.await?, started.elapsed().as_millis()))
}

pub async fn run() -> Result<()> {
    let folder = scratch()?;
    let folder = folder.path();
    let id = fill(folder, thousand_moves()?, 100_000).await?;
    std::fs::remove_dir_all(folder.join("backups"))?;

    let store = Arc::new(Sled::open(folder, AutoBackups::Every(Duration::ZERO))?);
    let started = Instant::now();
    let quiet = save_until(&store, id, || started.elapsed().as_secs() >= 5).await?;
    let maintained = store.clone();
    let backing_up = tokio::spawn(async move { maintained.keep_backing_up().await });
    let (busy, full) = millis(save_until(&store, id, || has_backup(folder))).await?;
    backing_up.abort();
    table("A save, with 100,000 games | p50 | p99 | Longest");
    for (name, [p50, p99, longest]) in [("Alone", quiet), ("During a full backup", busy)] {
        row(format_args!("{name} | {p50:.2} ms | {p99:.2} ms | {longest:.1} ms"));
    }

    let ((), stop) = millis(async {
        store.close().await;
        Ok(())
    })
    .await?;
    let start = async || millis(async { Server::tilefold(folder, &[]) }).await.map(|(_, ms)| ms);
    // Dropping a server kills it.
    let (clean, crashed) = (start().await?, start().await?);
    drop(Sled::open(folder, AutoBackups::default())?);
    std::fs::write(folder.join("games/db"), "")?;
    let repair = start().await?;
    table("With 100,000 games | Takes");
    for (name, ms) in [
        ("A full backup, in play", full),
        ("A stop, with a backup of what changed", stop),
        ("A start after a clean stop", clean),
        ("A start after a crash", crashed),
        ("A start that rebuilds the database", repair),
    ] {
        row(format_args!("{name} | {:.2} s", ms as f64 / 1000.0));
    }
    Ok(())
}

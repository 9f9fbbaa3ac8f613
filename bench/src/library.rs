//! A large library beside a small one.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::Result;
use futures_util::future::try_join_all;
use rand_pcg::{Pcg64, rand_core::Rng};
use tempfile::TempDir;
use tilefold_client::Api;
use tilefold_protocol::{Id, Origin};
use tilefold_rules::Game;
use tilefold_store::{AutoBackups, Sled, Store, StoredGame, seal};

use crate::{
    load::{Socket, command, create_games, ms, play_flat_out, script},
    median,
    process::{Server, key, scratch, tilefold, timed},
    row, table,
};

const ORDERS: [&str; 6] = ["newest", "oldest", "added", "score", "top", "moves"];

/// A data folder whose local key has so many games, of all lengths, ages and origins.
async fn folder_of(games: usize) -> Result<TempDir> {
    let folder = scratch()?;
    fs::write(folder.path().join("key"), key().reveal())?;
    let of_length = |moves: usize| {
        let game = Game::new(script().setup().clone(), script().moves()[..moves].to_vec())?;
        let times = (0..moves).map(|n| Some(ms(n))).collect();
        let stored = StoredGame::new(Id::random(), key().owner(), Origin::Standard, game, times);
        anyhow::Ok((stored.write_whole(), stored.head))
    };
    let models = (1..=200).map(|n| of_length(n * 5)).collect::<Result<Vec<_>>>()?;
    let (store, mut dice) = (Sled::open(folder.path(), AutoBackups::Off)?, Pcg64::new(1, 0));
    for first in (0..games).step_by(1000) {
        let copy = |_| {
            let (mut write, mut head) = models[dice.next_u32() as usize % models.len()].clone();
            head.played_at = 1_600_000_000_000 + i64::from(dice.next_u32()) * 40;
            head.origin = [Origin::Imported, Origin::Fork]
                .get(dice.next_u32() as usize % 10)
                .map_or(Origin::Standard, |&origin| origin);
            write.id = Id::random();
            write.head = seal(&head);
            write
        };
        store.commit((first..games.min(first + 1000)).map(copy).map(Into::into).collect()).await?;
    }
    drop(store);
    // sled reads what the last run wrote when it next starts, so that start is not counted.
    drop(Sled::open(folder.path(), AutoBackups::Off)?);
    Ok(folder)
}

fn serve(folder: &Path) -> Result<Server> {
    Server::tilefold(folder, &["--no-auto-backups"])
}

async fn fetch(api: &Api, path: &str) -> Result<()> {
    Api::send(api.request("GET".parse()?, path)).await?.bytes().await?;
    Ok(())
}

/// The milliseconds that work took, and those of CPU.
type Cost = (f64, f64);

async fn cost(server: &Server, api: &Api, path: &str) -> Result<Cost> {
    let (started, cpu) = (Instant::now(), server.cpu_seconds()?);
    fetch(api, path).await?;
    Ok((started.elapsed().as_secs_f64() * 1000.0, (server.cpu_seconds()? - cpu) * 1000.0))
}

fn page(order: &str, offset: usize) -> String {
    format!("api/games?played=true&limit=24&sort={order}&offset={offset}")
}

/// The medians of the two sides.
fn compare(what: &str, costs: [Vec<Cost>; 2]) {
    let [small, large] = costs.each_ref().map(|side| median(side.iter().map(|it| it.0).collect()));
    let [less, more] = costs.each_ref().map(|side| median(side.iter().map(|it| it.1).collect()));
    row(format_args!(
        "{what} | {small:.2} ms | {large:.2} ms | {:.2} | {:.2}",
        large / small,
        more / less
    ));
}

/// The first page after a start, and the MiB before it, after it, and after twenty at once.
async fn start(server: &Server) -> Result<(Cost, [f64; 3])> {
    let (api, before) = (server.api()?, server.kib()?);
    let first = cost(server, &api, &page("newest", 0)).await?;
    let indexed = server.kib()?;
    let both = async |path: String| tokio::try_join!(fetch(&api, &path), fetch(&api, "api/stats"));
    try_join_all(ORDERS.iter().cycle().take(20).map(|order| both(page(order, 0)))).await?;
    Ok((first, [before, indexed, server.kib()?].map(|kib| kib / 1024.0)))
}

/// The two take turns, so that both meet the same machine. Each request follows a saved move, so
/// that none finds the library as the last left it.
async fn pages(servers: &[Server; 2], sizes: [usize; 2]) -> Result<()> {
    const ROUNDS: usize = 41;
    let apis = [servers[0].api()?, servers[1].api()?];
    let mut players = Vec::new();
    for server in servers {
        players.push(Socket::join(&server.url, create_games(server, 1).await?[0], true).await?);
    }
    let mut moves = 0;
    let mut measure = async |what: &str, path: &dyn Fn(usize, usize) -> String| {
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..ROUNDS {
            moves += 1;
            for side in 0..2 {
                players[side].send([command(moves)]).await?;
                players[side].reach("saved", moves).await?;
                times[side]
                    .push(cost(&servers[side], &apis[side], &path(sizes[side], round)).await?);
            }
        }
        compare(what, times);
        anyhow::Ok(())
    };
    for order in ORDERS {
        measure(&format!("The first page by `{order}`"), &|_, _| page(order, 0)).await?;
    }
    let anywhere =
        |games: usize, round: usize| page(ORDERS[round % 6], games * round / (ROUNDS + 2));
    measure("A page anywhere, in any order", &anywhere).await?;
    measure("A page of forks", &|_, _| page("score", 24) + "&origin=fork").await?;
    measure("Statistics", &|_, _| "api/stats".into()).await
}

/// The server's CPU µs for each saved move, with its library read once a second, or never.
async fn saved_move(folder: &Path, is_read: bool) -> Result<f64> {
    const PLAYERS: usize = 100;
    const MOVES: usize = 300;
    let server = serve(folder)?;
    let (api, path) = (server.api()?, page("score", 0));
    let read = async || if is_read { fetch(&api, &path).await } else { Ok(()) };
    read().await?;
    let games = create_games(&server, PLAYERS).await?;
    let players = Socket::join_all(games.into_iter().map(|id| (&server.url, id)), true).await?;
    read().await?;
    let before = server.cpu_seconds()?;
    let keep_reading = async {
        loop {
            tokio::time::sleep(Duration::from_secs(1)).await;
            read().await?;
        }
    };
    tokio::select! {
        played = play_flat_out(players, MOVES, 1) => played?,
        failed = keep_reading => return failed,
    };
    Ok((server.cpu_seconds()? - before) * 1e6 / (PLAYERS * MOVES) as f64)
}

pub async fn run() -> Result<()> {
    table("Work | 1,000 games | 100,000 games | Ratio | Ratio of CPU");
    let sizes = [1000, 100_000];
    let folders = [folder_of(sizes[0]).await?, folder_of(sizes[1]).await?];
    let servers = [serve(folders[0].path())?, serve(folders[1].path())?];
    let starts = [start(&servers[0]).await?, start(&servers[1]).await?];
    compare("The first page after a start, which makes the index", starts.map(|it| vec![it.0]));
    pages(&servers, sizes).await?;
    drop(servers);

    table(
        "Games | Memory at the start | After the first page | After twenty pages and statistics at once",
    );
    for (games, (_, [before, indexed, after])) in sizes.into_iter().zip(starts) {
        row(format_args!("{games} | {before:.0} MiB | {indexed:.0} MiB | {after:.0} MiB"));
    }

    table("With 100,000 games | The library is never read | It is read every second | Ratio");
    let mut costs = [Vec::new(), Vec::new()];
    for side in [0, 1].repeat(11) {
        costs[side].push(saved_move(folders[1].path(), side == 1).await?);
    }
    let [alone, read] = costs.map(median);
    row(format_args!(
        "Server CPU for a saved move | {alone:.1} µs | {read:.1} µs | {:.2}",
        read / alone
    ));

    table("Work | 5,000 games | 50,000 games | Ratio | Ratio of CPU");
    let folders = [folder_of(5000).await?, folder_of(50_000).await?];
    let mut costs = [Vec::new(), Vec::new()];
    for side in [0, 1].repeat(3) {
        let (time, cpu) =
            timed(tilefold(folders[side].path())?.args(["list", "--no-auto-backups"]))?;
        costs[side].push((time * 1000.0, cpu * 1000.0));
    }
    compare("`tilefold list`", costs);
    Ok(())
}

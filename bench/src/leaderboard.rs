//! A leaderboard of 100,000 players beside one of 1,000.

use std::time::{Instant, SystemTime};

use anyhow::{Result, ensure};
use rand_pcg::{Pcg64, rand_core::Rng};
use tempfile::TempDir;
use tilefold_client::Api;
use tilefold_protocol::{Id, LeaderboardPeriod, LeaderboardQuery, Measure, Origin, Owner, Page};
use tilefold_rules::Game;
use tilefold_service::RankedGame;
use tilefold_store::{AutoBackups, Parent, Place, Sled, Store, StoredGame, Update, seal};

use crate::{
    load::{ms, script},
    median,
    process::{Server, key, scratch},
    row, table,
};

const PLAYERS: [usize; 2] = [1000, 100_000];
const REQUESTS: usize = 200;

/// A data folder in which each of so many players has just given up a ranked game, of up to 1,200 moves.
async fn folder_of(players: usize) -> Result<TempDir> {
    let of_length = |moves: usize| {
        let game = Game::new(script().setup().clone(), script().moves()[..moves].to_vec())?;
        let times = (0..moves).map(|n| Some(ms(n + moves))).collect();
        let stored = StoredGame::new(Id::random(), key().owner(), Origin::ChosenSeed, game, times);
        anyhow::Ok((stored.write_whole(), stored.head))
    };
    let models = (300..=1200).map(of_length).collect::<Result<Vec<_>>>()?;
    let (folder, mut dice) = (scratch()?, Pcg64::new(1, 0));
    let store = Sled::open(folder.path(), AutoBackups::Off)?;
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_millis() as i64;
    for first in (0..players).step_by(1000) {
        let game_of = |player: usize| {
            let (mut write, mut head) = models[dice.next_u32() as usize % models.len()].clone();
            head.played_at = now - head.summary.time as i64;
            (write.id, write.head) = (Id::random(), seal(&head));
            if player > 0 {
                write.owner = Owner::keyless(&write.owner, &player.to_le_bytes());
            }
            let ranked = RankedGame { game: write.id, is_given_up: true };
            let mut update = Update::from(write);
            update.set(&Place::only(Parent::Game(ranked.game)), Some(&ranked));
            update
        };
        store.commit((first..players.min(first + 1000)).map(game_of).collect()).await?;
    }
    Ok(folder)
}

/// The milliseconds that a page takes, with the key's own row.
async fn read(api: &Api, query: LeaderboardQuery, offset: usize) -> Result<f64> {
    let started = Instant::now();
    let board = api.leaderboard(query, Page { offset, limit: None }).await?;
    ensure!(query.by != Measure::Score || board.rows.iter().any(|row| row.mine), "no row is mine");
    Ok(started.elapsed().as_secs_f64() * 1000.0)
}

pub async fn run() -> Result<()> {
    let (mut servers, mut firsts) = (Vec::new(), Vec::new());
    for players in PLAYERS {
        let folder = folder_of(players).await?;
        let serve = || Server::tilefold(folder.path(), &["--no-auto-backups"]);
        // A server in use folds each game as it ends, and stores its times. Here one request does all.
        let filling = serve()?;
        while read(&filling.api()?, LeaderboardQuery::default(), 0).await.is_err_and(is_slow) {}
        drop(filling);
        // That was a kill, and the start after one has its own benchmark.
        drop(Sled::open(folder.path(), AutoBackups::Off)?);
        let server = serve()?;
        let api = server.api()?;
        firsts.push(read(&api, LeaderboardQuery::default(), 0).await?);
        for by in [Measure::Score].into_iter().chain((9..=11).map(Measure::TimeTo)) {
            for period in
                [LeaderboardPeriod::All, LeaderboardPeriod::Month, LeaderboardPeriod::Week]
            {
                read(&api, LeaderboardQuery { by, period, ..Default::default() }, 0).await?;
            }
        }
        servers.push((api, server, folder));
    }

    // The two take turns, so that both meet the same load on the machine.
    let (mut times, mut dice) = ([Vec::new(), Vec::new()], Pcg64::new(2, 0));
    for _ in 0..REQUESTS {
        for (i, (api, ..)) in servers.iter().enumerate() {
            let offset = dice.next_u32() as usize % (PLAYERS[i] - 100);
            times[i].push(read(api, LeaderboardQuery::default(), offset).await?);
        }
    }
    let pages = times.map(median);
    let mibs = [servers[0].1.kib()? / 1024.0, servers[1].1.kib()? / 1024.0];
    table(
        "Ranked players | First request after a start | Any page, and my rank | Memory, with 12 leaderboards",
    );
    for i in 0..2 {
        let (players, first, page, mib) = (PLAYERS[i], firsts[i], pages[i], mibs[i]);
        row(format_args!("{players} | {first:.0} ms | {page:.2} ms | {mib:.0} MiB"));
    }
    row(format_args!(
        "Larger to smaller | | {:.2}× | +{:.0} MiB",
        pages[1] / pages[0],
        mibs[1] - mibs[0]
    ));
    Ok(())
}

/// Whether a request gave up waiting.
fn is_slow(why: anyhow::Error) -> bool {
    why.chain().any(|cause| cause.to_string().contains("timed out"))
}

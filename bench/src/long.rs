//! What the longest game costs the other players, and the memory that such games leave behind.

use std::{env, time::Duration};

use anyhow::{Context, Result};
use futures_util::future::try_join_all;
use rand_pcg::{Pcg64, rand_core::Rng};
use serde_json::{Value, json};
use tilefold_client::Api;
use tilefold_protocol::Id;
use tilefold_replay::{Replay, tfold};
use tilefold_rules::{Dir, Game, MAX_MOVES, Setup, Size};
use tokio::time::sleep;

use crate::{
    bystanders::{self, Delays, TURNS, median_of},
    fold::random_game,
    load::{Socket, ms},
    process::{Server, key, scratch},
    row, table,
};

/// As many of the longest games as the default bound on memory lets in.
const GAMES: usize = 8;

#[derive(Debug, Clone, Copy)]
enum Work {
    Quiet,
    Loaded,
    Scrubbed,
    TakenOver,
    Imported,
}

#[derive(Default)]
struct Tally {
    times: usize,
    /// By the server's own count.
    loads: u64,
    /// The p99 of each turn.
    delays: Vec<Delays>,
}

/// The long game, on the server whose players are timed.
struct Stage<'a> {
    server: &'a Server,
    /// Another server on the same database.
    rival: Option<&'a Server>,
    id: Id,
    moves: usize,
    /// A second long game.
    file: &'a [u8],
}

pub async fn run() -> Result<()> {
    let moves = env::var("BENCH_MOVES").map_or(Ok(MAX_MOVES), |moves| moves.parse())?;
    let url = env::var("BENCH_POSTGRES")
        .context("scripts/bench starts a database and sets BENCH_POSTGRES")?;
    let game = long_game("8x8".parse()?, moves);
    // An import would take files with the same start for copies of one game.
    let file = |start_score| {
        Game::new(Setup { start_score, ..game.setup().clone() }, game.moves().into())
            .map(|game| file_of(&game))
    };
    let files: Vec<_> = (0..GAMES as u64).map(file).collect::<Result<_, _>>()?;
    delays(&files, moves, &url).await?;
    memory(&files, moves).await
}

/// Random moves, of which a hundred are taken back whenever they lose.
fn long_game(size: Size, moves: usize) -> Game {
    let (mut game, mut dice) = (random_game(size, 1, moves), Pcg64::new(2, 0));
    while game.ply() < moves {
        if game.position().over {
            (0..100).for_each(|_| drop(game.undo()));
        }
        let _ = game.play(Dir::from_bits(dice.next_u32() as u8));
    }
    game
}

fn file_of(game: &Game) -> Vec<u8> {
    let ms = (0..game.ply()).map(|n| Some(ms(n))).collect();
    tfold::write(&Replay { ms, ..Replay::new(game.clone()) })
}

async fn delays(files: &[Vec<u8>], moves: usize, url: &str) -> Result<()> {
    use Work::*;
    table(&format!(
        "Store | A game of {moves} moves is | Times | Logs read | Others' frames, p99 | ÷ quiet | Their saves, p99 | ÷ quiet"
    ));
    // The game fills more than half of this, so it leaves memory as soon as nobody uses it.
    let mib = ((moves * 26) >> 20).to_string();
    let usual = ["--quota", "0", "--no-auto-backups", "--max-memory", &mib];
    for (store, more, works) in [
        ("sled", &[][..], [Quiet, Loaded, Scrubbed, Imported]),
        ("PostgreSQL", &["--postgres", url], [Quiet, Loaded, Scrubbed, TakenOver]),
    ] {
        let folder = scratch()?;
        let start = || Server::tilefold(folder.path(), &[&usual, more].concat());
        let (server, rival) = (start()?, (!more.is_empty()).then(start).transpose()?);
        let id = server.api()?.import(files[0].clone(), &Default::default()).await?.game.id;
        let stage = Stage { server: &server, rival: rival.as_ref(), id, moves, file: &files[1] };
        let mut results = works.map(|_| Tally::default());
        for _ in 0..TURNS {
            for (work, tally) in works.into_iter().zip(&mut results) {
                stage.turn(work, tally).await?;
            }
        }
        let quiet = median_of(&results[0].delays);
        for (work, Tally { times, loads, delays }) in works.into_iter().zip(&results) {
            let [frames, saves] = median_of(delays);
            let name = match work {
                Quiet => "Left alone",
                Loaded => "Loaded",
                Scrubbed => "Scrubbed",
                TakenOver => "Taken over",
                Imported => "Imported and deleted",
            };
            row(format_args!(
                "{store} | {name} | {times} | {loads} | {frames:.1} ms | {:.1} | {saves:.1} ms | {:.1}",
                frames / quiet[0],
                saves / quiet[1]
            ));
        }
    }
    Ok(())
}

impl Stage<'_> {
    /// Does `work` again and again while others play.
    async fn turn(&self, work: Work, tally: &mut Tally) -> Result<()> {
        let (url, api) = (&self.server.url, self.server.api()?);
        let _keeps_it_loaded = match work {
            Work::Scrubbed | Work::TakenOver => Some(Socket::join(url, self.id, false).await?),
            _ => None,
        };
        let loads = metric(&api, "loads_total").await?;
        let (times, delays) =
            bystanders::play(self.server, async || self.once(work, &api).await).await?;
        tally.times += if matches!(work, Work::Quiet) { 0 } else { times };
        tally.loads += metric(&api, "loads_total").await? - loads;
        tally.delays.push(delays);
        Ok(())
    }

    async fn once(&self, work: Work, api: &Api) -> Result<()> {
        // Time for the server's next round of housekeeping.
        let mut pause = Duration::from_millis(300);
        match work {
            Work::Quiet => {}
            Work::Loaded => drop(api.game(self.id).await?),
            Work::Scrubbed => {
                scrub(api, self.id, self.moves).await?;
                pause = Duration::from_millis(100);
            }
            Work::TakenOver => self.take_over(self.rival.context("there is no rival")?).await?,
            Work::Imported => {
                let path = format!(
                    "api/games/{}",
                    api.import(self.file.to_vec(), &Default::default()).await?.game.id
                );
                Api::send(api.request("DELETE".parse()?, &path)).await?;
            }
        }
        sleep(pause).await;
        Ok(())
    }

    /// The old player never pauses, so its server has a write refused, and reads the game again.
    async fn take_over(&self, rival: &Server) -> Result<()> {
        let mut old = Socket::open(&self.server.url, &format!("games/{}", self.id)).await?;
        old.send([json!({"t": "join", "key": key(), "client": "old"}).to_string().into()]).await?;
        let state: Value = serde_json::from_str(&old.next().await?)?;
        let last = state["n"].as_u64().with_context(|| format!("the server said {state}"))?;
        let plays = async {
            for n in last as usize + 1.. {
                let command = json!({"t": if n % 2 == 1 { "undo" } else { "redo" }, "n": n});
                old.send([command.to_string().into()]).await?;
                if old.reach("saved", n).await.is_err() {
                    break;
                }
            }
            Ok(())
        };
        tokio::try_join!(plays, Socket::join(&rival.url, self.id, true)).map(drop)
    }
}

/// What a page asks for when it opens a replay, and jumps to near its end.
async fn scrub(api: &Api, id: Id, moves: usize) -> Result<()> {
    for part in ["timeline", "storyboard", &format!("frames?from={}&count=17", moves - 1000)] {
        let request = api.request("GET".parse()?, &format!("api/games/{id}/{part}"));
        Api::send(request).await?.bytes().await?;
    }
    Ok(())
}

async fn metric(api: &Api, name: &str) -> Result<u64> {
    let all = Api::send(api.request("GET".parse()?, "metrics")).await?.text().await?;
    let value = all.lines().find_map(|line| line.strip_prefix(&format!("tilefold_{name} ")));
    Ok(value.with_context(|| format!("there is no metric {name}"))?.parse()?)
}

async fn memory(files: &[Vec<u8>], moves: usize) -> Result<()> {
    let folder = scratch()?;
    let server = Server::tilefold(folder.path(), &["--quota", "0"])?;
    let (api, mib) = (server.api()?, || server.kib().map(|kib| kib / 1024.0));
    let (start, mut ids) = (mib()?, Vec::new());
    for file in files {
        ids.push(api.import(file.clone(), &Default::default()).await?.game.id);
    }
    let study = async |&id: &Id| {
        let watcher = Socket::join(&server.url, id, false).await?;
        scrub(&api, id, moves).await?;
        anyhow::Ok(watcher)
    };
    let watchers = try_join_all(ids.iter().map(study)).await?;
    for &id in &ids {
        api.export(id, "tfold").await?;
    }
    let loaded = mib()?;
    drop(watchers);
    while metric(&api, "games").await? > 0 {
        sleep(Duration::from_millis(200)).await;
    }
    sleep(Duration::from_secs(5)).await;
    let after = mib()?;
    table(
        "Imported, scrubbed and exported | At the start | All loaded | All gone | More than at the start",
    );
    row(format_args!(
        "{GAMES} games of {moves} moves | {start:.1} MiB | {loaded:.0} MiB | {after:.0} MiB | {:.0} MiB",
        after - start
    ));
    Ok(())
}

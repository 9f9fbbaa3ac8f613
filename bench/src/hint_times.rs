//! How long a player waits for a hint, from a server that has solved no table yet, and what the
//! solving costs the other players.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::Value;
use tilefold_protocol::NewAdvice;
use tilefold_rules::Rules;
use tokio::time::sleep;

use crate::{
    bystanders::{self, TURNS, median_of},
    load::{bot_game, post},
    median,
    process::{Server, scratch},
    row, table,
};

/// So many boards are spread over each game, and as many again are its last, where it is in danger.
const BOARDS: usize = 100;

pub async fn run() -> Result<()> {
    hints().await?;
    beside_solving().await
}

async fn hints() -> Result<()> {
    table("Board | Hints | Still solving | Median | Slowest");
    for size in ["4x4", "3x3", "3x4", "5x5"] {
        let (size, data) = (size.parse()?, scratch()?);
        let game = bot_game(size, 1, 2);
        let server = Server::tilefold(data.path(), &[])?;
        let (api, end) = (server.api()?, game.ply());
        let spread = (0..BOARDS).map(|n| n * end / BOARDS);
        let (mut millis, mut solving) = (Vec::new(), 0);
        for ply in spread.chain(end.saturating_sub(BOARDS)..end) {
            let cells = game.position_at(ply).cells.to_string();
            let position =
                NewAdvice { cells, size: Some(size), rules: Rules::Classic, held: vec![] };
            let started = Instant::now();
            let hint: Value = post(&api, "api/advice", &position).await?;
            millis.push(started.elapsed().as_secs_f64() * 1000.0);
            solving += usize::from(hint["solving"] == true);
        }
        let (count, slowest) = (millis.len(), millis.iter().copied().fold(0.0, f64::max));
        let median = median(millis);
        row(format_args!("{size} | {count} | {solving} | {median:.0} ms | {slowest:.0} ms"));
    }
    Ok(())
}

/// The 3x3 table takes longer than a turn. Only stopping its server stops it, so each turn has its own.
async fn beside_solving() -> Result<()> {
    let position = NewAdvice {
        cells: "110000000".into(),
        size: Some("3x3".parse()?),
        rules: Rules::Classic,
        held: vec![],
    };
    let mut delays = [Vec::new(), Vec::new()];
    for _ in 0..TURNS {
        let data = scratch()?;
        let server = Server::tilefold(data.path(), &["--no-auto-backups"])?;
        let api = server.api()?;
        for (solves, delays) in [false, true].into_iter().zip(&mut delays) {
            let ask = async || {
                if solves {
                    let hint: Value = post(&api, "api/advice", &position).await?;
                    ensure!(hint["solving"] == true, "the table was solved before the turn ended");
                }
                sleep(Duration::from_millis(500)).await;
                Ok(())
            };
            delays.push(bystanders::play(&server, ask).await?.1);
        }
    }
    table("The coach is | Others' frames, p99 | ÷ quiet | Their saves, p99 | ÷ quiet");
    let [quiet, busy] = delays.map(|delays| median_of(&delays));
    for (name, [frames, saves]) in [("Idle", quiet), ("Solving", busy)] {
        let (frames_ratio, saves_ratio) = (frames / quiet[0], saves / quiet[1]);
        row(format_args!(
            "{name} | {frames:.1} ms | {frames_ratio:.1} | {saves:.1} ms | {saves_ratio:.1}"
        ));
    }
    Ok(())
}

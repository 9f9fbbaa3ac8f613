//! How long a player waits for a hint, from a server that has solved no table yet.

use std::time::Instant;

use anyhow::Result;
use serde_json::Value;
use tilefold_protocol::NewAdvice;
use tilefold_rules::Rules;

use crate::{
    load::{bot_game, post},
    median,
    process::{Server, scratch},
    row, table,
};

/// So many boards are spread over each game, and as many again are its last, where it is in danger.
const BOARDS: usize = 100;

pub async fn run() -> Result<()> {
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
            let position = NewAdvice { cells, size: Some(size), rules: Rules::Classic };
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

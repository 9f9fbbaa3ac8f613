//! `leaderboard`, for whoever runs a server.

use anyhow::Result;
use tilefold_client::Api;
use tilefold_local::DataFolder;
use tilefold_protocol::{LeaderboardPeriod, LeaderboardQuery, LeaderboardRow, Page, RankedResult};

use crate::{
    archive::with_store,
    args::{LeaderboardChoice, LeaderboardCommand, PeriodChoice},
    terminal::{self, say, say_json},
};

pub async fn run(folder: &DataFolder, command: LeaderboardCommand) -> Result<()> {
    let done = match command {
        LeaderboardCommand::Show(choice) => return show(folder, choice).await,
        LeaderboardCommand::RemoveGame { game, store } => {
            with_store(folder, &store, async |api| Ok(api.take_off(game).await?)).await?;
            format!("game {game} is off the leaderboards")
        }
        LeaderboardCommand::RemovePlayer { player, store } => {
            with_store(folder, &store, async |api| Ok(api.bar(player, true).await?)).await?;
            format!("player {player} is off the leaderboards, until `readmit-player`")
        }
        LeaderboardCommand::ReadmitPlayer { player, store } => {
            with_store(folder, &store, async |api| Ok(api.bar(player, false).await?)).await?;
            format!("player {player} is back on the leaderboards")
        }
    };
    Ok(say(done)?)
}

async fn show(folder: &DataFolder, choice: LeaderboardChoice) -> Result<()> {
    let LeaderboardChoice { rules, size, by, period, offset, json, store } = choice;
    let period = match period {
        PeriodChoice::All => LeaderboardPeriod::All,
        PeriodChoice::Month => LeaderboardPeriod::Month,
        PeriodChoice::Week => LeaderboardPeriod::Week,
    };
    let (query, page) =
        (LeaderboardQuery { rules, size, by, period }, Page { offset, limit: None });
    let read = async |api: &Api| Ok(api.leaderboard(query, page).await?);
    let rows = with_store(folder, &store, read).await?.rows;
    if json {
        return Ok(rows.iter().try_for_each(say_json)?);
    } else if rows.is_empty() {
        terminal::note("nobody is on this leaderboard");
        return Ok(());
    }
    say("  RANK       SCORE     SECONDS  GAME                  PLAYER                NAME")?;
    for LeaderboardRow { rank, player, name, result, .. } in rows {
        let (RankedResult { game, score, .. }, seconds) = (result, result.time as f64 / 1000.0);
        say(format_args!("{rank:>6} {score:>11} {seconds:>11.1}  {game}  {player}  {name}"))?;
    }
    Ok(())
}

//! `list` and `export`, which work on the local library.

use anyhow::Result;
use jiff::{Timestamp, tz::TimeZone};
use tilefold_client::Api;
use tilefold_local::{Backend, DataFolder};
use tilefold_protocol::{GameInfo, ListQuery, Me, Origin};

use crate::{
    args::Output,
    notices, output,
    terminal::{self, say, say_json},
};

/// Closes the backend whether or not `work` succeeds.
pub async fn using<T>(backend: Backend, work: impl AsyncFnOnce(&Api) -> Result<T>) -> Result<T> {
    let result = work(&backend.api).await;
    backend.close().await;
    result
}

/// Does `work` on the data folder's games, and then reports any repair of the data folder.
pub async fn visit<T>(folder: &DataFolder, work: impl AsyncFnOnce(&Api) -> Result<T>) -> Result<T> {
    let started = Timestamp::now();
    let told = async |api: &Api| {
        // After the work, since a read that meets damage has it repaired.
        let result = work(api).await;
        let repair = api.get::<Me>("api/me").await.ok().and_then(|me| me.repair);
        notices::tell(folder, repair.as_ref(), started);
        result
    };
    using(Backend::visit(folder).await?, told).await
}

pub async fn list(folder: &DataFolder, json: bool) -> Result<()> {
    let read = async |api: &Api| {
        let mut query = ListQuery { limit: ListQuery::MAX_LIMIT, ..ListQuery::default() };
        let mut list = api.list(&query).await?;
        while query.offset + query.limit < list.total {
            query.offset += query.limit;
            list.games.extend(api.list(&query).await?.games);
        }
        let has_loss =
            api.get::<Me>("api/me").await?.repair.is_some_and(|repair| repair.has_loss());
        Ok((list, has_loss))
    };
    // Printed once the lock is free, since a pager may take its time.
    let (list, has_loss) = visit(folder, read).await?;
    list.damaged.iter().for_each(|id| terminal::note(format_args!("game {id} is damaged")));
    if json {
        return Ok(list.games.iter().try_for_each(say_json)?);
    }
    if list.games.is_empty() {
        if !has_loss && folder.unfinished_restore().is_none() {
            terminal::note("no games yet");
        }
        return Ok(());
    }
    say(
        "ID                    PLAYED            RULES    SIZE     MOVES      SCORE     TOP  UNDOS  NOTES",
    )?;
    Ok(list.games.iter().try_for_each(|game| say(row(game)))?)
}

fn row(game: &GameInfo) -> String {
    let GameInfo { id, rules, size, undos, position, name, title, .. } = game;
    let played = game.played_at.to_zoned_datetime(TimeZone::system()).strftime("%F %R");
    let top = position.cells.chars().map(terminal::tile).max().unwrap_or(0);
    let origin = match game.origin {
        _ if game.ranked => ", ranked",
        _ if game.race.is_some() => ", race",
        Origin::Standard => "",
        Origin::ChosenSeed => ", chosen seed",
        Origin::Fork => ", fork",
        Origin::Imported => ", imported",
        Origin::Bot => ", bot",
    };
    let name = if name.is_empty() { String::new() } else { format!(", {name}") };
    let notes = format!("{}{origin}{name}, {title}", terminal::ending(position));
    let (ply, score, notes) = (position.ply, position.score, notes.trim_matches([',', ' ']));
    format!(
        "{id}  {played}  {rules:<7}  {size:<4} {ply:>9} {score:>10} {top:>7} {undos:>6}  {notes}"
    )
}

pub async fn export(folder: &DataFolder, id: &str, output: Output) -> Result<()> {
    let id = id.parse()?;
    let file = visit(folder, async |api| Ok(api.export(id, "tfold").await?)).await?;
    output::export(tilefold_replay::read(&file)?, output).await
}

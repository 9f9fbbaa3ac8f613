//! `backup`, `restore`, `check` and `replace-key`, which work on a store as a whole.

use std::{
    io::{self, BufReader, BufWriter, IsTerminal, Seek},
    path::Path,
    sync::Arc,
};

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use rayon::prelude::*;
use tilefold_client::Api;
use tilefold_export::Visibility;
use tilefold_local::{Backend, DataFolder, OtherKey, Restored, stop_signal};
use tilefold_postgres::Postgres;
use tilefold_protocol::{Key, Me};
use tilefold_store::backup::{Item, Reader};

use crate::{
    args::StoreChoice,
    games::{using, visit},
    notices, output,
    terminal::{self, say},
};

/// Does `work` on the chosen store, through its server if one is running.
pub async fn with_store<T>(
    folder: &DataFolder,
    choice: &StoreChoice,
    work: impl AsyncFnOnce(&Api) -> Result<T>,
) -> Result<T> {
    match &choice.postgres {
        Some(url) => {
            let store = Arc::new(Postgres::connect(url).await?);
            using(Backend::over(store, Key::random()).await?, work).await
        }
        None if !folder.path().exists() => {
            bail!("there is no data folder {}", folder.path().display())
        }
        None => visit(folder, work).await,
    }
}

pub async fn backup(
    folder: &DataFolder,
    choice: &StoreChoice,
    path: &Path,
    force: bool,
) -> Result<()> {
    let stop = stop_signal()?;
    // A bad name is better found before the store is opened.
    drop(output::draft(path, force, Visibility::Private)?);
    let back_up = async |api: &Api| {
        tokio::select! {
            games = tilefold_local::back_up(api, folder, path, force) => Ok(games?),
            () = stop => bail!("cancelled, so nothing was written"),
        }
    };
    let games = with_store(folder, choice, back_up).await?;
    Ok(say(format_args!("{games} games are in {}", path.display()))?)
}

/// A backup with another key may be a friend's, so a person at a terminal is asked.
fn ask_about_key(folder: &DataFolder, path: &Path) -> Result<OtherKey> {
    if !tilefold_local::has_other_key(folder, path)? {
        return Ok(OtherKey::Join);
    }
    if !io::stdin().is_terminal() {
        terminal::note("the backup's key is joined to this machine's; --games-only leaves it out");
        return Ok(OtherKey::Join);
    }
    terminal::note(
        "This backup has another key. If it is joined to yours, whoever holds it can read and change \
         all of your games here.",
    );
    terminal::note(
        "Join it, as the backup is mine (j); take the games alone (g); or cancel (Enter)?",
    );
    match io::stdin().lines().next().transpose()?.unwrap_or_default().trim() {
        "j" | "J" => Ok(OtherKey::Join),
        "g" | "G" => Ok(OtherKey::TakeGamesOnly),
        _ => bail!("cancelled, so nothing was restored"),
    }
}

pub async fn restore(
    folder: &DataFolder,
    choice: &StoreChoice,
    path: &Path,
    games_only: bool,
) -> Result<()> {
    let other_key = if games_only { OtherKey::TakeGamesOnly } else { ask_about_key(folder, path)? };
    let (bar, started) = (terminal::progress("games", 0), Timestamp::now());
    let progress = |done, total| terminal::advance(&bar, done, total);
    let Restored { restored, kept, forked, .. } = match &choice.postgres {
        Some(url) => {
            let store = Arc::new(Postgres::connect(url).await?);
            tilefold_local::restore_into(store, folder, path, other_key, progress).await?
        }
        None => tilefold_local::restore(folder, path, other_key, progress).await?,
    };
    drop(bar);
    if choice.postgres.is_none() {
        notices::tell(folder, folder.repair().as_ref(), started);
    }
    say(format_args!("restored {restored} games; {kept} were there already"))?;
    if forked > 0 {
        say(format_args!("{forked} of them had been played another way here, so both are kept"))?;
    }
    Ok(())
}

pub async fn check(folder: &DataFolder, choice: &StoreChoice, accept_loss: bool) -> Result<()> {
    // Through a file, so that the store is free again while the games are folded.
    let mut copy = BufWriter::new(tempfile::tempfile()?);
    let read = async |api: &Api| {
        tilefold_local::copy_backup(api, folder, &mut copy, &std::env::temp_dir()).await?;
        if accept_loss {
            api.dismiss_repair().await?;
        }
        Ok(api.get::<Me>("api/me").await?.repair)
    };
    let repair = with_store(folder, choice, read).await?;
    let mut copy = copy.into_inner()?;
    copy.rewind()?;
    let mut reader = Reader::new(BufReader::new(copy))?;
    let items = std::iter::from_fn(|| reader.item().transpose());
    let Checked { games, moves, damaged_games, damaged_records } = items
        .par_bridge()
        .map(|item| item.map(check_item))
        .try_reduce(Checked::default, |a, b| Ok(a.plus(b)))?;
    ensure!(damaged_games == 0, "{damaged_games} of {games} games are damaged");
    ensure!(damaged_records == 0, "{damaged_records} titles, notes or other records are damaged");
    ensure!(
        !repair.is_some_and(|repair| repair.has_loss()),
        "the {games} games here are sound, but some play was lost"
    );
    Ok(say(format_args!("ok: {games} games, {moves} moves"))?)
}

#[derive(Default)]
struct Checked {
    games: usize,
    moves: usize,
    damaged_games: usize,
    damaged_records: usize,
}

impl Checked {
    fn plus(self, other: Checked) -> Checked {
        Checked {
            games: self.games + other.games,
            moves: self.moves + other.moves,
            damaged_games: self.damaged_games + other.damaged_games,
            damaged_records: self.damaged_records + other.damaged_records,
        }
    }
}

/// Names what is damaged, on stderr.
fn check_item(item: Item) -> Checked {
    let mut checked = Checked::default();
    match item {
        Item::Game(game) => {
            checked.games = 1;
            match game.decode().inspect_err(|why| terminal::note(why)) {
                Ok(stored) => checked.moves = stored.game.ply(),
                Err(_) => checked.damaged_games = 1,
            }
        }
        Item::Records(_, records) => {
            let damage = records.iter().filter_map(|record| record.check().err());
            checked.damaged_records = damage.inspect(|why| terminal::note(why)).count();
        }
        _ => {}
    }
    checked
}

pub async fn replace_key(folder: &DataFolder) -> Result<()> {
    ensure!(folder.path().exists(), "there is no data folder {}", folder.path().display());
    let others = tilefold_local::replace_key(folder).await?;
    say("the local key is new, and the old one no longer opens anything")?;
    if others > 0 {
        say(format_args!(
            "{others} paired devices still do: remove any that you do not know in Settings"
        ))?;
    }
    Ok(())
}

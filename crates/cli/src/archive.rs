//! `backup`, `restore` and `check`, which go through every game of a store.

use std::{
    io::{BufReader, BufWriter, Seek},
    path::Path,
    sync::Arc,
};

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;
use rayon::prelude::*;
use tilefold_client::Api;
use tilefold_export::Visibility;
use tilefold_folder::{Backend, Folder, Restored, stop_signal};
use tilefold_postgres::Postgres;
use tilefold_protocol::{Key, Me};
use tilefold_store::backup::{Entry, Reader};

use crate::{
    args::StoreChoice,
    games::{using, visit},
    notices, output,
    terminal::{self, say},
};

/// Does `work` on the chosen store, through its server if one is running.
async fn with_store<T>(
    folder: &Folder,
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

pub async fn backup(folder: &Folder, choice: &StoreChoice, path: &Path, force: bool) -> Result<()> {
    let stop = stop_signal()?;
    // A bad name is better found before the store is opened.
    drop(output::draft(path, force, Visibility::Private)?);
    let back_up = async |api: &Api| {
        tokio::select! {
            games = tilefold_folder::back_up(api, folder, path, force) => Ok(games?),
            () = stop => bail!("cancelled, so nothing was written"),
        }
    };
    let games = with_store(folder, choice, back_up).await?;
    Ok(say(format_args!("{games} games are in {}", path.display()))?)
}

pub async fn restore(folder: &Folder, choice: &StoreChoice, path: &Path) -> Result<()> {
    let (bar, started) = (terminal::progress("games", 0), Timestamp::now());
    let progress = |done, total| terminal::advance(&bar, done, total);
    let Restored { restored, kept, forked, .. } = match &choice.postgres {
        Some(url) => {
            let store = Postgres::connect(url).await?;
            tilefold_folder::restore_into(&store, folder, path, progress).await?
        }
        None => tilefold_folder::restore(folder, path, progress).await?,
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

pub async fn check(folder: &Folder, choice: &StoreChoice, accept_loss: bool) -> Result<()> {
    // Through a file, so that the store is free again while the games are folded.
    let mut copy = BufWriter::new(tempfile::tempfile()?);
    let read = async |api: &Api| {
        tilefold_folder::copy_backup(api, folder, &mut copy, &std::env::temp_dir()).await?;
        if accept_loss {
            api.dismiss_repair().await?;
        }
        Ok(api.get::<Me>("api/me").await?.repair)
    };
    let repair = with_store(folder, choice, read).await?;
    let mut copy = copy.into_inner()?;
    copy.rewind()?;
    let mut reader = Reader::new(BufReader::new(copy))?;
    let entries = std::iter::from_fn(|| reader.entry().transpose());
    let fold = |entry| {
        let Entry::Game { record, .. } = entry? else { return Ok([0; 3]) };
        let moves =
            record.decode().map(|stored| stored.game.ply()).inspect_err(|why| terminal::note(why));
        anyhow::Ok([1, usize::from(moves.is_err()), moves.unwrap_or(0)])
    };
    let add = |a: [usize; 3], b: [usize; 3]| Ok([0, 1, 2].map(|i| a[i] + b[i]));
    let [games, damaged, moves] = entries.par_bridge().map(fold).try_reduce(|| [0; 3], add)?;
    ensure!(damaged == 0, "{damaged} of {games} games are damaged");
    ensure!(
        !repair.is_some_and(|repair| repair.has_loss()),
        "the {games} games here are sound, but some play was lost"
    );
    Ok(say(format_args!("ok: {games} games, {moves} moves"))?)
}

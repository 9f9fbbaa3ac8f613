//! `backup`, `restore` and `check`, which go through a whole library.

use std::{
    fs::File,
    io::{BufReader, Seek, Write},
    path::Path,
    sync::Arc,
};

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use tilefold_client::Api;
use tilefold_export::Visibility;
use tilefold_library::{Folder, Library, stop_signal};
use tilefold_postgres::Postgres;
use tilefold_protocol::Key;
use tilefold_store::{
    Store,
    backup::{self, Entry, Reader, Restorer},
};

use crate::{
    args::StoreChoice,
    games::using,
    output,
    terminal::{self, say},
};

/// Writes a backup of the chosen store to `out`, through its server if one is running.
async fn download(folder: &Folder, choice: &StoreChoice, out: &mut impl Write) -> Result<()> {
    let library = match &choice.postgres {
        Some(url) => Library::over(Arc::new(Postgres::connect(url).await?), Key::random()).await?,
        None if !folder.path().exists() => {
            bail!("there is no library in {}", folder.path().display())
        }
        None => Library::visit(folder).await?,
    };
    let copy = async |api: &Api| {
        let mut response = api.backup().await?;
        out.write_all(&backup::header())?;
        folder.key()?.into_iter().try_for_each(|key| out.write_all(&Entry::Key(key).encode()))?;
        let mut header = Vec::<u8>::new();
        while let Some(chunk) =
            response.chunk().await.context("the library could not be read to its end")?
        {
            let (of_header, rest) =
                chunk.split_at(chunk.len().min(backup::header().len() - header.len()));
            header.extend(of_header);
            out.write_all(rest)?;
        }
        ensure!(header == backup::header(), "the running server is another version of Tilefold");
        Ok(())
    };
    using(library, copy).await
}

pub async fn backup(folder: &Folder, choice: &StoreChoice, path: &Path, force: bool) -> Result<()> {
    let stop = stop_signal()?;
    // It holds the local key, and the seeds of games in play.
    let mut draft = output::draft(path, force, Visibility::Private)?;
    tokio::select! {
        done = download(folder, choice, &mut draft) => done?,
        () = stop => bail!("cancelled, so nothing was written"),
    }
    draft.finish().with_context(|| path.display().to_string())?;
    Ok(say(format_args!("{} games are in {}", survey(path)?.1, path.display()))?)
}

fn open(path: &Path) -> Result<Reader<BufReader<File>>> {
    Ok(Reader::new(BufReader::new(File::open(path)?))?)
}

/// Reads a backup to its end, for its key and its number of games.
fn survey(path: &Path) -> Result<(Option<Key>, usize)> {
    let read = || {
        let (mut reader, mut key, mut games) = (open(path)?, None, 0);
        while let Some(entry) = reader.entry()? {
            match entry {
                Entry::Key(found) => key = Some(found),
                _ => games += 1,
            }
        }
        anyhow::Ok((key, games))
    };
    read().with_context(|| path.display().to_string())
}

pub async fn restore(folder: &Folder, choice: &StoreChoice, path: &Path) -> Result<()> {
    // Nothing is written until the whole file is known to be sound.
    let (key, games) = survey(path)?;
    let store: Box<dyn Store> = match &choice.postgres {
        Some(url) => Box::new(Postgres::connect(url).await?),
        None => Box::new(tilefold_library::lock(folder).await?),
    };
    let (mut reader, mut restorer) = (open(path)?, Restorer::new(&*store));
    let bar = terminal::progress("games", games);
    while let Some(entry) = reader.entry()? {
        if let Entry::Game { record, current } = entry {
            restorer.add(record, current).await?;
            bar.inc(1);
        }
    }
    restorer.flush().await?;
    drop(bar);
    match (key, folder.key()?) {
        (Some(key), None) => folder.set_key(&key)?,
        // Games that were played here before the restore stay this player's.
        (Some(key), Some(old)) if key != old && choice.postgres.is_none() => {
            backup::hand_over(&*store, old.owner(), key.owner()).await?;
            folder.set_key(&key)?;
        }
        _ => {}
    }
    Ok(say(format_args!(
        "restored {} games; {} were there already",
        restorer.restored, restorer.kept
    ))?)
}

pub async fn check(folder: &Folder, choice: &StoreChoice) -> Result<()> {
    // Through a file, so that the library is free again while the games are folded.
    let mut copy = std::io::BufWriter::new(tempfile::tempfile()?);
    download(folder, choice, &mut copy).await?;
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
    Ok(say(format_args!("ok: {games} games, {moves} moves"))?)
}

//! Making a backup, for the app and the command line alike.

use std::{
    io::{self, Write},
    path::Path,
};

use tilefold_client::Api;
use tilefold_export::{Draft, Visibility};
use tilefold_store::backup::{self, Item};

use crate::{
    backup_file::survey,
    data_folder::DataFolder,
    error::{Error, Result},
};

/// Writes every game of the server behind `api` to `out`, with the folder's key.
pub async fn copy_backup(
    api: &Api,
    folder: &DataFolder,
    out: &mut impl Write,
    name: &Path,
) -> Result<()> {
    let mut response = api.backup().await?;
    let mut write = |bytes: &[u8]| out.write_all(bytes).map_err(Error::file(name));
    let mut start = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|why| cut_off(name, why))? {
        let missing = backup::header().len() - start.len();
        let (of_header, rest) = chunk.split_at(chunk.len().min(missing));
        start.extend_from_slice(of_header);
        // The key goes right behind the header, which is the server's, whatever its version.
        if missing > 0 && of_header.len() == missing {
            write(&start)?;
            folder.key()?.into_iter().try_for_each(|key| write(&Item::Key(key).encode()))?;
        }
        write(rest)?;
    }
    Ok(())
}

fn cut_off(name: &Path, why: impl std::fmt::Display) -> Error {
    Error::file(name)(io::Error::other(format!("the games could not be read to their end: {why}")))
}

/// Writes a backup to `path`, whole or not at all, and returns its number of games.
pub async fn back_up(
    api: &Api,
    folder: &DataFolder,
    path: &Path,
    overwrite: bool,
) -> Result<usize> {
    // A backup holds the local key, and the seeds of games in play.
    let mut draft = Draft::new(path, overwrite, Visibility::Private).map_err(Error::file(path))?;
    copy_backup(api, folder, &mut draft, path).await?;
    draft.finish().map_err(Error::file(path))?;
    Ok(survey(path)?.games)
}

//! `import`, of files and of whole folders.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tilefold_client::Api;
use tilefold_local::{DataFolder, read_replay_file, replay_files};
use tilefold_protocol::{GameInfo, ImportOptions, Imported};

use crate::{
    games::visit,
    terminal::{self, say},
};

pub async fn run(folder: &DataFolder, paths: &[PathBuf]) -> Result<()> {
    let mut files = Vec::new();
    for path in paths {
        let found = replay_files(path).with_context(|| path.display().to_string())?;
        ensure!(!found.is_empty(), "{}: the folder holds no files", path.display());
        files.extend(found);
    }
    let import = async |api: &Api| {
        let (mut new, mut known, mut failed) = (0, 0, 0);
        let bar = terminal::progress("files", files.len());
        for path in &files {
            match import_one(api, path).await.with_context(|| path.display().to_string()) {
                Ok(Imported { game: GameInfo { id, position, .. }, already_here }) => {
                    let (path, ply, score) = (path.display(), position.ply, position.score);
                    let (count, remark) =
                        if already_here { (&mut known, ", already here") } else { (&mut new, "") };
                    *count += 1;
                    let line = format!("{id}  {path}: {ply} moves, {score} points{remark}");
                    // The other files are imported even if nobody reads the lines.
                    let _ = bar.suspend(|| say(line));
                }
                Err(error) => {
                    bar.suspend(|| terminal::complain(&error));
                    failed += 1;
                }
            }
            bar.inc(1);
        }
        drop(bar);
        if files.len() > 1 {
            terminal::note(format_args!("{new} imported, {known} already here"));
        }
        ensure!(failed == 0, "{failed} of {} files were not imported", files.len());
        Ok(())
    };
    visit(folder, import).await
}

async fn import_one(api: &Api, path: &Path) -> Result<Imported> {
    // A pipe's name would make a poor title.
    let file =
        path.file_name().filter(|_| path.is_file()).map(|name| name.to_string_lossy().into());
    Ok(api.import(read_replay_file(path)?, &ImportOptions { file, by_tiles: true }).await?)
}

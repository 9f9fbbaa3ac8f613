//! `import`, of files, whole folders and archives.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use tilefold_archive::{Archive, is_archive};
use tilefold_client::Api;
use tilefold_local::{DataFolder, read_replay_file, replay_files};
use tilefold_picture::is_picture;
use tilefold_protocol::{GameInfo, ImportOptions, Imported};

use crate::{
    games::visit,
    terminal::{self, say},
};

/// A file on its way in.
struct Source {
    /// How messages name it.
    shown: String,
    /// Titles a game that brings no title.
    name: Option<String>,
    /// Whether it was in a folder or an archive, and so was not chosen itself.
    was_found: bool,
}

struct Importer<'a> {
    api: &'a Api,
    bar: ProgressBar,
    new: usize,
    known: usize,
    extended: usize,
    passed_over: usize,
    failed: usize,
}

pub async fn run(folder: &DataFolder, paths: &[PathBuf]) -> Result<()> {
    let mut files = Vec::new();
    for path in paths {
        let found = replay_files(path).with_context(|| path.display().to_string())?;
        ensure!(!found.is_empty(), "{}: the folder holds no files", path.display());
        files.extend(found.into_iter().map(|file| (file, path.is_dir())));
    }
    let import = async |api: &Api| {
        let bar = terminal::progress("files", files.len());
        let mut importer =
            Importer { api, bar, new: 0, known: 0, extended: 0, passed_over: 0, failed: 0 };
        for (path, was_found) in &files {
            importer.take_path(path, *was_found).await;
        }
        importer.finish()
    };
    visit(folder, import).await
}

impl Importer<'_> {
    async fn take_path(&mut self, path: &Path, was_found: bool) {
        // A pipe's name would make a poor title.
        let name =
            path.file_name().filter(|_| path.is_file()).map(|name| name.to_string_lossy().into());
        let source = Source { shown: path.display().to_string(), name, was_found };
        match read_replay_file(path) {
            Ok(file) if is_archive(&file) => match opened(file) {
                Ok(archive) => self.take_archive(&source.shown, archive).await,
                Err(why) => self.take(source, Err(why)).await,
            },
            file => self.take(source, file.map_err(Into::into)).await,
        }
    }

    async fn take_archive(&mut self, shown: &str, mut archive: Archive) {
        self.bar.inc_length(archive.entries().len() as u64 - 1);
        for entry in archive.entries().to_vec() {
            let name = entry.name.rsplit(['/', '\\']).next().map(String::from);
            let source = Source { shown: format!("{shown}/{}", entry.name), name, was_found: true };
            self.take(source, archive.read(entry.index).map_err(Into::into)).await;
        }
    }

    async fn take(&mut self, Source { shown, name, was_found }: Source, file: Result<Vec<u8>>) {
        if was_found && file.as_deref().is_ok_and(tilefold_replay::is_typed_board) {
            self.passed_over += 1;
            self.bar.suspend(|| {
                terminal::note(format_args!(
                    "{shown}: passed over: it is only a board. Name it to import it"
                ))
            });
        } else {
            match self.upload(name, file).await {
                Ok(imported) => self.count(&shown, imported),
                Err(error) => {
                    self.failed += 1;
                    self.bar.suspend(|| terminal::complain(&error.context(shown)));
                }
            }
        }
        self.bar.inc(1);
    }

    async fn upload(&self, name: Option<String>, file: Result<Vec<u8>>) -> Result<Imported> {
        let file = file?;
        ensure!(
            !is_picture(&file),
            "a picture is no replay: `tilefold show` and `tilefold hint` read its board"
        );
        Ok(self.api.import(file, &ImportOptions { file: name, by_tiles: true }).await?)
    }

    fn count(&mut self, shown: &str, imported: Imported) {
        let Imported { game: GameInfo { id, position, parent, .. }, already_here, extended } =
            imported;
        let (count, remark) = match parent {
            _ if extended => (&mut self.extended, ", which extends the game that was here".into()),
            _ if already_here => (&mut self.known, ", already here".into()),
            Some(left) => {
                (&mut self.new, format!(", kept as a fork of {} from move {}", left.game, left.ply))
            }
            None => (&mut self.new, String::new()),
        };
        *count += 1;
        let line =
            format!("{id}  {shown}: {} moves, {} points{remark}", position.ply, position.score);
        // The other files are imported even if nobody reads the lines.
        let _ = self.bar.suspend(|| say(line));
    }

    fn finish(self) -> Result<()> {
        let Importer { bar, new, known, extended, passed_over, failed, .. } = self;
        drop(bar);
        let files = new + known + extended + passed_over + failed;
        if files > 1 {
            let unless_none = |count: usize, what: &str| {
                if count > 0 { format!(", {count} {what}") } else { String::new() }
            };
            let rest = unless_none(extended, "extended") + &unless_none(passed_over, "passed over");
            terminal::note(format_args!("{new} imported, {known} already here{rest}"));
        }
        ensure!(failed == 0, "{failed} of {files} files were not imported");
        Ok(())
    }
}

fn opened(file: Vec<u8>) -> Result<Archive> {
    let archive = Archive::open(file)?;
    ensure!(!archive.entries().is_empty(), "the .zip holds no files");
    Ok(archive)
}

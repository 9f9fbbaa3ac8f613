//! Writing files: never over another by accident, and never in part.

use std::{
    io::{self, Write},
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use anyhow::{Context, Result, anyhow};
use tilefold_export::{Draft, Export, Format, Visibility};
use tilefold_folder::stop_signal;
use tilefold_protocol::ExportOptions;
use tilefold_replay::Annotated;

use crate::{args::Output, terminal};

pub fn draft(path: &Path, force: bool, visibility: Visibility) -> Result<Draft> {
    Draft::new(path, force, visibility).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            anyhow!("{} exists: use --force to overwrite it", path.display())
        }
        _ => anyhow!("cannot write {}: {error}", path.display()),
    })
}

pub fn format(path: &Path) -> Result<Format> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    extension.parse().with_context(|| path.display().to_string())
}

pub async fn export(
    game: impl Into<Annotated>,
    Output { path, force, from, to, speed, at }: Output,
) -> Result<()> {
    let named = || path.display().to_string();
    let export =
        Export::annotated(game.into(), format(&path)?, ExportOptions { from, to, speed, at })
            .with_context(named)?;
    export.note.iter().for_each(|note| terminal::note(format_args!("{}: {note}", named())));
    let (stop, cancelled) = (stop_signal()?, Arc::new(AtomicBool::new(false)));
    let mut out = Cancellable {
        draft: draft(&path, force, Visibility::Usual)?,
        cancelled: cancelled.clone(),
    };
    tokio::spawn(async move {
        stop.await;
        cancelled.store(true, Ordering::Relaxed);
    });
    let bar = terminal::progress("frames", 0);
    let progress = |done, total| terminal::advance(&bar, done, total);
    export.write(&mut out, progress).and_then(|()| out.draft.finish()).with_context(named)
}

/// Fails once the user has pressed Ctrl-C, so that the draft is dropped and removed.
struct Cancellable {
    draft: Draft,
    cancelled: Arc<AtomicBool>,
}

impl Write for Cancellable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(io::Error::other("cancelled, so nothing was written"));
        }
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

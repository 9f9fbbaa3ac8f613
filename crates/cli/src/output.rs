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
use tilefold_local::stop_signal;
use tilefold_protocol::ExportOptions;
use tilefold_replay::Replay;

use crate::{args::Output, terminal};

pub fn draft(path: &Path, force: bool, visibility: Visibility) -> Result<Draft> {
    Draft::new(path, force, visibility).map_err(|error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            anyhow!("{} exists: use --force to overwrite it", path.display())
        }
        _ => anyhow!("cannot write {}: {error}", path.display()),
    })
}

fn format_of(path: &Path) -> Result<Format> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    extension.parse().with_context(|| path.display().to_string())
}

/// Whether this computer can write the format that `path` ends in.
pub fn check_format(path: &Path) -> Result<()> {
    format_of(path)?.check_available().with_context(|| path.display().to_string())
}

/// Says what the file leaves out, and shows the progress of writing it.
pub async fn export(replay: Replay, output: Output) -> Result<()> {
    let Output {
        ref path,
        force,
        from,
        to,
        speed,
        at,
        slide,
        upright,
        width,
        name,
        arrow,
        caption,
    } = output;
    let named = || path.display().to_string();
    let [slide, upright] = [slide, upright].map(|flag| flag.then_some(true));
    let options = ExportOptions {
        from,
        to,
        speed,
        at,
        slide,
        upright,
        width,
        name,
        arrow,
        caption,
        ..Default::default()
    };
    let export = Export::new(replay, format_of(path)?, &options).with_context(named)?;
    export.note.iter().for_each(|note| terminal::note(format_args!("{}: {note}", named())));
    let (stop, cancelled) = (stop_signal()?, Arc::new(AtomicBool::new(false)));
    let mut out =
        Cancellable { draft: draft(path, force, Visibility::Usual)?, cancelled: cancelled.clone() };
    tokio::spawn(async move {
        stop.await;
        cancelled.store(true, Ordering::Relaxed);
    });
    let bar = terminal::progress("frames", 0);
    let mut progress = |done, total| terminal::advance(&bar, done, total);
    export.write(&mut out, &mut progress).and_then(|()| out.draft.finish()).with_context(named)
}

/// Fails once the user has pressed Ctrl-C, so that the draft is dropped and removed.
struct Cancellable {
    draft: Draft,
    cancelled: Arc<AtomicBool>,
}

impl Cancellable {
    fn check(&self) -> io::Result<()> {
        if self.cancelled.load(Ordering::Relaxed) {
            return Err(io::Error::other("cancelled, so nothing was written"));
        }
        Ok(())
    }
}

impl Write for Cancellable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check()?;
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.check()?;
        self.draft.flush()
    }
}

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
use tilefold_export::{ClipExport, ClipFormat, Draft, Export, Format, Visibility};
use tilefold_folder::stop_signal;
use tilefold_protocol::{ClipOptions, ExportOptions};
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

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().into()
}

pub fn check_format(path: &Path) -> Result<()> {
    let checked = match ClipFormat::of(&extension(path), &ClipOptions::default()) {
        Some(clip) => ClipExport::new(0, clip, Default::default(), Default::default()).map(drop),
        None => extension(path).parse::<Format>().map(drop),
    };
    checked.with_context(|| path.display().to_string())
}

pub async fn export(game: impl Into<Annotated>, output: Output) -> Result<()> {
    let Output { path, force, from, to, speed, at, slide, upright, width, name } = output;
    let named = || path.display().to_string();
    let options = ExportOptions { from, to, speed, at };
    let [slide, upright] = [slide, upright].map(|flag| flag.then_some(true));
    let looks = ClipOptions { slide, upright, width, name };
    if let Some(format) = ClipFormat::of(&extension(&path), &looks) {
        let game = game.into().replay.game;
        let clip = ClipExport::new(game.ply(), format, options, looks).with_context(named)?;
        return save(&path, force, clip.note(), |out, progress| clip.write(&game, out, progress));
    }
    let format = extension(&path).parse().with_context(named)?;
    let export = Export::annotated(game.into(), format, options).with_context(named)?;
    save(&path, force, export.note.clone(), |out, progress| export.write(out, progress))
}

/// Says what the file leaves out, and shows the progress of `write`.
fn save(
    path: &Path,
    force: bool,
    note: Option<String>,
    write: impl FnOnce(&mut dyn Write, &mut dyn FnMut(usize, usize)) -> io::Result<()>,
) -> Result<()> {
    let named = || path.display().to_string();
    note.iter().for_each(|note| terminal::note(format_args!("{}: {note}", named())));
    let (stop, cancelled) = (stop_signal()?, Arc::new(AtomicBool::new(false)));
    let mut out =
        Cancellable { draft: draft(path, force, Visibility::Usual)?, cancelled: cancelled.clone() };
    tokio::spawn(async move {
        stop.await;
        cancelled.store(true, Ordering::Relaxed);
    });
    let bar = terminal::progress("frames", 0);
    let mut progress = |done, total| terminal::advance(&bar, done, total);
    write(&mut out, &mut progress).and_then(|()| out.draft.finish()).with_context(named)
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

//! Clips: which make good ones, what one would be, and making it.

use std::{
    cell::RefCell,
    io::{self, Write},
};

use axum::Json;
use tilefold_export::{Clip, Export, Format};
use tilefold_protocol::{ClipLine, ClipPlan, Code, ExportOptions, Exports, Reason};

use super::download::Extension;
use crate::{
    app::Shared,
    extract::{PathId, Query, Viewer},
    permits::Caller,
    refused::Answer,
    stream::blocking,
};

/// Frames between two lines of progress.
const PROGRESS_EVERY: usize = 10;

pub async fn exports(
    app: Shared,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
    caller: Caller,
) -> Answer<Json<Exports>> {
    let permit = app.pools.downloads.take(caller)?;
    let game = app.service.games.replay(id, viewer.as_ref()).await?.game;
    Ok(Json(blocking(move || (tilefold_export::exports(&game), permit).0).await?))
}

pub async fn plan(
    app: Shared,
    PathId(id): PathId,
    Extension(extension): Extension,
    caller: Caller,
    Query(options): Query<ExportOptions>,
) -> Answer<Json<ClipPlan>> {
    let none = "a clip is an mp4, or a gif with slide, width, upright or name";
    let format = extension.parse::<Format>().ok().filter(|format| format.is_clip(&options));
    let format = format.ok_or_else(|| Code::NotFound.because(none))?;
    let permit = app.pools.downloads.take(caller)?;
    let moves = app.service.games.get(id, None, None).await?.position.ply;
    let plan = move || Clip::new(moves, format, &options).map(|clip| clip.plan());
    Ok(Json(blocking(move || (plan(), permit).0).await??))
}

/// An MP4 has no bytes until it is whole, so counting its bytes would tell a page nothing.
pub fn write_after_progress(clip: &Export, out: &mut dyn Write) -> io::Result<()> {
    let out = RefCell::new(out);
    let say = |line: ClipLine| {
        let out = &mut **out.borrow_mut();
        serde_json::to_writer(&mut *out, &line)?;
        out.write_all(b"\n").and_then(|()| out.flush())
    };
    let made = tempfile::tempfile().and_then(|file| {
        let mut held = Held { file, client: &out };
        clip.write(&mut held, &mut |done, total| {
            if done.is_multiple_of(PROGRESS_EVERY) {
                // `Held` notices a client that has gone.
                let _ = say(ClipLine::Progress { done, total });
            }
        })?;
        io::Seek::rewind(&mut held.file).map(|()| held.file)
    });
    match made {
        Ok(mut file) => {
            say(ClipLine::File)?;
            io::copy(&mut file, &mut **out.borrow_mut()).map(drop)
        }
        Err(why) => {
            let error =
                Code::Internal.because(&why).with(Reason::ClipFailed { cause: why.to_string() });
            // A client that has left is no failure to log, and then this line cannot be sent.
            say(ClipLine::Failed { error }).inspect(|()| tracing::warn!("a clip failed: {why}"))
        }
    }
}

/// A clip that is held back until it is whole. It fails once the client has gone.
struct Held<'a, 'b> {
    file: std::fs::File,
    client: &'a RefCell<&'b mut dyn Write>,
}

impl Write for Held<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush().and_then(|()| self.file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.client.borrow_mut().flush()
    }
}

//! Clips: which make good ones, what one would be, and making it.

use std::{
    cell::RefCell,
    io::{self, Write},
};

use axum::{
    Json,
    http::header,
    response::{AppendHeaders, IntoResponse, Response},
};
use serde::Deserialize;
use tilefold_export::{ClipExport, ClipFormat, Theme};
use tilefold_protocol::{
    ClipLine, ClipOptions, ClipPlan, Code, ExportOptions, Exports, Id, Owner, Reason,
};
use tilefold_rules::Game;

use super::download::{Extension, disposition};
use crate::{
    app::{App, Shared},
    extract::{PathId, Query, Viewer},
    layers::NOTE,
    permits::Caller,
    refused::Answer,
    stream::{self, blocking},
};

/// Frames between two lines of progress.
const PROGRESS_EVERY: usize = 10;

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Reporting {
    /// Put lines of `ClipLine` before a clip.
    #[serde(default)]
    pub progress: bool,
}

/// All that a request says of a clip.
pub struct Order {
    pub format: ClipFormat,
    pub extension: String,
    pub options: ExportOptions,
    pub looks: ClipOptions,
    pub theme: Theme,
    pub progress: bool,
}

pub async fn exports(
    app: Shared,
    PathId(id): PathId,
    Viewer(viewer): Viewer,
    caller: Caller,
) -> Answer<Json<Exports>> {
    let permit = app.pools.downloads.take(caller)?;
    let game = app.service.replay(id, viewer).await?.game;
    Ok(Json(blocking(move || (tilefold_export::exports(&game), permit).0).await?))
}

pub async fn plan(
    app: Shared,
    PathId(id): PathId,
    Extension(extension): Extension,
    caller: Caller,
    Query(options): Query<ExportOptions>,
    Query(looks): Query<ClipOptions>,
) -> Answer<Json<ClipPlan>> {
    let none = "a clip is an mp4, or a gif with slide, width, upright or name";
    let format = ClipFormat::of(&extension, &looks).ok_or_else(|| Code::NotFound.because(none))?;
    let permit = app.pools.downloads.take(caller)?;
    let moves = app.service.game(id, None, None).await?.position.ply;
    let plan = move || ClipExport::new(moves, format, options, looks).map(|clip| clip.plan());
    Ok(Json(blocking(move || (plan(), permit).0).await??))
}

pub async fn export(
    app: &App,
    id: Id,
    viewer: Option<Owner>,
    caller: Caller,
    Order { format, extension, options, looks, theme, progress }: Order,
) -> Answer<Response> {
    let permit = app.pools.renders.take(caller)?;
    let space = app.pools.transfers.take(caller)?;
    let game = app.service.replay(id, viewer).await?.game;
    let moves = game.ply();
    let check = move || ClipExport::new(moves, format, options, looks).map(|it| (it.note(), it));
    let (checked, permit) = blocking(move || (check(), permit)).await?;
    let (note, clip) = checked?;
    let media_type = if progress { "application/octet-stream" } else { format.media_type() };
    let headers = [
        (header::CONTENT_TYPE, media_type.to_owned()),
        (header::CONTENT_DISPOSITION, disposition(game.score(), id, &extension)),
    ];
    let body = stream::body(space, app.config.limits.patience, move |out| {
        let (clip, _permit) = (clip.with_theme(theme), permit);
        match progress {
            true => write_after_progress(&clip, &game, out),
            false => clip.write(&game, out, &mut |_, _| {}),
        }
    });
    Ok((headers, AppendHeaders(note.map(|note| (NOTE, note))), body).into_response())
}

/// An MP4 has no bytes until it is whole, so their count would tell a page nothing.
fn write_after_progress(clip: &ClipExport, game: &Game, out: &mut dyn Write) -> io::Result<()> {
    let out = RefCell::new(out);
    let say = |line: ClipLine| {
        let out = &mut **out.borrow_mut();
        serde_json::to_writer(&mut *out, &line)?;
        out.write_all(b"\n").and_then(|()| out.flush())
    };
    let made = tempfile::tempfile().and_then(|file| {
        let mut held = Held { file, client: &out };
        clip.write(game, &mut held, &mut |done, total| {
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
            let error = Code::Internal.because(&why).with(Reason::ClipFailed);
            // If this can be said, the cause was not that the client left.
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

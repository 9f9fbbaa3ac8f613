//! Writes a replay in any export format, the same for the server and the command line.

mod clip;
mod ffmpeg;
mod html;
mod picks;
mod save;
mod summary;

use std::{
    io::{self, Write},
    ops::RangeInclusive,
    str::FromStr,
};

pub use clip::{ClipExport, ClipFormat};
pub use html::without_imports;
pub use picks::exports;
pub use save::{Draft, Visibility};
pub use summary::{Language, Summary};
use tilefold_protocol::{Code, ExportOptions, Reason, Refusal};
pub use tilefold_render::{Card, Theme};
use tilefold_render::{Film, SPEEDS};
use tilefold_replay::{Annotated, Annotations, Replay, json, tfold, verse};
use tilefold_rules::Rules;

/// A GIF's frames a second, unless another speed is asked for.
const DEFAULT_SPEED: f64 = 10.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Json,
    Tfold,
    Verse,
    Gif,
    Png,
    Html,
}

impl FromStr for Format {
    type Err = Refusal;

    /// From a file name's extension.
    fn from_str(extension: &str) -> Result<Format, Refusal> {
        match &*extension.to_ascii_lowercase() {
            "json" => Ok(Format::Json),
            "tfold" => Ok(Format::Tfold),
            "vrs" => Ok(Format::Verse),
            "gif" => Ok(Format::Gif),
            "png" => Ok(Format::Png),
            "html" => Ok(Format::Html),
            "mp4" => Err(Code::NotFound.because("an MP4 is made by `ClipExport`")),
            _ => Err(Code::NotFound
                .because("the name must end in .tfold, .json, .vrs, .mp4, .gif, .png or .html")),
        }
    }
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Format::Json => "application/json",
            Format::Tfold => "application/x-tilefold",
            Format::Verse => "text/plain; charset=iso-8859-1",
            Format::Gif => "image/gif",
            Format::Png => "image/png",
            Format::Html => "text/html; charset=utf-8",
        }
    }
}

/// `asked`, if a game of `moves` moves has that ply.
fn ply(name: &str, asked: usize, moves: usize) -> Result<usize, Refusal> {
    if asked <= moves {
        return Ok(asked);
    }
    Err(Code::BadRequest
        .because(format!("{name} is {asked}, but the game has {moves} moves"))
        .with(Reason::NoSuchMove { number: asked, moves }))
}

fn range(options: ExportOptions, moves: usize) -> Result<RangeInclusive<usize>, Refusal> {
    let from = ply("from", options.from.unwrap_or(0), moves)?;
    let to = ply("to", options.to.unwrap_or(moves), moves)?;
    if from > to {
        return Err(Code::BadRequest.because("from must not come after to").with(Reason::BadRange));
    }
    Ok(from..=to)
}

/// An export that is known to be possible. Only the output can still fail.
pub struct Export {
    replay: Replay,
    content: Content,
    theme: Theme,
    /// What the file leaves out, if anything, to tell the user.
    pub note: Option<String>,
}

enum Content {
    Bytes(Vec<u8>),
    Gif(Film),
    Png(usize),
    Html(Annotations),
}

impl Export {
    pub fn new(replay: Replay, format: Format, options: ExportOptions) -> Result<Export, Refusal> {
        Export::annotated(replay.into(), format, options)
    }

    /// The title and notes go into JSON, `.tfold` and a web page.
    pub fn annotated(
        Annotated { replay, mut annotations }: Annotated,
        format: Format,
        options: ExportOptions,
    ) -> Result<Export, Refusal> {
        let end = replay.game.ply();
        annotations.notes.retain(|note| note.ply <= end);
        let mut note = None;
        let content = match format {
            Format::Json => Content::Bytes(json::write_annotated(&replay, &annotations)),
            Format::Tfold => Content::Bytes(tfold::write_annotated(&replay, &annotations)),
            Format::Verse => {
                if replay.game.setup().rules == Rules::Sprint {
                    note = Some(
                        ".vrs has no place for the rules, so this reads back as classic".into(),
                    );
                }
                Content::Bytes(verse::write(&replay)?)
            }
            Format::Png => Content::Png(ply("at", options.at.unwrap_or(end), end)?),
            Format::Gif => {
                let plies = range(options, end)?;
                let film = Film { plies, speed: options.speed.unwrap_or(DEFAULT_SPEED) };
                if !SPEEDS.contains(&film.speed) {
                    let (low, high) = SPEEDS.into_inner();
                    return Err(Code::BadRequest
                        .because(format!("speed must be from {low} to {high} frames a second"))
                        .with(Reason::BadSpeed));
                }
                note = (film.stride() > 1).then(|| {
                    format!(
                        "thinned to one frame for every {} moves: choose a range to see each",
                        film.stride()
                    )
                });
                Content::Gif(film)
            }
            Format::Html => html::check(end).map(|()| Content::Html(annotations))?,
        };
        Ok(Export { replay, content, theme: Theme::Light, note })
    }

    /// The colours of a GIF, a PNG or a web page.
    #[must_use]
    pub fn with_theme(self, theme: Theme) -> Export {
        Export { theme, ..self }
    }

    /// `progress` hears how many frames of how many are done. To cancel, let `out` fail.
    pub fn write(
        &self,
        mut out: impl Write,
        mut progress: impl FnMut(usize, usize),
    ) -> io::Result<()> {
        let (game, theme) = (&self.replay.game, self.theme);
        match &self.content {
            Content::Bytes(bytes) => out.write_all(bytes),
            Content::Png(ply) => tilefold_render::write_png_in(theme, game, *ply, &mut out),
            Content::Gif(film) => {
                tilefold_render::write_gif_in(theme, game, film, &mut out, |done| {
                    progress(done, film.frames())
                })
            }
            Content::Html(annotations) => {
                html::write(&self.replay, annotations, theme, &mut out, |done| {
                    progress(done, game.ply())
                })
            }
        }?;
        out.flush()
    }
}

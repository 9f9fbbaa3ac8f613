//! One replay, on its way into one file.

use std::io::{self, Write};

use tilefold_protocol::{Code, ExportOptions, Reason, Refusal, Theme};
use tilefold_replay::{Replay, json, tfold, verse};
use tilefold_rules::Rules;

use crate::{
    clip,
    draw::{self, Clip, Film, SPEEDS},
    format::Format,
    html,
    plies::{ply, range},
};

/// A plain GIF's frames a second, unless another speed is asked for.
const DEFAULT_SPEED: f64 = 10.0;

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
    ClipGif(Clip),
    Mp4(Clip),
    Html,
}

impl Export {
    /// The title and notes go into JSON, `.tfold` and a web page. It may run `ffmpeg`, so it blocks.
    pub fn new(replay: Replay, format: Format, options: &ExportOptions) -> Result<Export, Refusal> {
        let end = replay.game.ply();
        let mut note = None;
        let content = match format {
            Format::Json => Content::Bytes(json::write(&replay)),
            Format::Tfold => Content::Bytes(tfold::write(&replay)),
            Format::Verse => {
                if replay.game.setup().rules == Rules::Sprint {
                    note = Some(
                        ".vrs has no place for the rules, so this reads back as classic".into(),
                    );
                }
                Content::Bytes(verse::write(&replay)?)
            }
            Format::Png => Content::Png(ply("at", options.at.unwrap_or(end), end)?),
            Format::Gif if !format.is_clip(options) => {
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
            Format::Gif | Format::Mp4 => {
                let clip = clip::checked(end, format, options)?;
                note = clip::note(&clip);
                if format == Format::Mp4 { Content::Mp4(clip) } else { Content::ClipGif(clip) }
            }
            Format::Html => html::check(end).map(|()| Content::Html)?,
        };
        Ok(Export { replay, content, theme: options.theme, note })
    }

    /// `progress` hears how many frames of how many are done. To cancel, let `out` fail.
    pub fn write(
        &self,
        out: &mut dyn Write,
        progress: &mut dyn FnMut(usize, usize),
    ) -> io::Result<()> {
        let (game, theme) = (&self.replay.game, self.theme);
        match &self.content {
            Content::Bytes(bytes) => out.write_all(bytes),
            Content::Png(ply) => draw::write_png(theme, game, *ply, &mut *out),
            Content::Gif(film) => {
                draw::write_gif(theme, game, film, &mut *out, |done| progress(done, film.frames()))
            }
            Content::ClipGif(clip) => {
                draw::write_clip_gif(game, clip, out, &mut |done| progress(done, clip.frames()))
            }
            Content::Mp4(clip) => clip::write_mp4(game, clip, out, progress),
            Content::Html => {
                html::write(&self.replay, theme, &mut *out, |done| progress(done, game.ply()))
            }
        }?;
        out.flush()
    }
}

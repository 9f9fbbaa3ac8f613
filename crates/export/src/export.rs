//! One replay, on its way into one file.

use std::io::{self, Write};

use tilefold_protocol::{ExportOptions, Refusal, Theme};
use tilefold_replay::Replay;

use crate::{
    clip::Clip,
    draw::{Layout, Moment, Projector, Remark},
    film::Film,
    format::Format,
    html::PageFiles,
    plain::Plain,
    plies::ply,
};

/// An export that is known to be possible. Only the output can still fail.
pub struct Export {
    replay: Replay,
    content: Content,
    theme: Theme,
    /// What the file leaves out, if anything, to tell the user.
    pub note: Option<String>,
}

enum Content {
    Plain(Plain),
    Gif(Film),
    Png(usize, Remark),
    Clip(Clip),
}

impl Export {
    /// The title and notes go into JSON, `.tfold` and a web page. It may run `ffmpeg`, so it blocks.
    pub fn new(replay: Replay, format: Format, options: &ExportOptions) -> Result<Export, Refusal> {
        let end = replay.game.ply();
        let mut note = None;
        let content = match format {
            Format::Png => {
                Content::Png(ply("at", options.at.unwrap_or(end), end)?, Remark::new(options)?)
            }
            Format::Gif if !format.is_clip(options) => {
                let film = Film::new(end, options)?;
                note = film.note();
                Content::Gif(film)
            }
            Format::Gif | Format::Mp4 => {
                let clip = Clip::new(end, format, options)?;
                note = clip.note();
                Content::Clip(clip)
            }
            Format::Json | Format::Tfold | Format::Verse | Format::Html => {
                let plain = Plain::new(&replay, format)?;
                note = plain.note.clone();
                Content::Plain(plain)
            }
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
            Content::Plain(plain) => {
                let progress = |done| progress(done, game.ply());
                plain.write(&self.replay, theme, &PageFiles::BUILT_IN, out, progress)
            }
            Content::Png(ply, remark) => {
                let mut projector = Projector::new(
                    game,
                    theme,
                    Layout::Still,
                    2 * Layout::FILM_WIDTH,
                    "",
                    (remark, *ply),
                );
                projector.show(Moment::after(*ply)).write_png(&mut *out)
            }
            Content::Gif(film) => film.write(game, theme, out, progress),
            Content::Clip(clip) => clip.write(game, theme, out, progress),
        }?;
        out.flush()
    }
}

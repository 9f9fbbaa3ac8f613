//! A stretch of a game as an MP4, or as a GIF that looks like one.

use std::{
    io::{self, Write},
    ops::RangeInclusive,
};

use tilefold_protocol::{ClipOptions, ClipPlan, Code, ExportOptions, Reason, Refusal};
use tilefold_render::{Clip, Projector, Theme, can_draw, write_clip_gif};
use tilefold_rules::Game;

use crate::{
    ffmpeg::{self, Encoder},
    picks, range,
};

/// Moves a second. The fastest fits the longest game into a few seconds.
const SPEEDS: RangeInclusive<f64> = 0.1..=1_000_000.0;

/// A GIF counts in hundredths of a second, and this is three of them for each frame.
const GIF_RATE: f64 = 100.0 / 3.0;
const GIF_WIDTH: usize = 480;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ClipFormat {
    Mp4,
    Gif,
}

impl ClipFormat {
    /// Which clip this asks for, if any. A GIF with no options is a plain [`Export`](crate::Export).
    pub fn of(extension: &str, options: &ClipOptions) -> Option<ClipFormat> {
        match &*extension.to_ascii_lowercase() {
            "mp4" => Some(ClipFormat::Mp4),
            "gif" if *options != ClipOptions::default() => Some(ClipFormat::Gif),
            _ => None,
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            ClipFormat::Mp4 => "video/mp4",
            ClipFormat::Gif => "image/gif",
        }
    }

    /// It bounds the time and the disk that one clip takes.
    fn max_seconds(self) -> u64 {
        match self {
            ClipFormat::Mp4 => 600,
            ClipFormat::Gif => 60,
        }
    }

    fn widths(self) -> RangeInclusive<usize> {
        match self {
            ClipFormat::Mp4 => 720..=1080,
            ClipFormat::Gif => 240..=720,
        }
    }
}

/// A clip that is known to be possible.
pub struct ClipExport {
    format: ClipFormat,
    clip: Clip,
}

impl ClipExport {
    /// For a game of so many moves. It may ask `ffmpeg` what it can do, so it blocks.
    pub fn new(
        moves: usize,
        format: ClipFormat,
        options: ExportOptions,
        looks: ClipOptions,
    ) -> Result<ClipExport, Refusal> {
        let plies = range(options, moves)?;
        let speed = options.speed.unwrap_or(picks::usual_speed(plies.end() - plies.start()));
        if !SPEEDS.contains(&speed) {
            let (low, high) = SPEEDS.into_inner();
            let why = format!("speed must be from {low} to {high} moves a second");
            return Err(Code::BadRequest.because(why).with(Reason::BadSpeed));
        }
        let mut clip = Clip::new(plies, speed);
        if format == ClipFormat::Gif {
            (clip.rate, clip.width, clip.slide) = (GIF_RATE, GIF_WIDTH, false);
        }
        clip.width = looks.width.unwrap_or(clip.width);
        clip.slide = looks.slide.unwrap_or(clip.slide);
        clip.upright = looks.upright.unwrap_or(false);
        clip.name = looks.name.unwrap_or_default().to_string();
        if !format.widths().contains(&clip.width) {
            let (low, high) = format.widths().into_inner();
            return Err(Code::BadRequest.because(format!("width must be from {low} to {high}")));
        }
        let (seconds, limit) = (clip.seconds().round(), format.max_seconds());
        if seconds > limit as f64 {
            let why = format!(
                "that would last {seconds} s, and the limit is {limit}: choose fewer moves or more speed"
            );
            return Err(Code::CannotExport.because(why).with(Reason::ClipTooLong { limit }));
        }
        if format == ClipFormat::Mp4 {
            ffmpeg::check()?;
            // H.264 keeps one colour for each square of four pixels.
            clip.width = clip.width.next_multiple_of(2);
        }
        Ok(ClipExport { format, clip })
    }

    #[must_use]
    pub fn with_theme(mut self, theme: Theme) -> ClipExport {
        self.clip.theme = theme;
        self
    }

    pub fn plan(&self) -> ClipPlan {
        let clip = &self.clip;
        let (seconds, moves) = (clip.seconds(), clip.moves_shown() as f64);
        // The bytes are fitted to games on 4x4. A board that skips moves changes about thrice as much.
        let changes = moves * if clip.stride() > 1 { 2.9 } else { 1.0 };
        let moving = f64::min(moves * if clip.slide { 6.0 } else { 1.0 }, clip.frames() as f64);
        let scale = clip.width as f64 / 720.0 * if clip.upright { 1.12 } else { 1.0 };
        let bytes = match self.format {
            ClipFormat::Mp4 => {
                let wanted = scale * (10e3 + 1e3 * seconds + 600.0 * moving + 1800.0 * changes);
                wanted.min(ffmpeg::MAX_BITRATE / 8.0 * seconds)
            }
            ClipFormat::Gif => scale * (20e3 + 3100.0 * moving + 3000.0 * changes),
        };
        ClipPlan {
            seconds,
            speed: clip.speed,
            bytes: bytes as u64,
            width: clip.width,
            height: clip.height(),
            stride: clip.stride(),
            whole_name: can_draw(&clip.name),
        }
    }

    /// What the file leaves out, if anything, to tell the user.
    pub fn note(&self) -> Option<String> {
        let ClipPlan { stride, whole_name, .. } = self.plan();
        let notes = [
            (stride > 1).then(|| format!("at this speed one move in {stride} is shown")),
            (!whole_name).then(|| "no font here has every letter of the name".into()),
        ];
        notes.into_iter().flatten().reduce(|one, other| format!("{one}; {other}"))
    }

    /// `progress` hears how many frames of how many are done. To cancel, let `out` fail: while an
    /// MP4 has nothing to write yet, `out` is flushed after each frame.
    pub fn write(
        &self,
        game: &Game,
        out: &mut dyn Write,
        progress: &mut dyn FnMut(usize, usize),
    ) -> io::Result<()> {
        let (clip, frames) = (&self.clip, self.clip.frames());
        match self.format {
            ClipFormat::Gif => write_clip_gif(game, clip, out, &mut |done| progress(done, frames))?,
            ClipFormat::Mp4 => {
                let mut projector = Projector::new(game, clip);
                let mut encoder = Encoder::start(clip)?;
                for index in 0..frames {
                    let added = encoder.add(projector.frame(index));
                    // Ctrl-C ends ffmpeg too, but it is the cancelling that should be reported.
                    out.flush().and(added)?;
                    progress(index + 1, frames);
                }
                encoder.finish(out)?;
            }
        }
        out.flush()
    }
}

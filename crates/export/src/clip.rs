//! A stretch of a game as an MP4, or as a GIF that looks like one.

use std::{
    io::{self, Write},
    ops::RangeInclusive,
};

use tilefold_protocol::{ClipPlan, Code, ExportOptions, Reason, Refusal, Theme};
use tilefold_rules::Game;

use crate::{
    draw::{Layout, Projector, Remark, can_draw, hundredths, write_gif},
    ffmpeg::{self, Ffmpeg},
    format::Format,
    picks,
    plies::range,
    timing::Timing,
};

/// Moves a second. The fastest fits the longest game into a few seconds.
const SPEEDS: RangeInclusive<f64> = 0.1..=1_000_000.0;

/// The first board is held this much longer if it has an arrow or a caption.
const READING_SECONDS: f64 = 2.0;

/// What differs between an MP4 and a GIF.
struct Medium {
    /// Frames a second.
    rate: f64,
    widths: RangeInclusive<usize>,
    usual_width: usize,
    /// It bounds the time and the disk that one clip takes.
    max_seconds: u64,
}

const MP4: Medium = Medium { rate: 30.0, widths: 720..=1080, usual_width: 720, max_seconds: 600 };

/// A GIF counts in hundredths of a second, and has three of them for each frame.
const GIF: Medium =
    Medium { rate: 100.0 / 3.0, widths: 240..=720, usual_width: 480, max_seconds: 60 };

/// A clip that is known to be possible.
pub struct Clip {
    timing: Timing,
    layout: Layout,
    width: usize,
    name: String,
    remark: Remark,
    /// `None` for a GIF.
    ffmpeg: Option<&'static Ffmpeg>,
}

impl Clip {
    /// For a game of so many moves. It may run `ffmpeg`, so it blocks.
    pub fn new(moves: usize, format: Format, options: &ExportOptions) -> Result<Clip, Refusal> {
        let is_mp4 = format == Format::Mp4;
        let Medium { rate, widths, usual_width, max_seconds: limit } =
            if is_mp4 { MP4 } else { GIF };
        let plies = range(options, moves)?;
        let speed = options.speed.unwrap_or(picks::usual_speed(plies.end() - plies.start()));
        if !SPEEDS.contains(&speed) {
            let (low, high) = SPEEDS.into_inner();
            let why = format!("speed must be from {low} to {high} moves a second");
            return Err(Code::BadRequest.because(why).with(Reason::BadSpeed));
        }
        let width = options.width.unwrap_or(usual_width);
        if !widths.contains(&width) {
            let (low, high) = widths.into_inner();
            return Err(Code::BadRequest.because(format!("width must be from {low} to {high}")));
        }
        let remark = Remark::new(options)?;
        let lead = picks::LEAD_SECONDS + if remark.is_empty() { 0.0 } else { READING_SECONDS };
        let timing = Timing { plies, speed, rate, lead, slide: options.slide.unwrap_or(is_mp4) };
        let seconds = timing.seconds().round();
        if seconds > limit as f64 {
            let why = format!(
                "that would last {seconds} s, and the limit is {limit}: choose fewer moves or more speed"
            );
            return Err(Code::CannotExport.because(why).with(Reason::ClipTooLong { limit }));
        }
        Ok(Clip {
            timing,
            layout: if options.upright == Some(true) { Layout::Upright } else { Layout::Square },
            // H.264 keeps one colour for each square of four pixels.
            width: if is_mp4 { width.next_multiple_of(2) } else { width },
            name: options.name.clone().unwrap_or_default().to_string(),
            remark,
            ffmpeg: is_mp4.then(Ffmpeg::find).transpose()?,
        })
    }

    pub fn plan(&self) -> ClipPlan {
        let Clip { ref timing, layout, width, .. } = *self;
        let (seconds, moves) = (timing.seconds(), timing.moves_shown() as f64);
        // The bytes are fitted to games on 4x4. A board that skips moves changes about thrice as much.
        let changes = moves * if timing.stride() > 1 { 2.9 } else { 1.0 };
        let moving = f64::min(moves * if timing.slide { 6.0 } else { 1.0 }, timing.frames() as f64);
        let scale = width as f64 / 720.0 * if layout == Layout::Upright { 1.12 } else { 1.0 };
        let bytes = if self.ffmpeg.is_some() {
            let wanted = scale * (10e3 + 1e3 * seconds + 600.0 * moving + 1800.0 * changes);
            wanted.min(ffmpeg::MAX_BITRATE / 8.0 * seconds)
        } else {
            scale * (20e3 + 3100.0 * moving + 3000.0 * changes)
        };
        ClipPlan {
            seconds,
            speed: timing.speed,
            bytes: bytes as u64,
            width,
            height: layout.clip_height(width),
            stride: timing.stride(),
            whole_name: can_draw(&self.name),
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

    /// An MP4 has no bytes until it is whole. So that a failing `out` can cancel it meanwhile, `out`
    /// is flushed after each frame.
    pub(crate) fn write(
        &self,
        game: &Game,
        theme: Theme,
        out: &mut dyn Write,
        progress: &mut dyn FnMut(usize, usize),
    ) -> io::Result<()> {
        let Clip { ref timing, layout, width, .. } = *self;
        let mut projector = Projector::new(
            game,
            theme,
            layout,
            width,
            &self.name,
            (&self.remark, *timing.plies.start()),
        );
        let frames = 0..timing.frames();
        let Some(ffmpeg) = self.ffmpeg else {
            let moments =
                frames.map(|frame| (timing.moment(frame), hundredths(frame, timing.rate)));
            return write_gif(projector, moments, out, progress);
        };
        let mut encoder = ffmpeg.start(width, layout.clip_height(width), timing.rate)?;
        for frame in frames {
            let added = encoder.add(projector.show(timing.moment(frame)).pixels.as_flattened());
            // Ctrl-C ends ffmpeg too, but it is the cancelling that should be reported.
            out.flush().and(added)?;
            progress(frame + 1, timing.frames());
        }
        encoder.finish(out)
    }
}

//! A stretch of a game as an MP4, or as a GIF that looks like one.

use std::{
    io::{self, Write},
    ops::RangeInclusive,
};

use tilefold_protocol::{ClipPlan, Code, ExportOptions, Reason, Refusal};
use tilefold_rules::Game;

use crate::{
    draw::{Clip, Projector, can_draw},
    ffmpeg::{self, Encoder},
    format::Format,
    picks,
    plies::range,
};

/// Moves a second. The fastest fits the longest game into a few seconds.
const SPEEDS: RangeInclusive<f64> = 0.1..=1_000_000.0;

/// A GIF counts in hundredths of a second, and this is three of them for each frame.
const GIF_RATE: f64 = 100.0 / 3.0;
const GIF_WIDTH: usize = 480;

/// The clip of a game of so many moves, if the options are within the format's limits. It may run
/// `ffmpeg`, so it blocks.
pub fn checked(moves: usize, format: Format, options: &ExportOptions) -> Result<Clip, Refusal> {
    // The limit on seconds bounds the time and the disk that one clip takes.
    let (widths, limit) = if format == Format::Mp4 { (720..=1080, 600) } else { (240..=720, 60) };
    let plies = range(options, moves)?;
    let speed = options.speed.unwrap_or(picks::usual_speed(plies.end() - plies.start()));
    if !SPEEDS.contains(&speed) {
        let (low, high) = SPEEDS.into_inner();
        let why = format!("speed must be from {low} to {high} moves a second");
        return Err(Code::BadRequest.because(why).with(Reason::BadSpeed));
    }
    let mut clip = Clip::new(plies, speed);
    if format == Format::Gif {
        (clip.rate, clip.width, clip.slide) = (GIF_RATE, GIF_WIDTH, false);
    }
    clip.width = options.width.unwrap_or(clip.width);
    clip.slide = options.slide.unwrap_or(clip.slide);
    clip.upright = options.upright.unwrap_or(false);
    clip.name = options.name.clone().unwrap_or_default().to_string();
    clip.theme = options.theme;
    if !widths.contains(&clip.width) {
        let (low, high) = widths.into_inner();
        return Err(Code::BadRequest.because(format!("width must be from {low} to {high}")));
    }
    let seconds = clip.seconds().round();
    if seconds > limit as f64 {
        let why = format!(
            "that would last {seconds} s, and the limit is {limit}: choose fewer moves or more speed"
        );
        return Err(Code::CannotExport.because(why).with(Reason::ClipTooLong { limit }));
    }
    if format == Format::Mp4 {
        ffmpeg::check()?;
        // H.264 keeps one colour for each square of four pixels.
        clip.width = clip.width.next_multiple_of(2);
    }
    Ok(clip)
}

/// What a clip would be, without making it. It may run `ffmpeg`, so it blocks.
pub fn plan(moves: usize, format: Format, options: &ExportOptions) -> Result<ClipPlan, Refusal> {
    let clip = checked(moves, format, options)?;
    let (seconds, moves) = (clip.seconds(), clip.moves_shown() as f64);
    // The bytes are fitted to games on 4x4. A board that skips moves changes about thrice as much.
    let changes = moves * if clip.stride() > 1 { 2.9 } else { 1.0 };
    let moving = f64::min(moves * if clip.slide { 6.0 } else { 1.0 }, clip.frames() as f64);
    let scale = clip.width as f64 / 720.0 * if clip.upright { 1.12 } else { 1.0 };
    let bytes = match format {
        Format::Mp4 => {
            let wanted = scale * (10e3 + 1e3 * seconds + 600.0 * moving + 1800.0 * changes);
            wanted.min(ffmpeg::MAX_BITRATE / 8.0 * seconds)
        }
        _ => scale * (20e3 + 3100.0 * moving + 3000.0 * changes),
    };
    Ok(ClipPlan {
        seconds,
        speed: clip.speed,
        bytes: bytes as u64,
        width: clip.width,
        height: clip.height(),
        stride: clip.stride(),
        whole_name: can_draw(&clip.name),
    })
}

/// What the file leaves out, if anything, to tell the user.
pub fn note(clip: &Clip) -> Option<String> {
    let stride = clip.stride();
    let notes = [
        (stride > 1).then(|| format!("at this speed one move in {stride} is shown")),
        (!can_draw(&clip.name)).then(|| "no font here has every letter of the name".into()),
    ];
    notes.into_iter().flatten().reduce(|one, other| format!("{one}; {other}"))
}

/// An MP4 has no bytes until it is whole. So that a failing `out` can cancel it meanwhile, `out` is
/// flushed after each frame.
pub fn write_mp4(
    game: &Game,
    clip: &Clip,
    out: &mut dyn Write,
    progress: &mut dyn FnMut(usize, usize),
) -> io::Result<()> {
    let (mut projector, mut encoder) = (Projector::new(game, clip), Encoder::start(clip)?);
    for index in 0..clip.frames() {
        let added = encoder.add(projector.frame(index));
        // Ctrl-C ends ffmpeg too, but it is the cancelling that should be reported.
        out.flush().and(added)?;
        progress(index + 1, clip.frames());
    }
    encoder.finish(out)
}

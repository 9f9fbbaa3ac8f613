//! An animated GIF, written as it is drawn.

use std::{
    io::{self, Write},
    ops::RangeInclusive,
};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use rayon::prelude::*;
use tilefold_protocol::Theme;
use tilefold_rules::Game;

use super::scene::Scene;

/// The start and 5,000 moves. A longer film is thinned.
pub const MAX_FRAMES: usize = 5001;

/// Frames a second. Browsers slow a GIF down that asks for more than 50.
pub const SPEEDS: RangeInclusive<f64> = 0.1..=50.0;

/// How long the last frame stays before the loop starts again, in hundredths of a second.
const LAST_DELAY: u16 = 300;

/// How many frames are compressed side by side, which bounds the memory.
const BATCH: usize = 64;

/// Which part of a game a GIF shows, and how fast.
#[derive(Debug, Clone)]
pub struct Film {
    pub plies: RangeInclusive<usize>,
    pub speed: f64,
}

impl Film {
    /// Moves from one frame to the next: 1, unless the film is thinned.
    pub fn stride(&self) -> usize {
        (self.plies.end() - self.plies.start()).div_ceil(MAX_FRAMES - 1).max(1)
    }

    pub fn frames(&self) -> usize {
        (self.plies.end() - self.plies.start()).div_ceil(self.stride()) + 1
    }

    fn ply(&self, frame: usize) -> usize {
        (self.plies.start() + frame * self.stride()).min(*self.plies.end())
    }
}

/// `progress` hears how many frames are written.
pub fn write_gif(
    theme: Theme,
    game: &Game,
    film: &Film,
    out: impl Write,
    mut progress: impl FnMut(usize),
) -> io::Result<()> {
    let scene = Scene::new(game, 1, theme);
    let show = |frame| scene.show(&game.position_at(film.ply(frame)));
    let compress = |index: usize| {
        let patch = scene.draw(&show(index), index.checked_sub(1).map(show).as_deref());
        let last = index + 1 == film.frames();
        let delay = hundredths(index, film.speed);
        let mut frame = Frame {
            left: patch.x as u16,
            top: patch.y as u16,
            width: patch.width as u16,
            height: patch.height as u16,
            buffer: patch.pixels.into(),
            transparent: Some(0),
            dispose: DisposalMethod::Keep,
            delay: if last { delay.max(LAST_DELAY) } else { delay },
            ..Frame::default()
        };
        frame.make_lzw_pre_encoded();
        frame
    };
    let write = || {
        let (width, height) = scene.size();
        let mut encoder = Encoder::new(out, width as u16, height as u16, scene.palette())?;
        encoder.set_repeat(Repeat::Infinite)?;
        for first in (0..film.frames()).step_by(BATCH) {
            let end = film.frames().min(first + BATCH);
            for frame in (first..end).into_par_iter().map(compress).collect::<Vec<_>>() {
                encoder.write_lzw_pre_encoded_frame(&frame)?;
            }
            progress(end);
        }
        encoder.into_inner().map(drop)
    };
    write().map_err(io_error)
}

/// How long a frame stays. A GIF counts in hundredths of a second, so what one frame gains or loses
/// by rounding, the next makes up for.
pub(crate) fn hundredths(frame: usize, rate: f64) -> u16 {
    let start = |frame: usize| (frame as f64 * 100.0 / rate).round();
    (start(frame + 1) - start(frame)) as u16
}

pub(crate) fn io_error(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

//! The plain GIF, which has a frame for each move.

use std::{
    io::{self, Write},
    ops::RangeInclusive,
};

use tilefold_protocol::{Code, ExportOptions, Reason, Refusal, Theme};
use tilefold_rules::Game;

use crate::{
    draw::{Layout, Moment, Projector, Remark, hundredths, write_gif},
    plies::range,
};

/// The start and 5,000 moves. A longer film is thinned.
const MAX_FRAMES: usize = 5001;

/// Frames a second. Browsers slow a GIF down that asks for more than 50.
const SPEEDS: RangeInclusive<f64> = 0.1..=50.0;
const DEFAULT_SPEED: f64 = 10.0;

/// How long the last frame stays before the loop starts again, in hundredths of a second.
const LAST_DELAY: u16 = 300;

pub struct Film {
    plies: RangeInclusive<usize>,
    speed: f64,
    /// Moves from one frame to the next: 1, unless the film is thinned.
    stride: usize,
}

impl Film {
    /// For a game of so many moves.
    pub fn new(moves: usize, options: &ExportOptions) -> Result<Film, Refusal> {
        let (plies, speed) = (range(options, moves)?, options.speed.unwrap_or(DEFAULT_SPEED));
        if !SPEEDS.contains(&speed) {
            let (low, high) = SPEEDS.into_inner();
            let why = format!("speed must be from {low} to {high} frames a second");
            return Err(Code::BadRequest.because(why).with(Reason::BadSpeed));
        }
        let stride = (plies.end() - plies.start()).div_ceil(MAX_FRAMES - 1).max(1);
        Ok(Film { plies, speed, stride })
    }

    /// What the file leaves out, if anything, to tell the user.
    pub fn note(&self) -> Option<String> {
        let stride = self.stride;
        (stride > 1).then(|| {
            format!("thinned to one frame for every {stride} moves: choose a range to see each")
        })
    }

    pub fn write(
        &self,
        game: &Game,
        theme: Theme,
        out: &mut dyn Write,
        progress: &mut dyn FnMut(usize, usize),
    ) -> io::Result<()> {
        let (first, last) = self.plies.clone().into_inner();
        let moments = (0..(last - first).div_ceil(self.stride) + 1).map(|frame| {
            let (ply, delay) =
                (last.min(first + frame * self.stride), hundredths(frame, self.speed));
            (Moment::after(ply), if ply == last { delay.max(LAST_DELAY) } else { delay })
        });
        let projector = Projector::new(
            game,
            theme,
            Layout::Film,
            Layout::FILM_WIDTH,
            "",
            (&Remark::default(), 0),
        );
        write_gif(projector, moments, out, progress)
    }
}

//! An animated GIF, written as it is drawn: one palette, and in each frame only what has changed.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use rustc_hash::FxHashMap;
use tilefold_protocol::Theme;

use super::{
    canvas::{Canvas, Pixel},
    colours::{self, Rgb, mix},
    projector::{Moment, Projector},
};

/// Every tile from this one up has the same colours.
const LAST_COLOURED: u8 = 18;

struct Palette {
    /// Index 0 means "unchanged".
    colours: Vec<Rgb>,
    nearest: FxHashMap<Pixel, u8>,
}

impl Palette {
    /// The theme's colours, and a few shades for each edge between two of them. A digit's edge
    /// has `shades` steps, each of which makes the file larger.
    fn new(theme: Theme, shades: u8) -> Palette {
        let [page, board, cell] =
            ["--page", "--board", "--cell"].map(|name| colours::colour(theme, name));
        let words = ["--text", "--muted", "--accent", "--board"];
        let mut edges = Vec::from(words.map(|name| (page, colours::colour(theme, name), shades)));
        edges.push((board, cell, 1));
        for (face, ink) in
            (1..=LAST_COLOURED).map(|exponent| colours::tile_colours(theme, exponent))
        {
            edges.extend([(face, ink, shades), (face, board, 2), (face, mix(face, ink, 0.25), 1)]);
        }
        let mut colours = vec![[255, 0, 255]];
        for (from, to, steps) in edges {
            for shade in (0..=steps).map(|n| mix(from, to, f32::from(n) / f32::from(steps))) {
                if !colours.contains(&shade) {
                    colours.push(shade);
                }
            }
        }
        Palette { colours, nearest: FxHashMap::default() }
    }

    fn index(&mut self, colour: Pixel) -> u8 {
        *self.nearest.entry(colour).or_insert_with(|| {
            let distance = |index: &usize| -> u32 {
                let pairs = self.colours[*index].iter().zip(colour);
                pairs.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
            };
            (1..self.colours.len()).min_by_key(distance).unwrap_or(1) as u8
        })
    }

    /// Adds a row's indexes to `indexes`, with 0 for the pixels that are as in `old`.
    fn add_row(&mut self, old: &[Pixel], new: &[Pixel], indexes: &mut Vec<u8>) {
        // Within a run of one colour, a change to "unchanged" and back costs more than it saves.
        let mut rest = old;
        for run in new.chunk_by(PartialEq::eq) {
            let before;
            (before, rest) = rest.split_at(run.len());
            let index = if before == run { 0 } else { self.index(run[0]) };
            indexes.resize(indexes.len() + run.len(), index);
        }
    }
}

/// The rectangle in which two pictures differ, if they do.
fn difference(old: &[Pixel], new: &Canvas, palette: &mut Palette) -> Option<Frame<'static>> {
    let rows = Vec::from_iter(old.chunks(new.width).zip(new.pixels.chunks(new.width)));
    let top = rows.iter().position(|(old, new)| old != new)?;
    let height = rows.iter().rposition(|(old, new)| old != new)? + 1 - top;
    // A band is rows that are all alike, and is worked out once.
    let bands = Vec::from_iter(rows[top..][..height].chunk_by(PartialEq::eq));
    let differs = |x: usize| bands.iter().any(|band| band[0].0[x] != band[0].1[x]);
    let left = (0..new.width).position(differs)?;
    let width = (0..new.width).rposition(differs)? + 1 - left;
    let mut indexes = Vec::with_capacity(width * height);
    for band in &bands {
        let (old, new) = band[0];
        palette.add_row(&old[left..][..width], &new[left..][..width], &mut indexes);
        (1..band.len()).for_each(|_| indexes.extend_from_within(indexes.len() - width..));
    }
    Some(Frame {
        left: left as u16,
        top: top as u16,
        width: width as u16,
        height: height as u16,
        buffer: indexes.into(),
        transparent: Some(0),
        dispose: DisposalMethod::Keep,
        ..Frame::default()
    })
}

/// How long a frame stays. A GIF counts in hundredths of a second, so what one frame gains or loses
/// by rounding, the next makes up for.
pub fn hundredths(frame: usize, rate: f64) -> u16 {
    let start = |frame: usize| (frame as f64 * 100.0 / rate).round();
    (start(frame + 1) - start(frame)) as u16
}

/// Shows each moment for its hundredths of a second. `progress` hears how many of how many are drawn.
pub fn write_gif(
    mut projector: Projector,
    moments: impl ExactSizeIterator<Item = (Moment, u16)>,
    out: &mut dyn Write,
    progress: &mut dyn FnMut(usize, usize),
) -> io::Result<()> {
    let mut palette = Palette::new(projector.theme, projector.picture.shades.min(4));
    let (Canvas { width, height, .. }, total) = (&projector.picture, moments.len());
    let (width, height) = (*width, *height);
    let write = || {
        let mut encoder =
            Encoder::new(out, width as u16, height as u16, palette.colours.as_flattened())?;
        encoder.set_repeat(Repeat::Infinite)?;
        let mut shown = vec![[0; 4]; width * height];
        // A frame is written once it is known how long it stays.
        let mut waiting: Option<Frame> = None;
        for ((moment, delay), done) in moments.zip(1..) {
            let picture = projector.show(moment);
            if let Some(next) = difference(&shown, picture, &mut palette) {
                waiting.replace(next).map(|frame| encoder.write_frame(&frame)).transpose()?;
                shown.copy_from_slice(&picture.pixels);
            }
            waiting.iter_mut().for_each(|frame| frame.delay += delay);
            progress(done, total);
        }
        waiting.map(|frame| encoder.write_frame(&frame)).transpose()?;
        encoder.into_inner().map(drop)
    };
    write().map_err(|error| match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    })
}

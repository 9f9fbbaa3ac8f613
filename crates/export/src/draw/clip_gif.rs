//! A clip as a GIF: one palette, and in each frame only what has changed.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use tilefold_protocol::Theme;
use tilefold_rules::Game;

use super::{
    clip::{Clip, Projector},
    colours::{self, Rgb, mix},
    gif::{hundredths, io_error},
};

/// Every tile from this one up has the same colours.
const LAST_COLOURED: u8 = 18;

struct Palette {
    /// Index 0 means "unchanged".
    colours: Vec<Rgb>,
    nearest: HashMap<Rgb, u8>,
}

impl Palette {
    /// The theme's colours, and a few shades for each edge between two of them.
    fn new(theme: Theme) -> Palette {
        let [page, board, cell] =
            ["--page", "--board", "--cell"].map(|name| colours::colour(theme, name));
        let words = ["--text", "--muted", "--accent", "--board"];
        let mut edges = Vec::from(words.map(|name| (page, colours::colour(theme, name), 4u8)));
        edges.push((board, cell, 1));
        for (face, ink) in
            (1..=LAST_COLOURED).map(|exponent| colours::tile_colours(theme, exponent))
        {
            edges.extend([(face, ink, 4), (face, board, 2)]);
        }
        let mut colours = vec![[255, 0, 255]];
        for (from, to, steps) in edges {
            for shade in (0..=steps).map(|n| mix(from, to, f32::from(n) / f32::from(steps))) {
                if !colours.contains(&shade) {
                    colours.push(shade);
                }
            }
        }
        Palette { colours, nearest: HashMap::new() }
    }

    fn index(&mut self, colour: Rgb) -> u8 {
        *self.nearest.entry(colour).or_insert_with(|| {
            let distance = |index: &usize| -> u32 {
                let pairs = self.colours[*index].iter().zip(colour);
                pairs.map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum()
            };
            (1..self.colours.len()).min_by_key(distance).unwrap_or(1) as u8
        })
    }

    fn indexes(&mut self, picture: &[u8]) -> Vec<u8> {
        let mut indexes = Vec::with_capacity(picture.len() / 3);
        for run in picture.as_chunks::<3>().0.chunk_by(PartialEq::eq) {
            indexes.resize(indexes.len() + run.len(), self.index(run[0]));
        }
        indexes
    }
}

/// The rows in which two pictures differ, if any do.
fn difference(old: &[u8], new: &[u8], width: usize) -> Option<Frame<'static>> {
    let rows = || old.chunks(width).zip(new.chunks(width));
    let top = rows().position(|(old, new)| old != new)?;
    let height = rows().rposition(|(old, new)| old != new)? + 1 - top;
    let mut pixels = Vec::with_capacity(width * height);
    for (old, new) in rows().skip(top).take(height) {
        // Within a run of one colour, a change to "unchanged" and back costs more than it saves.
        let mut rest = old;
        for run in new.chunk_by(PartialEq::eq) {
            let before;
            (before, rest) = rest.split_at(run.len());
            pixels.resize(pixels.len() + run.len(), if before == run { 0 } else { run[0] });
        }
    }
    Some(Frame {
        top: top as u16,
        width: width as u16,
        height: height as u16,
        buffer: pixels.into(),
        transparent: Some(0),
        dispose: DisposalMethod::Keep,
        ..Frame::default()
    })
}

/// `progress` hears how many frames are drawn.
pub fn write_clip_gif(
    game: &Game,
    clip: &Clip,
    out: &mut dyn Write,
    progress: &mut dyn FnMut(usize),
) -> io::Result<()> {
    let (mut projector, mut palette) = (Projector::new(game, clip), Palette::new(clip.theme));
    let (width, height) = (clip.width, clip.height());
    let mut write = || {
        let colours = palette.colours.as_flattened();
        let mut encoder = Encoder::new(&mut *out, width as u16, height as u16, colours)?;
        encoder.set_repeat(Repeat::Infinite)?;
        let mut shown = vec![0; width * height];
        // A frame is written once it is known how long it stays.
        let mut waiting: Option<Frame> = None;
        for index in 0..clip.frames() {
            let picture = palette.indexes(projector.frame(index));
            if let Some(next) = difference(&shown, &picture, width) {
                waiting.replace(next).map(|frame| encoder.write_frame(&frame)).transpose()?;
            }
            waiting.iter_mut().for_each(|frame| frame.delay += hundredths(index, clip.rate));
            shown = picture;
            progress(index + 1);
        }
        waiting.map(|frame| encoder.write_frame(&frame)).transpose()?;
        encoder.into_inner().map(drop)
    };
    write().map_err(io_error)
}

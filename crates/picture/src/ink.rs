//! What is written in a cell, apart from its background and from whatever lies over it.
//!
//! A cell may hold several colours: its digits, the words of a veil, a button. Each is taken for the
//! ink in turn, and the others then count as a cover.

use crate::{
    Colour, Picture, Rect,
    mask::{Blob, Mask},
    network::{INPUT, Input},
    picture::{difference, median},
};

/// A larger cell is shrunk, so that the widths in pixels below hold for every picture.
const MAX_SIDE: usize = 110;
/// The least difference between ink and background.
const MIN_CONTRAST: u8 = 11;
/// Digits, a veil's words, a button and its label.
const MAX_INKS: usize = 4;
/// The part of the network's input that the writing fills, at most.
const WRITING: [f32; 2] = [INPUT.width as f32 - 3.0, INPUT.height as f32 - 4.0];

/// The inside of one cell.
pub struct Face {
    picture: Picture,
    pub background: Colour,
}

/// One colour's writing.
pub struct Writing {
    pub ink: Colour,
    /// Where it is in the face.
    pub bounds: Rect,
    /// Whether so much of it, or of the room beside it, is covered that a digit could be hidden.
    pub is_covered: bool,
    pub is_centred: bool,
    pub input: Input,
}

impl Face {
    /// `None` if too little of the cell is in the picture.
    pub fn new(picture: &Picture, cell: Rect) -> Option<Face> {
        let inside = cell.inset(0.03, 0.05);
        let mut picture = picture.part(inside, inside.height().div_ceil(MAX_SIDE).max(1));
        if picture.width.min(picture.height) < 8 {
            return None;
        }
        level_shading(&mut picture);
        Some(Face { background: picture.median_of(picture.bounds()), picture })
    }

    pub fn bounds(&self) -> Rect {
        self.picture.bounds()
    }

    /// Where digits are expected.
    fn middle(&self) -> Rect {
        self.bounds().inset(0.15, 0.28)
    }

    /// Whether the middle holds nothing, or only a dot or a dash.
    pub fn is_empty(&self) -> bool {
        let slope = |(x, y)| self.picture.slope(x, y);
        // A JPEG has faint ripples around a dot.
        let least = MIN_CONTRAST.max(self.middle().points().map(slope).max().unwrap_or(0) / 3);
        let marks = self.middle().points().filter(|&point| slope(point) >= least);
        let marks = marks.map(|(x, y)| Rect { left: x, top: y, right: x + 1, bottom: y + 1 });
        marks.reduce(Rect::union).is_none_or(|mark| {
            let dot = (self.picture.height / 14).max(6);
            // The corner of something that lies over faint digits is as small, but is not central.
            let is_central =
                least == MIN_CONTRAST || mark.intersection(self.middle().inset(0.25, 0.15)) == mark;
            mark.height() <= dot && mark.width() <= dot * 2 && is_central
        })
    }

    pub fn writings(&self) -> Vec<Writing> {
        self.inks().into_iter().filter_map(|ink| self.writing_in(ink)).collect()
    }

    fn mask(&self, is_set: impl Iterator<Item = bool>) -> Mask {
        Mask::new(self.picture.width, self.picture.height, is_set)
    }

    /// The colours in the middle, the one that stands out most first.
    fn inks(&self) -> Vec<Colour> {
        let contrast = |colour: Colour| difference(colour, self.background);
        let mut explained = self.mask(self.picture.pixels.iter().map(|_| false));
        let mut inks = Vec::new();
        while inks.len() < MAX_INKS {
            let rest = self.middle().points().filter(|&(x, y)| !explained.has(x, y));
            let mut rest = Vec::from_iter(
                rest.map(|(x, y)| self.picture.at(x, y))
                    .filter(|&colour| contrast(colour) >= MIN_CONTRAST),
            );
            if rest.len() < 8 {
                break;
            }
            // Not the very strongest, which may be noise.
            let rank = rest.len() * 9 / 10;
            let strong = *rest.select_nth_unstable_by_key(rank, |&colour| contrast(colour)).1;
            let is_alike = |colour: &Colour| difference(*colour, strong) <= contrast(strong) / 4;
            inks.push(median(rest.iter().copied().filter(is_alike)));
            explained.add(&self.mask(self.picture.pixels.iter().map(is_alike)).dilated().dilated());
        }
        inks
    }

    /// How much of each pixel is this ink, and where something else lies.
    fn separate(&self, ink: Colour) -> (Vec<f32>, Mask) {
        let offset = |colour: Colour| {
            to_luma_and_chroma(std::array::from_fn(|c| {
                f32::from(colour[c]) - f32::from(self.background[c])
            }))
        };
        let dot = |a: [f32; 3], b: [f32; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let axis = offset(ink);
        let length = dot(axis, axis).max(1.0);
        let (mut amounts, foreign): (Vec<f32>, Vec<bool>) = (self.picture.pixels.iter())
            .map(|&colour| {
                let offset = offset(colour);
                let amount = dot(offset, axis) / length;
                let rest = std::array::from_fn(|c| offset[c] - amount.clamp(0.0, 1.0) * axis[c]);
                (amount, dot(rest, rest) > (length * 0.2).max(200.0))
            })
            .unzip();
        // A fringe or a shadow is thin, and hides nothing.
        let mut cover = self.mask(foreign.into_iter()).eroded().dilated();
        // What is much stronger than the ink is none of its own, however thin.
        let stronger = 1.5 + 12.0 / length.sqrt();
        cover.add(&self.mask(amounts.iter().map(|&amount| amount > stronger)));
        let cover = cover.dilated();
        for (amount, (x, y)) in amounts.iter_mut().zip(self.bounds().points()) {
            *amount = if cover.has(x, y) { 0.0 } else { amount.clamp(0.0, 1.0) };
        }
        (amounts, cover)
    }

    fn writing_in(&self, ink: Colour) -> Option<Writing> {
        let (amounts, mut cover) = self.separate(ink);
        let face = self.bounds();
        let mut strokes: Vec<Blob> = Vec::new();
        self.mask(amounts.iter().map(|&amount| amount > 0.4)).for_each_blob(|blob| {
            let Blob { bounds, pixels } = blob;
            let is_at_side = bounds.left == 0 || bounds.right == face.right;
            if bounds.top == 0 || bounds.bottom == face.bottom {
                // Words in the digits' own colour may have run into them. A frame is hollow.
                if pixels * 4 > bounds.area() {
                    cover.fill(bounds);
                }
            } else if (0.24..0.76).contains(&(bounds.centre()[1] / face.size()[1]))
                && !(is_at_side && bounds.width() * 16 <= face.width())
            {
                strokes.push(blob);
            }
        });
        let largest = strokes.iter().map(|stroke| stroke.pixels).max()?;
        let strokes = strokes.iter().filter(|stroke| stroke.pixels * 16 >= largest);
        let bounds = strokes
            .map(|stroke| stroke.bounds)
            .reduce(Rect::union)
            .filter(|bounds| bounds.height() >= 5)?;

        let room = bounds.height() * 3 / 4;
        let before = Rect { left: bounds.left.saturating_sub(room), right: bounds.left, ..bounds };
        let after = Rect { left: bounds.right, right: bounds.right + room, ..bounds };
        let hides_digit = |flank: Rect| {
            let flank = flank.intersection(face.inset(0.06, 0.0));
            flank.width() * 2 >= room && cover.share_of(flank) > 0.3
        };
        let off_centre = |axis: usize| (bounds.centre()[axis] / face.size()[axis] - 0.5).abs();
        Some(Writing {
            ink,
            bounds,
            is_covered: cover.share_of(bounds) > 0.15 || hides_digit(before) || hides_digit(after),
            is_centred: off_centre(0) < 0.3 && off_centre(1) < 0.16,
            input: self.input(bounds, &amounts, &cover),
        })
    }

    /// The writing and its cover, scaled to the network's input. A short number is stretched, and
    /// a long one squeezed.
    fn input(&self, bounds: Rect, amounts: &[f32], cover: &Mask) -> Input {
        const SUBSAMPLES: usize = 3;
        let [width, height] = bounds.size();
        let stretch = (width / height / 3.5).sqrt().min(1.0);
        let step = [width / (WRITING[0] * stretch), height / WRITING[1]];
        let source = |axis: usize, length: usize, sample: usize| {
            let from_middle = (sample as f32 + 0.5) / SUBSAMPLES as f32 - length as f32 / 2.0;
            (bounds.centre()[axis] + from_middle * step[axis]).floor() as isize as usize
        };
        let columns =
            Vec::from_iter((0..INPUT.width * SUBSAMPLES).map(|x| source(0, INPUT.width, x)));
        let inked = bounds.grown(1);
        let mut input = vec![0.0; INPUT.len()];
        for row in 0..INPUT.height * SUBSAMPLES {
            let y = source(1, INPUT.height, row);
            for (column, &x) in columns.iter().enumerate() {
                if x >= self.picture.width || y >= self.picture.height {
                    continue;
                }
                let at = (row / SUBSAMPLES * INPUT.width + column / SUBSAMPLES) * INPUT.channels;
                let weight = 1.0 / (SUBSAMPLES * SUBSAMPLES) as f32;
                if cover.has(x, y) {
                    input[at + 1] += weight;
                } else if (inked.left..inked.right).contains(&x)
                    && (inked.top..inked.bottom).contains(&y)
                {
                    input[at] += (amounts[y * self.picture.width + x] - 0.1).max(0.0) * weight;
                }
            }
        }
        input
    }
}

/// Chroma counts for less, since a JPEG smears it and a screen's subpixels add to it.
fn to_luma_and_chroma([red, green, blue]: [f32; 3]) -> [f32; 3] {
    let luma = 0.3 * red + 0.59 * green + 0.11 * blue;
    [luma, (blue - luma) * 0.25, (red - luma) * 0.3]
}

/// Takes out a background that shades evenly from top to bottom.
fn level_shading(picture: &mut Picture) {
    let (face, band) = (picture.bounds(), picture.height / 8);
    let band_at = |top: usize| picture.median_of(Rect { top, bottom: top + band, ..face });
    let [top, upper, lower, bottom] =
        [0, band, face.bottom - 2 * band, face.bottom - band].map(band_at);
    let rise = |from: Colour, to: Colour, c: usize| f32::from(to[c]) - f32::from(from[c]);
    let per_row: [f32; 3] =
        std::array::from_fn(|c| rise(top, bottom, c) / (picture.height - band) as f32);
    let is_even = |from, to| {
        (0..3).all(|c| {
            (rise(from, to, c) - per_row[c] * band as f32).abs()
                <= 2.0 + (per_row[c] * band as f32).abs() / 2.0
        })
    };
    if difference(top, bottom) < 6 || !is_even(top, upper) || !is_even(lower, bottom) {
        return;
    }
    let middle = picture.height as f32 / 2.0;
    for (y, row) in picture.pixels.chunks_mut(picture.width).enumerate() {
        let shade = per_row.map(|per_row| per_row * (y as f32 - middle));
        for pixel in row {
            *pixel = std::array::from_fn(|c| (f32::from(pixel[c]) - shade[c] + 0.5) as u8);
        }
    }
}

//! Boxes, text and files.

use std::path::Path;

use ab_glyph::{Font, FontVec, PxScale, point};
use fastrand::Rng;
use tilefold_picture::{Colour, Picture, Rect};

/// Every font under these folders that has Latin letters and digits, in the order of their paths.
pub fn fonts_in(folders: &[impl AsRef<Path>]) -> Vec<FontVec> {
    const SYMBOL_FONTS: [&str; 2] = ["D050000L", "StandardSymbols"];
    let entries = folders
        .iter()
        .flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name())
        .flatten();
    let files = entries.filter(|entry| {
        let name = entry.file_name().to_string_lossy();
        entry.file_type().is_file()
            && (name.ends_with(".ttf") || name.ends_with(".otf"))
            && !SYMBOL_FONTS.iter().any(|symbols| name.starts_with(symbols))
    });
    let fonts =
        files.filter_map(|file| FontVec::try_from_vec(std::fs::read(file.path()).ok()?).ok());
    fonts
        .filter(|font| {
            "08Ga"
                .chars()
                .all(|c| font.glyph_id(c).0 != 0 && font.outline(font.glyph_id(c)).is_some())
        })
        .collect()
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn rgb(hex: u32) -> Colour {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

pub fn any_colour(rng: &mut Rng) -> Colour {
    rgb(rng.u32(..))
}

pub fn mix(under: Colour, over: Colour, share: f32) -> Colour {
    std::array::from_fn(|c| {
        (f32::from(under[c]) * (1.0 - share) + f32::from(over[c]) * share + 0.5) as u8
    })
}

pub fn luma([red, green, blue]: Colour) -> f32 {
    0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue)
}

pub fn filled(width: usize, height: usize, colour: Colour) -> Picture {
    Picture { width, height, pixels: vec![colour; width * height] }
}

fn blend(picture: &mut Picture, x: usize, y: usize, colour: Colour, share: f32) {
    if x < picture.width && y < picture.height && share > 0.0 {
        let pixel = &mut picture.pixels[y * picture.width + x];
        *pixel = if share >= 1.0 { colour } else { mix(*pixel, colour, share) };
    }
}

#[derive(Clone, Copy)]
pub struct Panel {
    pub centre: [f32; 2],
    pub size: [f32; 2],
    pub radius: f32,
}

impl Panel {
    pub fn grown(self, by: f32) -> Panel {
        Panel { size: self.size.map(|side| side + 2.0 * by), ..self }
    }

    pub fn fill(self, picture: &mut Picture, colour: Colour, opacity: f32) {
        self.shade(picture, [colour; 2], opacity);
    }

    /// Fills it with a gradient from top to bottom.
    pub fn shade(self, picture: &mut Picture, [top, bottom]: [Colour; 2], opacity: f32) {
        let range = |axis: usize| {
            let half = self.size[axis] / 2.0;
            (self.centre[axis] - half) as usize..(self.centre[axis] + half + 1.0) as usize
        };
        let beyond = |axis: usize, at: usize| {
            (at as f32 + 0.5 - self.centre[axis]).abs() - self.size[axis] / 2.0 + self.radius
        };
        for y in range(1) {
            let colour = mix(
                top,
                bottom,
                ((y as f32 - self.centre[1]) / self.size[1] + 0.5).clamp(0.0, 1.0),
            );
            for x in range(0) {
                let (across, down) = (beyond(0, x), beyond(1, y));
                let distance =
                    if across > 0.0 && down > 0.0 { across.hypot(down) } else { across.max(down) };
                blend(picture, x, y, colour, (self.radius - distance + 0.5).min(1.0) * opacity);
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub font: &'a FontVec,
    pub colour: Colour,
    /// The height of a digit, in pixels.
    pub height: f32,
    pub stretch: f32,
    /// Added between letters, as a share of the height.
    pub spacing: f32,
    pub is_smooth: bool,
}

impl<'a> Pen<'a> {
    pub fn new(font: &'a FontVec, colour: Colour, height: f32) -> Pen<'a> {
        Pen { font, colour, height, stretch: 1.0, spacing: 0.0, is_smooth: true }
    }

    /// Pixels for each of the font's units.
    fn unit(self) -> f32 {
        let eight = self.font.outline(self.font.glyph_id('8')).expect("the font has digits");
        self.height / eight.bounds.height().abs()
    }

    fn advance(self, unit: f32, letter: char) -> f32 {
        self.font.h_advance_unscaled(self.font.glyph_id(letter)) * unit * self.stretch
            + self.spacing * self.height
    }

    pub fn width_of(self, text: &str) -> f32 {
        let unit = self.unit();
        text.chars().map(|letter| self.advance(unit, letter)).sum()
    }

    /// Smaller, if the text would be wider than this.
    pub fn fitting(self, text: &str, width: f32) -> Pen<'a> {
        Pen { height: self.height * (width / self.width_of(text)).min(1.0), ..self }
    }

    /// Returns the bounds of what it wrote.
    pub fn write(self, picture: &mut Picture, text: &str, centre: [f32; 2]) -> Rect {
        let unit = self.unit();
        let line = unit * self.font.height_unscaled();
        let mut left = centre[0] - self.width_of(text) / 2.0;
        let mut written: Option<Rect> = None;
        for letter in text.chars() {
            let scale = PxScale { x: line * self.stretch, y: line };
            let glyph = self
                .font
                .glyph_id(letter)
                .with_scale_and_position(scale, point(left, centre[1] + self.height / 2.0));
            left += self.advance(unit, letter);
            let Some(outline) = self.font.outline_glyph(glyph) else { continue };
            let ab_glyph::Rect { min, max } = outline.px_bounds();
            outline.draw(|x, y, share| {
                let share = if self.is_smooth { share } else { f32::from(share > 0.4) };
                let at = |origin: f32, step: u32| (origin as isize + step as isize) as usize;
                blend(picture, at(min.x, x), at(min.y, y), self.colour, share);
            });
            let bounds = Rect {
                left: min.x as usize,
                top: min.y as usize,
                right: max.x as usize,
                bottom: max.y as usize,
            };
            written = Some(written.map_or(bounds, |written| written.union(bounds)));
        }
        written.unwrap_or_default()
    }
}

/// Scaled with bilinear sampling, as a chat program or a zoomed page does.
pub fn resized(picture: &Picture, scale: f32) -> Picture {
    let scaled = |side: usize| (side as f32 * scale) as usize;
    let source = |at: usize, side: usize| {
        let at = ((at as f32 + 0.5) / scale - 0.5).clamp(0.0, side as f32 - 1.001);
        (at as usize, at.fract())
    };
    Picture::averaged(scaled(picture.width), scaled(picture.height), 1, |x, y| {
        let ((x, across), (y, down)) = (source(x, picture.width), source(y, picture.height));
        let row = |y| mix(picture.at(x, y), picture.at(x + 1, y), across);
        mix(row(y), row(y + 1), down)
    })
}

pub fn to_jpeg(picture: &Picture, quality: u8) -> Vec<u8> {
    let mut file = Vec::new();
    let (width, height) = (picture.width as u16, picture.height as u16);
    let encoder = jpeg_encoder::Encoder::new(&mut file, quality);
    encoder
        .encode(picture.pixels.as_flattened(), width, height, jpeg_encoder::ColorType::Rgb)
        .unwrap();
    file
}

pub fn to_png(picture: &Picture) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width as u32, picture.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap().write_image_data(picture.pixels.as_flattened()).unwrap();
    file
}

//! Draws tiles and digits as small pictures in a shared palette.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use tilefold_protocol::Theme;

use super::colours::{self, Rgb, mix};

/// The height of a digit, as a share of the font's size.
const DIGIT_HEIGHT: f32 = 0.706;

/// Palette indexes, row by row.
pub struct Sprite {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

pub struct Painter {
    /// Index 0 is never painted; a GIF uses it for "unchanged".
    pub palette: Vec<Rgb>,
    font: FontRef<'static>,
    /// Edges get this many steps between two colours. They must all fit in a palette of 256.
    steps: f32,
    theme: Theme,
}

impl Sprite {
    pub fn filled(width: usize, height: usize, colour: u8) -> Sprite {
        Sprite { width, height, pixels: vec![colour; width * height] }
    }

    pub fn paste(&mut self, sprite: &Sprite, x: usize, y: usize) {
        for (row, pixels) in sprite.pixels.chunks(sprite.width).enumerate() {
            self.pixels[(y + row) * self.width + x..][..sprite.width].copy_from_slice(pixels);
        }
    }

    /// This sprite, with index 0 wherever `old` already has the same pixel.
    pub fn over(&self, old: &Sprite) -> Sprite {
        let changed = |(&new, &old)| if new == old { 0 } else { new };
        Sprite { pixels: self.pixels.iter().zip(&old.pixels).map(changed).collect(), ..*self }
    }
}

impl Painter {
    pub fn new(steps: usize, theme: Theme) -> Painter {
        let font = FontRef::try_from_slice(include_bytes!("../../../../ui/digits.ttf"));
        Painter {
            palette: vec![[255, 0, 255]],
            font: font.expect("digits.ttf is a font"),
            steps: steps as f32,
            theme,
        }
    }

    pub fn index(&mut self, colour: Rgb) -> u8 {
        let index = self.palette.iter().position(|&known| known == colour).unwrap_or_else(|| {
            self.palette.push(colour);
            self.palette.len() - 1
        });
        u8::try_from(index).expect("the colours and their shades fit in one palette")
    }

    fn shades(&mut self, from: Rgb, to: Rgb) -> impl Fn(f32) -> u8 + use<> {
        // Nobody sees the steps between two close colours, but a GIF pays for them.
        let close = from.iter().zip(to).all(|(from, to)| from.abs_diff(to) < 32);
        let steps = if close { 1.0 } else { self.steps };
        let shades: Vec<u8> =
            (0..=steps as u8).map(|n| self.index(mix(from, to, f32::from(n) / steps))).collect();
        move |coverage| shades[(coverage.clamp(0.0, 1.0) * steps).round() as usize]
    }

    /// A rectangle of `face` with round corners, on `ground`.
    pub fn rounded(
        &mut self,
        (width, height): (usize, usize),
        radius: f32,
        ground: Rgb,
        face: Rgb,
    ) -> Sprite {
        let shade = self.shades(ground, face);
        let beyond =
            |at: usize, length: usize| (radius - 0.5 - at.min(length - 1 - at) as f32).max(0.0);
        let coverage = |i| radius + 0.5 - beyond(i % width, width).hypot(beyond(i / width, height));
        Sprite { width, height, pixels: (0..width * height).map(|i| shade(coverage(i))).collect() }
    }

    /// Exponent 0 is an empty cell.
    pub fn tile(&mut self, exponent: u8, side: usize) -> Sprite {
        let (board, length) = (colours::colour(self.theme, "--board"), side as f32);
        if exponent == 0 {
            return self.rounded(
                (side, side),
                length * 0.08,
                board,
                colours::colour(self.theme, "--cell"),
            );
        }
        let (face, ink) = colours::tile_colours(self.theme, exponent);
        let mut tile = self.rounded((side, side), length * 0.08, board, face);
        let (fold, flap, gone) = (side / 6, self.index(mix(face, ink, 0.25)), self.index(board));
        for (x, y) in (0..fold).flat_map(|x| (0..fold).map(move |y| (x, y))) {
            tile.pixels[y * side + side - fold + x] = if x > y { gone } else { flap };
        }
        let number = (1u64 << exponent).to_string();
        self.write(
            &mut tile,
            &number,
            length * f32::min(0.42, 1.3 / number.len() as f32),
            face,
            ink,
        );
        tile
    }

    /// Writes `text` in the middle of a sprite. `size` is the font's, in pixels.
    pub fn write(&mut self, sprite: &mut Sprite, text: &str, size: f32, ground: Rgb, ink: Rgb) {
        let shade = self.shades(ground, ink);
        let em = self.font.units_per_em().unwrap_or(1000.0);
        let font = self.font.as_scaled(size * self.font.height_unscaled() / em);
        let width: f32 = text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum();
        let baseline = ((sprite.height as f32 + size * DIGIT_HEIGHT) / 2.0).round();
        let mut pen = point((sprite.width as f32 - width) / 2.0, baseline);
        for id in text.chars().map(|c| font.glyph_id(c)) {
            let glyph = font.outline_glyph(id.with_scale_and_position(font.scale(), pen));
            pen.x += font.h_advance(id);
            let Some(glyph) = glyph else { continue };
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, coverage| {
                let (x, y) = ((corner.x + x as f32) as usize, (corner.y + y as f32) as usize);
                if x < sprite.width && y < sprite.height && coverage > 0.5 / self.steps {
                    sprite.pixels[y * sprite.width + x] = shade(coverage);
                }
            });
        }
    }
}

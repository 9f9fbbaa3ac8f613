//! A picture in full colour, and the shapes that are drawn on it.

use std::io::{self, Write};

use super::colours::Rgb;

/// A rectangle, in pixels.
#[derive(Debug, Clone, Copy)]
pub struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    /// How much of a pixel lies within this area, once its corners are rounded.
    pub fn coverage(self, radius: f32, x: usize, y: usize) -> f32 {
        let beyond = |at: usize, start: f32, length: f32| {
            ((at as f32 + 0.5 - start - length / 2.0).abs() - length / 2.0 + radius).max(0.0)
        };
        let (dx, dy) = (beyond(x, self.x, self.width), beyond(y, self.y, self.height));
        (radius + 0.5 - (dx * dx + dy * dy).sqrt()).clamp(0.0, 1.0)
    }
}

/// Red, green, blue and opacity. Only a tile's canvas has pixels that are not opaque.
pub type Pixel = [u8; 4];

#[derive(Clone)]
pub struct Canvas {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Pixel>,
    /// The steps of opacity in the edge of a shape or a letter. Fewer make a GIF smaller.
    pub shades: u8,
}

/// Lays `over` on an opaque pixel.
#[inline]
fn blend(under: &mut Pixel, over: Pixel) {
    match u16::from(over[3]) {
        255 => *under = over,
        0 => {}
        opacity => {
            for (under, &over) in under[..3].iter_mut().zip(&over) {
                let sum = u16::from(*under) * (255 - opacity) + u16::from(over) * opacity;
                *under = ((sum + 127) / 255) as u8;
            }
        }
    }
}

impl Canvas {
    pub fn new(width: usize, height: usize, [r, g, b]: Rgb) -> Canvas {
        Canvas { width, height, pixels: vec![[r, g, b, 255]; width * height], shades: u8::MAX }
    }

    /// The nearest of this canvas's steps.
    pub fn stepped(&self, opacity: u8) -> u8 {
        let shades = u32::from(self.shades);
        ((u32::from(opacity) * shades + 127) / 255 * 255 / shades) as u8
    }

    /// A pixel outside the picture is dropped.
    pub fn dot(&mut self, x: usize, y: usize, [r, g, b, opacity]: Pixel) {
        if opacity > 0 && x < self.width && y < self.height {
            let pixel = [r, g, b, self.stepped(opacity)];
            blend(&mut self.pixels[y * self.width + x], pixel);
        }
    }

    pub fn rounded(&mut self, area: Area, radius: f32, [r, g, b]: Rgb) {
        for y in area.y as usize..=(area.y + area.height) as usize {
            for x in area.x as usize..=(area.x + area.width) as usize {
                self.dot(x, y, [r, g, b, (255.0 * area.coverage(radius, x, y)) as u8]);
            }
        }
    }

    /// Lays another canvas on this one, with its top left corner at `x`, `y`.
    pub fn paste(&mut self, other: &Canvas, x: usize, y: usize) {
        let rows = self.pixels.chunks_mut(self.width).skip(y);
        for (under, over) in rows.zip(other.pixels.chunks(other.width)) {
            under[x..].iter_mut().zip(over).for_each(|(under, &over)| blend(under, over));
        }
    }

    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Flat colours compress as well with this one filter as when each is tried on every row.
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        let colours = Vec::from_iter(self.pixels.iter().map(|&[r, g, b, _]| [r, g, b]));
        writer.write_image_data(colours.as_flattened())?;
        Ok(writer.finish()?)
    }
}

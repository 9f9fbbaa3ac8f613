//! A picture in full colour, and the shapes that are drawn on it.

use std::io::{self, Write};

use super::colours::{Rgb, mix};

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

#[derive(Clone)]
pub struct Canvas {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Rgb>,
}

impl Canvas {
    pub fn new(width: usize, height: usize, colour: Rgb) -> Canvas {
        Canvas { width, height, pixels: vec![colour; width * height] }
    }

    /// Lays `colour` over a pixel. What falls outside the picture is dropped.
    pub fn blend(&mut self, x: isize, y: isize, colour: Rgb, opacity: f32) {
        if opacity > 0.0 && (x as usize) < self.width && (y as usize) < self.height {
            let pixel = &mut self.pixels[y as usize * self.width + x as usize];
            *pixel = if opacity >= 1.0 { colour } else { mix(*pixel, colour, opacity) };
        }
    }

    pub fn rounded(&mut self, area: Area, radius: f32, colour: Rgb) {
        for y in area.y as usize..=(area.y + area.height) as usize {
            for x in area.x as usize..=(area.x + area.width) as usize {
                self.blend(x as isize, y as isize, colour, area.coverage(radius, x, y));
            }
        }
    }

    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // Flat colours compress as well with this one filter as when each is tried on every row.
        encoder.set_filter(png::Filter::Up);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

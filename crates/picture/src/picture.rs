//! Pixels, colours and rectangles.

pub type Colour = [u8; 3];

/// The largest difference in any channel.
pub(crate) fn difference(a: Colour, b: Colour) -> u8 {
    a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
}

/// The median of each channel. Black if there are no colours.
pub(crate) fn median(colours: impl IntoIterator<Item = Colour>) -> Colour {
    let mut counts = [[0u32; 256]; 3];
    let mut total = 0;
    for colour in colours {
        (0..3).for_each(|channel| counts[channel][usize::from(colour[channel])] += 1);
        total += 1;
    }
    counts.map(|counts| {
        let mut below = 0;
        let middle = counts.iter().position(|count| {
            below += count;
            below * 2 > total
        });
        middle.unwrap_or(0) as u8
    })
}

/// The right and bottom sides are outside it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Rect {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Rect {
    pub fn width(self) -> usize {
        self.right.saturating_sub(self.left)
    }

    pub fn height(self) -> usize {
        self.bottom.saturating_sub(self.top)
    }

    pub fn area(self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn size(self) -> [f32; 2] {
        [self.width() as f32, self.height() as f32]
    }

    pub(crate) fn centre(self) -> [f32; 2] {
        [(self.left + self.right) as f32 / 2.0, (self.top + self.bottom) as f32 / 2.0]
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn intersection(self, other: Rect) -> Rect {
        Rect {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub(crate) fn grown(self, by: usize) -> Rect {
        Rect {
            left: self.left.saturating_sub(by),
            top: self.top.saturating_sub(by),
            right: self.right + by,
            bottom: self.bottom + by,
        }
    }

    /// Without these shares of its width and its height at each side.
    pub(crate) fn inset(self, across: f32, down: f32) -> Rect {
        let [width, height] = self.size();
        let (x, y) = ((width * across).round() as usize, (height * down).round() as usize);
        Rect {
            left: self.left + x,
            top: self.top + y,
            right: self.right - x,
            bottom: self.bottom - y,
        }
    }

    pub(crate) fn scaled(self, by: usize) -> Rect {
        Rect {
            left: self.left * by,
            top: self.top * by,
            right: self.right * by,
            bottom: self.bottom * by,
        }
    }

    /// Each `(x, y)`, row by row.
    pub fn points(self) -> impl Iterator<Item = (usize, usize)> {
        (self.top..self.bottom).flat_map(move |y| (self.left..self.right).map(move |x| (x, y)))
    }
}

#[derive(Debug, Clone)]
pub struct Picture {
    pub width: usize,
    pub height: usize,
    /// Row by row.
    pub pixels: Vec<Colour>,
}

impl Picture {
    /// The least factor that shrinks this many pixels to `most`.
    pub(crate) fn factor_to_fit(pixels: usize, most: usize) -> usize {
        (pixels as f64 / most as f64).sqrt().ceil().max(1.0) as usize
    }

    /// Each pixel is the mean of a square of the source, whose side is `factor`.
    pub fn averaged(
        width: usize,
        height: usize,
        factor: usize,
        source: impl Fn(usize, usize) -> Colour,
    ) -> Picture {
        let (width, height) = (width / factor, height / factor);
        let mean = |x: usize, y: usize| {
            let mut sum = [0; 3];
            for (x, y) in
                (Rect { left: x, top: y, right: x + 1, bottom: y + 1 }).scaled(factor).points()
            {
                let colour = source(x, y);
                (0..3).for_each(|channel| sum[channel] += usize::from(colour[channel]));
            }
            sum.map(|sum| (sum / (factor * factor)) as u8)
        };
        let mut pixels = Vec::with_capacity(width * height);
        for y in 0..height {
            pixels.extend((0..width).map(|x| if factor == 1 { source(x, y) } else { mean(x, y) }));
        }
        Picture { width, height, pixels }
    }

    pub fn bounds(&self) -> Rect {
        Rect { left: 0, top: 0, right: self.width, bottom: self.height }
    }

    pub fn at(&self, x: usize, y: usize) -> Colour {
        self.pixels[y * self.width + x]
    }

    /// The pixel that holds this point, if any does.
    pub(crate) fn at_point(&self, [x, y]: [f32; 2]) -> Option<Colour> {
        let is_inside =
            x >= 0.0 && y >= 0.0 && (x as usize) < self.width && (y as usize) < self.height;
        is_inside.then(|| self.at(x as usize, y as usize))
    }

    /// A part of the picture, shrunk by `factor`.
    pub fn part(&self, rect: Rect, factor: usize) -> Picture {
        let rect = rect.intersection(self.bounds());
        Picture::averaged(rect.width(), rect.height(), factor, |x, y| {
            self.at(rect.left + x, rect.top + y)
        })
    }

    pub(crate) fn median_of(&self, rect: Rect) -> Colour {
        median(rect.points().map(|(x, y)| self.at(x, y)))
    }

    /// How much the colour changes across this pixel.
    pub(crate) fn slope(&self, x: usize, y: usize) -> u8 {
        let (right, below) = ((x + 1).min(self.width - 1), (y + 1).min(self.height - 1));
        let across = difference(self.at(x.saturating_sub(1), y), self.at(right, y));
        across.max(difference(self.at(x, y.saturating_sub(1)), self.at(x, below)))
    }
}

//! A line of text, shaped by cosmic-text. Latin letters and digits are built in, and the system's
//! fonts give the rest.

use std::sync::LazyLock;

use cosmic_text::{
    Attrs, AttrsList, BufferLine, CacheKeyFlags, Color, Ellipsize, EllipsizeHeightLimit,
    FontSystem, Hinting, LayoutGlyph, LineEnding, Shaping, SwashCache, Weight, Wrap,
    fontdb::Database,
};
use parking_lot::{Mutex, MutexGuard};

use super::{canvas::Canvas, colours::Rgb};

type Fonts = LazyLock<Mutex<FontSystem>>;

/// Finding the system's fonts takes a while, so they are loaded only for a text that needs them.
static BUILT_IN: Fonts = LazyLock::new(|| fonts(|_| {}));
static WITH_SYSTEM: Fonts = LazyLock::new(|| fonts(Database::load_system_fonts));

/// Text that is too wide shrinks to this share of its size, and is cut off after that.
/// A number only shrinks.
const SMALLEST: f32 = 0.65;

fn fonts(add: fn(&mut Database)) -> Mutex<FontSystem> {
    let mut fonts = Database::new();
    // The Latin letters of Outfit Bold: see LICENSE-FONT.
    fonts.load_font_data(include_bytes!("../../letters.ttf").into());
    add(&mut fonts);
    // The locale picks the Chinese forms of the characters that Japanese and Korean share.
    Mutex::new(FontSystem::new_with_locale_and_db("zh-CN".into(), fonts))
}

#[derive(Debug, Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// Where a line goes, and how large.
#[derive(Debug, Clone, Copy)]
pub struct Place {
    pub x: f32,
    pub baseline: f32,
    pub align: Align,
    /// The font's, in pixels.
    pub size: f32,
    pub room: f32,
}

/// A text, and the fonts that it is shaped with.
struct Line {
    text: BufferLine,
    fonts: MutexGuard<'static, FontSystem>,
}

impl Line {
    fn new(text: &str) -> Line {
        let text = text.trim().replace(char::is_whitespace, " ").replace(char::is_control, "");
        let face = Attrs::new().family(cosmic_text::Family::Name("Outfit")).weight(Weight::BOLD);
        let face = AttrsList::new(&face.cache_key_flags(CacheKeyFlags::DISABLE_HINTING));
        let shaping = if text.is_ascii() { Shaping::Basic } else { Shaping::Advanced };
        let text = BufferLine::new(text, LineEnding::None, face, shaping);
        let mut line = Line { text, fonts: BUILT_IN.lock() };
        if !line.is_whole() {
            drop(line.fonts);
            line.fonts = WITH_SYSTEM.lock();
            line.text.reset();
        }
        line
    }

    /// The glyphs at this size, ending in an ellipsis if they are wider than `room`.
    fn glyphs(&mut self, size: f32, room: Option<f32>) -> Vec<LayoutGlyph> {
        let cut = Ellipsize::End(EllipsizeHeightLimit::Lines(1));
        self.text.reset_layout();
        let lines = self.text.layout(
            &mut self.fonts,
            size,
            room,
            Wrap::None,
            cut,
            None,
            1,
            Hinting::Disabled,
        );
        lines.iter().flat_map(|line| line.glyphs.clone()).collect()
    }

    /// Glyph 0 is the box that a font has for a character that it lacks.
    fn is_whole(&mut self) -> bool {
        self.glyphs(1.0, None).iter().all(|glyph| glyph.glyph_id != 0)
    }
}

fn width(glyphs: &[LayoutGlyph]) -> f32 {
    glyphs.iter().map(|glyph| glyph.w).sum()
}

/// Writes text, and keeps the picture of each glyph for next time.
pub struct Pen(SwashCache);

impl Pen {
    pub fn new() -> Pen {
        Pen(SwashCache::new())
    }

    /// A character that no font has is left out.
    pub fn write(&mut self, canvas: &mut Canvas, text: &str, place: Place, [r, g, b]: Rgb) {
        let mut line = Line::new(text);
        let mut glyphs = line.glyphs(place.size, None);
        if width(&glyphs) > place.room {
            let smallest = if text.contains(char::is_alphabetic) { SMALLEST } else { 0.0 };
            let size = place.size * (place.room / width(&glyphs)).max(smallest);
            glyphs = line.glyphs(size, Some(place.room + 1.0));
        }
        let left = match place.align {
            Align::Left => place.x,
            Align::Centre => place.x - width(&glyphs) / 2.0,
            Align::Right => place.x - width(&glyphs),
        };
        // A line that runs from right to left is laid out against the right of its room.
        let indent = glyphs.iter().map(|glyph| glyph.x).fold(f32::MAX, f32::min);
        for glyph in glyphs.iter().filter(|glyph| glyph.glyph_id != 0) {
            let at = glyph.physical((left - indent, place.baseline.round()), 1.0);
            self.0.with_pixels(&mut line.fonts, at.cache_key, Color::rgb(r, g, b), |x, y, ink| {
                canvas.dot((at.x + x) as usize, (at.y + y) as usize, ink.as_rgba());
            });
        }
    }
}

/// Whether this computer has a font for each character of `text`.
pub fn can_draw(text: &str) -> bool {
    Line::new(text).is_whole()
}

/// A number with a comma between its thousands, as the page writes it.
pub fn thousands(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        more => format!("{},{:03}", thousands(more), number % 1000),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_words_are_cut_off_but_a_number_keeps_its_last_digit() {
        let drawn = |text: &str| {
            let mut canvas = Canvas::new(120, 40, [255; 3]);
            let place =
                Place { x: 0.0, baseline: 30.0, align: Align::Left, size: 30.0, room: 100.0 };
            Pen::new().write(&mut canvas, text, place, [0; 3]);
            assert!(canvas.pixels.chunks(120).all(|row| row[102..] == [[255; 4]; 18]), "{text}");
            canvas.pixels
        };
        assert!(drawn("A name that is long") == drawn("A name that is lost"));
        assert!(drawn(&thousands(999_999_999_996)) != drawn(&thousands(999_999_999_999)));
    }

    /// Each glyph from the left, and where in the text its characters start.
    fn shaped(text: &str) -> Vec<(u16, usize)> {
        assert!(can_draw(text), "install fonts-noto-core");
        let mut glyphs = Line::new(text).glyphs(30.0, None);
        glyphs.sort_by(|a, b| a.x.total_cmp(&b.x));
        glyphs.iter().map(|glyph| (glyph.glyph_id, glyph.start)).collect()
    }

    #[test]
    fn hebrew_runs_from_the_right_arabic_joins_and_devanagari_is_reordered() {
        assert_eq!(Vec::from_iter(shaped("שרה").iter().map(|glyph| glyph.1)), [4, 2, 0]);

        // One letter has a form for the start of a word, the middle and the end, and one alone.
        let forms = [shaped("ههه"), shaped("ه")].concat();
        assert_eq!(std::collections::BTreeSet::from_iter(forms.iter().map(|it| it.0)).len(), 4);

        // The vowel is written after its consonant and drawn before it. Three letters become one.
        assert_eq!(shaped("कि").last().unwrap().0, shaped("क")[0].0);
        assert_eq!((shaped("कि").len(), shaped("क्ष").len()), (2, 1));
    }
}

//! A line of text. Latin letters and digits are built in, and the system's fonts give the rest.
//! Letters are set one after another, left to right, so scripts that join them are not shaped.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, Outline, OutlinedGlyph, PxScaleFactor, point};
use fontdb::{Database, FaceInfo, Style, Weight};

use super::{canvas::Canvas, colours::Rgb};

/// The Latin letters of Outfit Bold: see LICENSE-FONT.
static BUILT_IN: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(include_bytes!("../../letters.ttf")).expect("letters.ttf is a font")
});

static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// Families that suit the built-in letters, on Linux, macOS and Windows. Any other comes after.
const PREFERRED: [&str; 7] = [
    "Noto Sans",
    "DejaVu Sans",
    "Helvetica Neue",
    "Segoe UI",
    "Noto Sans CJK SC",
    "PingFang SC",
    "Microsoft YaHei",
];

/// Text that is too wide shrinks to this share of its size, and is cut off after that.
/// A number only shrinks.
const SMALLEST: f32 = 0.65;

#[derive(Clone)]
struct Letter {
    outline: Option<Outline>,
    units_per_em: f32,
    /// In ems.
    advance: f32,
}

impl Letter {
    fn of(font: &FontRef, character: char) -> Option<Letter> {
        let id = Some(font.glyph_id(character)).filter(|id| id.0 != 0)?;
        let (outline, units_per_em) = (font.outline(id), font.units_per_em()?);
        // A colour font has pictures in place of outlines.
        (outline.is_some() || character == ' ').then(|| Letter {
            outline,
            units_per_em,
            advance: font.h_advance_unscaled(id) / units_per_em,
        })
    }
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

pub struct Line {
    letters: Vec<Letter>,
    /// Whether every character was found in a font. The others are left out.
    pub whole: bool,
    is_number: bool,
}

impl Line {
    pub fn new(text: &str) -> Line {
        let spaced = text.trim().chars().map(|c| if c.is_whitespace() { ' ' } else { c });
        let mut found: Vec<_> =
            spaced.filter(|c| !c.is_control()).map(|c| (c, Letter::of(&BUILT_IN, c))).collect();
        let is_whole = |found: &[(char, Option<Letter>)]| found.iter().all(|it| it.1.is_some());
        if !is_whole(&found) {
            for face in system_faces() {
                SYSTEM.with_face_data(face.id, |data, index| {
                    let Ok(font) = FontRef::try_from_slice_and_index(data, index) else { return };
                    for (character, letter) in found.iter_mut().filter(|it| it.1.is_none()) {
                        *letter = Letter::of(&font, *character);
                    }
                });
                if is_whole(&found) {
                    break;
                }
            }
        }
        let (whole, is_number) = (is_whole(&found), !text.contains(char::is_alphabetic));
        Line { whole, is_number, letters: found.into_iter().filter_map(|it| it.1).collect() }
    }

    pub fn draw(&self, canvas: &mut Canvas, place: Place, ink: Rgb) {
        let ems = |letters: &[Letter]| letters.iter().map(|letter| letter.advance).sum::<f32>();
        let smallest = if self.is_number { 0.0 } else { place.size * SMALLEST };
        let size = (place.room / ems(&self.letters)).abs().clamp(smallest, place.size);
        let mut letters = self.letters.clone();
        if ems(&letters) * size > place.room + 1.0 {
            letters.extend(Letter::of(&BUILT_IN, '…'));
            while letters.len() > 1 && ems(&letters) * size > place.room {
                letters.remove(letters.len() - 2);
            }
        }
        let mut x = match place.align {
            Align::Left => place.x,
            Align::Centre => place.x - ems(&letters) * size / 2.0,
            Align::Right => place.x - ems(&letters) * size,
        };
        for Letter { outline, units_per_em, advance } in letters {
            let glyph = GlyphId(0).with_scale_and_position(size, point(x, place.baseline.round()));
            x += advance * size;
            let Some(outline) = outline else { continue };
            let scale = size / units_per_em;
            let factor = PxScaleFactor { horizontal: scale, vertical: scale };
            let glyph = OutlinedGlyph::new(glyph, outline, factor);
            let corner = glyph.px_bounds().min;
            let (left, top) = (corner.x as isize, corner.y as isize);
            glyph.draw(|x, y, share| canvas.blend(left + x as isize, top + y as isize, ink, share));
        }
    }
}

/// The best first.
fn system_faces() -> Vec<&'static FaceInfo> {
    let mut faces: Vec<_> = SYSTEM.faces().collect();
    faces.sort_by_key(|face| {
        let is_named = |name: &&str| face.families.iter().any(|(family, _)| family == name);
        let family = PREFERRED.iter().position(is_named).unwrap_or(PREFERRED.len());
        let weight = face.weight.0.abs_diff(Weight::BOLD.0);
        (family, face.style != Style::Normal, weight, face.stretch.to_number().abs_diff(5))
    });
    faces
}

/// Whether this computer has a font for each character of `text`.
pub fn can_draw(text: &str) -> bool {
    Line::new(text).whole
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
            Line::new(text).draw(&mut canvas, place, [0; 3]);
            assert!(canvas.pixels.chunks(120).all(|row| row[102..] == [[255; 3]; 18]), "{text}");
            canvas.pixels
        };
        assert!(drawn("A name that is long") == drawn("A name that is lost"));
        assert!(drawn(&thousands(999_999_999_996)) != drawn(&thousands(999_999_999_999)));
    }
}

//! Draws single cells, and labels what the reader finds written in them.

use ab_glyph::FontVec;
use fastrand::Rng;
use tilefold_picture::{
    Colour, Picture, Rect, decode,
    ink::Face,
    network::{MAX_EXPONENT, NO_TILE},
};

use crate::drawing::{Panel, Pen, any_colour, between, filled, luma, mix, resized, to_jpeg};

const WORDS: [&str; 14] = [
    "Game over!",
    "GAME OVER",
    "You win!",
    "You Won",
    "Try again",
    "Keep going",
    "New Game",
    "Score",
    "BEST",
    "Undo",
    "Paused",
    "You lose",
    "Restart",
    "Continue",
];

pub struct Example {
    /// The network's input in steps of 1/255, which takes a quarter of the memory.
    pub input: Vec<u8>,
    pub class: usize,
}

/// A tile's label, or something that is like one and is not.
fn any_text(rng: &mut Rng) -> (String, usize) {
    if rng.f32() < 0.72 {
        let exponent = rng.usize(0..=MAX_EXPONENT).min(rng.usize(1..=MAX_EXPONENT + 12));
        let text = match exponent {
            0 => "0".to_owned(),
            14..=17 if rng.f32() < 0.2 => {
                format!("{}{}", (1 << exponent) / 1024, if rng.bool() { 'K' } else { 'k' })
            }
            _ => (1u32 << exponent).to_string(),
        };
        return (text, exponent);
    }
    let tile = (1u32 << rng.u32(4..=22)).to_string();
    let text = match rng.u8(..8) {
        0 | 1 => rng.u32(1..10).to_string(),
        2 => rng.u32(10..100).to_string(),
        3 => rng.u32(100..10_000).to_string(),
        4 => (3u32 << rng.u32(..12)).to_string(),
        5 if rng.bool() => tile[1..].to_owned(),
        5 => tile[..tile.len() - 1].to_owned(),
        _ => (0..rng.usize(1..4))
            .map(|_| *rng.choice(b"ACEFGHKMNRTUVWXYacdefhkmnprstuvwxy?!+<>#").unwrap() as char)
            .collect(),
    };
    match text.parse::<u32>() {
        Ok(value)
            if value > 1 && value.is_power_of_two() && value.ilog2() as usize <= MAX_EXPONENT =>
        {
            any_text(rng)
        }
        _ => (text, NO_TILE),
    }
}

fn contrasting(rng: &mut Rng, with: Colour, least: f32) -> Colour {
    loop {
        let colour = mix([[0; 3], [255; 3]][rng.usize(..2)], any_colour(rng), rng.f32().powi(2));
        if (luma(colour) - luma(with)).abs() >= least {
            return colour;
        }
    }
}

/// Lays a veil's words or a button over the cell, and returns the colours that it used.
fn cover(picture: &mut Picture, rng: &mut Rng, font: &FontVec, under: Colour) -> Vec<Colour> {
    let side = picture.height as f32;
    let colour = contrasting(rng, under, 50.0);
    let centre = [side * between(rng, -0.7, 1.7), side * between(rng, 0.0, 1.0)];
    let words = WORDS[rng.usize(..WORDS.len())];
    if rng.f32() < 0.75 {
        Pen::new(font, colour, side * between(rng, 0.18, 0.6)).write(picture, words, centre);
        return vec![colour];
    }
    let size = [side * between(rng, 0.8, 1.8), side * between(rng, 0.25, 0.5)];
    Panel { centre, size, radius: 2.0 }.fill(picture, colour, 1.0);
    let label = contrasting(rng, colour, 80.0);
    Pen::new(font, label, size[1] * 0.35).write(picture, words, centre);
    vec![colour, label]
}

/// One cell's examples: its own writing, and that of any words over it.
pub fn examples(rng: &mut Rng, fonts: &[FontVec]) -> Vec<Example> {
    let font = &fonts[rng.usize(..fonts.len())];
    let side = rng.usize(30..100);
    let (length, mut background) = (side as f32, any_colour(rng));
    let mut ink = contrasting(rng, background, 35.0);
    let mut picture = filled(side, side, background);

    let (text, class) = any_text(rng);
    let pen = Pen {
        stretch: between(rng, 0.7, 1.2).max(between(rng, 0.6, 1.0)),
        spacing: between(rng, -0.08, 0.15),
        ..Pen::new(font, ink, (length * between(rng, 0.16, 0.58)).max(8.0))
    };
    let pen = pen.fitting(&text, length * between(rng, 0.7, 0.94));
    if pen.height < 6.0 {
        return Vec::new();
    }
    let pen = Pen { is_smooth: pen.height < 9.0 || rng.f32() < 0.88, ..pen };
    let centre = [0; 2].map(|_| length * between(rng, 0.47, 0.53));
    if rng.f32() < 0.08 {
        Pen { colour: mix(background, [0; 3], 0.5), ..pen }.write(
            &mut picture,
            &text,
            centre.map(|at| at + 1.5),
        );
    }
    let mut written = pen.write(&mut picture, &text, centre);
    if rng.f32() < 0.2 {
        let bolder = [centre[0] + pen.height * between(rng, 0.03, 0.09), centre[1]];
        written = written.union(pen.write(&mut picture, &text, bolder));
    }

    let mut covers = Vec::new();
    if rng.f32() < 0.4 {
        let (veil, opacity) = (any_colour(rng), between(rng, 0.2, 0.75));
        picture.pixels.iter_mut().for_each(|pixel| *pixel = mix(*pixel, veil, opacity));
        [background, ink] = [background, ink].map(|colour| mix(colour, veil, opacity));
        if rng.f32() < 0.8 {
            covers = cover(&mut picture, rng, font, background);
        }
    }
    let scale = if pen.height > 9.0 && rng.f32() < 0.25 { between(rng, 0.7, 1.1) } else { 1.0 };
    if scale != 1.0 {
        picture = resized(&picture, scale);
    }
    if rng.f32() < 0.25 {
        picture = decode(&to_jpeg(&picture, rng.u8(45..95))).unwrap();
    }

    let face = Face::new(&picture, picture.bounds()).unwrap();
    let margin = [picture.width - face.bounds().width(), picture.height - face.bounds().height()]
        .map(|both| both / 2);
    let in_face = |at: usize, axis: usize| {
        ((at as f32 * scale).round() as usize).saturating_sub(margin[axis])
    };
    let written = Rect {
        left: in_face(written.left, 0),
        top: in_face(written.top, 1),
        right: in_face(written.right, 0),
        bottom: in_face(written.bottom, 1),
    };
    let labelled = face.writings().into_iter().filter_map(|writing| {
        let distance = |colour: Colour| {
            (0..3).map(|c| u32::from(colour[c].abs_diff(writing.ink[c]))).sum::<u32>()
        };
        let from_ink = distance(ink).min(distance(mix(background, ink, 0.7)));
        let overlap = writing.bounds.intersection(written).area() as f32
            / writing.bounds.union(written).area() as f32;
        let is_cover = covers.iter().any(|&cover| distance(cover) < from_ink);
        let is_own = !is_cover && from_ink < distance(background);
        let class = match () {
            _ if is_own && overlap > if writing.is_covered { 0.3 } else { 0.55 } => class,
            _ if is_cover && overlap < 0.7 => NO_TILE,
            // Specks of noise around the digits.
            _ if !is_own && !is_cover && writing.is_covered && rng.f32() < 0.3 => NO_TILE,
            _ => return None,
        };
        Some(Example {
            input: writing.input.iter().map(|value| (value * 255.0) as u8).collect(),
            class,
        })
    });
    labelled.collect()
}

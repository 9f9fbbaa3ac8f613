//! The layout of a picture: the score and the move number above the board.

use tilefold_protocol::Theme;
use tilefold_rules::{Game, Position};

use super::{
    colours,
    sprites::{Painter, Sprite},
};

/// A square board makes a picture of 370 by 400. A GIF grows in step with the side of a tile.
const WIDTH: usize = 370;
const MARGIN: usize = 20;
const HEADER: usize = 50;

/// Sprites are numbered: the tiles by exponent, then these as large digits, then as small ones.
const TILES: usize = 36;
const GLYPHS: &str = "0123456789/ ";

pub struct Scene {
    background: Sprite,
    sprites: Vec<Sprite>,
    palette: Vec<u8>,
    /// The top left corner of each cell, each digit of the score, and each of the move number.
    slots: Vec<(usize, usize)>,
    score_digits: usize,
    moves: usize,
}

/// A part of the picture.
pub struct Patch {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u8>,
}

impl Scene {
    pub fn new(game: &Game, scale: usize, theme: Theme) -> Scene {
        // Each step of an edge makes a GIF larger. A PNG can afford one more.
        let (size, mut painter) = (game.setup().size, Painter::new(1 + scale, theme));
        let (width, margin, header) = (WIDTH * scale, MARGIN * scale, HEADER * scale);
        let longer = size.rows().max(size.cols());
        let gap = (width - 2 * margin) / (longer * 8);
        let pitch = (width - 2 * margin - gap) / longer;
        let board = (size.cols() * pitch + gap, size.rows() * pitch + gap);
        let left = (width - board.0) / 2;

        let page = colours::colour(theme, "--page");
        let mut background = Sprite::filled(width, header + board.1 + margin, painter.index(page));
        background.paste(
            &painter.rounded(board, gap as f32 * 1.8, page, colours::colour(theme, "--board")),
            left,
            header,
        );
        let corner = |cell| {
            (left + gap + cell % size.cols() * pitch, header + gap + cell / size.cols() * pitch)
        };
        let mut slots: Vec<_> = (0..size.cells()).map(corner).collect();

        let score_digits = game.score().to_string().len();
        let move_digits = 2 * game.ply().to_string().len() + 1;
        let mut glyphs = Vec::new();
        // Each number has half of the width, so a very long one is written smaller.
        let inset = 4 * scale;
        let lines = [(score_digits, 14, "--text", false), (move_digits, 9, "--muted", true)];
        for (digits, widest, ink, at_right) in lines {
            let pitch = usize::min(widest * scale, (width / 2 - margin - 2 * inset) / digits);
            for glyph in GLYPHS.chars() {
                let mut sprite = Sprite::filled(pitch, 2 * pitch, painter.index(page));
                painter.write(
                    &mut sprite,
                    &glyph.to_string(),
                    pitch as f32 * 1.62,
                    page,
                    colours::colour(theme, ink),
                );
                glyphs.push(sprite);
            }
            let x = if at_right { width - margin - inset - digits * pitch } else { margin + inset };
            slots.extend((0..digits).map(|digit| (x + digit * pitch, header / 2 + inset - pitch)));
        }
        // Large tiles get their colours last: a frame without high indexes has shorter codes.
        let sprites =
            (0..TILES as u8).map(|e| painter.tile(e, pitch - gap)).chain(glyphs).collect();
        let palette = painter.palette.concat();
        Scene { background, sprites, palette, slots, score_digits, moves: game.ply() }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.background.width, self.background.height)
    }

    /// Red, green and blue for each index.
    pub fn palette(&self) -> &[u8] {
        &self.palette
    }

    /// The sprite for each slot.
    pub fn show(&self, position: &Position) -> Vec<usize> {
        let glyphs = |text: String, first: usize| {
            let sprite = move |glyph| first + GLYPHS.find(char::from(glyph)).unwrap_or(0);
            text.into_bytes().into_iter().map(sprite)
        };
        let (moves, move_digits) = (self.moves, self.moves.to_string().len());
        let score = glyphs(format!("{:<1$}", position.score, self.score_digits), TILES);
        let ply = glyphs(format!("{:>move_digits$}/{moves}", position.ply), TILES + GLYPHS.len());
        position.cells.exponents().iter().map(|&e| e.into()).chain(score).chain(ply).collect()
    }

    /// The whole picture, or only what differs from `before`, with index 0 everywhere else.
    pub fn draw(&self, shown: &[usize], before: Option<&[usize]>) -> Patch {
        let changed = || {
            let slots = (0..shown.len()).filter(|&i| before.is_none_or(|old| old[i] != shown[i]));
            slots.map(|i| (self.slots[i], &self.sprites[shown[i]], before.map(|old| old[i])))
        };
        let (mut x, mut y, mut canvas) = (0, 0, Sprite::filled(1, 1, 0));
        if before.is_none() {
            canvas = Sprite { pixels: self.background.pixels.clone(), ..self.background };
        } else if let Some((left, top, right, bottom)) = changed()
            .map(|((x, y), sprite, _)| (x, y, x + sprite.width, y + sprite.height))
            .reduce(|a, b| (a.0.min(b.0), a.1.min(b.1), a.2.max(b.2), a.3.max(b.3)))
        {
            (x, y, canvas) = (left, top, Sprite::filled(right - left, bottom - top, 0));
        }
        for (at, sprite, old) in changed() {
            let difference = old.map(|old| sprite.over(&self.sprites[old]));
            canvas.paste(difference.as_ref().unwrap_or(sprite), at.0 - x, at.1 - y);
        }
        Patch { x, y, width: canvas.width, height: canvas.height, pixels: canvas.pixels }
    }
}

//! A board, at rest or during a move. Its measures and its timing are those of
//! `ui/css/board.css` and `ui/parts/board.js`.

use std::collections::HashMap;

use tilefold_protocol::Theme;
use tilefold_rules::{Board, Size, Spawn, Step};

use super::{
    canvas::{Area, Canvas},
    colours::{self, mix},
    text::{Align, Pen, Place},
};

/// A move's slide, pop and new tile are over after this long.
pub const MOVE_SECONDS: f64 = 0.2;

/// The share of that time which the slide takes, and at which the new tile starts to grow.
const SLIDE: f32 = 0.5;
const SPAWN: f32 = 0.25;

/// How much larger a merged tile gets.
const POP: f32 = 0.12;

/// A tile is drawn once for each of so many sizes, up to its own.
const SCALES: f32 = 25.0;

/// A tile: a sheet of paper with one corner folded down.
fn tile(pen: &mut Pen, theme: Theme, exponent: u8, side: usize, shades: u8) -> Canvas {
    let ((colour, ink), length) = (colours::tile_colours(theme, exponent), side as f32);
    let (mut tile, fold) = (Canvas { shades, ..Canvas::new(side, side, colour) }, length * 0.2);
    let flap = Area { x: length - fold, y: -fold, width: 2.0 * fold, height: 2.0 * fold };
    tile.rounded(flap, fold * 0.35, mix(colour, ink, 0.25));
    let number = (1u64 << exponent).to_string();
    let size = length * 0.46 * f32::min(1.0, 2.83 / number.len() as f32);
    let (x, baseline) = (length / 2.0, (length + size * 0.706) / 2.0);
    pen.write(
        &mut tile,
        &number,
        Place { x, baseline, align: Align::Centre, size, room: length },
        ink,
    );

    let whole = Area { x: 0.0, y: 0.0, width: length, height: length };
    for index in 0..side * side {
        let (x, y) = (index % side, index / side);
        let below_crease = (y as f32 - x as f32 + length - fold) / 2f32.sqrt() + 0.5;
        let coverage = whole.coverage(length * 0.1, x, y).min(below_crease);
        tile.pixels[index][3] = tile.stepped((255.0 * coverage) as u8);
    }
    tile
}

pub struct BoardPainter {
    theme: Theme,
    size: Size,
    pub area: Area,
    /// From one cell to the next.
    pitch: f32,
    /// By exponent and side.
    tiles: HashMap<(u8, usize), Canvas>,
    pen: Pen,
}

impl BoardPainter {
    /// The largest board that fits in the middle of `room`.
    pub fn new(theme: Theme, size: Size, room: Area) -> BoardPainter {
        let (cols, rows) = (size.cols() as f32 + 0.1, size.rows() as f32 + 0.1);
        let pitch = f32::min(room.width / cols, room.height / rows).floor();
        let (width, height) = (cols * pitch, rows * pitch);
        let (x, y) = (room.x + (room.width - width) / 2.0, room.y + (room.height - height) / 2.0);
        let area = Area { x: x.round(), y: y.round(), width, height };
        BoardPainter { theme, size, area, pitch, tiles: HashMap::new(), pen: Pen::new() }
    }

    fn centre(&self, cell: u8) -> (f32, f32) {
        let (cell, cols) = (usize::from(cell), self.size.cols());
        let along = |index: usize| (index as f32 + 0.55) * self.pitch;
        (self.area.x + along(cell % cols), self.area.y + along(cell / cols))
    }

    /// The top left corner and the side of a tile, in whole pixels.
    fn square(&self, (x, y): (f32, f32), scale: f32) -> (f32, f32, f32) {
        let side = (self.pitch * 0.9 * (scale * SCALES).round() / SCALES).round();
        ((x - side / 2.0).round(), (y - side / 2.0).round(), side)
    }

    /// The board with no tiles.
    pub fn draw_ground(&self, canvas: &mut Canvas) {
        canvas.rounded(self.area, self.pitch * 0.17, colours::colour(self.theme, "--board"));
        for cell in 0..self.size.cells() as u8 {
            let (x, y, side) = self.square(self.centre(cell), 1.0);
            let area = Area { x, y, width: side, height: side };
            canvas.rounded(area, side * 0.1, colours::colour(self.theme, "--cell"));
        }
    }

    fn draw_tile(&mut self, canvas: &mut Canvas, exponent: u8, centre: (f32, f32), scale: f32) {
        let ((left, top, side), theme) = (self.square(centre, scale), self.theme);
        let side = side as usize;
        if exponent == 0 || side == 0 {
            return;
        }
        let draw = || tile(&mut self.pen, theme, exponent, side, canvas.shades);
        let tile = self.tiles.entry((exponent, side)).or_insert_with(draw);
        canvas.paste(tile, left as usize, top as usize);
    }

    pub fn draw_tiles(&mut self, canvas: &mut Canvas, board: &Board) {
        for (cell, &exponent) in (0..).zip(board.exponents()) {
            self.draw_tile(canvas, exponent, self.centre(cell), 1.0);
        }
    }

    /// The tiles when `share` of the move that led to `after` has passed.
    pub fn draw_move(&mut self, canvas: &mut Canvas, after: &Board, step: &Step, share: f32) {
        let since = |start: f32| ((share - start) / (1.0 - start)).clamp(0.0, 1.0);
        let ease_out = |share: f32| 1.0 - (1.0 - share).powf(1.7);
        let sliding = share < SLIDE;
        for (cell, &exponent) in (0..).zip(after.exponents()) {
            let scale = if step.spawns.iter().any(|&Spawn(at, _)| at == cell) {
                ease_out(since(SPAWN))
            } else if sliding && step.paths.iter().any(|&[_, to]| to == cell) {
                continue;
            } else if step.merges.contains(&cell) {
                1.0 + POP * (since(SLIDE) * std::f32::consts::PI).sin()
            } else {
                1.0
            };
            self.draw_tile(canvas, exponent, self.centre(cell), scale);
        }
        for &[from, to] in step.paths.iter().filter(|_| sliding) {
            let exponent = after.exponents()[usize::from(to)] - u8::from(step.merges.contains(&to));
            let (from, to, gone) = (self.centre(from), self.centre(to), ease_out(share / SLIDE));
            let centre = (from.0 + (to.0 - from.0) * gone, from.1 + (to.1 - from.1) * gone);
            self.draw_tile(canvas, exponent, centre, 1.0);
        }
    }
}

//! A whole screen with a game on it. The network is not trained on these.

use ab_glyph::FontVec;
use fastrand::Rng;
use tilefold_picture::{Colour, Picture};
use tilefold_rules::{Board, Size};

use super::canvas::{Panel, Pen, any_colour, between, filled, luma, mix, rgb};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Look {
    /// The original game's colours.
    Original,
    /// Any colours, on a dark page.
    Dark,
    /// Round, shaded tiles with shadows, straight on the page.
    Glossy,
    /// Cells that touch, with small digits and a dot for nothing.
    Terminal,
    /// Thin lines, and digits on the page's own colour.
    Ruled,
    /// Tiles on a panel, where empty cells are not drawn.
    Bare,
}

pub const LOOKS: [Look; 6] =
    [Look::Original, Look::Dark, Look::Glossy, Look::Terminal, Look::Ruled, Look::Bare];
pub const SIZES: [&str; 9] = ["4x4", "4x4", "4x4", "4x4", "3x3", "5x5", "6x6", "2x4", "3x4"];

const ORIGINAL_TILES: [u32; 13] = [
    0xcdc1b4, 0xeee4da, 0xede0c8, 0xf2b179, 0xf59563, 0xf67c5f, 0xf65e3b, 0xedcf72, 0xedcc61,
    0xedc850, 0xedc53f, 0xedc22e, 0x3c3a32,
];

/// A board with at least three tiles. One whose game is over is full.
pub fn any_board(rng: &mut Rng, size: Size, is_over: bool) -> Board {
    let top = rng.u8(4..=(size.cells() as u8).min(17));
    let fullness = if is_over { 1.0 } else { between(rng, 0.2, 1.0) };
    let mut cells =
        Vec::from_iter((0..size.cells()).map(|cell| match cell < 3 || rng.f32() < fullness {
            true => rng.u8(1..=top).min(rng.u8(1..=top + 3)),
            false => 0,
        }));
    rng.shuffle(&mut cells);
    Board::new(size, &cells).unwrap()
}

struct Palette {
    page: Colour,
    panel: Colour,
    /// By exponent.
    tiles: Vec<Colour>,
    inks: Vec<Colour>,
}

impl Palette {
    fn of(look: Look, rng: &mut Rng) -> Palette {
        let (black, white) = ([0; 3], [255; 3]);
        if look == Look::Original {
            return Palette {
                page: rgb(0xfaf8ef),
                panel: rgb(0xbbada0),
                tiles: (0..=20).map(|exponent| rgb(ORIGINAL_TILES[exponent.min(12)])).collect(),
                inks: (0..=20)
                    .map(|exponent| rgb(if exponent < 3 { 0x776e65 } else { 0xf9f6f2 }))
                    .collect(),
            };
        }
        let is_dark = matches!(look, Look::Dark | Look::Terminal) || rng.bool();
        let (base, opposite) = if is_dark { (black, white) } else { (white, black) };
        let page = mix(base, any_colour(rng), 0.12);
        let panel = match look {
            Look::Glossy | Look::Terminal => page,
            Look::Ruled => mix(page, opposite, 0.5),
            _ => mix(page, opposite, between(rng, 0.08, 0.2)),
        };
        let empty = match look {
            Look::Bare => panel,
            Look::Ruled => page,
            _ => mix(panel, opposite, between(rng, 0.08, 0.25)),
        };
        let tiles = Vec::from_iter((0..=20).map(|exponent| {
            if exponent == 0 || look == Look::Ruled { empty } else { any_colour(rng) }
        }));
        let inks =
            tiles.iter().map(|&tile| if luma(tile) > 150.0 { [30; 3] } else { [250; 3] }).collect();
        Palette { page, panel, tiles, inks }
    }
}

/// Draws `board` under a title, scores and buttons, with a veil and its words if the game is over.
pub fn screen(rng: &mut Rng, font: &FontVec, look: Look, board: &Board, is_over: bool) -> Picture {
    let palette = Palette::of(look, rng);
    let count = [board.size().cols(), board.size().rows()].map(|count| count as f32);
    let side = (between(rng, 280.0, 560.0) / count[0]).round().max(56.0);
    let cell = [if look == Look::Terminal { (side * 1.15).round() } else { side }, side];
    let gap = match look {
        Look::Terminal => 0.0,
        Look::Ruled => rng.u8(1..=2).into(),
        _ => (side * between(rng, 0.05, 0.16)).round(),
    };
    let radius = match look {
        Look::Terminal | Look::Ruled => 0.0,
        Look::Glossy => side * between(rng, 0.1, 0.25),
        _ => side * between(rng, 0.02, 0.08),
    };
    let size = [0, 1].map(|axis| count[axis] * (cell[axis] + gap) + gap);
    let corner = [rng.u16(8..300), rng.u16(150..260)].map(f32::from);
    let (width, height) = (
        (corner[0] + size[0]) as usize + rng.usize(8..300),
        (corner[1] + size[1]) as usize + rng.usize(8..160),
    );
    let mut picture = filled(width, height, palette.page);
    let panel = Panel { centre: [0, 1].map(|axis| corner[axis] + size[axis] / 2.0), size, radius };
    draw_surroundings(&mut picture, rng, font, &palette, panel);
    panel.fill(&mut picture, palette.panel, 1.0);

    let digit_height = side
        * if look == Look::Terminal { between(rng, 0.18, 0.26) } else { between(rng, 0.24, 0.42) };
    for (index, &exponent) in board.exponents().iter().enumerate() {
        let place = [index % board.size().cols(), index / board.size().cols()];
        let centre = [0, 1].map(|axis| {
            corner[axis] + gap + place[axis] as f32 * (cell[axis] + gap) + cell[axis] / 2.0
        });
        let (tile, colour) =
            (Panel { centre, size: cell, radius }, palette.tiles[usize::from(exponent)]);
        if look == Look::Glossy && exponent > 0 {
            Panel { centre: [centre[0], centre[1] + 2.0], ..tile }.fill(&mut picture, [0; 3], 0.3);
            tile.shade(&mut picture, [mix(colour, [255; 3], 0.15), mix(colour, [0; 3], 0.1)], 1.0);
        } else {
            tile.fill(&mut picture, colour, 1.0);
        }
        let pen = Pen::new(font, palette.inks[usize::from(exponent)], digit_height);
        if exponent > 0 {
            let text = (1u32 << exponent).to_string();
            pen.fitting(&text, cell[0] * 0.86).write(&mut picture, &text, centre);
        } else if look == Look::Terminal {
            Panel { centre, size: [2.0; 2], radius: 0.0 }.fill(&mut picture, pen.colour, 1.0);
        }
    }
    if is_over {
        draw_veil(&mut picture, rng, font, look, &palette, panel);
    }
    picture
}

fn ink_on(colour: Colour) -> Colour {
    if luma(colour) > 128.0 { rgb(0x776e65) } else { rgb(0xf9f6f2) }
}

fn draw_surroundings(
    picture: &mut Picture,
    rng: &mut Rng,
    font: &FontVec,
    palette: &Palette,
    board: Panel,
) {
    let at = |across: f32, above: f32| {
        [board.centre[0] + across * board.size[0], board.centre[1] - board.size[1] / 2.0 - above]
    };
    let pen = Pen::new(font, ink_on(palette.page), 11.0);
    Pen { height: 36.0, ..pen }.write(picture, "2048", at(-0.3, 105.0));
    let button = mix(palette.page, pen.colour, 0.6);
    let labels = [
        (0.12, 105.0, rng.u32(..99).pow(2).to_string()),
        (0.38, 105.0, "2048".into()),
        (0.38, between(rng, 32.0, 50.0), "New".into()),
    ];
    for (across, above, label) in labels {
        Panel { centre: at(across, above), size: [board.size[0] * 0.24, 44.0], radius: 3.0 }
            .fill(picture, button, 1.0);
        Pen { colour: palette.page, height: 14.0, ..pen }.write(picture, &label, at(across, above));
    }
    pen.write(picture, "Join the numbers!", at(-0.25, 40.0));
    pen.write(picture, "Use your arrow keys to move the tiles.", at(0.0, -board.size[1] - 30.0));
}

/// The original's proportions: words across the middle, and a button below them.
fn draw_veil(
    picture: &mut Picture,
    rng: &mut Rng,
    font: &FontVec,
    look: Look,
    palette: &Palette,
    board: Panel,
) {
    let veil = if look == Look::Original { rgb(0xeee4da) } else { palette.page };
    board.fill(picture, veil, *rng.choice(&[0.5, 0.5, 0.73]).unwrap());
    let unit = board.size[0].min(board.size[1]) / 500.0;
    let words = *rng.choice(&["Game over!", "Game Over", "No more moves"]).unwrap();
    let pen = Pen::new(font, ink_on(veil), 43.0 * unit).fitting(words, board.size[0] * 0.8);
    pen.write(picture, words, [board.centre[0], board.centre[1] + 3.0 * unit]);
    let centre = [board.centre[0], board.centre[1] + 111.0 * unit];
    Panel { centre, size: [118.0 * unit, 40.0 * unit], radius: 3.0 }.fill(
        picture,
        rgb(0x8f7a66),
        1.0,
    );
    Pen::new(font, rgb(0xf9f6f2), 13.0 * unit).write(picture, "Try again", centre);
}

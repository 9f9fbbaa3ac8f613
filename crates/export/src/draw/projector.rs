//! Draws any moment of a game: the board, with the score and the move number beside it.

use tilefold_protocol::Theme;
use tilefold_rules::{Dir, Game};

use super::{
    board::BoardPainter,
    canvas::{Area, Canvas},
    colours::colour,
    remark::{LEADING, Remark, draw_arrow},
    text::{Align, Pen, Place, thousands},
};

/// The move that led to `ply`, and how much of that move has passed, from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    pub ply: usize,
    pub share: f32,
}

impl Moment {
    /// The board at rest.
    pub fn after(ply: usize) -> Moment {
        Moment { ply, share: 1.0 }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// A plain GIF. It is as tall as its board needs, and has no name.
    Film,
    /// A PNG: the same, with smoother edges.
    Still,
    Square,
    /// 9 by 16.
    Upright,
}

impl Layout {
    /// The width that a film's measures are given for. Those of a clip are for 720.
    pub const FILM_WIDTH: usize = 370;

    /// H.264 needs an even height.
    pub fn clip_height(self, width: usize) -> usize {
        if self == Layout::Upright { (width * 16 / 9).next_multiple_of(2) } else { width }
    }
}

pub struct Projector<'a> {
    game: &'a Game,
    pub(super) theme: Theme,
    board: BoardPainter,
    pen: Pen,
    score: Place,
    counter: Place,
    /// What is the same in every picture.
    ground: Canvas,
    pub(super) picture: Canvas,
    shown: Option<Moment>,
    arrow: Option<(Moment, Dir)>,
}

impl<'a> Projector<'a> {
    /// The remark's arrow is on the board at the ply that comes with it.
    pub fn new(
        game: &'a Game,
        theme: Theme,
        layout: Layout,
        width: usize,
        name: &str,
        (remark, ply): (&Remark, usize),
    ) -> Self {
        let caption_size = if matches!(layout, Layout::Film | Layout::Still) { 14.0 } else { 27.0 };
        let caption_height = LEADING * caption_size * remark.lines.len() as f32;
        let size = game.setup().size;
        let flatness = f32::min(1.0, (size.rows() as f32 + 0.1) / (size.cols() as f32 + 0.1));
        let (measured_for, room) = match layout {
            Layout::Film | Layout::Still => {
                (Layout::FILM_WIDTH, [20.0, 50.0, 330.0, 330.0 * flatness])
            }
            Layout::Square => (720, [65.0, 106.0, 590.0, 590.0 - caption_height]),
            Layout::Upright => (720, [30.0, 350.0, 660.0, 660.0]),
        };
        let unit = width as f32 / measured_for as f32;
        let [x, y, across, down] = room.map(|length| length * unit);
        let board = BoardPainter::new(theme, size, Area { x, y, width: across, height: down });
        let place = |align, measures: [f32; 4]| {
            let [x, baseline, size, room] = measures.map(|length| length * unit);
            Place { x, baseline, align, size, room }
        };
        // A board that is wider than it is tall leaves room, which the words move into.
        let spare = (board.area.y - y) / unit;
        let (name_place, score, counter) = match layout {
            Layout::Film | Layout::Still => (
                None,
                place(Align::Left, [24.0, 37.0, 24.0, 155.0]),
                place(Align::Right, [346.0, 37.0, 15.0, 155.0]),
            ),
            Layout::Square => (
                Some(place(Align::Right, [647.0, 52.0 + spare, 30.0, 300.0])),
                place(Align::Left, [73.0, 85.0 + spare, 62.0, 260.0]),
                place(Align::Right, [647.0, 85.0 + spare, 24.0, 300.0]),
            ),
            Layout::Upright => (
                Some(place(Align::Centre, [360.0, 185.0 + spare, 46.0, 640.0])),
                place(Align::Centre, [360.0, 305.0 + spare, 108.0, 640.0]),
                place(Align::Centre, [360.0, 1075.0 - spare, 34.0, 640.0]),
            ),
        };
        let height = match layout {
            Layout::Film | Layout::Still => (y + down + (20.0 + caption_height) * unit) as usize,
            _ => layout.clip_height(width),
        };
        let (mut ground, mut pen) =
            (Canvas::new(width, height, colour(theme, "--page")), Pen::new());
        if layout == Layout::Film {
            ground.shades = 2;
        }
        board.draw_ground(&mut ground);
        if let Some(place) = name_place {
            pen.write(&mut ground, name, place, colour(theme, "--accent"));
        }
        let below_board = (board.area.y + board.area.height) / unit + 0.5 * caption_size;
        let top = if layout == Layout::Upright { 1110.0 - spare } else { below_board };
        let middle = measured_for as f32 / 2.0;
        let caption =
            place(Align::Centre, [middle, top + caption_size, caption_size, 1.86 * middle]);
        remark.write(&mut pen, &mut ground, theme, caption);
        let (picture, arrow) = (ground.clone(), remark.arrow.map(|dir| (Moment::after(ply), dir)));
        Projector { game, theme, board, pen, score, counter, ground, picture, shown: None, arrow }
    }

    pub fn show(&mut self, moment @ Moment { ply, share }: Moment) -> &Canvas {
        let Projector { game, theme, ref mut picture, ref mut pen, .. } = *self;
        if self.shown.replace(moment) == Some(moment) {
            return picture;
        }
        let position = game.position_at(ply);
        picture.pixels.copy_from_slice(&self.ground.pixels);
        let counter = format!("{} / {}", thousands(ply as u64), thousands(game.ply() as u64));
        pen.write(picture, &thousands(position.score), self.score, colour(theme, "--text"));
        pen.write(picture, &counter, self.counter, colour(theme, "--muted"));
        match (share < 1.0).then(|| game.walk(ply - 1).next()).flatten() {
            Some((_, step)) => self.board.draw_move(picture, &position.cells, &step, share),
            None => self.board.draw_tiles(picture, &position.cells),
        }
        if let Some((_, dir)) = self.arrow.filter(|&(at, _)| at == moment) {
            draw_arrow(picture, theme, self.board.area, dir);
        }
        picture
    }
}

//! A board beside a few facts, in the shape that chats give to a link's picture.

use std::io::{self, Write};

use tilefold_protocol::Theme;
use tilefold_rules::Board;

use super::{
    board::BoardPainter,
    canvas::{Area, Canvas},
    colours,
    text::{Align, Pen, Place},
};

const LEFT: f32 = 650.0;
const RIGHT: f32 = 1150.0;

#[derive(Debug, Clone)]
pub struct Card {
    pub board: Board,
    pub title: String,
    pub subtitle: String,
    /// Written large, such as the score.
    pub figure: String,
    /// Labels and their values. The first [`Card::ROWS`] are drawn.
    pub rows: Vec<(String, String)>,
}

impl Card {
    pub const WIDTH: usize = 1200;
    pub const HEIGHT: usize = 630;
    pub const ROWS: usize = 4;

    pub fn new(board: Board, title: String, subtitle: String) -> Card {
        Card { board, title, subtitle, figure: String::new(), rows: Vec::new() }
    }

    pub fn write_png(&self, theme: Theme, out: &mut dyn Write) -> io::Result<()> {
        let mut canvas = Canvas::new(Card::WIDTH, Card::HEIGHT, colours::colour(theme, "--page"));
        let room = Area { x: 45.0, y: 40.0, width: 550.0, height: 550.0 };
        let mut painter = BoardPainter::new(theme, self.board.size(), room);
        painter.draw_ground(&mut canvas);
        painter.draw_tiles(&mut canvas, &self.board);

        let mut pen = Pen::new();
        let mut write = |text: &str, align, [baseline, size, room]: [f32; 3], ink| {
            let x = if let Align::Right = align { RIGHT } else { LEFT };
            let place = Place { x, baseline, align, size, room };
            pen.write(&mut canvas, text, place, colours::colour(theme, ink));
        };
        write(&self.title, Align::Left, [92.0, 50.0, RIGHT - LEFT], "--text");
        write(&self.subtitle, Align::Left, [138.0, 28.0, RIGHT - LEFT], "--muted");
        write(&self.figure, Align::Left, [268.0, 112.0, RIGHT - LEFT], "--accent");
        for (index, (label, value)) in self.rows.iter().take(Card::ROWS).enumerate() {
            let baseline = 346.0 + 52.0 * index as f32;
            write(label, Align::Left, [baseline, 30.0, 300.0], "--muted");
            write(value, Align::Right, [baseline, 32.0, 190.0], "--text");
        }
        write("Tilefold", Align::Right, [584.0, 30.0, 190.0], "--accent");
        canvas.write_png(out)
    }
}

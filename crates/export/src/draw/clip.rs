//! A stretch of a game in motion: which moment each frame shows, and its picture.

use std::ops::RangeInclusive;

use tilefold_protocol::Theme;
use tilefold_rules::Game;

use super::{
    board::{BoardPainter, MOVE_SECONDS},
    canvas::{Area, Canvas},
    colours,
    text::{Align, Line, Place, thousands},
};

/// How long the first board stands, and the last.
const LEAD_SECONDS: f64 = 0.5;
const TAIL_SECONDS: f64 = 1.5;

/// With more moves a second than frames, about this many a second are shown, each with its slide.
const SAMPLED_SPEED: f64 = 10.0;

/// The width that the layouts are given for.
const LAYOUT_WIDTH: f32 = 720.0;

/// What a clip shows, and how.
#[derive(Debug, Clone)]
pub struct Clip {
    pub plies: RangeInclusive<usize>,
    /// Moves a second.
    pub speed: f64,
    /// Frames a second.
    pub rate: f64,
    pub width: usize,
    /// 9 by 16, and not square.
    pub upright: bool,
    /// Otherwise each move takes no time.
    pub slide: bool,
    pub name: String,
    pub theme: Theme,
}

/// The move that led to `ply`, and how much of it has passed.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Moment {
    ply: usize,
    share: f32,
}

impl Clip {
    /// Square, 720 px wide, at 30 frames a second.
    pub fn new(plies: RangeInclusive<usize>, speed: f64) -> Clip {
        let (name, theme) = (String::new(), Theme::Light);
        Clip { plies, speed, rate: 30.0, width: 720, upright: false, slide: true, name, theme }
    }

    /// The speed, to a hundredth, at which so many moves make a clip of this length.
    pub fn speed_to_last(seconds: f64, moves: usize) -> f64 {
        (moves as f64 / (seconds - LEAD_SECONDS - TAIL_SECONDS) * 100.0).ceil() / 100.0
    }

    fn moves(&self) -> usize {
        self.plies.end() - self.plies.start()
    }

    /// One move in so many is shown.
    pub fn stride(&self) -> usize {
        if self.speed > self.rate { (self.speed / SAMPLED_SPEED).round() as usize } else { 1 }
    }

    pub fn moves_shown(&self) -> usize {
        self.moves().div_ceil(self.stride())
    }

    pub fn seconds(&self) -> f64 {
        LEAD_SECONDS + self.moves() as f64 / self.speed + TAIL_SECONDS
    }

    pub fn frames(&self) -> usize {
        (self.seconds() * self.rate).round() as usize
    }

    pub fn height(&self) -> usize {
        if self.upright { self.width * 16 / 9 } else { self.width }
    }

    fn moment(&self, frame: usize) -> Moment {
        // A frame shows the end of its time, so a move that has only one frame is seen at rest.
        let time = (frame + 1) as f64 / self.rate - LEAD_SECONDS - 1e-9;
        let each = self.stride() as f64 / self.speed;
        let begun = ((time / each).ceil() as usize).min(self.moves_shown());
        let passed = (time - (begun as f64 - 1.0) * each) / each.min(MOVE_SECONDS);
        Moment {
            ply: (self.plies.start() + begun * self.stride()).min(*self.plies.end()),
            share: if begun > 0 && self.slide { (passed as f32).min(1.0) } else { 1.0 },
        }
    }
}

/// Draws the frames of a clip. It holds three pictures, however long that is.
pub struct Projector<'a> {
    game: &'a Game,
    clip: &'a Clip,
    board: BoardPainter,
    score: Place,
    counter: Place,
    /// What never changes, then that with the numbers of one ply, then the frame.
    ground: Canvas,
    numbered: Canvas,
    picture: Canvas,
    shown: Option<Moment>,
}

impl<'a> Projector<'a> {
    pub fn new(game: &'a Game, clip: &'a Clip) -> Projector<'a> {
        let (theme, unit) = (clip.theme, clip.width as f32 / LAYOUT_WIDTH);
        let room =
            if clip.upright { [30.0, 350.0, 660.0, 660.0] } else { [65.0, 106.0, 590.0, 590.0] };
        let [x, y, width, height] = room.map(|length| length * unit);
        let board = BoardPainter::new(theme, game.setup().size, Area { x, y, width, height });
        let place = |align, layout: [f32; 4]| {
            let [x, baseline, size, room] = layout.map(|length| length * unit);
            Place { x, baseline, align, size, room }
        };
        // A board that is wider than it is tall leaves room, which the words move into.
        let spare = (board.area.y - y) / unit;
        let [name, score, counter] = if clip.upright {
            [
                place(Align::Centre, [360.0, 185.0 + spare, 46.0, 640.0]),
                place(Align::Centre, [360.0, 305.0 + spare, 108.0, 640.0]),
                place(Align::Centre, [360.0, 1075.0 - spare, 34.0, 640.0]),
            ]
        } else {
            [
                place(Align::Right, [647.0, 52.0 + spare, 30.0, 300.0]),
                place(Align::Left, [73.0, 85.0 + spare, 62.0, 260.0]),
                place(Align::Right, [647.0, 85.0 + spare, 24.0, 300.0]),
            ]
        };
        let mut ground = Canvas::new(clip.width, clip.height(), colours::colour(theme, "--page"));
        board.draw_ground(&mut ground);
        Line::new(&clip.name).draw(&mut ground, name, colours::colour(theme, "--accent"));
        let (numbered, picture) = (ground.clone(), ground.clone());
        Projector { game, clip, board, score, counter, ground, numbered, picture, shown: None }
    }

    /// Red, green and blue for each pixel, row by row.
    pub fn frame(&mut self, index: usize) -> &[u8] {
        let moment = self.clip.moment(index);
        if self.shown != Some(moment) {
            self.draw(moment);
        }
        self.picture.pixels.as_flattened()
    }

    fn draw(&mut self, moment @ Moment { ply, share }: Moment) {
        let (game, theme) = (self.game, self.clip.theme);
        let position = game.position_at(ply);
        if self.shown.replace(moment).is_none_or(|before| before.ply != ply) {
            let canvas = &mut self.numbered;
            canvas.pixels.copy_from_slice(&self.ground.pixels);
            let counter = format!("{} / {}", thousands(ply as u64), thousands(game.ply() as u64));
            Line::new(&thousands(position.score)).draw(
                canvas,
                self.score,
                colours::colour(theme, "--text"),
            );
            Line::new(&counter).draw(canvas, self.counter, colours::colour(theme, "--muted"));
        }
        self.picture.pixels.copy_from_slice(&self.numbered.pixels);
        match (share < 1.0).then(|| game.walk(ply - 1).next()).flatten() {
            Some((_, step)) => {
                self.board.draw_move(&mut self.picture, &position.cells, &step, share);
            }
            None => self.board.draw_tiles(&mut self.picture, &position.cells),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_any_speed_a_clip_runs_forwards_from_its_first_board_to_its_last() {
        for speed in [0.5, 4.0, 15.0, 29.0, 30.0, 31.0, 123.4, 1e6] {
            let clip = Clip::new(7..=300, speed);
            let moments: Vec<_> = (0..clip.frames()).map(|frame| clip.moment(frame)).collect();
            assert_eq!(moments[0], Moment { ply: 7, share: 1.0 }, "{speed}");
            assert_eq!(moments.last(), Some(&Moment { ply: 300, share: 1.0 }), "{speed}");
            assert!(moments.is_sorted_by_key(|it| (it.ply, it.share)), "{speed}");
            let steps = moments.windows(2).filter(|pair| pair[0].ply != pair[1].ply).count();
            assert_eq!(steps, if speed <= 30.0 { 293 } else { clip.moves_shown() }, "{speed}");
        }
    }
}

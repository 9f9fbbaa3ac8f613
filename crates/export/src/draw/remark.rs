//! The coach's remark on a board: an arrow at its edge, and a sentence below it.

use tilefold_protocol::{Code, ExportOptions, Refusal, Theme};
use tilefold_rules::Dir;

use super::{
    canvas::{Area, Canvas},
    colours::colour,
    text::{Pen, Place},
};

const MAX_CHARACTERS: usize = 200;

/// A caption has up to this many lines, and takes another after about this many Latin letters.
const MAX_LINES: usize = 3;
const LINE_LETTERS: usize = 44;

/// From one baseline to the next, for letters of size 1.
pub const LEADING: f32 = 1.3;

#[derive(Debug, Clone, Default)]
pub struct Remark {
    pub arrow: Option<Dir>,
    /// The caption's.
    pub lines: Vec<String>,
}

/// Chinese characters are twice as wide as Latin letters, and a line may end after any of them.
fn is_wide(character: char) -> bool {
    character >= '\u{2e80}'
}

/// Lines of about equal length.
fn wrap(text: &str) -> Vec<String> {
    let width = |text: &str| text.chars().map(|it| 1 + usize::from(is_wide(it))).sum::<usize>();
    let count = width(text).div_ceil(LINE_LETTERS).clamp(1, MAX_LINES);
    let mut lines = vec![String::new(); count];
    let mut before = 0;
    for word in text.split_inclusive(|it: char| it.is_whitespace() || is_wide(it)) {
        let is_punctuation = !word.contains(char::is_alphanumeric);
        let middle = before + width(word) / 2;
        let last = lines.iter().rposition(|line| !line.is_empty()).unwrap_or(0);
        let line = if is_punctuation { last } else { middle * count / width(text) };
        lines[line.min(count - 1)] += word;
        before += width(word);
    }
    lines.retain(|line| !line.is_empty());
    lines
}

impl Remark {
    pub fn new(options: &ExportOptions) -> Result<Remark, Refusal> {
        let caption = options.caption.as_deref().unwrap_or_default().trim();
        if caption.chars().count() > MAX_CHARACTERS {
            let why = format!("a caption may have up to {MAX_CHARACTERS} characters");
            return Err(Code::BadRequest.because(why));
        }
        Ok(Remark { arrow: options.arrow, lines: wrap(caption) })
    }

    pub fn is_empty(&self) -> bool {
        self.arrow.is_none() && self.lines.is_empty()
    }

    /// `place` is that of the first line.
    pub(super) fn write(&self, pen: &mut Pen, canvas: &mut Canvas, theme: Theme, mut place: Place) {
        for line in &self.lines {
            pen.write(canvas, line, place, colour(theme, "--text"));
            place.baseline += LEADING * place.size;
        }
    }
}

/// An arrow in a disc, at the edge of `board` that the tiles would slide to.
pub(super) fn draw_arrow(canvas: &mut Canvas, theme: Theme, board: Area, dir: Dir) {
    let (dx, dy) = [(-1.0, 0.0), (0.0, -1.0), (1.0, 0.0), (0.0, 1.0)][dir as usize];
    let radius = 0.07 * board.width.max(board.height);
    let x = board.x + board.width / 2.0 + dx * (board.width / 2.0 - 0.8 * radius);
    let y = board.y + board.height / 2.0 + dy * (board.height / 2.0 - 0.8 * radius);
    let disc = Area { x: x - radius, y: y - radius, width: 2.0 * radius, height: 2.0 * radius };
    canvas.rounded(disc, radius, colour(theme, "--accent"));
    let [r, g, b] = colour(theme, "--page");
    for row in disc.y as usize..(disc.y + disc.height) as usize {
        for column in disc.x as usize..(disc.x + disc.width) as usize {
            let (right, down) = (column as f32 + 0.5 - x, row as f32 + 0.5 - y);
            let (ahead, aside) = (right * dx + down * dy, (right * dy - down * dx).abs());
            // How far inside the head, and inside the shaft.
            let head = f32::min(ahead, (0.62 * radius - ahead - aside) / 2f32.sqrt());
            let shaft = (0.16 * radius - aside).min(ahead + 0.55 * radius).min(2.0 - ahead);
            let opacity = 255.0 * (head.max(shaft) + 0.5).clamp(0.0, 1.0);
            canvas.dot(column, row, [r, g, b, opacity as u8]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn a_caption_breaks_between_words_or_chinese_characters_and_loses_nothing() {
        let english = "It loses within 12 moves about 83% of the time, and the best move 50%.";
        assert_eq!(
            wrap(english),
            ["It loses within 12 moves about 83% ", "of the time, and the best move 50%."]
        );
        let chinese = "这一步会把最大的方块拉出角落，而最好的一步能让它留在原处。";
        assert_eq!((wrap(chinese).len(), wrap(chinese).concat()), (2, chinese.into()));
        assert!(wrap("").is_empty() && !wrap(chinese)[1].starts_with('，'));
    }
}

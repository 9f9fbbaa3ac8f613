//! Any size and rules: expectimax with the rules' own odds, over a rule of thumb for tidy boards.

use tilefold_rules::{Board, Dir, Rules};

use crate::{odds, values::Values};

/// Spawns are tried on at most this many cells. On an emptier board, the cell matters little.
const MOST_CELLS: usize = 6;

/// The search goes one move deeper while the last pass judged fewer cells than this.
const DEEPEN_BELOW: usize = 3200;

/// What a win that ends the game is worth. Any other board is worth less than 1.
const WIN: f64 = 2.0;

struct Search {
    rules: Rules,
    /// The start board's `mess`, and the rise in it that counts as clearly worse.
    usual: f64,
    scale: f64,
    judged: usize,
}

pub fn values(rules: Rules, board: &Board, most_depth: u8) -> Values {
    let scale = 10.0 * weight(board.top().max(4));
    let mut search = Search { rules, usual: mess(board), scale, judged: 0 };
    let mut values = search.values(board, 1);
    for depth in 2..=most_depth {
        if std::mem::take(&mut search.judged) >= DEEPEN_BELOW / rules.spawns_per_move().pow(2) {
            break;
        }
        values = search.values(board, depth);
    }
    values
}

impl Search {
    fn values(&mut self, board: &Board, depth: u8) -> Values {
        Dir::ALL.map(|dir| Some(self.after_slide(&board.slide(dir)?.0, depth - 1)))
    }

    fn after_slide(&mut self, board: &Board, depth: u8) -> f64 {
        let rules = self.rules;
        if rules.ends_at_win() && board.is_won() {
            return WIN;
        }
        if depth == 0 {
            self.judged += board.size().cells();
            // Squeezed into 0 to 1, so that even the worst board beats a lost one.
            let worse = (mess(board) - self.usual) / self.scale;
            return 0.5 - 0.5 * worse / (1.0 + worse.abs());
        }
        let mut best =
            |next: &Board| self.values(next, depth).into_iter().flatten().fold(0.0, f64::max);
        odds::mean(rules, board, rules.spawns_per_move(), MOST_CELLS, &mut best)
    }
}

fn weight(exponent: u8) -> f64 {
    f64::from(u32::from(exponent).pow(3))
}

/// High for many tiles, big unmerged tiles, and lines that both rise and fall.
fn mess(board: &Board) -> f64 {
    let (size, cells) = (board.size(), board.exponents());
    let tiles = cells.iter().filter(|&&exponent| exponent > 0);
    let mut mess: f64 = tiles.map(|&exponent| 20.0 + 0.5 * weight(exponent)).sum();
    for dir in [Dir::Left, Dir::Up] {
        let (lines, length) = size.lines(dir);
        for line in 0..lines {
            let (mut rise, mut fall) = (0.0, 0.0);
            for depth in 1..length {
                let [a, b] = [depth - 1, depth].map(|depth| cells[size.cell(dir, line, depth)]);
                rise += (weight(b) - weight(a)).max(0.0);
                fall += (weight(a) - weight(b)).max(0.0);
                mess -= if a == b && a > 0 { 20.0 } else { 0.0 };
            }
            mess += f64::min(rise, fall);
        }
    }
    mess
}

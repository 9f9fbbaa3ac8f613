//! The eight ways to turn and mirror a board.

use std::collections::BTreeMap;

use tilefold_rules::{Board, Dir, Size};

/// Bit 0 mirrors, then bit 1 flips, then bit 2 swaps rows and columns.
#[derive(Debug, Clone, Copy)]
pub struct Turn(pub u8);

impl Turn {
    fn parts(self) -> [bool; 3] {
        [1, 2, 4].map(|bit| self.0 & bit != 0)
    }

    pub fn board(self, board: &Board) -> Board {
        let [mirrors, flips, swaps] = self.parts();
        let (rows, cols) = (board.size().rows(), board.size().cols());
        let mut cells = vec![0; rows * cols];
        for (cell, &exponent) in board.exponents().iter().enumerate() {
            let row = if flips { rows - 1 - cell / cols } else { cell / cols };
            let col = if mirrors { cols - 1 - cell % cols } else { cell % cols };
            cells[if swaps { col * rows + row } else { row * cols + col }] = exponent;
        }
        let size = if swaps { Size::new(cols, rows) } else { Ok(board.size()) };
        size.and_then(|size| Board::new(size, &cells)).expect("a turned board is a board")
    }

    pub fn each(self, numbers: &BTreeMap<Dir, f64>) -> BTreeMap<Dir, f64> {
        numbers.iter().map(|(&dir, &number)| (self.dir(dir), number)).collect()
    }

    pub fn dir(self, dir: Dir) -> Dir {
        let [mirrors, flips, swaps] = self.parts();
        let is_reversed = if dir.is_horizontal() { mirrors } else { flips };
        Dir::from_bits(dir as u8 ^ (2 * u8::from(is_reversed)) ^ u8::from(swaps))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_turned_move_does_the_same_on_the_turned_board() {
        for (size, cells) in [("2x3", "110213"), ("4x4", "9630752143002001")] {
            let board = Board::parse(size.parse().unwrap(), cells).unwrap();
            let turns = (0..8).map(Turn);
            assert_eq!(
                turns.clone().map(|turn| turn.board(&board)).collect::<HashSet<_>>().len(),
                8
            );
            for (turn, dir) in turns.flat_map(|turn| Dir::ALL.map(|dir| (turn, dir))) {
                let expected = board.slide(dir).map(|(slid, points)| (turn.board(&slid), points));
                assert_eq!(turn.board(&board).slide(turn.dir(dir)), expected, "{turn:?} {dir}");
            }
        }
    }
}

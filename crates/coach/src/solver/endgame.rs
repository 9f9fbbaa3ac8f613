//! An endgame: the large tiles are *held* in their cells, and the smallest of them is to be doubled.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tilefold_rules::{Board, Dir, Rules, Size};

use super::{
    problem::{Move, Problem},
    tables,
};
use crate::{
    Unsolvable, Wait,
    bitboard::Bitboard,
    grid::{self, Grid},
    values::Values,
};

/// A table's entry has room for this many cells.
const MAX_FREE: usize = 12;

/// At under 4 bytes each. It is enough for ten free cells, which a browser has no memory or time for.
const MAX_BOARDS: usize = if cfg!(target_family = "wasm") { 60_000_000 } else { 500_000_000 };

/// An endgame whose free cells can be filled in more ways than this is most likely too large. It
/// is only tried briefly, as it may be near its end.
const MAX_FILLINGS: f64 = if cfg!(target_family = "wasm") { 3e9 } else { 1e10 };
const BRIEF_TRY: usize = 1_000_000;

/// A position, and which of its tiles are held.
///
/// A move succeeds if it leaves every held tile in its cell and doubles exactly one. It fails if it
/// changes a held cell in any other way, or makes a free tile larger than the smallest held one.
///
/// ```
/// use std::ops::ControlFlow;
/// use tilefold_coach::{Endgame, Wait};
/// use tilefold_rules::{Board, Dir, Rules};
///
/// let board = Board::parse("4x4".parse()?, "eda1cb9187611111")?;
/// let endgame = Endgame::new(Rules::Classic, &board, 64)?;
/// let chances = endgame.chances(Wait::Solved(&mut |_| ControlFlow::Continue(())))?;
/// assert!((chances[&Dir::Left] - 0.8059).abs() < 0.001);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Endgame {
    pub(crate) rules: Rules,
    pub(crate) board: Board,
    held: Vec<bool>,
}

impl Endgame {
    /// Holds the tiles of `hold` or more.
    pub fn new(rules: Rules, board: &Board, hold: u64) -> Result<Endgame, Unsolvable> {
        let held = board.exponents().iter().map(|&exponent| exponent > 0 && 1 << exponent >= hold);
        Endgame::holding(rules, board, held.collect())
    }

    /// Holds the tiles in these cells, counted row by row from 0.
    pub fn with_held(rules: Rules, board: &Board, cells: &[usize]) -> Result<Endgame, Unsolvable> {
        if cells.iter().any(|&cell| board.exponents().get(cell).is_none_or(|&tile| tile == 0)) {
            return Err(Unsolvable::HeldEmpty);
        }
        let held = (0..board.size().cells()).map(|cell| cells.contains(&cell));
        Endgame::holding(rules, board, held.collect())
    }

    pub(crate) fn holding(
        rules: Rules,
        board: &Board,
        held: Vec<bool>,
    ) -> Result<Endgame, Unsolvable> {
        Grid::new(rules, board.size()).ok_or(Unsolvable::Size)?;
        let endgame = Endgame { rules, board: *board, held };
        let cells = board.exponents().iter().zip(&endgame.held);
        let largest_free = cells.filter_map(|(&tile, &held)| (!held).then_some(tile)).max();
        match endgame.smallest_held() {
            0 => Err(Unsolvable::NothingHeld),
            1 | 2 => Err(Unsolvable::HeldTooSmall),
            smallest if largest_free > Some(smallest) => Err(Unsolvable::FreeTooLarge),
            16.. => Err(Unsolvable::TooLarge),
            _ if endgame.free_cells() > MAX_FREE => Err(Unsolvable::TooLarge),
            _ => Ok(endgame),
        }
    }

    pub fn free_cells(&self) -> usize {
        self.held.iter().filter(|&&held| !held).count()
    }

    pub(crate) fn held_cells(&self) -> Vec<usize> {
        (0..self.held.len()).filter(|&cell| self.held[cell]).collect()
    }

    /// The tile that success makes.
    pub fn goal(&self) -> u64 {
        2 << self.smallest_held()
    }

    fn smallest_held(&self) -> u8 {
        let cells = self.board.exponents().iter().zip(&self.held);
        cells.filter_map(|(&exponent, &held)| held.then_some(exponent)).min().unwrap_or(0)
    }

    /// Each legal move's chance of success in the end, under perfect play.
    pub fn chances(&self, wait: Wait) -> Result<BTreeMap<Dir, f64>, Unsolvable> {
        let values = Dir::ALL.into_iter().zip(self.values(wait)?);
        Ok(values.filter_map(|(dir, chance)| Some((dir, chance?.min(1.0)))).collect())
    }

    pub(crate) fn values(&self, wait: Wait) -> Result<Values, Unsolvable> {
        // All turns and reflections of a formation share the table of one of them.
        let turned = (0..8).map(|turn| (turn, self.turned(turn)));
        let (turn, (size, held, free)) = turned
            .min_by_key(|(_, (size, held, _))| (size.rows(), held.clone()))
            .expect("there are eight");
        let grid = Grid::new(self.rules, size).ok_or(Unsolvable::Size)?;
        let (board, smallest) = (grid.pack(&free), self.smallest_held());
        let reach = free.iter().copied().fold(self.free_cells() as u8 + 1, u8::max).min(smallest);
        let fillings = f64::from(reach + 1).powi(self.free_cells() as i32);
        let limit = if fillings > MAX_FILLINGS { BRIEF_TRY } else { MAX_BOARDS };
        let values = tables::values(&Formation::new(grid, held, smallest, limit), board, wait)?;
        Ok(Dir::ALL.map(|dir| values[turned_dir(dir, turn)]))
    }

    /// The size, the held tiles and the free ones. Bit 0 of `turn` mirrors, 1 flips and 2 transposes.
    /// The larger held tiles are renumbered, since all that matters of them is which are equal.
    fn turned(&self, turn: usize) -> (Size, Vec<u8>, Vec<u8>) {
        let (rows, cols) = (self.board.size().rows(), self.board.size().cols());
        let size = if turn & 4 == 0 { Size::new(rows, cols) } else { Size::new(cols, rows) };
        let size = size.expect("a size can be transposed");
        let (smallest, mut larger) = (self.smallest_held(), Vec::new());
        let cell = |cell: usize| {
            let (row, col) = (cell / size.cols(), cell % size.cols());
            let (row, col) = if turn & 4 == 0 { (row, col) } else { (col, row) };
            let row = if turn & 2 == 0 { row } else { rows - 1 - row };
            let from = row * cols + if turn & 1 == 0 { col } else { cols - 1 - col };
            match self.board.exponents()[from] {
                exponent if !self.held[from] => (0, exponent),
                exponent if exponent == smallest => (exponent, 0),
                exponent => {
                    let number =
                        larger.iter().position(|&other| other == exponent).unwrap_or(larger.len());
                    larger.extend((number == larger.len()).then_some(exponent));
                    (smallest + 2 + number as u8, 0)
                }
            }
        };
        let (held, free) = (0..size.cells()).map(cell).unzip();
        (size, held, free)
    }
}

/// The place in `Dir::ALL` of what a direction becomes on the turned board.
fn turned_dir(dir: Dir, turn: usize) -> usize {
    let reversed = turn & if dir.is_horizontal() { 1 } else { 2 } != 0;
    dir as usize ^ if reversed { 2 } else { 0 } ^ turn >> 2
}

/// What sliding does to the free cells of one line, and to its held ones.
#[derive(Clone, Copy, Default)]
struct Slid {
    free: u16,
    doubled: u8,
    failed: u8,
}

/// For a line's free cells: the slide towards its start, and towards its end.
type Line = Arc<[[Slid; 2]]>;

/// An endgame's held tiles. The boards that the solver sees hold only the free tiles.
#[derive(Clone)]
struct Formation {
    grid: Grid,
    held: Vec<u8>,
    rows: Vec<Line>,
    columns: Vec<Line>,
    limit: usize,
}

/// The formation that was used last, since play and analysis ask about one for move after move.
static LAST: Mutex<Option<Formation>> = Mutex::new(None);

impl Formation {
    fn new(whole: Grid, held: Vec<u8>, smallest: u8, limit: usize) -> Formation {
        let free: Vec<u8> = held.iter().map(|&exponent| u8::from(exponent == 0)).collect();
        let grid = Grid { cells: whole.pack(&free), ..whole };
        if let Some(last) =
            LAST.lock().as_ref().filter(|last| last.grid == grid && last.held == held)
        {
            return Formation { limit, ..last.clone() };
        }
        let [rows, columns] = [Dir::Left, Dir::Up].map(|dir| {
            let (lines, length) = grid.size.lines(dir);
            let tiles = |line| {
                Vec::from_iter((0..length).map(|depth| held[grid.size.cell(dir, line, depth)]))
            };
            (0..lines).map(|line| slides(grid.rules, &tiles(line), smallest)).collect()
        });
        LAST.lock().insert(Formation { grid, held, rows, columns, limit }).clone()
    }
}

fn slides(rules: Rules, held: &[u8], smallest: u8) -> Line {
    let size = Size::new(2, held.len()).expect("a line has two to four cells");
    let both_ways = |bits: u64| {
        let mut cells = grid::exponents(bits);
        let fits =
            |(at, &tile): (usize, &u8)| tile <= if held.get(at) == Some(&0) { smallest } else { 0 };
        if !cells.iter().enumerate().all(fits) {
            return Default::default();
        }
        cells.iter_mut().zip(held).for_each(|(cell, held)| *cell += held);
        let line = Board::new(size, &cells[..size.cells()]).expect("the exponents are small");
        [Dir::Left, Dir::Right].map(|dir| {
            let (after, mut slid) =
                (line.slide(dir).map_or(line, |(after, _)| after), Slid::default());
            for (at, (&now, &held)) in after.exponents().iter().zip(held).enumerate() {
                let wins = rules.ends_at_win() && now == tilefold_rules::WINNING_EXPONENT;
                match held {
                    0 if now <= smallest && !wins => slid.free |= u16::from(now) << (4 * at),
                    1.. if now == held => {}
                    1.. if now == held + 1 && held == smallest => slid.doubled += 1,
                    _ => slid.failed = 1,
                }
            }
            slid
        })
    };
    (0..1 << 16).map(both_ways).collect()
}

impl Problem for Formation {
    const UNIT: f32 = 1.0 / u16::MAX as f32;

    fn name(&self) -> String {
        let held = Board::new(self.grid.size, &self.held).expect("the exponents are small");
        format!("{}-{}-{held}", self.grid.rules, self.grid.size)
    }

    fn grid(&self) -> Grid {
        self.grid
    }

    #[inline]
    fn moves(&self, board: u64) -> [Move; 4] {
        let both_ways = |lines: &[Line], bits: u64| {
            let mut ways = [(0_u64, 0, 0); 2];
            for (line, shift) in lines.iter().zip([0, 16, 32, 48]) {
                for (way, slid) in ways.iter_mut().zip(line[usize::from((bits >> shift) as u16)]) {
                    *way = (
                        way.0 | u64::from(slid.free) << shift,
                        way.1 + slid.doubled,
                        way.2 | slid.failed,
                    );
                }
            }
            ways
        };
        let transposed = |bits| Bitboard(bits).transposed().0;
        let [left, right] = both_ways(&self.rows, board);
        let [up, down] = both_ways(&self.columns, transposed(board))
            .map(|way| (transposed(way.0), way.1, way.2));
        [left, up, right, down].map(|way| match way {
            (free, 0, 0) if free == board => Move::Blocked,
            (free, 0, 0) => Move::Leads(free, 0.0),
            (_, 1, 0) => Move::Ends(1.0),
            _ => Move::Ends(0.0),
        })
    }

    fn limit(&self) -> usize {
        self.limit
    }
}

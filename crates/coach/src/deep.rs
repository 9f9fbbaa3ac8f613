//! The strongest search: expectimax over scores of rows and columns, as deep as a budget allows.
//! It counts boards and reads no clock, so it gives the same answer on every machine.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::{
    bitboard::Bitboard,
    grid::{self, Grid},
    values::Values,
};

/// The boards that a search may judge, by the number of large tiles on the board. Games are
/// lost on boards with many large tiles, so those boards get the most time.
const BUDGETS: [usize; 8] = [8_000, 8_000, 15_000, 40_000, 120_000, 400_000, 900_000, 1_200_000];

/// The budget while a table is being solved: the solver needs the cores, and will soon answer better.
pub const STOPGAP: usize = 40_000;

/// A line of play that is less likely than this is judged where it stands.
const UNLIKELY: f32 = 2e-5;

/// The search stops once the best move leads by this much and is worth at least [`OUT_OF_DANGER`].
const CLEAR_LEAD: f64 = 30_000.0;
const OUT_OF_DANGER: f64 = ALIVE as f64 - 4000.0;

const MAX_DEPTH: u8 = 24;

/// What any board that is still alive is worth, before its lines are scored. A lost one is 0.
const ALIVE: f32 = 1_600_000.0;

/// By a line's length less two, and its cells.
static LINE_SCORES: [LazyLock<Box<[f32; 1 << 16]>>; 3] = [
    LazyLock::new(|| line_scores(2)),
    LazyLock::new(|| line_scores(3)),
    LazyLock::new(|| line_scores(4)),
];

/// Empty cells and merges are good; large tiles, and lines that both rise and fall, are bad. The
/// weights are those that Robert Xiao and Petr Morávek found by evolution for 2048-ai.
fn line_scores(length: usize) -> Box<[f32; 1 << 16]> {
    let score = |line: u64| {
        let cells = &grid::exponents(line)[..length];
        let tiles: Vec<_> = cells.iter().filter(|&&exponent| exponent > 0).collect();
        let merging: usize =
            tiles.chunk_by(|a, b| a == b).map(<[_]>::len).filter(|&run| run > 1).sum();
        let mass: f32 = cells.iter().map(|&exponent| f32::from(exponent).powf(3.5)).sum();
        let steps =
            || cells.windows(2).map(|pair| f32::from(pair[1]).powi(4) - f32::from(pair[0]).powi(4));
        let [rise, fall] =
            [1.0, -1.0].map(|sign| steps().map(|step| (sign * step).max(0.0)).sum::<f32>());
        270.0 * (length - tiles.len()) as f32 + 700.0 * merging as f32
            - 11.0 * mass
            - 47.0 * rise.min(fall)
    };
    let scores: Box<[f32]> = (0..1 << 16).map(score).collect();
    scores.try_into().expect("there is an entry for every line")
}

struct Search {
    grid: Grid,
    rows: &'static [f32; 1 << 16],
    columns: &'static [f32; 1 << 16],
    /// Makes the board that the search starts from worth [`ALIVE`], however large its tiles.
    offset: f32,
    /// The value after a slide, and how deep it was searched.
    known: FxHashMap<u64, (u8, f32)>,
    judged: usize,
}

/// How many large tiles would be left if all equal tiles merged. On 4x4, large means 128 or more. A
/// smaller board counts smaller tiles too, and its missing cells.
fn large_tiles(grid: Grid, board: u64) -> usize {
    let missing_cells = 16 - grid.size.cells();
    let smallest = 7 - missing_cells / 2;
    (grid::sum(board) >> smallest).count_ones() as usize + missing_cells / 2
}

/// The search goes no deeper once the next level would judge more than about `most` boards.
pub fn values(grid: Grid, board: u64, most: usize) -> Values {
    let (rows, columns) =
        (&**LINE_SCORES[grid.size.cols() - 2], &**LINE_SCORES[grid.size.rows() - 2]);
    let mut search =
        Search { grid, rows, columns, offset: 0.0, known: FxHashMap::default(), judged: 0 };
    search.offset = ALIVE - search.score(board);
    let harder_rules = 2 * usize::from(grid.rules != tilefold_rules::Rules::Classic);
    let budget =
        BUDGETS[(large_tiles(grid, board) + harder_rules).min(BUDGETS.len() - 1)].min(most);
    let (mut values, mut before) = (Values::default(), 1);
    for depth in 1..=MAX_DEPTH {
        search.judged = 0;
        values =
            grid.slides(board).map(|slid| Some(search.after_slide(slid?.0, depth, 1.0).into()));
        let mut ranked: Vec<f64> = values.into_iter().flatten().collect();
        ranked.sort_by(|a, b| b.total_cmp(a));
        let is_clear = match ranked[..] {
            [best, second, ..] => depth >= 3 && best - second > CLEAR_LEAD && best > OUT_OF_DANGER,
            _ => true,
        };
        let next = search.judged * (search.judged / before).clamp(2, 8);
        if is_clear || next > budget {
            break;
        }
        before = search.judged.max(1);
    }
    values
}

impl Search {
    #[inline]
    fn score(&self, board: u64) -> f32 {
        let sum = |scores: &[f32; 1 << 16], bits: u64| {
            let line = |shift: u32| scores[usize::from((bits >> shift) as u16)];
            (line(0) + line(16)) + (line(32) + line(48))
        };
        self.offset + sum(self.rows, board) + sum(self.columns, Bitboard(board).transposed().0)
    }

    #[inline]
    fn after_slide(&mut self, slid: u64, depth: u8, chance: f32) -> f32 {
        if self.grid.has_won(slid) {
            return 2.0 * ALIVE + f32::from(depth);
        }
        if depth == 0 || chance < UNLIKELY {
            self.judged += 1;
            return self.score(slid).max(1.0);
        }
        self.expand(slid, depth, chance)
    }

    fn expand(&mut self, slid: u64, depth: u8, chance: f32) -> f32 {
        if let Some(&(_, value)) = self.known.get(&slid).filter(|(searched, _)| *searched >= depth)
        {
            return value;
        }
        let (grid, mut mean) = (self.grid, 0.0);
        grid.spawns(slid, |next, odds| {
            let mut best = 0.0_f32;
            for (slid, _) in grid.slides(next).into_iter().flatten() {
                best = best.max(self.after_slide(slid, depth - 1, chance * odds));
            }
            mean += odds * best;
        });
        self.known.insert(slid, (depth, mean));
        mean
    }
}

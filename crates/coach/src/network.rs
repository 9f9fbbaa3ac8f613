//! Classic 4x4 and 3x4: expectimax for the least risk, with a trained network at the leaves.

use std::{array::from_fn, marker::PhantomData, sync::LazyLock};

use rustc_hash::FxHashMap;
use tilefold_rules::{Board, Rules};

use crate::{
    bitboard::Bitboard,
    formation::{Formations, LARGE},
    grid::Grid,
    tuples::{self, DISCOUNT, FourByFour, Shape, ThreeByFour, WEIGHTS},
    values::Values,
    weights::weights,
};

/// A line of play that is less likely than this is judged where it stands.
const UNLIKELY: f32 = 1e-3;

/// A move is searched further only if its risk is within this share of the least, plus this much.
const DOUBT: (f32, f32) = (0.3, 0.005);

/// For the first move, [`DOUBT`] is multiplied by this at first, and by [`NARROWING`] at each level.
const FIRST_DOUBT: f32 = 1.7;
const NARROWING: f32 = 0.6;

/// A search may judge this many boards times the position's risk, so dangerous positions get the time.
const BUDGET: f32 = 60_000.0;

const DEEPEST: u8 = 10;

type Weights = LazyLock<Box<[u8; WEIGHTS]>>;

static FOUR_BY_FOUR: Weights = LazyLock::new(|| load("weights.bin"));
static THREE_BY_FOUR: Weights = LazyLock::new(|| load("weights-3x4.bin"));
static LEVELS: LazyLock<[f32; 256]> = LazyLock::new(|| from_fn(|byte| tuples::weight(byte as u8)));

fn load(name: &str) -> Box<[u8; WEIGHTS]> {
    let file = weights(name).expect("the weights are built in, or have been given");
    tuples::decode(file).expect("the file fits the network")
}

/// A board that a network can judge.
#[derive(Debug, Clone, Copy)]
pub struct Position {
    bits: u64,
    rows: usize,
    /// A 4x3 board is judged as a 3x4.
    is_transposed: bool,
}

impl Position {
    pub fn of(rules: Rules, board: &Board) -> Option<Position> {
        let small = || Grid::of(rules, board).map(|(_, bits)| Bitboard(bits));
        let has = |tile| board.exponents().contains(&tile);
        let (bits, rows, is_transposed) = match (rules, board.size().rows(), board.size().cols()) {
            // The network has hardly seen 32768, so that is made smaller, unless closing a gap among
            // the small tiles would show it a finished chain that is not there.
            (Rules::Classic, 4, 4) if (LARGE..=15).all(has) => (small()?, 4, false),
            (Rules::Classic, 4, 4) => (Bitboard::new(board).or_else(small)?, 4, false),
            (Rules::Classic, 3, 4) => (small()?, 3, false),
            (Rules::Classic, 4, 3) => (small()?.transposed(), 3, true),
            _ => return None,
        };
        Some(Position { bits: bits.0, rows, is_transposed })
    }

    /// One less the risk of each move, looking `depth` moves ahead.
    pub fn values(self, depth: u8) -> Values {
        self.search(Some(depth))
    }

    /// [`Position::values`], as deep as the danger calls for. It counts boards and reads no clock, so a
    /// busy machine gives the same answer.
    pub fn deep_values(self) -> Values {
        self.search(None)
    }

    fn search(self, depth: Option<u8>) -> Values {
        Searcher::new(self).values(self, depth)
    }
}

/// A search that remembers what it has seen, for playing many games from one position.
pub struct Searcher(Searches);

enum Searches {
    FourByFour(Search<72, FourByFour>),
    ThreeByFour(Search<32, ThreeByFour>),
}

/// Beyond this many boards, remembering is slower than judging again.
const MOST_REMEMBERED: usize = 50_000;

impl Searcher {
    pub fn new(position: Position) -> Searcher {
        Searcher(match position.rows {
            4 => Searches::FourByFour(Search::new(&FOUR_BY_FOUR)),
            _ => Searches::ThreeByFour(Search::new(&THREE_BY_FOUR)),
        })
    }

    /// The position has the size of the first. Without a `depth`, the danger decides it.
    pub fn values(&mut self, position: Position, depth: Option<u8>) -> Values {
        let risks = match &mut self.0 {
            Searches::FourByFour(search) => search.risks(position.bits, depth),
            Searches::ThreeByFour(search) => search.risks(position.bits, depth),
        };
        from_fn(|dir| {
            Some((1.0 - f64::from(risks[dir ^ usize::from(position.is_transposed)]?)).max(0.0))
        })
    }
}

struct Search<const N: usize, S> {
    weights: &'static [u8; WEIGHTS],
    levels: &'static [f32; 256],
    formations: Formations,
    grid: Grid,
    /// The risk after a slide, and how deep it was searched.
    known: FxHashMap<u64, (u8, f32)>,
    judged: usize,
    shape: PhantomData<S>,
}

fn least(risks: [Option<f32>; 4]) -> f32 {
    risks.into_iter().flatten().fold(1.0, f32::min)
}

fn doubt(least: f32) -> f32 {
    DOUBT.0 * least + DOUBT.1
}

impl<const N: usize, S: Shape<N>> Search<N, S> {
    fn new(weights: &'static Weights) -> Self {
        Search {
            weights,
            levels: &LEVELS,
            formations: Formations::new(S::ROWS),
            known: FxHashMap::with_capacity_and_hasher(1000, Default::default()),
            grid: S::grid(),
            judged: 0,
            shape: PhantomData,
        }
    }

    fn risks(&mut self, board: u64, depth: Option<u8>) -> [Option<f32>; 4] {
        if self.known.len() > MOST_REMEMBERED {
            self.known.clear();
        }
        self.judged = 0;
        let mut slides = self.grid.slides(board);
        let mut risks =
            slides.map(|slide| Some(self.after_slide(slide?.0, depth.unwrap_or(2) - 1, 1.0)));
        let mut width = FIRST_DOUBT;
        for depth in (2..DEEPEST).filter(|_| depth.is_none()) {
            let best = least(risks);
            slides = from_fn(|dir| {
                slides[dir].filter(|_| risks[dir] <= Some(best + width * doubt(best)))
            });
            if slides.iter().flatten().count() < 2 || self.judged as f32 > BUDGET * best {
                break;
            }
            let deeper = slides.map(|slide| Some(self.after_slide(slide?.0, depth, 1.0)));
            // A move that was not searched deeper keeps its distance from the best move.
            let shift = least(deeper) - best;
            risks = from_fn(|dir| deeper[dir].or(Some((risks[dir]? + shift).min(1.0))));
            width *= NARROWING;
        }
        risks
    }

    fn judge(&mut self, slid: u64) -> f32 {
        self.judged += 1;
        let features = S::features(slid, self.formations.of(slid));
        tuples::risk(tuples::sum(&features, |feature| {
            self.levels[usize::from(self.weights[feature])]
        }))
    }

    /// The risk, looking `depth` more moves ahead. `chance` is that of coming here.
    fn after_slide(&mut self, slid: u64, depth: u8, chance: f32) -> f32 {
        let depth = if chance < UNLIKELY { 0 } else { depth };
        if let Some(&(_, risk)) = self.known.get(&slid).filter(|(searched, _)| *searched >= depth) {
            return risk;
        }
        let risk = if depth == 0 { self.judge(slid) } else { self.expand(slid, depth, chance) };
        self.known.insert(slid, (depth, risk));
        risk
    }

    fn expand(&mut self, slid: u64, depth: u8, chance: f32) -> f32 {
        let mut mean = 0.0;
        let grid = self.grid;
        grid.spawns(slid, |board, odds| mean += odds * self.best(board, depth - 1, chance * odds));
        mean + self.formations.of(slid).charge * (1.0 - mean)
    }

    /// The least risk of a board's moves.
    fn best(&mut self, board: u64, depth: u8, chance: f32) -> f32 {
        let slides = self.grid.slides(board);
        if slides == [None; 4] {
            return 1.0;
        }
        let mut risks = slides.map(|slide| Some(self.after_slide(slide?.0, 0, chance)));
        if depth > 0 {
            let most = Some(least(risks) + doubt(least(risks)));
            risks = from_fn(|dir| {
                let (slid, _) = slides[dir].filter(|_| risks[dir] <= most)?;
                Some(self.after_slide(slid, depth, chance))
            });
        }
        DISCOUNT * least(risks)
    }
}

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

/// The limits on the depth for a move that may be the best, and for one that looks poor.
const DEEPEST: u8 = 10;
const DEEPEST_IF_POOR: u8 = 6;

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
        Searcher::new(self).values(self, depth)
    }

    /// [`Position::values`], as deep as the danger calls for. It goes on with the moves that may be the
    /// best, and those that `look_poor` by the values so far. It counts boards and reads no clock, so a
    /// busy machine gives the same answer.
    pub fn deep_values(self, look_poor: impl Fn(Values) -> [bool; 4]) -> Values {
        let look_poor = |risks| self.turned(look_poor(self.values_of(risks)));
        self.values_of(match Searcher::new(self).0 {
            Searches::FourByFour(mut search) => search.deep_risks(self.bits, look_poor),
            Searches::ThreeByFour(mut search) => search.deep_risks(self.bits, look_poor),
        })
    }

    fn values_of(self, risks: Risks) -> Values {
        self.turned(risks).map(|risk| Some((1.0 - f64::from(risk?)).max(0.0)))
    }

    /// From the network's directions to the board's, or back.
    fn turned<T: Copy>(self, each: [T; 4]) -> [T; 4] {
        from_fn(|dir| each[dir ^ usize::from(self.is_transposed)])
    }
}

type Risks = [Option<f32>; 4];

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

    /// The position has the size of the first.
    pub fn values(&mut self, position: Position, depth: u8) -> Values {
        position.values_of(match &mut self.0 {
            Searches::FourByFour(search) => search.risks(position.bits, depth),
            Searches::ThreeByFour(search) => search.risks(position.bits, depth),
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

fn least(risks: Risks) -> f32 {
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
            known: FxHashMap::with_capacity_and_hasher(3000, Default::default()),
            grid: S::grid(),
            judged: 0,
            shape: PhantomData,
        }
    }

    fn risks(&mut self, board: u64, depth: u8) -> Risks {
        if self.known.len() > MOST_REMEMBERED {
            self.known.clear();
        }
        self.grid.slides(board).map(|slide| Some(self.after_slide(slide?.0, depth - 1, 1.0)))
    }

    fn deep_risks(&mut self, board: u64, look_poor: impl Fn(Risks) -> [bool; 4]) -> Risks {
        let (slides, mut risks) = (self.grid.slides(board), self.risks(board, 2));
        let mut width = FIRST_DOUBT;
        for depth in 2..DEEPEST {
            let best = least(risks);
            let poor = if depth < DEEPEST_IF_POOR { look_poor(risks) } else { [false; 4] };
            let slides: [_; 4] = from_fn(|dir| {
                slides[dir].filter(|_| poor[dir] || risks[dir] <= Some(best + width * doubt(best)))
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

    /// The risk as far as it has been searched, or else the network's.
    fn judge(&mut self, slid: u64) -> f32 {
        let by_network = || {
            self.judged += 1;
            let features = S::features(slid, self.formations.of(slid));
            let weight = |feature: usize| self.levels[usize::from(self.weights[feature])];
            (0, tuples::risk(tuples::sum(&features, weight)))
        };
        self.known.entry(slid).or_insert_with(by_network).1
    }

    /// The risk, looking `depth` more moves ahead. `chance` is that of coming here.
    fn after_slide(&mut self, slid: u64, depth: u8, chance: f32) -> f32 {
        if depth == 0 || chance < UNLIKELY {
            return self.judge(slid);
        }
        if let Some(&(_, risk)) = self.known.get(&slid).filter(|(searched, _)| *searched >= depth) {
            return risk;
        }
        let risk = self.expand(slid, depth, chance);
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
        let mut risks = slides.map(|slide| Some(self.judge(slide?.0)));
        if depth > 0 && chance >= UNLIKELY {
            let most = Some(least(risks) + doubt(least(risks)));
            risks = from_fn(|dir| {
                let (slid, _) = slides[dir].filter(|_| risks[dir] <= most)?;
                Some(self.after_slide(slid, depth, chance))
            });
        }
        DISCOUNT * least(risks)
    }
}

//! Finds the fact that best tells two moves apart. The numbers choose the moves; every fact is then
//! read from the boards, so it is true whatever the numbers say.

use std::cell::LazyCell;

use tilefold_rules::{Board, Dir, Rules, Spawn};

use crate::{
    Why,
    danger::{self, HORIZON},
    grid::Grid,
    shape::{self, NOTABLE},
    values::Values,
};

/// Moving a tile of 64 or more says more than a figure for the next moves does.
const LARGE: u8 = 6;

/// A difference in a risk that is worth a sentence, and one that is if nothing else can be said.
const TELLING: f64 = 0.05;
const SLIGHT: f64 = 0.02;

/// A position, whose moves are to be explained.
pub struct Reasons<'a> {
    rules: Rules,
    board: &'a Board,
    survival: LazyCell<Values, Box<dyn FnOnce() -> Values + 'a>>,
}

fn value(tile: u8) -> u64 {
    1 << tile
}

fn percent(share: f64) -> u8 {
    (100.0 * share).round() as u8
}

fn room(board: &Board) -> usize {
    board.empty_cells().count()
}

/// The only legal move, if there is just one.
fn only_move(board: &Board) -> Option<(Dir, Board)> {
    let mut moves = shape::legal(board);
    moves.next().filter(|_| moves.next().is_none())
}

impl<'a> Reasons<'a> {
    pub fn new(rules: Rules, board: &'a Board) -> Reasons<'a> {
        let survival = move || match Grid::of(rules, board) {
            Some((grid, bits)) => danger::chances(grid, bits, HORIZON),
            None => Values::default(),
        };
        Reasons { rules, board, survival: LazyCell::new(Box::new(survival)) }
    }

    /// What is wrong with `dir`, which gives away `cost` against `best`. Both moves are legal.
    pub fn fault(&self, dir: Dir, best: Dir, cost: f64) -> Why {
        let (board, top) = (self.board, self.board.top());
        let (Some(own), Some(better)) = (shape::slid(board, dir), shape::slid(board, best)) else {
            return Why::WorseAhead;
        };
        // A risk comes first if it accounts for half of the cost.
        let (much, tile) = (TELLING.max(cost / 2.0), value(top));
        let leaves_corner = |after| shape::leaves_corner(board, after);
        let is_cornered = |after| shape::corner(after).is_some();
        let has_top = top >= NOTABLE - 1;
        self.sudden(&own, &better, much)
            .or_else(|| {
                (has_top && leaves_corner(&own) && !leaves_corner(&better))
                    .then_some(Why::LeavesCorner { tile })
            })
            .or_else(|| self.forced(&own, &better))
            .or_else(|| self.displaced(&own, &better, LARGE))
            .or_else(|| self.sudden(&own, &better, TELLING))
            .or_else(|| self.unmerged(&own, &better, LARGE + 1))
            .or_else(|| self.loses_soon(dir, best, much))
            .or_else(|| {
                (has_top && !is_cornered(board) && !is_cornered(&own) && is_cornered(&better))
                    .then_some(Why::MissesCorner { tile })
            })
            .or_else(|| self.displaced(&own, &better, NOTABLE))
            .or_else(|| self.unmerged(&own, &better, NOTABLE))
            .or_else(|| {
                (has_top
                    && is_cornered(&own)
                    && !shape::is_locked(&own)
                    && shape::is_locked(&better))
                .then_some(Why::OpensRow { tile: value(own.top()) })
            })
            .or_else(|| self.loses_soon(dir, best, TELLING))
            .or_else(|| parted(board, &own, &better))
            .or_else(|| {
                let (empty, best) = (room(&own), room(&better));
                (empty < best).then_some(Why::LessRoom { empty, best })
            })
            .or_else(|| self.loses_soon(dir, best, SLIGHT))
            .or_else(|| self.unmerged(&own, &better, 0))
            .unwrap_or(Why::WorseAhead)
    }

    /// What speaks for `best`: at best, what it has over `next`, the second best move.
    pub fn merit(&self, best: Dir, next: Option<(Dir, f64)>) -> Why {
        let (rules, board) = (self.rules, self.board);
        let (Some(own), Some((next, cost))) = (shape::slid(board, best), next) else {
            return Why::OnlyMove;
        };
        let others = Vec::from_iter(shape::legal(board).filter(|it| it.0 != best).map(|it| it.1));
        let is_safe = |after| shape::sudden_loss(rules, after) == 0.0;
        if is_safe(&own) && !others.iter().any(is_safe) {
            return Why::OnlySafe;
        }
        let (made, tile) = (shape::merged(board, &own).next(), value(own.top()));
        let merges = |least| {
            made.filter(|&made| made >= least).map(|made| Why::Merges { tile: value(made) })
        };
        let merges_most =
            shape::slid(board, next).is_some_and(|it| shape::merged(board, &it).next() < made);
        let most_room = (others.iter().all(|other| room(other) < room(&own)))
            .then_some(Why::MostRoom { empty: room(&own) });
        let is_cornered = shape::corner(&own).is_some() && own.top() >= NOTABLE - 1;
        let to_corner =
            (is_cornered && shape::corner(board).is_none()).then_some(Why::ToCorner { tile });
        let keeps_corner = (is_cornered
            && shape::corner(&own) == shape::corner(board)
            && others.iter().any(|other| shape::leaves_corner(board, other)))
        .then_some(Why::KeepsCorner { tile });
        let lines_up = shape::pair(&own).map(|tile| Why::LinesUp { tile: value(tile) });
        let against_next = || match self.fault(next, best, cost) {
            Why::LeavesCorner { .. } => keeps_corner,
            Why::ForcesMove { dir, .. } => {
                let forces = |next: &Board| only_move(next).is_some_and(|only| only.0 == dir);
                (shape::share(rules, &own, forces) == 0.0).then_some(Why::KeepsMoves { dir })
            }
            Why::BreaksChain { tile, .. } | Why::ShiftsTile { tile } => {
                shape::stays(board, &own, tile.ilog2() as u8).then_some(Why::KeepsTile { tile })
            }
            Why::OpensRow { .. } => Some(Why::LocksRow { tile }),
            Why::MissesMerge { tile } => Some(Why::Merges { tile }),
            Why::PartsPair { .. } => lines_up,
            Why::LessRoom { .. } => most_room,
            _ => match self.loses_soon(next, best, SLIGHT)? {
                Why::LosesSoon { moves, percent, best } => {
                    Some(Why::Safest { moves, percent: best, next: percent })
                }
                _ => None,
            },
        };
        merges(board.top().max(NOTABLE))
            .or(to_corner)
            .or_else(against_next)
            .or(merges(NOTABLE).filter(|_| merges_most))
            .or(keeps_corner)
            .or(merges(0).filter(|_| merges_most))
            .or(lines_up)
            .or(most_room)
            .or(merges(0))
            .unwrap_or(Why::BestAhead)
    }

    /// The next tile may end the game, by `least` more than after the better move.
    fn sudden(&self, own: &Board, better: &Board, least: f64) -> Option<Why> {
        let loss = shape::sudden_loss(self.rules, own);
        if loss - shape::sudden_loss(self.rules, better) < least {
            return None;
        }
        let cell = own.empty_cells().next()?;
        let kills = |&tile: &u8| !own.with(Spawn(cell, tile)).has_move();
        Some(match [1, 2].into_iter().find(kills) {
            _ if loss > 0.9999 => Why::EndsGame,
            Some(tile) if room(own) == 1 => {
                Why::LosesToTile { tile: value(tile), cell: cell.into() }
            }
            _ => Why::MayEndGame { percent: percent(loss) },
        })
    }

    /// The next tile may leave one move only, which shifts a tile of `LARGE` or the largest one.
    fn forced(&self, own: &Board, better: &Board) -> Option<Why> {
        let harm = |next: &Board| {
            let (dir, after) = only_move(next)?;
            let least = LARGE.min(next.top());
            Some((dir, shape::shifted(next, &after).filter(|&tile| tile >= least)?))
        };
        let spawns = own.empty_cells().flat_map(|cell| [1, 2].map(|tile| Spawn(cell, tile)));
        let harms = spawns.filter_map(|spawn| harm(&own.with(spawn)));
        let ((dir, tile), share) = harms
            .map(|found| (found, shape::share(self.rules, own, |next| harm(next) == Some(found))))
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        let usual = shape::share(self.rules, better, |next| harm(next).is_some());
        (share - usual >= TELLING / 2.0).then_some(Why::ForcesMove {
            dir,
            tile: value(tile),
            percent: percent(share),
        })
    }

    /// A tile of at least `least` is pulled from its neighbour, or from its place.
    fn displaced(&self, own: &Board, better: &Board, least: u8) -> Option<Why> {
        let board = self.board;
        let link = shape::broken_link(board, own)
            .filter(|&link| link.0 >= least && Some(link) > shape::broken_link(board, better));
        let shift = shape::shifted(board, own).filter(|&tile| {
            tile >= least
                && shape::stays(board, better, tile)
                && Some(tile) > shape::shifted(board, better)
        });
        match (link, shift) {
            (Some((tile, next)), _) if shape::stays(board, own, next) => {
                Some(Why::BreaksChain { tile: value(tile), next: value(next) })
            }
            (Some((tile, next)), None) => {
                Some(Why::BreaksChain { tile: value(next), next: value(tile) })
            }
            (_, tile) => Some(Why::ShiftsTile { tile: value(tile?) }),
        }
    }

    fn unmerged(&self, own: &Board, better: &Board, least: u8) -> Option<Why> {
        let made = shape::merged(self.board, better).next()?;
        (made >= least && Some(made) > shape::merged(self.board, own).next())
            .then_some(Why::MissesMerge { tile: value(made) })
    }

    fn loses_soon(&self, dir: Dir, best: Dir, least: f64) -> Option<Why> {
        let [own, better] = [dir, best].map(|dir| Some(1.0 - self.survival[dir as usize]?));
        let (own, better) = own.zip(better).filter(|(own, better)| own - better >= least)?;
        Some(Why::LosesSoon { moves: HORIZON, percent: percent(own), best: percent(better) })
    }
}

/// The better move leaves a pair that is larger than any which this one leaves or merges.
fn parted(board: &Board, own: &Board, better: &Board) -> Option<Why> {
    let tile = shape::pair(better)?;
    (Some(tile) > shape::pair(own) && Some(tile + 1) > shape::merged(board, own).next())
        .then_some(Why::PartsPair { tile: value(tile) })
}

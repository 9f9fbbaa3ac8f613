//! The one habit that a lost game shows most, with a moment of it and a drill. It is read from how
//! the tiles lay, with no search and no network, so it takes milliseconds.

use std::mem::replace;

use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Game, Rules, Size};

use crate::{
    shape::{self, NOTABLE},
    stake,
};

/// Only so many of the last moves are read.
const READ: usize = 2000;

/// A player has no corner who, given the choice, leaves the largest tile out of it this often,
/// or whose largest tile is in none for this share of the positions.
const NO_CORNER: (f64, f64) = (0.25, 0.85);

/// It takes this many choices to show that a player does try to keep a corner.
const ENOUGH_CHOICES: usize = 15;

/// A chain is missing if the two largest tiles are apart in this share of the positions.
const NO_CHAIN: f64 = 0.4;

/// A slip is a habit if it comes at least twice, and once in this many moves.
const MOVES_A_SLIP: usize = 250;

/// A drill's tile lacks at least this much, which takes about twenty moves.
const DRILL_LENGTH: u64 = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum HabitName {
    /// The largest tile was not kept in a corner.
    Corner,
    /// The move that lifts the largest tile's row was made when another would have done.
    ThreeDirections,
    /// The largest tile slid along its row, which was not full.
    FullRow,
    /// The second largest tile was not kept beside the largest.
    Chain,
    /// A move could end the game at once, when another was safe.
    LookAhead,
}

impl HabitName {
    /// In English.
    pub fn sentence(self) -> &'static str {
        match self {
            HabitName::Corner => "Keep your largest tile in a corner.",
            HabitName::ThreeDirections => "Use only three directions.",
            HabitName::FullRow => "Fill your largest tile's row before you move along it.",
            HabitName::Chain => "Keep your large tiles in order, side by side.",
            HabitName::LookAhead => "On a full board, look one move ahead.",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Habit {
    pub name: HabitName,
    /// The largest tile at the moment.
    pub tile: u64,
    /// The moment: a move's number from 1, and the board before it.
    pub ply: usize,
    pub cells: String,
    pub played: Dir,
    /// A move that has no such fault. It need not be the coach's best.
    pub better: Dir,
    /// How many moves showed the habit.
    pub times: usize,
    pub drill: HabitDrill,
}

/// A drill from the moment's board, as the routes of drills take it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct HabitDrill {
    pub cells: String,
    pub size: Size,
    pub rules: Rules,
    pub goal: TileGoal,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct TileGoal {
    pub tile: u64,
}

/// A move with a fault that another move lacked.
#[derive(Clone, Copy)]
struct Slip {
    name: HabitName,
    ply: usize,
    board: Board,
    played: Dir,
    better: Dir,
}

/// How often something happened, of the times that it could have.
#[derive(Default)]
struct Rate(usize, usize);

impl Rate {
    fn count(&mut self, happened: bool) {
        *self = Rate(self.0 + usize::from(happened), self.1 + 1);
    }

    fn is_above(&self, share: f64) -> bool {
        self.0 as f64 > share * self.1 as f64
    }
}

#[derive(Default)]
struct Record {
    slips: Vec<Slip>,
    out_of_corner: Rate,
    cornerless: Rate,
    /// The corner that had the largest tile most often.
    home: usize,
    unchained: Rate,
    row_is_across: Rate,
}

/// `None` unless the game is lost, and shows a habit.
pub fn habit(game: &Game) -> Option<Habit> {
    let (rules, end) = (game.setup().rules, game.position());
    if !end.over || (rules.ends_at_win() && end.won) {
        return None;
    }
    let from = game.ply().saturating_sub(READ);
    let mut before = game.position_at(from).cells;
    let moves = game.walk(from).map(|(after, step)| (replace(&mut before, after.cells), step.dir));
    let moves = Vec::from_iter(moves);
    let corners = Vec::from_iter(
        moves
            .iter()
            .filter_map(|(board, _)| shape::corner(board).filter(|_| board.top() >= NOTABLE)),
    );
    let stays = |cell: &usize| corners.iter().filter(|&corner| corner == cell).count();
    let home = (0..before.size().cells()).max_by_key(stays)?;
    let mut record = Record { home, ..Record::default() };
    for ((board, played), ply) in moves.iter().zip(from + 1..) {
        record.note(rules, ply, board, *played);
    }
    record.tell_pulls_apart();
    let name = record.worst(game.ply() - from, game.ply())?;
    // The best moment has the most at stake, and room to play on from.
    let moment = |slip: &&Slip| (slip.board.empty_cells().count() > 2, slip.board.top(), slip.ply);
    let last = record.of(name).last().filter(|_| name == HabitName::LookAhead);
    let &Slip { ply, board, played, better, .. } = last.or(record.of(name).max_by_key(moment))?;
    let (cells, goal) = (board.to_string(), TileGoal { tile: drill_tile(rules, &board) });
    Some(Habit {
        name,
        tile: 1 << board.top(),
        ply,
        played,
        better,
        times: record.of(name).count(),
        drill: HabitDrill { cells: cells.clone(), size: board.size(), rules, goal },
        cells,
    })
}

/// The smallest tile that takes a while to make, as far as the board has room for one.
fn drill_tile(rules: Rules, board: &Board) -> u64 {
    let most = if rules.ends_at_win() { 11 } else { 30 }.min(board.size().cells() as u8);
    let tile = (3..most).find(|&tile| stake::lacking(board, 1 << tile) >= DRILL_LENGTH);
    1 << tile.unwrap_or(most)
}

impl Record {
    fn of(&self, name: HabitName) -> impl Iterator<Item = &Slip> {
        self.slips.iter().filter(move |slip| slip.name == name)
    }

    fn note(&mut self, rules: Rules, ply: usize, board: &Board, played: Dir) {
        let Some(own) = shape::slid(board, played) else { return };
        let home = self.home;
        let is_safe = |after: &Board| shape::sudden_loss(rules, after) == 0.0;
        let keeps_corner = |after: &Board| !shape::leaves_corner(board, after);
        // Of the safe moves that pass a test, the one that leaves the most room.
        let better = |test: &dyn Fn(&Board) -> bool| {
            let fit = shape::legal(board).filter(|(_, after)| is_safe(after) && test(after));
            fit.max_by_key(|(_, after)| (keeps_corner(after), after.empty_cells().count()))
        };
        let mut slip = |name, test: &dyn Fn(&Board) -> bool| {
            let slip = |(better, _)| Slip { name, ply, board: *board, played, better };
            self.slips.extend(better(test).map(slip));
        };
        if !is_safe(&own) {
            slip(HabitName::LookAhead, &keeps_corner);
        }
        let is_cornered =
            |after: &Board| after.top() > board.top() || after.exponents()[home] == after.top();
        // A tile that is left in the middle may never again be one move from a corner, so an 8 counts.
        if board.top() >= NOTABLE - 1 && !is_cornered(&own) {
            let is_better = |after: &Board| match shape::corner(&own) {
                Some(_) => is_cornered(after),
                None => shape::corner(after).is_some(),
            };
            slip(HabitName::Corner, &|after| after.top() == board.top() && is_better(after));
        }
        if board.top() < NOTABLE {
            return;
        }
        self.cornerless.count(shape::corner(&own).is_none());
        let had_the_choice = match is_cornered(&own) {
            true => shape::legal(board).any(|(_, after)| !is_cornered(&after)),
            false => better(&is_cornered).is_some(),
        };
        if had_the_choice {
            self.out_of_corner.count(!is_cornered(&own));
        }
        let Some((along, _)) = shape::row(board).filter(|_| is_cornered(board)) else { return };
        self.row_is_across.count(along.is_horizontal());
        if !keeps_corner(&own) {
            slip(HabitName::ThreeDirections, &keeps_corner);
        } else if let [top, second, ..] = shape::chain(board)[..] {
            let is_linked = |after: &Board| shape::are_linked(after, top, second);
            let is_apart =
                own.top() == top && !is_linked(&own) && own.exponents().contains(&second);
            self.unchained.count(is_apart);
            if is_apart {
                slip(HabitName::Chain, &|after| keeps_corner(after) && is_linked(after));
            }
        }
    }

    /// A pull along the player's row is another habit than one off it. One board may not show which
    /// edge is the row, so the whole game decides.
    fn tell_pulls_apart(&mut self) {
        let is_across = self.row_is_across.is_above(0.5);
        for slip in &mut self.slips {
            if slip.name == HabitName::ThreeDirections && slip.played.is_horizontal() == is_across {
                slip.name = HabitName::FullRow;
            }
        }
    }

    /// The most basic habit that shows. A player who keeps a corner, but pulls the tile out and
    /// cannot bring it back, is told of the pull.
    fn worst(&self, moves: usize, last_ply: usize) -> Option<HabitName> {
        use HabitName::{Chain, Corner, FullRow, LookAhead, ThreeDirections};
        let times = |name| self.of(name).count();
        let shown = |name, holds: bool| (holds && times(name) > 0).then_some(name);
        let is_cornerless = self.cornerless.is_above(NO_CORNER.1);
        let was_costly = is_cornerless && self.out_of_corner.1 >= ENOUGH_CHOICES;
        let pull = if times(FullRow) > times(ThreeDirections) { FullRow } else { ThreeDirections };
        shown(Corner, self.out_of_corner.is_above(NO_CORNER.0))
            .or(shown(pull, was_costly || times(pull) >= 2.max(moves / MOVES_A_SLIP)))
            .or(shown(Corner, is_cornerless))
            .or(shown(Chain, self.unchained.is_above(NO_CHAIN)))
            .or(shown(LookAhead, self.of(LookAhead).any(|slip| slip.ply == last_ply)))
    }
}

//! "Show me": a way in which a move goes wrong, and how the better move usually goes.

use rustc_hash::FxHashMap;
use serde::Serialize;
use tilefold_rules::{Board, Dir, Game, Rules, Seed, Setup, Step};

use crate::{advise, stake, values::highest};

/// A line that ends the game may be this long, and any other is cut to `SHORT`.
const LONG: usize = 12;
const SHORT: usize = 6;

/// The lines that are played to choose one from.
const TRIES: u64 = 24;

/// The deals that stand for all the tiles that may follow one move.
const DEALS: u64 = 64;

const DEPTH: u8 = 2;

/// A new tile does harm if it takes this share of what the board was worth before it came.
const HARM: f64 = 0.02;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ShownLines {
    /// The move, the worst tile that can follow it, and then the coach's play with poor luck.
    pub wrong: ShownLine,
    /// The better move, and then the coach's play with middling luck.
    pub better: ShownLine,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ShownLine {
    pub moves: Vec<ShownMove>,
    pub end: LineEnd,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Killer"))]
    pub killer: Option<Killer>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct ShownMove {
    /// The board after the move.
    pub cells: String,
    pub step: Step,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum LineEnd {
    Lost,
    /// The tile at stake is made, or the game is won.
    Made,
    Open,
}

/// The new tile that does the most harm: it appears in `cell` after `moves[index]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Killer {
    pub index: usize,
    pub cell: usize,
    pub tile: u64,
}

type Moves = Vec<(Board, Step)>;

struct Dealer<'a> {
    rules: Rules,
    start: &'a Board,
    tile: u64,
    /// Each board's best move and its worth. A board without a move has none.
    known: FxHashMap<Board, Option<(Dir, f64)>>,
}

/// The lines after `wrong` and after `better`. `None` if either move is blocked.
pub fn lines(rules: Rules, board: &Board, wrong: Dir, better: Dir) -> Option<ShownLines> {
    let (tile, known) = (stake::at_stake(board), FxHashMap::default());
    let mut dealer = Dealer { rules, start: board, tile, known };
    Some(ShownLines { wrong: dealer.going_wrong(wrong)?, better: dealer.going_well(better)? })
}

impl Dealer<'_> {
    fn deal(&self, board: &Board, dir: Dir, seed: u64) -> Option<(Board, Step)> {
        let seeded = Setup::seeded(self.rules, board.size(), Seed(seed));
        let mut game = Game::new(Setup { start: Some(*board), ..seeded }, vec![]).ok()?;
        let step = game.play(dir).ok()?;
        Some((game.position().cells, step))
    }

    fn advice(&mut self, board: &Board) -> Option<(Dir, f64)> {
        let advice =
            || advise(self.rules, board, DEPTH).ok().map(|it| (it.best, highest(it.values)));
        *self.known.entry(*board).or_insert_with(advice)
    }

    fn end(&self, board: &Board) -> LineEnd {
        if self.rules.ends_at_win() && board.is_won() {
            LineEnd::Made
        } else if !board.has_move() {
            LineEnd::Lost
        } else if stake::is_made(self.start, board, self.tile) {
            LineEnd::Made
        } else {
            LineEnd::Open
        }
    }

    fn worth(&mut self, board: &Board) -> f64 {
        self.advice(board).map_or(0.0, |(_, worth)| worth)
    }

    /// The coach plays on from `first`.
    fn play(&mut self, first: (Board, Step), round: u64, length: usize) -> Moves {
        let mut moves = vec![first];
        while let Some(&(board, _)) = moves.last()
            && moves.len() < length
            && self.end(&board) == LineEnd::Open
            && let Some((dir, _)) = self.advice(&board)
            && let Some(next) = self.deal(&board, dir, round << 8 | moves.len() as u64)
        {
            moves.push(next);
        }
        moves
    }

    /// The quickest loss comes first, and then the worst board.
    fn ranked(&mut self, lines: Vec<Moves>) -> Vec<Moves> {
        let mut rank = |moves: &Moves| match moves.last().map(|(board, _)| (self.end(board), board))
        {
            Some((LineEnd::Open, board)) => self.worth(board),
            Some((LineEnd::Made, _)) => f64::MAX,
            _ => -1.0 / moves.len() as f64,
        };
        let mut ranked = Vec::from_iter(lines.into_iter().map(|moves| (rank(&moves), moves)));
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, moves)| moves).collect()
    }

    fn going_wrong(&mut self, dir: Dir) -> Option<ShownLine> {
        let deals = (0..DEALS).map(|seed| Some(vec![self.deal(self.start, dir, seed)?]));
        let first = self.ranked(deals.collect::<Option<_>>()?).swap_remove(0).pop()?;
        let lines = (0..TRIES).map(|round| self.play(first.clone(), round, LONG)).collect();
        let mut moves = self.ranked(lines).swap_remove(0);
        let is_lost = self.end(&moves.last()?.0) == LineEnd::Lost;
        moves.truncate(if is_lost { LONG } else { SHORT });
        let killer = self.killer(&moves, is_lost);
        Some(ShownLine { killer, ..self.shown(moves)? })
    }

    fn going_well(&mut self, dir: Dir) -> Option<ShownLine> {
        let line = |round| {
            let first = self.deal(self.start, dir, round)?;
            Some(self.play(first, round, SHORT))
        };
        let lines = (0..TRIES).map(line).collect::<Option<_>>()?;
        let mut lines = self.ranked(lines);
        let lost = |moves: &Moves| moves.last().is_some_and(|it| self.end(&it.0) == LineEnd::Lost);
        // The middle one of those that survive.
        let first_alive = lines.partition_point(lost).min(lines.len() - 1);
        self.shown(lines.swap_remove((first_alive + lines.len()) / 2))
    }

    /// In a lost line, the tile that took the most worth away. In any other, the first tile if it did harm.
    fn killer(&mut self, moves: &Moves, is_lost: bool) -> Option<Killer> {
        let (mut before, mut worst) = (*self.start, None);
        for (index, (after, step)) in moves.iter().enumerate().take(if is_lost { LONG } else { 1 })
        {
            let deals =
                Vec::from_iter((0..DEALS).filter_map(|seed| self.deal(&before, step.dir, seed)));
            let usual =
                deals.iter().map(|(board, _)| self.worth(board)).sum::<f64>() / DEALS as f64;
            let harm = usual - self.worth(after);
            let counts = is_lost || (self.end(after) == LineEnd::Open && harm > HARM * usual);
            if counts && worst.is_none_or(|(most, _)| harm > most) {
                let spawn = step.spawns.last()?;
                worst = Some((harm, Killer { index, cell: spawn.0.into(), tile: 1 << spawn.1 }));
            }
            before = *after;
        }
        worst.map(|(_, killer)| killer)
    }

    fn shown(&self, moves: Moves) -> Option<ShownLine> {
        let end = self.end(&moves.last()?.0);
        let shown = |(board, step): (Board, Step)| ShownMove { cells: board.to_string(), step };
        Some(ShownLine { moves: moves.into_iter().map(shown).collect(), end, killer: None })
    }
}

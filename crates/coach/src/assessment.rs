//! All that the coach makes of one position: one number for each move, and the best move by it. Hints
//! and grades are both read from this, so they agree.

use std::array::from_fn;

use serde::{Deserialize, Serialize};
use tilefold_rules::{Board, Dir, Rules};

use crate::{
    Advice, DEFAULT_DEPTH, Method, Over,
    danger::{self, HORIZON},
    deep, estimate,
    fitting::Solved,
    grid::Grid,
    network::Position,
    rollouts::{self, NEARLY_SURE},
    search, second_look, shape, stake,
    values::{Values, below_best, highest, leader},
};

/// Chances that are this near cannot be told apart, and the search chooses between their moves.
const NEAR: f64 = 1.0 - NEARLY_SURE;
const NEAR_IN_A_TABLE: f64 = 1e-4;

/// What a move costs that has the best move's chance, and a worse board.
const TRIFLE: f64 = 1e-5;

/// A move that adds this much to the network's risk is not advised for the sake of a lesser tile.
const RECKLESS: f64 = 0.05;

/// A table is set aside if play that may move the held tiles has this much more of a chance.
const FREE_PLAY_LEAD: f64 = 0.2;

/// A position is calm if the chance of failing is below the first, or the network's risk below the second.
const CALM: (f64, f64) = (0.02, 0.12);

/// What the moves' chances are chances of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "goal", rename_all = "snake_case")]
pub enum Goal {
    /// Of making `tile`.
    Tile { tile: u64 },
    /// Of surviving this many moves.
    Survive { horizon: u8 },
    /// The board is too large for chances, and the advice is only a guess.
    Guess,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// A shallow search, which plays no games out.
    Draft,
    /// Only the best move has to be right.
    ToChoose,
    /// Where the deep search is slow, it is used only if this move looks poor.
    ToGrade(Dir),
    Deep,
}

pub struct Assessment {
    /// Its `best` is the move with the highest chance.
    pub advice: Advice,
    pub goal: Goal,
    pub chances: Values,
    /// What each move gives away. The best move's is 0.
    pub costs: Values,
    /// For each move, whether its number is from a table, and is no estimate.
    pub from_table: [bool; 4],
    /// Whether the position is out of danger. Without chances, any roomy board counts as calm.
    pub is_calm: bool,
}

impl Assessment {
    /// The move with the highest chance is the best. But the search's own choice stands if its chance
    /// is within `near` of that, and it then shares that chance.
    fn by_chances(search: Advice, goal: Goal, chances: Values, near: f64) -> Assessment {
        let (most, worth) = (highest(chances), |dir: &Dir| search.value(*dir));
        let is_near = |dir: &Dir| chances[*dir as usize].is_some_and(|it| most - it <= near);
        let nearest = Dir::ALL.into_iter().filter(is_near);
        let best = nearest.min_by(|a, b| worth(b).total_cmp(&worth(a))).unwrap_or(search.best);
        let chances = from_fn(|dir| if dir == best as usize { Some(most) } else { chances[dir] });
        let costs = Dir::ALL.map(|dir| {
            let trifle = if worth(&dir) < worth(&best) { TRIFLE } else { 0.0 };
            Some(trifle.max(most - chances[dir as usize]?))
        });
        let has_little_risk = search.method == Method::Network && 1.0 - worth(&best) < CALM.1;
        Assessment {
            is_calm: 1.0 - most < CALM.0 || has_little_risk,
            advice: Advice { best, ..search },
            goal,
            chances,
            costs,
            from_table: [false; 4],
        }
    }

    /// Whether the best move is that of a table.
    pub fn is_exact(&self) -> bool {
        self.from_table[self.advice.best as usize]
    }

    /// The chance of failing the goal, even after the best move.
    pub fn danger(&self) -> f64 {
        if self.chances == Values::default() { 0.0 } else { 1.0 - highest(self.chances) }
    }

    /// Whether a move more than doubles the position's danger. Always false without chances.
    pub fn doubles_danger(&self, played: Dir) -> bool {
        self.chances[played as usize].is_some_and(|own| highest(self.chances) - own > self.danger())
    }
}

/// A position, what the tables say of it, and how hard to look.
pub struct Question<'a> {
    pub rules: Rules,
    pub board: &'a Board,
    pub solved: &'a Solved,
    pub depth: Depth,
    /// A goal of the player's own, which is used where the coach can tell its chances.
    pub aim: Option<Goal>,
}

impl Question<'_> {
    pub fn assess(&self) -> Result<Assessment, Over> {
        let position = Position::of(self.rules, self.board);
        match (self.solved, self.aim, position) {
            (&Solved::Points(points), ..) => self.by_points(points),
            (&Solved::Endgame { tile, chances, insisted, .. }, ..)
                if insisted || position.is_none() =>
            {
                let goal = Goal::Tile { tile };
                let seen = Assessment::by_chances(self.searched()?, goal, chances, NEAR_IN_A_TABLE);
                Ok(Assessment { from_table: [true; 4], ..seen })
            }
            (_, Some(Goal::Survive { .. }), _) | (.., None) => self.by_survival(),
            (.., Some(position)) => self.by_network(position),
        }
    }

    /// The strongest search that there is for the board, or a shallow one for a draft.
    fn searched(&self) -> Result<Advice, Over> {
        let Question { rules, board, .. } = *self;
        let most = if matches!(self.solved, Solved::NotYet) { deep::STOPGAP } else { usize::MAX };
        let is_draft = self.depth == Depth::Draft;
        match (Position::of(rules, board), Grid::of(rules, board)) {
            (Some(position), _) if is_draft => Advice::new(Method::Network, position.values(2)),
            (Some(position), _) => {
                Advice::new(Method::Network, estimate::searched(board, position))
            }
            _ if is_draft => Advice::new(Method::Search, search::values(rules, board, 2)),
            (_, Some((grid, bits))) => Advice::new(Method::Search, deep::values(grid, bits, most)),
            _ => Advice::new(Method::Search, search::values(rules, board, DEFAULT_DEPTH)),
        }
    }

    /// `None` in a draft, and on a board that is too large.
    fn survival(&self) -> Option<(Goal, Values)> {
        let (grid, bits) =
            Grid::of(self.rules, self.board).filter(|_| self.depth != Depth::Draft)?;
        let horizon = match self.aim {
            Some(Goal::Survive { horizon }) => horizon.clamp(1, HORIZON),
            _ => HORIZON,
        };
        Some((Goal::Survive { horizon }, danger::chances(grid, bits, horizon)))
    }

    /// The moves are graded by the share of their worth to `advice` that they give away.
    fn by_worth(&self, advice: Advice) -> Assessment {
        Assessment {
            costs: advice.shares_lost(),
            advice,
            goal: Goal::Guess,
            chances: Values::default(),
            from_table: [false; 4],
            is_calm: 4 * self.board.empty_cells().count() >= self.board.size().cells(),
        }
    }

    fn by_points(&self, points: Values) -> Result<Assessment, Over> {
        let seen = self.by_worth(Advice::new(Method::Exact, points)?);
        let seen = Assessment { from_table: [true; 4], ..seen };
        Ok(match (self.depth != Depth::ToChoose).then(|| self.survival()).flatten() {
            Some((goal, chances)) => {
                Assessment { goal, chances, is_calm: 1.0 - highest(chances) < CALM.0, ..seen }
            }
            None => seen,
        })
    }

    fn by_survival(&self) -> Result<Assessment, Over> {
        let Some((goal, chances)) = self.survival() else {
            return Ok(self.by_worth(self.searched()?));
        };
        let search = match self.depth {
            Depth::ToGrade(played) if below_best(chances)[played as usize] <= Some(NEAR) => {
                Advice::new(Method::Search, search::values(self.rules, self.board, DEFAULT_DEPTH))?
            }
            _ => self.searched()?,
        };
        Ok(Assessment::by_chances(search, goal, chances, NEAR))
    }

    fn by_network(&self, position: Position) -> Result<Assessment, Over> {
        let (board, search) = (self.board, self.searched()?);
        let at_stake = stake::at_stake(board);
        let aim = match self.aim {
            // The estimates reach no further than the tile at stake.
            Some(Goal::Tile { tile })
                if tile <= at_stake
                    || stake::lacking(board, tile) <= stake::lacking(board, at_stake) =>
            {
                Some(tile)
            }
            _ => None,
        };
        if let Some(seen) = self.by_table(position, &search, aim) {
            return Ok(seen);
        }
        let tile = aim.unwrap_or(at_stake);
        let estimates = estimate::chances(board, tile, search.values);
        let corrections = self.corrections(position, tile, estimates, search.best);
        let mut chances: Values = from_fn(|dir| corrections[dir].or(estimates[dir]));
        if aim.is_none() {
            self.restrain(&search, tile, &mut chances);
        }
        if !matches!(self.depth, Depth::Draft | Depth::ToChoose) {
            chances = second_look::soften(board, position, tile, chances);
        }
        Ok(Assessment::by_chances(search, Goal::Tile { tile }, chances, NEAR))
    }

    fn corrections(&self, position: Position, tile: u64, chances: Values, best: Dir) -> Values {
        match self.depth {
            Depth::Draft => Values::default(),
            Depth::ToChoose if chances[best as usize] >= Some(NEARLY_SURE) => Values::default(),
            _ => rollouts::corrections(self.board, position, tile, chances),
        }
    }

    /// A move that wrecks the board may well make a lesser tile first. It is held to the chance of
    /// the search's own move, so that it is never advised.
    fn restrain(&self, search: &Advice, tile: u64, chances: &mut Values) {
        let sound = chances[search.best as usize].unwrap_or(0.0);
        if tile > 1 << self.board.top() || highest(*chances) - sound <= NEAR {
            return;
        }
        for dir in Dir::ALL {
            if search.value(search.best) - search.value(dir) > RECKLESS {
                chances[dir as usize] = chances[dir as usize].map(|chance| chance.min(sound));
            }
        }
    }

    /// The table's chances, with an estimate for each move that it knows nothing of. `None` if there
    /// is no table, or it is for another tile than `aim`, or play is much better off without it.
    fn by_table(
        &self,
        position: Position,
        search: &Advice,
        aim: Option<u64>,
    ) -> Option<Assessment> {
        let &Solved::Endgame { tile: doubled, chances: table, ref held, .. } = self.solved else {
            return None;
        };
        let (board, tile) = (self.board, stake::end_of_chain(self.board, held, doubled));
        let at_stake = stake::at_stake(board);
        // Where the chain is out of order, the table's tile may be the easy part of a long merge.
        let is_only_a_step = at_stake > tile
            && highest(table) > NEARLY_SURE
            && stake::lacking(board, at_stake) <= stake::lacking(board, tile);
        if aim.map_or(is_only_a_step, |aim| aim != tile) {
            return None;
        }
        let estimates = estimate::chances(board, tile, search.values);
        let leaves = Dir::ALL.map(|dir| {
            let breaks = |(cell, (before, after)): (usize, (u64, u64))| {
                if held.contains(&cell) { after != before } else { after >= doubled }
            };
            let is_broken =
                |after| stake::tiles(board).zip(stake::tiles(&after)).enumerate().any(breaks);
            // The table's 0 is the truth about a move that ends the game.
            let is_unknown =
                table[dir as usize] == Some(0.0) && estimates[dir as usize] > Some(0.0);
            is_unknown && shape::slid(board, dir).is_some_and(is_broken)
        });
        let staying = highest(from_fn(|dir| estimates[dir].filter(|_| !leaves[dir])));
        // Beside a 32768, the network knows too little to overrule a table.
        if staying > highest(table) + FREE_PLAY_LEAD && board.top() < 15 {
            return None;
        }
        // The estimates are brought to the table's scale, by the best move that both know.
        let scaled = |estimate: f64| match estimate < 1.0 {
            true => {
                (estimate * highest(table) / staying.max(1e-3)).min(estimate.max(highest(table)))
            }
            false => 1.0,
        };
        let before =
            from_fn(|dir| if leaves[dir] { estimates[dir].map(scaled) } else { table[dir] });
        let corrections = self.corrections(position, tile, before, leader(table)?);
        let corrections: Values = from_fn(|dir| {
            corrections[dir].filter(|&it| leaves[dir] || Some(it - 2.0 * NEAR) > table[dir])
        });
        let from_table = from_fn(|dir| !leaves[dir] && corrections[dir].is_none());
        let mut chances: Values = from_fn(|dir| Some(corrections[dir].or(before[dir])?.min(1.0)));
        self.restrain(search, tile, &mut chances);
        // An estimate has to lead clearly to be trusted over the table.
        let known = highest(from_fn(|dir| chances[dir].filter(|_| from_table[dir])));
        for dir in (0..4).filter(|&dir| !from_table[dir]) {
            let is_unclear = |&it: &f64| it < 1.0 && it <= known + NEAR;
            let held_back = (known - 2.0 * NEAR_IN_A_TABLE).max(0.0);
            chances[dir] =
                chances[dir].map(|it| if is_unclear(&it) { it.min(held_back) } else { it });
        }
        let goal = Goal::Tile { tile };
        let seen = Assessment::by_chances(search.clone(), goal, chances, NEAR_IN_A_TABLE);
        Some(Assessment { from_table, ..seen })
    }
}

//! Every ranked game that has ended, and the leaderboards that follow from them. It reads no clock
//! and no store. A leaderboard is sorted when it is first asked for, and kept in order from then on,
//! so a page is a slice and a rank is a bisection.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use tilefold_protocol::{Id, Measure, Owner, RankedResult};
use tilefold_rules::{Rules, Size};

/// A ranked game that counts.
#[derive(Debug, PartialEq)]
pub struct Entry {
    pub game: Id,
    pub kind: (Rules, Size),
    pub score: u64,
    pub time: u64,
    pub ended_at: i64,
    /// The time to each tile from 512 up.
    pub times: Box<[u64]>,
}

/// Names one leaderboard.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Board {
    pub kind: (Rules, Size),
    pub by: Measure,
    /// Games that ended before this moment are not on it.
    pub since: i64,
}

/// A game on a leaderboard. The lower is the better, and of equal results the earlier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    result: u64,
    ended_at: i64,
    /// Where the game is: its owner's shelf, and its place on that.
    shelf: u32,
    index: u32,
}

/// One owner's games. One that has gone leaves a gap, so that the others keep their places.
struct Shelf {
    owner: Owner,
    entries: Vec<Option<Entry>>,
}

#[derive(Default)]
pub struct Rankings {
    shelves: Vec<Shelf>,
    shelf_of: HashMap<Owner, u32>,
    /// The shelf of each game that counts.
    games: HashMap<Id, u32>,
    /// For each owner who has been paired: their player; and for that player, all such owners.
    player_of: HashMap<Owner, Owner>,
    owners_of: HashMap<Owner, Vec<Owner>>,
    barred: HashSet<Owner>,
    /// Each has the best line of each player, in order.
    boards: BTreeMap<Board, Vec<Line>>,
}

impl Entry {
    /// The leaderboards that it can be on.
    pub fn measures(&self) -> impl Iterator<Item = Measure> {
        let tiles = (Measure::FIRST_EXPONENT..).take(self.times.len()).map(Measure::TimeTo);
        [Measure::Score].into_iter().chain(tiles)
    }

    fn time_for(&self, by: Measure) -> Option<u64> {
        match by {
            Measure::Score => Some(self.time),
            Measure::TimeTo(exponent) => {
                self.times.get(usize::from(exponent.checked_sub(Measure::FIRST_EXPONENT)?)).copied()
            }
        }
    }

    fn result_on(&self, board: Board) -> Option<u64> {
        match board.by {
            _ if self.kind != board.kind || self.ended_at < board.since => None,
            Measure::Score => Some(u64::MAX - self.score),
            by => self.time_for(by),
        }
    }
}

impl Rankings {
    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn player_of(&self, owner: Owner) -> Owner {
        self.player_of.get(&owner).copied().unwrap_or(owner)
    }

    /// The player's own id comes first.
    pub fn owners_of(&self, player: Owner) -> impl Iterator<Item = Owner> + Clone {
        [player].into_iter().chain(self.owners_of.get(&player).into_iter().flatten().copied())
    }

    pub fn is_barred(&self, player: Owner) -> bool {
        !self.barred.is_empty() && self.owners_of(player).any(|owner| self.barred.contains(&owner))
    }

    /// Takes who is part of which player, and who is barred.
    pub fn set_players(&mut self, player_of: HashMap<Owner, Owner>, barred: HashSet<Owner>) {
        let has_changed = |owner: &Owner| {
            player_of.get(owner) != self.player_of.get(owner) && self.shelf_of.contains_key(owner)
        };
        // Most pairings are of a new device, which has no ranked game.
        if barred != self.barred
            || player_of.keys().chain(self.player_of.keys()).any(has_changed)
            || barred.iter().any(|owner| player_of.get(owner) != self.player_of.get(owner))
        {
            self.boards.clear();
        }
        self.owners_of.clear();
        for (&owner, &player) in player_of.iter().filter(|(owner, player)| owner != player) {
            self.owners_of.entry(player).or_default().push(owner);
        }
        self.owners_of.values_mut().for_each(|owners| owners.sort_by_key(|owner| owner.0));
        (self.player_of, self.barred) = (player_of, barred);
    }

    /// A game that counts, and its player.
    pub fn find(&self, game: Id) -> Option<(&Entry, Owner)> {
        let shelf = &self.shelves[*self.games.get(&game)? as usize];
        let entry = shelf.entries.iter().flatten().find(|entry| entry.game == game)?;
        Some((entry, self.player_of(shelf.owner)))
    }

    pub fn put(&mut self, owner: Owner, entry: Entry) {
        if self.find(entry.game) == Some((&entry, self.player_of(owner))) {
            return;
        }
        self.remove(entry.game);
        let shelf = *self.shelf_of.entry(owner).or_insert_with(|| {
            self.shelves.push(Shelf { owner, entries: Vec::with_capacity(1) });
            self.shelves.len() as u32 - 1
        });
        self.games.insert(entry.game, shelf);
        self.change(shelf, entry.kind, |entries| match entries.iter().position(Option::is_none) {
            Some(gap) => entries[gap] = Some(entry),
            None => entries.push(Some(entry)),
        });
    }

    pub fn remove(&mut self, game: Id) {
        let kind = self.find(game).map(|(entry, _)| entry.kind);
        if let Some((kind, shelf)) = kind.zip(self.games.remove(&game)) {
            self.change(shelf, kind, |entries| {
                entries
                    .iter_mut()
                    .for_each(|place| drop(place.take_if(|entry| entry.game == game)));
            });
        }
    }

    /// Changes games of one kind on a shelf, and moves their player on each sorted leaderboard.
    fn change(
        &mut self,
        shelf: u32,
        kind: (Rules, Size),
        change: impl FnOnce(&mut Vec<Option<Entry>>),
    ) {
        let player = self.player_of(self.shelves[shelf as usize].owner);
        let boards = self.boards.keys().filter(|board| board.kind == kind);
        let before = Vec::from_iter(boards.map(|&board| (board, self.best(player, board))));
        change(&mut self.shelves[shelf as usize].entries);
        for (board, old) in before {
            let new = self.best(player, board);
            let Some(lines) = self.boards.get_mut(&board).filter(|_| new != old) else { continue };
            if let Some(Ok(index)) = old.map(|old| lines.binary_search(&old)) {
                lines.remove(index);
            }
            if let Some(new) = new {
                lines.insert(lines.partition_point(|line| *line < new), new);
            }
        }
    }

    /// Each game of a player who is not barred, with its shelf and its place on that.
    fn entries(&self, player: Owner) -> impl Iterator<Item = (u32, u32, &Entry)> {
        let is_barred = self.is_barred(player);
        let owners = self.owners_of(player).filter(move |_| !is_barred);
        owners.filter_map(|owner| self.shelf_of.get(&owner)).flat_map(|&shelf| {
            let entries = (0..).zip(&self.shelves[shelf as usize].entries);
            entries.filter_map(move |(index, entry)| Some((shelf, index, entry.as_ref()?)))
        })
    }

    /// All of a player's games that could be on a leaderboard, in no order.
    pub fn lines_of(&self, player: Owner, board: Board) -> impl Iterator<Item = Line> {
        self.entries(player).filter_map(move |(shelf, index, entry)| {
            Some(Line { result: entry.result_on(board)?, ended_at: entry.ended_at, shelf, index })
        })
    }

    pub fn best(&self, player: Owner, board: Board) -> Option<Line> {
        self.lines_of(player, board).min()
    }

    /// The all-time leaderboards that a player is on.
    pub fn boards_of(&self, player: Owner) -> BTreeSet<Board> {
        let mut boards = BTreeSet::new();
        for (_, _, entry) in self.entries(player) {
            boards.extend(entry.measures().map(|by| Board {
                kind: entry.kind,
                by,
                since: i64::MIN,
            }));
        }
        boards
    }

    pub fn is_sorted(&self, board: Board) -> bool {
        self.boards.contains_key(&board)
    }

    pub fn sort(&mut self, board: Board) {
        if self.is_sorted(board) {
            return;
        }
        let owners = self.shelves.iter().map(|shelf| shelf.owner);
        let mut lines =
            Vec::from_iter(owners.filter_map(|it| self.best(self.player_of(it), board)));
        lines.sort_unstable();
        // A player with several shelves was found once for each.
        lines.dedup();
        lines.shrink_to_fit();
        self.boards.insert(board, lines);
    }

    /// Forgets the leaderboards of weeks and months that have passed.
    pub fn keep_periods(&mut self, starts: &[i64]) {
        self.boards.retain(|board, _| starts.contains(&board.since));
    }

    /// Empty until the leaderboard has been sorted.
    pub fn lines(&self, board: Board) -> &[Line] {
        self.boards.get(&board).map_or(&[], |lines| lines)
    }

    /// One more than the players who have a better result.
    pub fn rank(&self, board: Board, line: Line) -> usize {
        1 + self.lines(board).partition_point(|other| other.result < line.result)
    }

    /// Whose line it is, and its game.
    pub fn read(&self, by: Measure, line: Line) -> (Owner, RankedResult) {
        let shelf = &self.shelves[line.shelf as usize];
        let entry = shelf.entries[line.index as usize].as_ref().expect("a line has its game");
        let (&Entry { game, score, ended_at, .. }, time) = (entry, entry.time_for(by).unwrap_or(0));
        (self.player_of(shelf.owner), RankedResult { game, score, time, ended_at })
    }
}

//! A race's entrants in order, and the rules of who may move and who is done. It reads no clock
//! and no store, and the same facts in any order give the same scoreboard.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use tilefold_live::Result;
use tilefold_protocol::{Code, Goal, Id, RaceState, Reason};
use tilefold_store::Versioned;

use super::{
    pacer::Pacer,
    records::{Exit, Fact, ROW, Row, TERMS, Tally, Terms},
};
use crate::players::names::public_id;

const MAX_LIVE_ENTRANTS: usize = 100;
const MAX_OPEN_ENTRANTS: usize = 100_000;

/// In a live race, an entrant who makes no move for this long has left.
pub const IDLE_MS: i64 = 180_000;

/// An idle entrant is shown as done this much later, by when a last move has reached every server.
const IDLE_GRACE_MS: i64 = 5_000;

/// With more new rows than this, sorting all is quicker than moving each.
const MANY_ROWS: usize = 64;

/// A row's result. The lower is the better.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Reached { time: u64 },
    Points(std::cmp::Reverse<u64>),
}

pub struct Scoreboard {
    pub terms: Terms,
    /// The version of the record of the terms; 0 in a daily.
    pub terms_version: u64,
    pub is_deleted: bool,
    pub starts_at: Option<i64>,
    /// When the host ended it.
    pub finished_at: Option<i64>,
    pub rematch: Option<Id>,
    pub is_listed: bool,
    /// How the races before this one went, if it is a rematch.
    pub earlier: Option<Tally>,
    /// The entrant that stands for the game to beat.
    pub challenger: Option<Id>,
    /// The public id of each entrant's player.
    pub players: HashMap<Id, Id>,
    /// By entrant, those who were removed too.
    pub rows: HashMap<Id, Row>,
    pub exits: HashMap<Id, Exit>,
    /// Everyone who was not removed, best first.
    pub order: Vec<(Outcome, Id)>,
    pub pacers: BTreeMap<Id, Pacer>,
    /// Since spectators were last told: who has moved, and whether anything else has changed.
    pub moved: BTreeSet<Id>,
    pub reshaped: bool,
}

impl Scoreboard {
    pub fn new(race: Id, terms: Terms) -> Scoreboard {
        let to_beat = terms.challengers_row(race);
        let challenger = to_beat.as_ref().map(|row| row.entrant);
        let mut scoreboard = Scoreboard {
            is_listed: false,
            earlier: None,
            challenger,
            players: HashMap::from_iter(challenger.zip(terms.host.map(public_id))),
            terms,
            terms_version: 0,
            is_deleted: false,
            starts_at: None,
            finished_at: None,
            rematch: None,
            rows: HashMap::new(),
            exits: HashMap::new(),
            order: Vec::new(),
            pacers: BTreeMap::new(),
            moved: BTreeSet::new(),
            reshaped: false,
        };
        scoreboard.learn(to_beat.map(Fact::Row));
        scoreboard
    }

    /// Takes the race's records as they were read. Of a race or a bot, a removal is a fact too.
    pub fn learn_records(&mut self, records: Vec<Versioned<Fact>>) {
        for record in &records {
            if record.key() == TERMS && record.version > self.terms_version {
                (self.terms_version, self.is_deleted) = (record.version, record.value.is_none());
            } else if let (None, Some(entrant)) = (&record.value, record.key().strip_prefix(ROW)) {
                entrant.parse().into_iter().for_each(|entrant| self.remove_bot(entrant));
            }
        }
        self.learn(records.into_iter().filter_map(|record| record.value));
    }

    /// Nothing stays of a bot but the fact that it was removed.
    pub fn remove_bot(&mut self, entrant: Id) {
        self.leave(entrant, Exit::Removed);
        self.rows.remove(&entrant);
        self.pacers.remove(&entrant);
    }

    /// Takes facts that are on disk. Those that are known, or outdated, change nothing.
    pub fn learn(&mut self, facts: impl IntoIterator<Item = Fact>) {
        let before = (self.starts_at, self.finished_at, self.rematch);
        let earliest = |known: Option<i64>, at: i64| Some(known.map_or(at, |known| known.min(at)));
        let mut rows = Vec::new();
        for fact in facts {
            match fact {
                Fact::Terms(_) | Fact::DailySeed(_) | Fact::Clock(_) => {}
                Fact::Listed => self.is_listed = true,
                Fact::Series(tally) => self.earlier = Some(tally),
                Fact::Player(entrant, player) => {
                    self.reshaped |= self.players.insert(entrant, player).is_none();
                }
                Fact::Start(at) => self.starts_at = earliest(self.starts_at, at),
                Fact::Finish(at) => self.finished_at = earliest(self.finished_at, at),
                Fact::Rematch(id) => self.rematch = Some(id),
                Fact::Exit(entrant, exit) => self.leave(entrant, exit),
                Fact::Row(row) => rows.push((row.entrant, row)),
            }
        }
        self.reshaped |= before != (self.starts_at, self.finished_at, self.rematch);
        let is_few = rows.iter().filter(|(id, row)| self.is_newer(*id, row)).count() <= MANY_ROWS;
        for (entrant, row) in rows {
            if !self.is_newer(entrant, &row) {
                continue;
            } else if is_few {
                self.place(entrant, row);
            } else {
                self.keep(entrant, row);
            }
        }
        if !is_few {
            let stay = self.rows.iter().filter(|(entrant, _)| !self.is_removed(**entrant));
            self.order = stay.map(|(entrant, row)| (self.outcome(row), *entrant)).collect();
            self.order.sort_unstable();
        }
    }

    fn is_newer(&self, entrant: Id, row: &Row) -> bool {
        // A restore may set a game's version back, but in a race its moves only grow.
        self.rows.get(&entrant).is_none_or(|old| (row.ply, row.version) > (old.ply, old.version))
    }

    fn leave(&mut self, entrant: Id, exit: Exit) {
        if self.exits.get(&entrant) < Some(&exit) {
            self.exits.insert(entrant, exit);
            self.order.retain(|(_, listed)| exit != Exit::Removed || *listed != entrant);
            self.reshaped = true;
        }
    }

    fn keep(&mut self, entrant: Id, row: Row) -> Option<Row> {
        self.reshaped |= self.rows.get(&entrant).is_none_or(|old| old.name != row.name);
        self.moved.insert(entrant);
        self.rows.insert(entrant, row)
    }

    fn place(&mut self, entrant: Id, row: Row) {
        let new = (self.outcome(&row), entrant);
        let old = self.keep(entrant, row).map(|old| (self.outcome(&old), entrant));
        if old == Some(new) || self.is_removed(entrant) {
            return;
        }
        if let Some(index) = old.and_then(|old| self.order.binary_search(&old).ok()) {
            self.order.remove(index);
        }
        self.order.insert(self.order.partition_point(|other| *other < new), new);
    }

    /// Moves the bots on. Once every person is done, nobody waits for them: they go to their ends.
    pub fn run_bots(&mut self, now: i64) {
        let Some(start) = self.starts_at.filter(|_| !self.pacers.is_empty()) else { return };
        let elapsed = match self.finished_at {
            Some(finish) => (finish - start).max(0) as u64,
            None if self.state(now) == RaceState::Finished => u64::MAX,
            None => (now - start).max(0) as u64,
        };
        let advance = |(entrant, pacer): (&Id, &Pacer)| {
            Some((*entrant, pacer.advance(self.rows.get(entrant)?, elapsed)?))
        };
        for (entrant, row) in Vec::from_iter(self.pacers.iter().filter_map(advance)) {
            self.place(entrant, row);
        }
    }

    pub fn is_removed(&self, entrant: Id) -> bool {
        self.exits.get(&entrant) == Some(&Exit::Removed)
    }

    pub fn has_reached(&self, row: &Row) -> bool {
        matches!(self.terms.goal, Some(Goal::Tile(tile)) if row.has_tile(tile))
            && self.challenger != Some(row.entrant)
    }

    fn outcome(&self, row: &Row) -> Outcome {
        match self.has_reached(row) {
            true => Outcome::Reached { time: row.time },
            false => Outcome::Points(std::cmp::Reverse(row.score)),
        }
    }

    pub fn rank(&self, row: &Row) -> usize {
        let outcome = self.outcome(row);
        1 + self.order.partition_point(|(other, _)| *other < outcome)
    }

    /// When an entrant's clock starts.
    pub fn began_at(&self, row: &Row) -> Option<i64> {
        if self.terms.live { self.starts_at } else { (row.ply > 0).then_some(row.played_at) }
    }

    fn time_is_up_at(&self, began_at: Option<i64>) -> Option<i64> {
        let Some(Goal::Seconds(seconds)) = self.terms.goal else { return None };
        Some(began_at? + seconds as i64 * 1000)
    }

    /// When the race finishes at the latest, if that is known.
    pub fn ends_at(&self) -> Option<i64> {
        let ends = [self.finished_at, self.terms.ends_at, self.time_is_up_at(self.starts_at)];
        ends.into_iter().flatten().min()
    }

    /// The moment of an entrant's last move, or of their start.
    fn moved_at(&self, row: &Row) -> Option<i64> {
        Some(self.began_at(row)? + row.time as i64)
    }

    fn idle_since(&self, row: &Row) -> Option<i64> {
        self.moved_at(row).filter(|_| self.terms.live && row.bot.is_none())
    }

    /// Whether an entrant is done for no other reason than that they stopped moving.
    pub fn has_idled(&self, entrant: Id, row: &Row, now: i64) -> bool {
        let left_at = self.idle_since(row).map(|since| since + IDLE_MS);
        self.is_done(entrant, row, now)
            && left_at
                .is_some_and(|at| at <= now && !self.has_stopped(entrant, row, at, IDLE_MS + 1))
    }

    /// Whether time matters to a person who is playing now, so that an outage is to be given back.
    pub fn is_contested(&self, now: i64) -> bool {
        let is_playing = |(entrant, row): (Id, &Row)| {
            self.moved_at(row).is_some_and(|at| now < at + IDLE_MS + IDLE_GRACE_MS)
                && !self.is_done(entrant, row, now)
        };
        (self.terms.live || self.terms.goal.is_some()) && self.people().any(is_playing)
    }

    /// The last moment that the facts show to have passed.
    pub fn latest_moment(&self) -> i64 {
        let moves = self.people().filter(|(_, row)| row.ply > 0);
        let moments = moves.filter_map(|(_, row)| self.moved_at(row)).chain(self.finished_at);
        moments.fold(self.terms.created_at, i64::max)
    }

    fn has_stopped(&self, entrant: Id, row: &Row, now: i64, idle: i64) -> bool {
        let left = self.idle_since(row).map(|since| since + idle);
        let deadlines = [self.ends_at(), self.time_is_up_at(self.began_at(row)), left];
        row.over
            || self.has_reached(row)
            || self.exits.contains_key(&entrant)
            || deadlines.into_iter().flatten().any(|deadline| now >= deadline)
    }

    pub fn is_done(&self, entrant: Id, row: &Row, now: i64) -> bool {
        self.has_stopped(entrant, row, now, IDLE_MS + IDLE_GRACE_MS)
    }

    /// The entrant's clock, if they may move now.
    pub fn clock(&self, entrant: Id, row: &Row, now: i64) -> Option<u64> {
        let began_at = self.began_at(row).or((!self.terms.live).then_some(now))?;
        let may_move = !self.has_stopped(entrant, row, now, IDLE_MS);
        // Another server's clock may be a little ahead of this one's.
        let started = now >= began_at || row.ply > 0;
        (may_move && started).then(|| row.time.max((now - began_at).max(0) as u64))
    }

    pub fn people(&self) -> impl Iterator<Item = (Id, &Row)> {
        let rows = self.order.iter().map(|(_, entrant)| (*entrant, &self.rows[entrant]));
        rows.filter(|(_, row)| row.bot.is_none())
    }

    pub fn state(&self, now: i64) -> RaceState {
        if self.is_deleted
            || self.finished_at.is_some()
            || self.ends_at().is_some_and(|end| now >= end)
        {
            RaceState::Finished
        } else if self.terms.ends_at.is_some() || (self.terms.is_ranked() && self.rows.is_empty()) {
            RaceState::Running
        } else if self.terms.live && self.starts_at.is_none_or(|start| now < start) {
            RaceState::Waiting
        } else if self.people().all(|(entrant, row)| self.is_done(entrant, row, now)) {
            RaceState::Finished
        } else {
            RaceState::Running
        }
    }

    /// Whether no person has ever entered but these entrants.
    pub fn has_only(&self, entrants: &[Id]) -> bool {
        let people = self.rows.values().filter(|row| row.bot.is_none()).map(|row| row.entrant);
        people.filter(|&it| self.challenger != Some(it)).all(|it| entrants.contains(&it))
    }

    fn capacity(&self) -> usize {
        match self.terms.live {
            true => MAX_LIVE_ENTRANTS,
            false if self.terms.is_ranked() => 1,
            false => MAX_OPEN_ENTRANTS,
        }
    }

    pub fn places_left(&self) -> usize {
        self.capacity().saturating_sub(self.order.len())
    }

    pub fn require_live(&self) -> Result<()> {
        let why = || Code::BadRequest.because("that needs a live race").with(Reason::NotLive);
        self.terms.live.then_some(()).ok_or_else(why)
    }

    pub fn admits_another(&self, now: i64) -> Result<()> {
        let limit = self.capacity();
        let (why, reason) = if self.state(now) == RaceState::Finished {
            ("this race has finished".into(), Reason::RaceFinished)
        } else if self.starts_at.is_some() {
            ("this race has started, so it is too late to enter".into(), Reason::RaceStarted)
        } else if self.places_left() == 0 || self.terms.is_ranked() {
            (
                format!("this race is full: the limit is {limit} entrants"),
                Reason::RaceFull { limit },
            )
        } else {
            return Ok(());
        };
        Err(Code::Over.because(why).with(reason))
    }
}

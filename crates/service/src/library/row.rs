//! What the index keeps of one game.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use tilefold_live::{Access, Act, Result, UndoneTiles};
use tilefold_protocol::{Id, ListQuery, Origin, Status};
use tilefold_rules::{Board, Game, Rules, Seed, Setup, Size};
use tilefold_store::{Head, Listing, Prefixes, Record};

use crate::{
    costs::game_bytes,
    labels::{self, Labels, Undated},
    notes::record::StoredNote,
    races::records::InRace,
};

/// The records that a row is made from.
pub const INDEXED: Prefixes = &[
    labels::PREFIX,
    StoredNote::PREFIX,
    InRace::PREFIX,
    StoredSplits::PREFIX,
    UndoneTiles::PREFIX,
];

pub type Kind = (Rules, Size);

/// Which of its owner's bests a game belongs to.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Category {
    None,
    Own,
    Imported,
    Race,
}

/// All that lists are filtered by, and that bests are grouped by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Facet {
    pub kind: Kind,
    pub origin: Origin,
    pub category: Category,
    /// Whether a move was ever made.
    pub played: bool,
    pub won: bool,
    pub over: bool,
}

impl Facet {
    pub fn passes(&self, query: &ListQuery) -> bool {
        query.rules.is_none_or(|rules| rules == self.kind.0)
            && query.size.is_none_or(|size| size == self.kind.1)
            && query.origin.is_none_or(|origin| origin == self.origin)
            && !(query.played && self.origin == Origin::Standard && !self.played)
            && query.status.is_none_or(|status| match status {
                Status::Unfinished => !self.over,
                Status::Won => self.won,
                Status::Over => self.over,
            })
    }
}

/// How a game starts and is dealt, by which an import finds the games that a file is a copy of.
#[derive(Clone, Copy)]
pub struct Deal {
    /// A hash of the first board and the first score.
    pub opening: u32,
    pub seed: Option<Seed>,
    /// Whether the first board was given, and not dealt.
    pub has_start: bool,
}

impl Deal {
    pub fn of(head: &Head) -> Deal {
        let seed = head.seed.map(Seed);
        let dealt = |seed| Game::new(Setup::seeded(head.rules, head.size, seed), Vec::new()).ok();
        let board = match &head.start {
            Some(cells) => Board::parse(head.size, cells).ok(),
            None => seed.and_then(dealt).map(|game| game.position().cells),
        };
        let mut hasher = DefaultHasher::new();
        (board.as_ref().map(Board::exponents), head.start_score).hash(&mut hasher);
        Deal { opening: hasher.finish() as u32, seed, has_start: head.start.is_some() }
    }
}

/// Tells one state of a game from another. The order of the fields is a stored format.
pub type Fingerprint = (u64, usize, u64);

pub fn fingerprint(head: &Head) -> Fingerprint {
    (head.n, head.ply, head.summary.time)
}

/// A top tile's exponent, and the milliseconds that it took.
pub type Splits = Box<[(u8, u32)]>;

/// A game's splits, which take a fold to work out. It is only a cache: one that is missing, is
/// damaged, or is for another state of the game, is made again from the log.
#[derive(Clone, Serialize, Deserialize)]
pub struct StoredSplits {
    pub of: Fingerprint,
    pub splits: Splits,
}

impl Record for StoredSplits {
    const PREFIX: &str = "splits";
}

pub struct Row {
    pub id: Id,
    pub facet: Facet,
    pub deal: Deal,
    pub played_at: i64,
    /// Otherwise its file had no date, and `played_at` is when it was imported.
    pub is_dated: bool,
    pub added_at: i64,
    pub score: u64,
    pub peak: u64,
    pub unaided: u64,
    pub fingerprint: Fingerprint,
    /// The exponents of its two largest tiles.
    pub top: u8,
    pub second: u8,
    /// Its share of the quota.
    pub bytes: u32,
    pub accuracy: Option<f32>,
    /// In lower case, for searching.
    pub title: Box<str>,
    pub has_notes: bool,
    /// `None` until the splits have been worked out.
    pub splits: Option<Splits>,
    /// The splits that an undo took back.
    pub undone: Splits,
}

impl Row {
    /// It fails if the head or a label is damaged.
    pub fn new(listing: &Listing) -> Result<Row> {
        let Listing { id, ref records, record_bytes, .. } = *listing;
        let (head, labels) = (Head::decode(id, &listing.head)?, Labels::among(records)?);
        let (access, in_race) = (Access::for_owner(&head), labels::find::<InRace>(records)?);
        let splits = labels::find::<StoredSplits>(records).unwrap_or_default();
        let undone = labels::find::<UndoneTiles>(records).unwrap_or_default().unwrap_or_default();
        let category = match head.kept {
            0 => Category::None,
            _ if access.may(Act::Count) => Category::Own,
            _ if access.may(Act::CountAsImported) => Category::Imported,
            _ if in_race.is_some_and(|in_race| in_race.game == id) => Category::Race,
            _ => Category::None,
        };
        let exponents = head.summary.cells.chars().filter_map(|digit| digit.to_digit(36));
        let (top, second) = exponents.fold((0, 0), |(top, second), it| match it as u8 {
            it if it > top => (it, top),
            it => (top, it.max(second)),
        });
        Ok(Row {
            id,
            facet: Facet {
                kind: (head.rules, head.size),
                origin: head.origin,
                category,
                played: head.kept > 0,
                won: head.ever_won,
                over: head.summary.over,
            },
            deal: Deal::of(&head),
            played_at: head.played_at,
            is_dated: labels::find(records)?.is_none_or(|Undated(at)| at != head.played_at),
            added_at: labels.added_at.unwrap_or(head.played_at),
            score: head.summary.score,
            peak: head.peak,
            unaided: head.unaided_or(head.peak),
            fingerprint: fingerprint(&head),
            top,
            second,
            bytes: (game_bytes(head.kept) + record_bytes).try_into().unwrap_or(u32::MAX),
            accuracy: labels
                .accuracy
                .filter(|it| it.moves == head.ply)
                .map(|it| it.accuracy as f32),
            title: labels.title.to_lowercase().into(),
            has_notes: records.iter().any(|record| record.is::<StoredNote>()),
            splits: splits.filter(|it| it.of == fingerprint(&head)).map(|it| it.splits),
            undone: undone.0.into(),
        })
    }

    /// The exponent of the largest tile that it ever had.
    pub fn peak_tile(&self) -> u8 {
        self.undone.iter().map(|&(exponent, _)| exponent).fold(self.top, u8::max)
    }

    pub fn ply(&self) -> usize {
        self.fingerprint.1
    }

    /// No two rows have the same key.
    pub fn key(&self, order: Order) -> Key {
        let (first, second) = match order {
            Order::Played => (0, 0),
            Order::Added => (0, self.added_at.abs_diff(i64::MIN)),
            Order::Score => (0, self.score),
            Order::Top => (self.top, self.score),
            Order::Moves => (0, self.ply() as u64),
            Order::Peak => (0, self.peak),
            Order::Unaided => (0, self.unaided),
        };
        (first, second, self.played_at, self.id)
    }
}

pub type Key = (u8, u64, i64, Id);

/// Each rises. Ties go by the time of play.
#[derive(Debug, Clone, Copy)]
pub enum Order {
    Played,
    Added,
    Score,
    Top,
    Moves,
    Peak,
    Unaided,
}

impl Order {
    pub const ALL: [Order; 7] = {
        use Order::*;
        [Played, Added, Score, Top, Moves, Peak, Unaided]
    };
}

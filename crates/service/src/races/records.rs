//! What is stored of a race: attachments of the group that has its id. Each is written once, or
//! only by the one writer of an entrant's game, so servers never contend for one. The order of
//! the fields is the format.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use tilefold_protocol::{Goal, Id, Owner, Strength};
use tilefold_rules::{Board, Dir, Game, Name, Rules, Seed, Setup, Size};
use tilefold_store::{Attachment, Edit, Head, Parent, StoredGame, seal, unseal};

use crate::Result;

/// The attachment of an entrant's game. It holds the ids of the race and of the game.
pub const ENTRY: &[u8] = b"race";

/// The name of a race's terms.
pub const TERMS: &str = "@terms";

pub const DAY_MS: i64 = 86_400_000;

/// A daily's id is this and its date, so that any server knows its terms without a record.
const DAILY_PREFIX: &str = "day000000000";

/// How many moves of the game to beat are kept. Four take a byte, and an attachment has 4 KiB.
const MAX_CHALLENGE_MOVES: usize = 12_000;

/// All that is fixed when a race is made.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Terms {
    /// A daily has none.
    pub host: Option<Owner>,
    pub title: String,
    pub rules: Rules,
    pub size: Size,
    pub start: Option<String>,
    pub start_score: u64,
    pub seed: u64,
    /// Never shown. The bots' games and the rematch's seed are derived from it.
    pub secret: Owner,
    pub goal: Option<Goal>,
    pub live: bool,
    pub created_at: i64,
    /// Of an open race.
    pub ends_at: Option<i64>,
    pub challenge: Option<Challenge>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Challenge {
    pub name: Name,
    pub score: u64,
    ply: usize,
    /// Four to a byte, the first in the lowest bits.
    moves: Vec<u8>,
}

/// An entrant's game as of one write, which this is part of.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub game: Id,
    pub entrant: Id,
    pub version: u64,
    pub name: Name,
    pub score: u64,
    pub ply: usize,
    pub time: u64,
    pub cells: String,
    pub over: bool,
    /// In an open race, when the first move was made.
    pub played_at: i64,
    pub bot: Option<Strength>,
}

/// Why an entrant plays no more, though their game is not over. Of two, the later counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Exit {
    Resigned,
    Deleted,
    Removed,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Fact {
    Terms(Terms),
    /// If two servers write one each, the earlier counts. The same goes for `Finish`.
    Start(i64),
    Finish(i64),
    Rematch(Id),
    Exit(Id, Exit),
    Row(Row),
}

impl Fact {
    /// Those about the whole race sort first, so that a short read finds them.
    fn name(&self) -> String {
        match self {
            Fact::Terms(_) => TERMS.into(),
            Fact::Start(at) => format!("@start {at}"),
            Fact::Finish(at) => format!("@finish {at}"),
            Fact::Rematch(_) => "@rematch".into(),
            Fact::Exit(entrant, exit) => format!("exit {entrant} {}", *exit as u8),
            Fact::Row(row) => row_name(row.game),
        }
    }

    pub fn put(&self, race: Id) -> Edit {
        put(Parent::Group(race), self.name(), self)
    }

    pub fn read(attachment: &Attachment) -> Option<Fact> {
        unseal(attachment.value())
    }
}

pub fn put(parent: Parent, name: impl Into<Vec<u8>>, value: &impl Serialize) -> Edit {
    Edit::Put(parent, Attachment::new(name, seal(value)).expect("each field has a bound"))
}

pub fn row_name(game: Id) -> String {
    format!("row {}", entrant_of(game))
}

/// A key's game in a race. There is only this one, and nobody else can work out its id.
pub fn game_of(owner: Owner, race: Id) -> Id {
    owner.derive(format!("entry in {race}").as_bytes())
}

/// The public name of a game's row, from which its id cannot be worked out.
pub fn entrant_of(game: Id) -> Id {
    Owner([0; 32]).derive(game.as_str().as_bytes())
}

/// The group that lists a key's races.
pub fn index_of(owner: Owner) -> Parent {
    Parent::Group(owner.derive(b"races"))
}

pub fn daily_id(date: Date) -> Option<Id> {
    format!("{DAILY_PREFIX}{}", date.strftime("%Y%m%d")).parse().ok()
}

pub fn date_of(race: Id) -> Option<Date> {
    Date::strptime("%Y%m%d", race.as_str().strip_prefix(DAILY_PREFIX)?).ok()
}

impl Terms {
    pub fn daily(race: Id) -> Option<Terms> {
        let midnight: Timestamp = format!("{}T00:00Z", date_of(race)?).parse().ok()?;
        let created_at = midnight.as_millisecond();
        Some(Terms {
            host: None,
            title: String::new(),
            rules: Rules::Classic,
            size: Size::STANDARD,
            start: None,
            start_score: 0,
            seed: race.as_str()[DAILY_PREFIX.len()..].parse().ok()?,
            secret: Owner([0; 32]),
            goal: None,
            live: false,
            created_at,
            ends_at: Some(created_at + DAY_MS),
            challenge: None,
        })
    }

    /// The game that every entrant starts with.
    pub fn new_game(&self) -> Result<Game> {
        let start = self.start.as_ref().map(|cells| Board::parse(self.size, cells)).transpose()?;
        let seeded = Setup::seeded(self.rules, self.size, Seed(self.seed));
        Ok(Game::new(Setup { start, start_score: self.start_score, ..seeded }, vec![])?)
    }

    /// Lists the race among a key's, newest first.
    pub fn index(&self, race: Id, owner: Owner) -> Edit {
        put(index_of(owner), format!("{:019} {race}", i64::MAX - self.created_at), &race)
    }

    /// The score to beat after each move. It stops rising where its player first took help.
    pub fn pace(&self) -> Result<Vec<u64>> {
        let Some(Challenge { score, ply, moves, .. }) = &self.challenge else { return Ok(vec![]) };
        let dirs = (0..*ply).map(|i| Dir::from_bits(moves[i / 4] >> (i % 4 * 2))).collect();
        let game = Game::new(self.new_game()?.setup().clone(), dirs)?;
        let scores = game.walk(0).map(|(position, _)| position.score.min(*score));
        Ok([self.start_score].into_iter().chain(scores).collect())
    }
}

impl Challenge {
    pub fn of(StoredGame { head, game, .. }: &StoredGame) -> Challenge {
        let moves = &game.moves()[..game.ply().min(MAX_CHALLENGE_MOVES)];
        let pack = |four: &[Dir]| four.iter().rev().fold(0, |byte, &dir| byte << 2 | dir as u8);
        Challenge {
            name: head.name.clone(),
            score: head.unaided.unwrap_or(head.summary.score),
            ply: moves.len(),
            moves: moves.chunks(4).map(pack).collect(),
        }
    }
}

impl Row {
    pub fn of(game: Id, version: u64, head: &Head) -> Row {
        Row {
            game,
            entrant: entrant_of(game),
            version,
            name: head.name.clone(),
            score: head.summary.score,
            ply: head.ply,
            time: head.summary.time,
            cells: head.summary.cells.clone(),
            over: head.summary.over,
            played_at: head.played_at,
            bot: None,
        }
    }

    pub fn has_tile(&self, tile: u64) -> bool {
        self.cells.chars().filter_map(|cell| cell.to_digit(36)).any(|top| 1u64 << top >= tile)
    }
}

//! What is stored of a race: records of the group that has its id. The order of the fields is the
//! format.

use jiff::{Timestamp, civil::Date};
use serde::{Deserialize, Serialize};
use tilefold_live::{Player, Result};
use tilefold_protocol::{Goal, Id, Origin, Owner, Strength};
use tilefold_rules::{Board, Dir, Game, Name, Rules, Seed, Setup, Size};
use tilefold_store::{Head, Parent, Place, Record, StoredGame, Update};

use super::clock::Reading;

/// A record of an entrant's game.
#[derive(Serialize, Deserialize)]
pub struct InRace {
    pub race: Id,
    /// The entrant's game. A restore copies this record to a second line of play, which has another id.
    pub game: Id,
}

impl Record for InRace {
    const PREFIX: &str = "race";
}

/// A record of a ranked game, beside its [`InRace`]. With it, leaderboards need not read the race.
#[derive(Serialize, Deserialize)]
pub struct RankedGame {
    pub game: Id,
    pub is_given_up: bool,
}

impl Record for RankedGame {
    const PREFIX: &str = "ranked game";
}

/// A race, as a record of a list: [`race_list_of`], [`public_list`] or [`public_list_of`].
#[derive(Serialize, Deserialize)]
pub struct ListedRace(pub Id);

impl Record for ListedRace {
    const PREFIX: &str = "";
}

/// The keys of facts. Those about the whole race sort first, so that a short read finds them.
pub const TERMS: &str = "@terms";
pub const CLOCK: &str = "@clock";
pub const REMATCH: &str = "@rematch";
pub const DAILY_SEED: &str = "@seed";
pub const ROW: &str = "row ";

pub const DAY_MS: i64 = 86_400_000;

/// A daily's id is this and its date, so that any server knows its terms without a record.
const DAILY_PREFIX: &str = "day000000000";

/// How many moves of the game to beat are kept. Four take a byte.
const MAX_CHALLENGE_MOVES: usize = 12_000;

/// All that is fixed when a race is made.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Terms {
    /// A daily and a ranked game have none.
    pub host: Option<Owner>,
    pub title: String,
    pub rules: Rules,
    pub size: Size,
    pub start: Option<String>,
    pub start_score: u64,
    /// In a daily, it is the date. That deals only a day that has entrants and no [`Fact::DailySeed`].
    pub seed: u64,
    /// No longer read. It keeps its place in the format.
    pub unused: Owner,
    pub goal: Option<Goal>,
    pub live: bool,
    pub created_at: i64,
    /// Of an open race. A ranked game is an open race that has none.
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
    /// The secret that deals a daily. It is written with the day's first entry.
    DailySeed(u64),
    /// The latest counts.
    Clock(Reading),
    /// An entrant, and the public id of their player.
    Player(Id, Id),
    /// Anyone can find the race.
    Listed,
    /// Of a rematch: how the races before it went.
    Series(Tally),
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Tally {
    pub races: usize,
    pub scores: Vec<Wins>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Wins {
    pub player: Id,
    pub name: Name,
    pub bot: Option<Strength>,
    pub wins: usize,
}

impl Record for Fact {
    const PREFIX: &str = "";
}

impl Fact {
    pub fn place(race: Id, key: &str) -> Place<Fact> {
        Place::new(Parent::Group(race), key)
    }

    pub fn write(&self, race: Id, update: &mut Update) {
        let key = match self {
            Fact::Terms(_) => TERMS.into(),
            Fact::Start(at) => format!("@start {at}"),
            Fact::Finish(at) => format!("@finish {at}"),
            Fact::Rematch(_) => REMATCH.into(),
            Fact::DailySeed(_) => DAILY_SEED.into(),
            Fact::Clock(_) => CLOCK.into(),
            Fact::Listed => "@listed".into(),
            Fact::Series(_) => "@series".into(),
            Fact::Player(entrant, _) => format!("who {entrant}"),
            Fact::Exit(entrant, exit) => format!("exit {entrant} {}", *exit as u8),
            Fact::Row(row) => return update.set(&Row::place(race, row.entrant), Some(self)),
        };
        update.set(&Fact::place(race, &key), Some(self));
    }
}

/// An owner's game in a race. There is only this one, and nobody else can work out its id.
pub fn game_of(owner: Owner, race: Id) -> Id {
    owner.derive(format!("entry in {race}").as_bytes())
}

/// The public name of a game's row, from which its id cannot be worked out.
pub fn entrant_of(game: Id) -> Id {
    Id::of(game.as_str().as_bytes())
}

/// The player's entrants in a race, entered or not: one for each of their owners.
pub fn entrants_of(player: &Player, race: Id) -> Vec<Id> {
    player.owners.iter().map(|&owner| entrant_of(game_of(owner, race))).collect()
}

/// The owner of the bots' games in a player's races. They count towards that player's quota, but
/// no key can read or play them.
pub fn bots_of(host: &Player) -> Player {
    let owners = host.owners.iter().map(|owner| owner.keyless(b"bots")).collect();
    Player { id: host.id.keyless(b"bots"), owners, key: host.key }
}

/// The group that lists an owner's races.
pub fn race_list_of(owner: Owner) -> Parent {
    Parent::Group(owner.derive(b"races"))
}

/// The group that has every listed race.
pub fn public_list() -> Parent {
    Parent::Group(Id::of(b"listed races"))
}

/// The group that has the listed races which an owner has entered.
pub fn public_list_of(owner: Owner) -> Parent {
    Parent::Group(owner.derive(b"listed races"))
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
            unused: Owner([0; 32]),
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

    pub fn is_ranked(&self) -> bool {
        !self.live && self.ends_at.is_none()
    }

    /// An owner's game in the race, as it is when they enter.
    pub fn entrants_game(&self, race: Id, owner: Owner, now: i64) -> Result<StoredGame> {
        let (id, game) = (game_of(owner, race), self.new_game()?);
        let mut stored = StoredGame::new(id, owner, Origin::ChosenSeed, game, vec![]);
        stored.head.played_at = now;
        Ok(stored)
    }

    /// Where a list has the race. The newest comes first.
    pub fn place_in(&self, list: Parent, race: Id) -> Place<ListedRace> {
        Place::new(list, format_args!("{:019} {race}", i64::MAX - self.created_at))
    }

    /// The score to beat after each move. It stops rising where its player first took help.
    pub fn pace(&self) -> Result<Vec<u64>> {
        let Some(challenge) = &self.challenge else { return Ok(vec![]) };
        let game = self.game_to_beat(challenge)?;
        let scores = game.walk(0).map(|(position, _)| position.score.min(challenge.score));
        Ok([self.start_score].into_iter().chain(scores).collect())
    }

    fn game_to_beat(&self, Challenge { ply, moves, .. }: &Challenge) -> Result<Game> {
        let dirs = (0..*ply).map(|i| Dir::from_bits(moves[i / 4] >> (i % 4 * 2))).collect();
        Ok(Game::new(self.new_game()?.setup().clone(), dirs)?)
    }

    /// The row of the game to beat, as it stood when its player first took help. It is not stored.
    /// A live race has none, since its host races with the others.
    pub fn challengers_row(&self, race: Id) -> Option<Row> {
        let challenge = self.challenge.as_ref().filter(|_| !self.live)?;
        let game = self.game_to_beat(challenge).ok()?;
        let ply = game.walk(0).take_while(|(at, _)| at.score <= challenge.score).count();
        let entrant = Id::of(format!("challenger in {race}").as_bytes());
        Some(Row {
            game: entrant,
            entrant,
            version: 1,
            name: challenge.name.clone(),
            score: challenge.score,
            ply,
            time: 0,
            cells: game.position_at(ply).cells.to_string(),
            over: true,
            played_at: self.created_at,
            bot: None,
        })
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
    pub fn place(race: Id, entrant: Id) -> Place<Fact> {
        Fact::place(race, &format!("{ROW}{entrant}"))
    }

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

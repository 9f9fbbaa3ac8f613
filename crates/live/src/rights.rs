//! Who may do what with a game. Every permission on a game is decided by [`decide`], and nowhere else.

use tilefold_protocol::{Code, Id, Origin, Owner, Reason, Refusal, Rights};
use tilefold_store::{Head, StoredGame};

use crate::player::Player;

#[derive(Debug, Clone, Copy)]
pub enum Act {
    /// Send commands, as a bot does for its owner's key.
    Command,
    /// Play it as a person: it opens on the play screen, and the owner's channel follows it.
    Play,
    Undo,
    /// Add what a device or a file has played on from it.
    Extend,
    /// Make a race on its tiles.
    Challenge,
    /// Rename it, list it in the lobby, or delete it.
    Edit,
    Hint,
    Analyse,
    /// Have it analysed without that counting as a hint.
    AnalyseFreely,
    Fork,
    SeeSeed,
    /// Read its title and its notes.
    ReadNotes,
    /// Have it count towards the owner's bests.
    Count,
    /// Have it count towards the owner's progress, when imported games are counted in.
    CountAsImported,
    /// Have its mistakes become the owner's puzzles.
    Learn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Denial {
    NotYours,
    Recorded,
    Over,
    StillInPlay,
    InRace,
    /// It does not apply to a game of this origin.
    Origin,
}

/// A game, and who asks about it.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub head: &'a Head,
    pub is_owner: bool,
    /// Whether the owner lets others read the title and the notes.
    pub shares_notes: bool,
    pub race: Option<Racing>,
}

/// How an entrant's game stands in its race, at the time of asking. A ranked game is a race with one
/// entrant, so it is done and finished at once, when it is over or given up.
#[derive(Debug, Clone, Copy)]
pub struct Racing {
    pub race: Id,
    pub done: bool,
    pub finished: bool,
    pub ranked: bool,
}

/// It reads no clock and no store.
fn decide(act: Act, Access { head, is_owner, shares_notes, race }: Access) -> Result<(), Denial> {
    let require = |holds: bool, denial| if holds { Ok(()) } else { Err(denial) };
    let (over, recorded, bot) =
        (head.summary.over, head.seed.is_none(), head.origin == Origin::Bot);
    let mine = require(is_owner, Denial::NotYours);
    let command = mine.and(require(!recorded, Denial::Recorded));
    let done = require(race.is_none_or(|race| race.done), Denial::InRace);
    let finished = require(race.is_none_or(|race| race.finished), Denial::InRace);
    let ended = over || race.is_some_and(|race| race.done);
    // An analysis, or the seed, would let a watcher help the player.
    let nobody_to_help = require(ended || recorded || bot, Denial::StillInPlay);
    match act {
        Act::Command => command,
        Act::Play => command.and(require(!bot, Denial::Origin)),
        Act::Undo => command.and(require(race.is_none(), Denial::InRace)),
        Act::Extend => mine.and(require(race.is_none(), Denial::InRace)),
        Act::Challenge => command.and(finished),
        Act::Edit => mine,
        Act::Hint => done.and(mine).and(require(!over, Denial::Over)),
        Act::Analyse => done.and(mine.or(nobody_to_help)),
        Act::AnalyseFreely => nobody_to_help,
        Act::Fork => done,
        Act::SeeSeed => finished.and(mine.or(require(ended, Denial::StillInPlay))),
        Act::ReadNotes => require(is_owner || shares_notes, Denial::NotYours),
        Act::Learn => mine.and(require(!bot, Denial::Origin)),
        Act::Count => require(head.origin == Origin::Standard, Denial::Origin),
        Act::CountAsImported => {
            require(head.origin == Origin::Imported && starts_anew(head), Denial::Origin)
        }
    }
}

/// Whether a game starts with no points, and with no more than its first new tiles.
fn starts_anew(head: &Head) -> bool {
    let tiles = || head.start.iter().flat_map(|cells| cells.bytes()).filter(|&cell| cell != b'0');
    head.start_score == 0 && tiles().count() <= 2 && tiles().all(|cell| cell <= b'2')
}

impl<'a> Access<'a> {
    /// For a game that is in no race, or for an act that a race does not change.
    pub fn new(head: &'a Head, owner: Owner, viewer: Option<&Player>) -> Access<'a> {
        let is_owner = viewer.is_some_and(|viewer| viewer.owns(owner));
        Access { is_owner, ..Access::for_owner(head) }
    }

    /// The same, when the game's owner asks.
    pub fn for_owner(head: &'a Head) -> Access<'a> {
        Access { head, is_owner: true, shares_notes: false, race: None }
    }

    /// The same. A game in a room has `RoomState::access`, which knows of its race.
    pub fn of(stored: &'a StoredGame, viewer: Option<&Player>) -> Access<'a> {
        Access::new(&stored.head, stored.owner, viewer)
    }

    pub fn may(self, act: Act) -> bool {
        decide(act, self).is_ok()
    }

    pub fn require(self, act: Act) -> Result<(), Refusal> {
        decide(act, self).map_err(Refusal::from)
    }

    /// What a client is told, so that it need not know the rules.
    pub fn rights(self) -> Rights {
        Rights {
            play: self.may(Act::Play),
            undo: self.may(Act::Undo),
            edit: self.may(Act::Edit),
            hint: self.may(Act::Hint),
            analyse: self.may(Act::Analyse),
            analysis_is_hint: self.may(Act::Analyse) && !self.may(Act::AnalyseFreely),
            fork: self.may(Act::Fork),
            seed: self.may(Act::SeeSeed),
            counts: self.may(Act::Count),
        }
    }
}

impl From<Denial> for Refusal {
    fn from(denial: Denial) -> Refusal {
        match denial {
            Denial::NotYours => Code::NotYours
                .because("only the player who made this game can change it")
                .with(Reason::NotYours),
            Denial::Recorded => Code::Recorded
                .because("this game is a recording: fork it to play on")
                .with(Reason::Recorded),
            Denial::Over => Code::Over
                .because("the game is over, so there is no move to advise")
                .with(Reason::GameOver),
            Denial::StillInPlay => Code::NotYours
                .because("only its player can have a game analysed while it is in play")
                .with(Reason::StillInPlay),
            Denial::InRace => Code::InRace
                .because("this game is in a race, which does not allow that yet")
                .with(Reason::InRace),
            Denial::Origin => Code::BadRequest.because("that does not apply to this kind of game"),
        }
    }
}

#[cfg(test)]
mod tests {
    use tilefold_rules::{Game, Rules, Seed, Setup, Size};

    use super::{Act::*, Origin::*, *};

    const ACTS: [(Act, char); 9] = [
        (Command, 'c'),
        (Play, 'p'),
        (Edit, 'e'),
        (Hint, 'h'),
        (Analyse, 'a'),
        (AnalyseFreely, 'A'),
        (Act::Fork, 'f'),
        (SeeSeed, 's'),
        (Count, 'n'),
    ];

    #[test]
    fn each_kind_of_game_gives_its_owner_and_others_these_rights() {
        #[rustfmt::skip]
        let rows = [
            // Origin,   recorded, over, its owner,   anyone else
            (Standard,     false, false, "cpeha-fsn", "------f-n"),
            (Standard,     false, true,  "cpe-aAfsn", "----aAfsn"),
            (ChosenSeed,   false, false, "cpeha-fs-", "------f--"),
            (ChosenSeed,   false, true,  "cpe-aAfs-", "----aAfs-"),
            (Origin::Fork, false, false, "cpeha-fs-", "------f--"),
            (Origin::Fork, false, true,  "cpe-aAfs-", "----aAfs-"),
            (Imported,     false, false, "cpeha-fs-", "------f--"),
            (Imported,     false, true,  "cpe-aAfs-", "----aAfs-"),
            (Imported,     true,  false, "--ehaAfs-", "----aAf--"),
            (Imported,     true,  true,  "--e-aAfs-", "----aAfs-"),
            (Bot,          false, false, "c-ehaAfs-", "----aAf--"),
            (Bot,          false, true,  "c-e-aAfs-", "----aAfs-"),
        ];
        let (owner, other) = (Owner([1; 32]), Owner([2; 32]));
        let game =
            Game::new(Setup::seeded(Rules::default(), Size::default(), Seed(1)), vec![]).unwrap();
        for (origin, recorded, over, mine, others) in rows {
            let mut stored = StoredGame::new(Id::random(), owner, origin, game.clone(), vec![]);
            stored.head.summary.over = over;
            stored.head.seed.take_if(|_| recorded);
            for (viewer, expected) in [(Some(owner), mine), (Some(other), others), (None, others)] {
                let access = Access::of(&stored, viewer.map(Player::alone).as_ref());
                let letter = |(act, letter)| if access.may(act) { letter } else { '-' };
                let found = String::from_iter(ACTS.map(letter));
                assert_eq!(found, expected, "{origin:?}, recorded {recorded}, over {over}");
                assert_eq!(access.may(ReadNotes), viewer == Some(owner));
                assert!(Access { shares_notes: true, ..access }.may(ReadNotes));
                assert_eq!(access.may(Learn), viewer == Some(owner) && origin != Bot);
            }
        }
    }

    #[test]
    fn an_imported_game_can_be_counted_in_only_if_it_starts_from_a_new_board() {
        let setup = Setup::seeded(Rules::default(), Size::default(), Seed(1));
        let (owner, game) = (Owner([1; 32]), Game::new(setup, vec![]).unwrap());
        for (origin, start, start_score, counts) in [
            (Imported, None, 0, true),
            (Imported, Some("0100000000200000"), 0, true),
            (Imported, None, 4, false),
            (Imported, Some("0100000000b00000"), 0, false),
            (Imported, Some("0111000000200000"), 0, false),
            (Standard, None, 0, false),
            (Bot, None, 0, false),
        ] {
            let mut stored = StoredGame::new(Id::random(), owner, origin, game.clone(), vec![]);
            (stored.head.start, stored.head.start_score) = (start.map(String::from), start_score);
            assert_eq!(Access::of(&stored, None).may(CountAsImported), counts, "{start:?}");
        }
    }

    #[test]
    fn a_race_withholds_help_until_its_entrant_is_done_and_the_seed_until_it_finishes() {
        #[rustfmt::skip]
        let rows = [
            // ranked, over, done, finished, its owner,   anyone else
            (false, false, false, false, "cpe------", "---------"),
            (false, false, true,  false, "cpehaAf--", "----aAf--"),
            (false, true,  true,  false, "cpe-aAf--", "----aAf--"),
            (false, false, true,  true,  "cpehaAfs-", "----aAfs-"),
            (true,  false, false, false, "cpe------", "---------"),
            (true,  false, true,  true,  "cpehaAfs-", "----aAfs-"),
            (true,  true,  true,  true,  "cpe-aAfs-", "----aAfs-"),
        ];
        let (owner, setup) =
            (Owner([1; 32]), Setup::seeded(Rules::default(), Size::default(), Seed(1)));
        let game = Game::new(setup, vec![]).unwrap();
        let mut stored = StoredGame::new(Id::random(), owner, ChosenSeed, game, vec![]);
        for (ranked, over, done, finished, mine, others) in rows {
            stored.head.summary.over = over;
            let race = Some(Racing { race: Id::random(), done, finished, ranked });
            for (viewer, expected) in [(Some(owner), mine), (None, others)] {
                let access =
                    Access { race, ..Access::of(&stored, viewer.map(Player::alone).as_ref()) };
                let letter = |(act, letter)| if access.may(act) { letter } else { '-' };
                assert_eq!(String::from_iter(ACTS.map(letter)), expected, "{race:?}");
                assert!(!access.may(Undo));
                assert_eq!(access.may(Challenge), finished && viewer.is_some());
            }
        }
    }
}

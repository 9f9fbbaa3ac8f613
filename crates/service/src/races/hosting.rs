//! What a host does: making a race, starting, finishing, removing, deleting, and the rematch.

use std::sync::Arc;

use tilefold_live::{Act, Player, Result};
use tilefold_protocol::{Code, Goal, Id, NewRace, Owner, Page, RaceInfo, RaceState, Reason};
use tilefold_rules::WINNING_EXPONENT;
use tilefold_store::{Condition, Parent, Update, revision};

use super::{
    race::PAGE_ROWS,
    records::{
        CLOCK, Challenge, DAY_MS, Exit, Fact, ListedRace, REMATCH, TERMS, Terms, entrants_of,
        public_list, race_list_of,
    },
    state::Races,
};
use crate::{
    costs::BYTES_PER_PLAYER_RECORD, labels::checked_title, players::names::use_name,
    quota::Reserved,
};

const COUNTDOWN_MS: i64 = 3000;
const OPEN_FOR_MS: i64 = 7 * DAY_MS;
const MAX_SECONDS: u64 = 86_400;

enum ChallengeId {
    /// This challenge has been made, and is still open.
    Open(Id),
    Unused(Id),
}

fn check_goal(terms: &Terms) -> Result<()> {
    let start = terms.new_game()?.position().cells;
    // Any game may start with a 4. A board holds no more than one tile of each size from 4 up.
    let lowest = start.top().max(2) + 1;
    let most = match terms.rules.ends_at_win() {
        true => WINNING_EXPONENT,
        false => 35,
    };
    let highest = most.min((terms.size.cells() as u8 + 1).max(lowest));
    let why = match terms.goal {
        Some(Goal::Seconds(seconds)) if !(1..=MAX_SECONDS).contains(&seconds) => {
            format!("the goal's seconds must be from 1 to {MAX_SECONDS}")
        }
        Some(Goal::Tile(tile)) if !(lowest..=highest).any(|exponent| 1 << exponent == tile) => {
            let (lowest, highest) = (1u64 << lowest, 1u64 << highest);
            format!(
                "the goal's tile must be a power of two from {lowest} to {highest} in this race"
            )
        }
        _ => return Ok(()),
    };
    Err(Code::BadRequest.because(why).with(Reason::BadGoal))
}

impl Races {
    pub async fn create(&self, host: &Player, new: NewRace) -> Result<RaceInfo> {
        let title = checked_title(new.title.as_deref().unwrap_or_default())?;
        let created_at = self.config.now().as_millisecond();
        let mut terms = Terms {
            host: Some(host.id),
            title: title.map(|title| title.0).unwrap_or_default(),
            rules: new.rules,
            size: new.size,
            start: None,
            start_score: 0,
            seed: self.config.new_seed().0,
            unused: Owner([0; 32]),
            goal: new.goal,
            live: new.live,
            created_at,
            ends_at: (!new.live).then_some(created_at + OPEN_FOR_MS),
            challenge: None,
        };
        if let Some(from) = new.from {
            let room = self.live.rooms.get(from).await?;
            let state = room.lock();
            state.access(Some(host)).require(Act::Challenge)?;
            let head = &state.stored.head;
            (terms.rules, terms.size) = (head.rules, head.size);
            (terms.start, terms.start_score) = (head.start.clone(), head.start_score);
            terms.seed = head.seed.unwrap_or(terms.seed);
            terms.challenge = Some(Challenge::of(&state.stored));
        }
        check_goal(&terms)?;
        let plan = || async {
            let (mut terms, mut update) = (terms.clone(), Update::default());
            let id = match new.from.filter(|_| !new.live) {
                Some(from) => {
                    match self.challenge_id(host, from, &terms, new.listed, &mut update).await? {
                        ChallengeId::Open(id) => return Ok((update, (id, None))),
                        ChallengeId::Unused(id) => id,
                    }
                }
                None => self.config.new_id(),
            };
            if let Some(challenge) = &mut terms.challenge {
                let name = use_name(&*self.live.store, host, new.name.clone(), &mut update).await?;
                if !name.is_empty() {
                    challenge.name = name;
                }
            }
            let reserved = self.add_race(id, host, terms, new.listed, &mut update).await?;
            Ok((update, (id, Some(reserved))))
        };
        let (id, _) = self.live.transact(plan).await?;
        self.get(id, Some(host), Page::FIRST).await
    }

    /// The same challenge has the same id, and so the same link, until it finishes or is deleted.
    async fn challenge_id(
        &self,
        host: &Player,
        from: Id,
        Terms { challenge, goal, title, .. }: &Terms,
        is_listed: bool,
        update: &mut Update,
    ) -> Result<ChallengeId> {
        let score = challenge.as_ref().map(|challenge| challenge.score);
        let what = format!("challenge from {from} {score:?} {goal:?} {is_listed} {title}");
        let mut id = host.id.derive(what.as_bytes());
        loop {
            let terms = self.live.store.read(Fact::place(id, TERMS)).await?;
            if terms.version == 0 {
                update.require(&terms);
                return Ok(ChallengeId::Unused(id));
            } else if terms.value.is_some() {
                let race = self.open.fresh(id, None).await?;
                if race.scoreboard.lock().state(race.now()) != RaceState::Finished {
                    return Ok(ChallengeId::Open(id));
                }
            }
            id = host.id.derive(format!("challenge after {id}").as_bytes());
        }
    }

    async fn add_race(
        &self,
        id: Id,
        host: &Player,
        terms: Terms,
        is_listed: bool,
        update: &mut Update,
    ) -> Result<Reserved> {
        update.set(&terms.place_in(race_list_of(host.id), id), Some(&ListedRace(id)));
        if is_listed {
            update.set(&terms.place_in(public_list(), id), Some(&ListedRace(id)));
            Fact::Listed.write(id, update);
        }
        Fact::Terms(terms).write(id, update);
        self.quota.reserve(host, BYTES_PER_PLAYER_RECORD).await
    }

    /// Starts the countdown of a live race, unless it has been started.
    pub async fn start(&self, id: Id, host: &Player) -> Result<RaceInfo> {
        let race = self.hosted(id, host).await?;
        let _no_entry = race.entering.lock().await;
        let is_started = {
            let scoreboard = race.scoreboard.lock();
            scoreboard.require_live()?;
            if scoreboard.state(race.now()) == RaceState::Finished {
                return Err(Code::Over
                    .because("this race has finished")
                    .with(Reason::RaceFinished));
            } else if scoreboard.people().next().is_none() {
                let why = Code::BadRequest.because("no person has entered the race yet");
                return Err(why.with(Reason::NoEntrants));
            }
            scoreboard.starts_at.is_some()
        };
        if !is_started {
            let plan = || async {
                let mut update = self.open.fresh(id, None).await?.new_update();
                // The clock's first reading comes with the start, so only one server can make either.
                let found = self.live.store.read(Fact::place(id, CLOCK)).await?;
                if found.value.is_none() {
                    let now = race.now();
                    let reading = race.clock.lock().reading(now, true);
                    update.replace(&found, Some(&Fact::Clock(reading)));
                    Fact::Start(now + COUNTDOWN_MS).write(id, &mut update);
                }
                Ok((update, ()))
            };
            self.live.transact(plan).await?;
            self.open.fresh(id, None).await?;
        }
        Ok(race.view(Some(host), 0, PAGE_ROWS))
    }

    pub async fn finish(&self, id: Id, host: &Player) -> Result<RaceInfo> {
        let race = self.hosted(id, host).await?;
        if race.scoreboard.lock().state(race.now()) != RaceState::Finished {
            self.add_fact(&race, Fact::Finish(race.now())).await?;
        }
        Ok(race.view(Some(host), 0, PAGE_ROWS))
    }

    /// A person keeps their game, but has no row, and can neither move nor enter again.
    pub async fn remove_entrant(&self, id: Id, host: &Player, entrant: Id) -> Result<()> {
        let race = self.hosted(id, host).await?;
        let (row, is_removed) = {
            let scoreboard = race.scoreboard.lock();
            let row =
                scoreboard.rows.get(&entrant).filter(|_| scoreboard.challenger != Some(entrant));
            (row.cloned(), scoreboard.is_removed(entrant))
        };
        match row {
            _ if is_removed => Ok(()),
            Some(row) if row.bot.is_some() => self.remove_bot(&race, &row).await,
            Some(_) => self.add_fact(&race, Fact::Exit(entrant, Exit::Removed)).await,
            None => Err(Code::NotFound
                .because(format!("the race has no entrant {entrant}"))
                .with(Reason::NotEntered)),
        }
    }

    /// Deletes a race that no other person has entered, with its bots' games. The host's own game
    /// stays, as an ordinary one.
    pub async fn delete(&self, id: Id, host: &Player) -> Result<()> {
        let (race, group) = (self.hosted(id, host).await?, Parent::Group(id));
        let plan = || async {
            let records = self.live.store.raw_records(group, "").await?;
            self.open.learn(&race, records.clone()).await?;
            let (scoreboard, mut update) = (race.scoreboard.lock(), Update::default());
            if !scoreboard.has_only(&entrants_of(host, id)) {
                let why = Code::Conflict.because("another person has entered, so the race stays");
                return Err(why.with(Reason::RaceHasEntrants));
            }
            update.conditions.push(Condition::Revision(group, revision(&records)));
            records.iter().for_each(|it| update.set(&Fact::place(id, &it.name), None));
            for &owner in host.owners.iter() {
                update.set(&scoreboard.terms.place_in(race_list_of(owner), id), None);
            }
            if scoreboard.is_listed {
                update.set(&scoreboard.terms.place_in(public_list(), id), None);
            }
            let bots = scoreboard.rows.values().filter(|row| row.bot.is_some());
            update.deletions.extend(bots.map(|row| row.game));
            Ok((update, ()))
        };
        self.live.transact(plan).await?;
        race.scoreboard.lock().is_deleted = true;
        Ok(())
    }

    /// The race that follows a finished one, with new tiles and the same bots, and whether it is new.
    /// `permit` is awaited only if there are bots to play.
    pub async fn rematch<P: Send + Sync + 'static>(
        &self,
        id: Id,
        host: &Player,
        permit: impl Future<Output = Result<P>>,
    ) -> Result<(RaceInfo, bool)> {
        let race = self.hosted(id, host).await?;
        if race.scoreboard.lock().state(race.now()) != RaceState::Finished {
            let why = Code::BadRequest.because("a rematch needs a race that has finished");
            return Err(why.with(Reason::RaceNotFinished));
        }
        let plan = || async {
            let mut update = self.open.fresh(id, None).await?.new_update();
            let link = self.live.store.read(Fact::place(id, REMATCH)).await?;
            // A rematch that was deleted is made again.
            if let Some(Fact::Rematch(next)) = link.value
                && self.live.store.read(Fact::place(next, TERMS)).await?.value.is_some()
            {
                return Ok((update, (next, None)));
            }
            let (last, created_at) = (race.terms(), self.config.now().as_millisecond());
            let (seed, ends_at) =
                (self.config.new_seed().0, last.ends_at.map(|_| created_at + OPEN_FOR_MS));
            let terms = Terms { seed, created_at, ends_at, challenge: None, ..last };
            let (tally, is_listed) = {
                let (now, mut scoreboard) = (race.now(), race.scoreboard.lock());
                scoreboard.run_bots(now);
                (scoreboard.tally(now), scoreboard.is_listed)
            };
            let next = self.config.new_id();
            let reserved = self.add_race(next, host, terms, is_listed, &mut update).await?;
            Fact::Series(tally).write(next, &mut update);
            update.replace(&link, Some(&Fact::Rematch(next)));
            Ok((update, (next, Some(reserved))))
        };
        let (next, reserved) = self.live.transact(plan).await?;
        let is_new = reserved.map(drop).is_some();
        race.scoreboard.lock().learn([Fact::Rematch(next)]);
        let last = race.view(None, 0, PAGE_ROWS).standings;
        let bots = Vec::from_iter(last.into_iter().filter_map(|row| row.bot).filter(|_| is_new));
        if !bots.is_empty()
            && let Ok(permit) = permit.await.map(Arc::new)
        {
            for strength in bots {
                // The race is made, and its host can add a bot that could not come.
                let _ = self.add_bot(next, host, strength, permit.clone()).await;
            }
        }
        Ok((self.get(next, Some(host), Page::FIRST).await?, is_new))
    }
}

//! The races that are in this server's memory: loading them, and keeping them up to date.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
    time::Duration,
};

use async_trait::async_trait;
use futures_util::{StreamExt, stream::FuturesUnordered};
use parking_lot::Mutex;
use tilefold_live::{Live, Player, Racing, Referee, Referees, Result, load_game, offload};
use tilefold_protocol::{Code, Id, Origin, RaceState};
use tilefold_store::{Head, NameRange, Parent, Place, RawRecord, Store, Versioned};
use tokio::{
    sync::{OnceCell, mpsc},
    time::{Instant, MissedTickBehavior, interval, sleep},
};

use super::{
    entry::Entry,
    pacer::Pacer,
    race::{Race, no_race},
    records::{CLOCK, Fact, InRace, Row, TERMS, Terms, entrants_of},
    spectators::Told,
};
use crate::config::Clock;

/// A race with fewer records than this is read whole each time.
const SMALL_RACE: usize = 512;

/// The records in a short read of a larger race. Its own facts come first.
const FIRST_FACTS: usize = 16;

/// How often spectators are told.
const LIVE_TICK: Duration = Duration::from_millis(50);
const OPEN_TICK: Duration = Duration::from_millis(500);

/// How often a race is read again: a live one under way, and any other.
const LIVE_READ: Duration = Duration::from_millis(100);
const OPEN_READ: Duration = Duration::from_millis(500);

/// How often the race's clock is stored, while it has to be.
const CLOCK_EVERY: Duration = Duration::from_millis(400);

/// The pause between two readings of all of a large race, for each row: 20 s for 100,000.
const PAUSE_A_ROW: Duration = Duration::from_micros(200);

/// How long a race that nobody uses stays in memory.
const IDLE: Duration = Duration::from_secs(10);

/// A race, or the load that will find it, which all who ask meanwhile share.
type Load = OnceCell<Result<Option<Arc<Race>>>>;
type Slot = Arc<Load>;

pub struct OpenRaces {
    store: Arc<dyn Store>,
    clock: Clock,
    slots: Mutex<BTreeMap<Id, Weak<Load>>>,
    loaded: mpsc::UnboundedSender<(Slot, Arc<Race>)>,
}

#[async_trait]
impl Referees for OpenRaces {
    async fn referee(&self, id: Id, head: &Head) -> Result<Option<Box<dyn Referee>>> {
        Ok(self.entry(id, Some(head)).await?.map(|entry| Box::new(entry) as Box<dyn Referee>))
    }
}

impl OpenRaces {
    /// The receiver is for [`OpenRaces::keep_racing`].
    pub fn new(
        store: Arc<dyn Store>,
        clock: Clock,
    ) -> (Arc<OpenRaces>, mpsc::UnboundedReceiver<(Slot, Arc<Race>)>) {
        let (loaded, receiver) = mpsc::unbounded_channel();
        (Arc::new(OpenRaces { store, clock, slots: Mutex::default(), loaded }), receiver)
    }

    pub async fn get(&self, id: Id) -> Result<Arc<Race>> {
        self.find(id).await?.ok_or_else(|| no_race(id))
    }

    /// The race with all that any server has stored of it; of a large one, with `viewer`'s own row.
    pub async fn fresh(&self, id: Id, viewer: Option<&Player>) -> Result<Arc<Race>> {
        let race = self.get(id).await?;
        if !self.read(&race, false).await? {
            for entrant in viewer.map(|viewer| entrants_of(viewer, id)).unwrap_or_default() {
                let own = self.store.read(Row::place(id, entrant)).await?.value;
                race.scoreboard.lock().learn(own);
            }
        }
        if race.is_deleted() { Err(no_race(id)) } else { Ok(race) }
    }

    pub async fn find(&self, id: Id) -> Result<Option<Arc<Race>>> {
        let slot = {
            let mut slots = self.slots.lock();
            let slot = slots.get(&id).and_then(Weak::upgrade).unwrap_or_default();
            slots.insert(id, Arc::downgrade(&slot));
            slot
        };
        let load = async || {
            let race = self.load(id).await?;
            // The race's task holds the slot from here on. A slot without a race is forgotten.
            race.iter().for_each(|race| drop(self.loaded.send((slot.clone(), race.clone()))));
            Ok(race)
        };
        let race = slot.get_or_init(load).await.clone()?.filter(|race| !race.is_deleted());
        race.iter().for_each(|race| *race.last_used.lock() = Instant::now());
        Ok(race)
    }

    async fn load(&self, id: Id) -> Result<Option<Arc<Race>>> {
        let now = (self.clock)().as_millisecond();
        let terms = match Terms::daily(id) {
            Some(day) => day,
            // Anyone can name a group that is no race, and some are large, so the terms are read first.
            _ => match self.store.read(Fact::place(id, TERMS)).await?.value {
                Some(Fact::Terms(terms)) => terms,
                _ => return Ok(None),
            },
        };
        let is_to_come = Terms::daily(id).is_some() && now < terms.created_at;
        let race = Arc::new(Race::new(id, terms, self.clock.clone()));
        self.read(&race, true).await?;
        let (latest, is_empty) = {
            let scoreboard = race.scoreboard.lock();
            (scoreboard.latest_moment(), scoreboard.rows.is_empty())
        };
        race.clock.lock().resume(latest);
        // A day to come has entrants if the clock has been set back. Its seed is still withheld.
        Ok((!is_to_come || !is_empty).then_some(race))
    }

    /// Reads a race; of a large one only the start, unless `all`. Returns whether it read all.
    async fn read(&self, race: &Arc<Race>, all: bool) -> Result<bool> {
        let group = Parent::Group(race.id);
        let most =
            if race.scoreboard.lock().rows.len() < SMALL_RACE { SMALL_RACE } else { FIRST_FACTS };
        let records = match all {
            true => self.store.raw_records(group, "").await?,
            false => self.store.records(group, NameRange::first("", most)).await?,
        };
        let is_all = all || records.len() < most;
        self.learn(race, records).await.map(|()| is_all)
    }

    /// Puts records into the scoreboard, with the game of each bot that is new to it.
    pub async fn learn(&self, race: &Arc<Race>, records: Vec<RawRecord>) -> Result<()> {
        let count = records.len();
        let decode =
            move || records.iter().map(RawRecord::decode).collect::<tilefold_store::Result<_>>();
        let facts: Vec<Versioned<Fact>> = offload(count, decode).await?;
        for fact in &facts {
            if let Some(Fact::Clock(reading)) = fact.value {
                race.clock.lock().learn(reading);
            }
            let Some(Fact::Row(row @ Row { bot: Some(_), .. })) = &fact.value else { continue };
            if race.scoreboard.lock().pacers.contains_key(&row.entrant) {
                continue;
            }
            match load_game(&*self.store, row.game).await {
                Ok(stored) => {
                    let scoreboard = &mut *race.scoreboard.lock();
                    scoreboard
                        .pacers
                        .insert(row.entrant, Pacer::new(stored, scoreboard.terms.goal));
                }
                // The bot then stays at the start, and the race goes on.
                Err(why) if matches!(why.code, Code::NotFound | Code::Damaged) => {}
                Err(why) => return Err(why),
            }
        }
        let race = race.clone();
        offload(count, move || race.scoreboard.lock().learn_records(facts)).await;
        Ok(())
    }

    /// `head` is `None` if it is damaged.
    async fn in_race(&self, id: Id, head: Option<&Head>) -> Result<Option<InRace>> {
        if head.is_some_and(|head| head.origin != Origin::ChosenSeed) {
            return Ok(None);
        }
        Ok(self.store.read(Place::only(Parent::Game(id))).await?.value)
    }

    /// A game's part in its race, if it is in one.
    pub async fn entry(&self, id: Id, head: Option<&Head>) -> Result<Option<Entry>> {
        let Some(InRace { race, game }) = self.in_race(id, head).await? else { return Ok(None) };
        // A game whose race is gone is an ordinary game.
        Ok(self.find(race).await?.map(|race| Entry::new(race, id, game == id)))
    }

    /// [`Referee::status`] for a list of games. A past daily, which may be large, is not loaded.
    pub async fn status(&self, id: Id, head: &Head) -> Result<Option<Racing>> {
        let Some(InRace { race, .. }) = self.in_race(id, Some(head)).await? else {
            return Ok(None);
        };
        if let Some(end) = Terms::daily(race).and_then(|day| day.ends_at)
            && let Some(Fact::Clock(reading)) =
                self.store.read(Fact::place(race, CLOCK)).await?.value
            && reading.at >= end
        {
            return Ok(Some(Racing { race, done: true, finished: true, ranked: false }));
        }
        Ok(self.entry(id, Some(head)).await?.and_then(|entry| entry.status(head)))
    }

    pub async fn keep_racing(
        self: Arc<Self>,
        live: Arc<Live>,
        mut loaded: mpsc::UnboundedReceiver<(Slot, Arc<Race>)>,
    ) {
        let (mut running, mut sweep) = (FuturesUnordered::new(), interval(IDLE));
        loop {
            tokio::select! {
                biased;
                Some((slot, race)) = loaded.recv() => running.push(self.run(&live, slot, race)),
                Some(()) = running.next() => {}
                _ = sweep.tick() => self.slots.lock().retain(|_, slot| slot.strong_count() > 0),
            }
        }
    }

    /// Tells the spectators, reads the store and stores the clock, until nobody uses the race.
    async fn run(&self, saver: &Live, slot: Slot, race: Arc<Race>) {
        let live = race.scoreboard.lock().terms.live;
        let tell = async {
            let mut ticks = interval(if live { LIVE_TICK } else { OPEN_TICK });
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            let mut told = Told::default();
            while !self.unload(&slot, &race) {
                race.tell_spectators(&mut told);
                ticks.tick().await;
            }
        };
        let read = async {
            let mut read_all = Instant::now();
            loop {
                let (state, rows) = {
                    let scoreboard = race.scoreboard.lock();
                    (scoreboard.state(race.now()), scoreboard.rows.len() as u32)
                };
                sleep(if live && state == RaceState::Running { LIVE_READ } else { OPEN_READ })
                    .await;
                // Lists keep many finished races loaded. A request for one reads it by itself.
                if state == RaceState::Finished && race.ticks.receiver_count() == 0 {
                    continue;
                }
                let all = read_all.elapsed() > PAUSE_A_ROW * rows;
                // While the store fails, the race stays as it is known.
                match self.read(&race, all).await {
                    Ok(true) => read_all = Instant::now(),
                    Ok(false) => {}
                    Err(_) => sleep(OPEN_READ).await,
                }
            }
        };
        let keep_time = async {
            loop {
                // While this fails, the race's clock stands.
                let _ = self.store_clock(saver, &race).await;
                sleep(CLOCK_EVERY).await;
            }
        };
        tokio::select! {
            biased;
            () = tell => {}
            () = read => {}
            () = keep_time => {}
        }
    }

    async fn store_clock(&self, saver: &Live, race: &Race) -> Result<()> {
        if race.due_reading().is_none() {
            return Ok(());
        }
        // Another server's reading may be the later one, and must not be written over.
        let found = self.store.read(Fact::place(race.id, CLOCK)).await?;
        if let Some(Fact::Clock(reading)) = found.value {
            race.clock.lock().learn(reading);
        }
        let Some(reading) = race.due_reading() else { return Ok(()) };
        let mut update = race.new_update();
        update.replace(&found, Some(&Fact::Clock(reading)));
        if saver.commit(update).await? {
            race.clock.lock().learn(reading);
        }
        Ok(())
    }

    fn unload(&self, slot: &Slot, race: &Arc<Race>) -> bool {
        let mut open = self.slots.lock();
        // The slot and the race's task hold it. So does every request, spectator and entrant's room.
        let unused = Arc::strong_count(slot) == 1 && Arc::strong_count(race) == 2;
        let idle = unused && race.last_used.lock().elapsed() > IDLE && race.due_reading().is_none();
        idle.then(|| open.remove(&race.id)).is_some()
    }
}

//! Races in memory. The store has the truth: each write of an entrant's game carries its row, and
//! a server learns of its own writes as they are committed, and of others' by reading again.

mod daily;
mod entering;
mod entry;
mod hosting;
mod pacer;
mod records;
mod spectators;
mod table;
mod view;

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
    time::Duration,
};

pub use entry::{Entry, is_entrants_game};
use futures_util::{StreamExt, stream::FuturesUnordered};
use parking_lot::Mutex;
pub use records::ENTRY;
pub use spectators::Spectator;
use tilefold_protocol::{Code, Id, Owner, Pace, Page, RaceInfo, RaceList, RaceState, Reason};
use tilefold_store::{Attachment, Parent, unseal};
use tokio::{
    sync::{OnceCell, mpsc, watch},
    time::{Instant, MissedTickBehavior, interval, sleep},
};

use self::{
    pacer::Pacer,
    records::{Fact, TERMS, Terms, game_of, index_of, row_name},
    spectators::{Tick, Told},
    table::Table,
};
use crate::{Clock, Result, Service, offload};

/// The rows of standings in an answer: by default, which holds a whole live race, and at most.
const PAGE_ROWS: usize = 100;
const MAX_PAGE_ROWS: usize = 1000;

/// The same for the races in a list, each of which is loaded.
const PAGE_RACES: usize = 20;
const MAX_PAGE_RACES: usize = 50;

/// Attachments in one read.
const READ_PAGE: usize = 512;

/// The same for a short read of a race that does not fit one page. Its own facts come first.
const FIRST_FACTS: usize = 16;

/// How often spectators are told.
const LIVE_TICK: Duration = Duration::from_millis(50);
const OPEN_TICK: Duration = Duration::from_millis(500);

/// How often a race is read again: a live one under way, and any other.
const LIVE_READ: Duration = Duration::from_millis(100);
const OPEN_READ: Duration = Duration::from_millis(500);

/// The pause between two readings of all of a large race, for each row: 20 s for 100,000.
const PAUSE_A_ROW: Duration = Duration::from_micros(200);

/// How long a race that nobody uses stays in memory.
const IDLE: Duration = Duration::from_secs(10);

pub struct Race {
    pub id: Id,
    clock: Clock,
    table: Mutex<Table>,
    ticks: watch::Sender<Arc<Tick>>,
    /// Held from counting the entrants until one more is stored.
    entering: tokio::sync::Mutex<()>,
    last_used: Mutex<Instant>,
}

impl Race {
    fn now(&self) -> i64 {
        (self.clock)().as_millisecond()
    }
}

/// A race, or the load that will find it, which all who ask meanwhile share.
type Load = OnceCell<Result<Option<Arc<Race>>>>;
type Slot = Arc<Load>;

pub struct Races {
    open: Mutex<BTreeMap<Id, Weak<Load>>>,
    loaded: mpsc::UnboundedSender<(Slot, Arc<Race>)>,
}

impl Races {
    pub fn new() -> (Races, mpsc::UnboundedReceiver<(Slot, Arc<Race>)>) {
        let (loaded, receiver) = mpsc::unbounded_channel();
        (Races { open: Mutex::default(), loaded }, receiver)
    }
}

fn limit(page: Page, usual: usize, most: usize, what: &str) -> Result<usize> {
    let too_many = || Code::BadRequest.because(format!("the limit is {most} {what} a page"));
    Some(page.limit.unwrap_or(usual)).filter(|&limit| limit <= most).ok_or_else(too_many)
}

impl Service {
    pub async fn race_info(&self, id: Id, viewer: Option<Owner>, page: Page) -> Result<RaceInfo> {
        let limit = limit(page, PAGE_ROWS, MAX_PAGE_ROWS, "rows")?;
        Ok(self.fresh_race(id, viewer).await?.view(viewer, page.offset, limit))
    }

    /// The races that a key has hosted or entered.
    pub async fn races(&self, owner: Owner, page: Page) -> Result<RaceList> {
        let limit = limit(page, PAGE_RACES, MAX_PAGE_RACES, "races")?;
        let index = self.read_group(index_of(owner), None).await?;
        let mut races = Vec::new();
        for listed in index.iter().skip(page.offset).take(limit) {
            let Some(id) = unseal(listed.value()) else { continue };
            races.extend(self.find_race(id).await?.map(|race| race.view(Some(owner), 0, 1)));
        }
        Ok(RaceList { total: index.len(), races })
    }

    pub async fn pace(&self, id: Id) -> Result<Pace> {
        let terms = self.race(id).await?.table.lock().terms.clone();
        Ok(Pace { scores: terms.pace()? })
    }

    async fn race(&self, id: Id) -> Result<Arc<Race>> {
        let none = || Code::NotFound.because(format!("there is no race {id}")).with(Reason::NoRace);
        self.find_race(id).await?.ok_or_else(none)
    }

    /// The race with all that any server has stored of it; of a large one, with `viewer`'s own row.
    async fn fresh_race(&self, id: Id, viewer: Option<Owner>) -> Result<Arc<Race>> {
        let race = self.race(id).await?;
        if !self.read_race(&race, false).await?
            && let Some(viewer) = viewer
        {
            let own = self.stored_row(id, viewer).await?;
            race.table.lock().learn(own);
        }
        Ok(race)
    }

    async fn stored_row(&self, race: Id, owner: Owner) -> Result<Option<Fact>> {
        let name = row_name(game_of(owner, race));
        let value = self.store.attachment(Parent::Group(race), name.as_bytes()).await;
        Ok(value.map_err(|why| self.refusal(why))?.and_then(|bytes| unseal(&bytes)))
    }

    async fn find_race(&self, id: Id) -> Result<Option<Arc<Race>>> {
        let slot = {
            let mut open = self.races.open.lock();
            let slot = open.get(&id).and_then(Weak::upgrade).unwrap_or_default();
            open.insert(id, Arc::downgrade(&slot));
            slot
        };
        let load = async || {
            let race = self.load_race(id).await?;
            // The race's task holds the slot from here on. One without a race is forgotten.
            race.iter().for_each(|race| drop(self.races.loaded.send((slot.clone(), race.clone()))));
            Ok(race)
        };
        let race = slot.get_or_init(load).await.clone()?;
        race.iter().for_each(|race| *race.last_used.lock() = Instant::now());
        Ok(race)
    }

    async fn load_race(&self, id: Id) -> Result<Option<Arc<Race>>> {
        // Anyone can name a group that is no race, and some are large.
        if Terms::daily(id).is_none() {
            let terms = self.store.attachment(Parent::Group(id), TERMS.as_bytes()).await;
            if terms.map_err(|why| self.refusal(why))?.is_none() {
                return Ok(None);
            }
        }
        let facts = self.read_facts(id, None).await?.0;
        let stored = facts.iter().find_map(|fact| match fact {
            Fact::Terms(terms) => Some(terms.clone()),
            _ => None,
        });
        let now = self.now().as_millisecond();
        let daily = Terms::daily(id).filter(|day| day.created_at <= now);
        let Some(terms) = daily.or(stored) else { return Ok(None) };
        let race = Arc::new(Race {
            id,
            clock: self.clock.clone(),
            table: Mutex::new(Table::new(terms)),
            ticks: watch::Sender::default(),
            entering: Default::default(),
            last_used: Mutex::new(Instant::now()),
        });
        self.learn(&race, facts).await?;
        Ok(Some(race))
    }

    /// Reads a race; of a large one only the start, unless `all`. Returns whether it read all.
    async fn read_race(&self, race: &Arc<Race>, all: bool) -> Result<bool> {
        let most = if race.table.lock().rows.len() < READ_PAGE { READ_PAGE } else { FIRST_FACTS };
        let (facts, is_all) = self.read_facts(race.id, (!all).then_some(most)).await?;
        self.learn(race, facts).await.map(|()| is_all)
    }

    async fn read_facts(&self, race: Id, most: Option<usize>) -> Result<(Vec<Fact>, bool)> {
        let stored = self.read_group(Parent::Group(race), most).await?;
        let is_all = most.is_none_or(|most| stored.len() < most);
        let decode = move |stored: Vec<Attachment>| stored.iter().filter_map(Fact::read).collect();
        Ok((offload(stored.len(), move || decode(stored)).await, is_all))
    }

    async fn read_group(&self, group: Parent, most: Option<usize>) -> Result<Vec<Attachment>> {
        let (mut found, mut from) = (Vec::new(), Some(Vec::new()));
        while let Some(first) = from {
            let page = self.store.attachments(group, first, most.unwrap_or(READ_PAGE)).await;
            let page = page.map_err(|why| self.refusal(why))?;
            from = page
                .get(READ_PAGE - 1)
                .filter(|_| most.is_none())
                .map(|last| [last.name(), &[0]].concat());
            found.extend(page);
        }
        Ok(found)
    }

    /// Puts facts into the table, with the game of each bot that is new to it.
    async fn learn(&self, race: &Arc<Race>, facts: Vec<Fact>) -> Result<()> {
        for fact in &facts {
            let Fact::Row(row @ records::Row { bot: Some(_), .. }) = fact else { continue };
            let entrant = row.entrant;
            if race.table.lock().pacers.contains_key(&entrant) {
                continue;
            }
            match self.load(row.game).await {
                Ok(stored) => {
                    let table = &mut *race.table.lock();
                    table.pacers.insert(entrant, Pacer::new(stored, table.terms.goal));
                }
                // The bot then stays at the start, and the race goes on.
                Err(why) if matches!(why.code, Code::NotFound | Code::Damaged) => {}
                Err(why) => return Err(why),
            }
        }
        let race = race.clone();
        offload(facts.len(), move || race.table.lock().learn(facts)).await;
        Ok(())
    }

    pub(crate) async fn keep_racing(
        self: Arc<Self>,
        mut loaded: mpsc::UnboundedReceiver<(Slot, Arc<Race>)>,
    ) {
        let (mut running, mut sweep) = (FuturesUnordered::new(), interval(IDLE));
        loop {
            tokio::select! {
                biased;
                Some((slot, race)) = loaded.recv() => running.push(self.run_race(slot, race)),
                Some(()) = running.next() => {}
                _ = sweep.tick() => self.races.open.lock().retain(|_, slot| slot.strong_count() > 0),
            }
        }
    }

    /// Tells the spectators and reads the store, until nobody uses the race.
    async fn run_race(&self, slot: Slot, race: Arc<Race>) {
        let live = race.table.lock().terms.live;
        let tell = async {
            let mut ticks = interval(if live { LIVE_TICK } else { OPEN_TICK });
            ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
            let mut told = Told::default();
            while !self.unload_race(&slot, &race) {
                race.tell_spectators(&mut told);
                ticks.tick().await;
            }
        };
        let read = async {
            let mut read_all = Instant::now();
            loop {
                let (state, rows) = {
                    let table = race.table.lock();
                    (table.state(race.now()), table.rows.len() as u32)
                };
                sleep(if live && state == RaceState::Running { LIVE_READ } else { OPEN_READ })
                    .await;
                let all = read_all.elapsed() > PAUSE_A_ROW * rows;
                // While the store fails, the race stays as it is known.
                match self.read_race(&race, all).await {
                    Ok(true) => read_all = Instant::now(),
                    Ok(false) => {}
                    Err(_) => sleep(OPEN_READ).await,
                }
            }
        };
        tokio::select! {
            biased;
            () = tell => {}
            () = read => {}
        }
    }

    fn unload_race(&self, slot: &Slot, race: &Arc<Race>) -> bool {
        let mut open = self.races.open.lock();
        // The slot and the race's task hold it. So does every request, spectator and entrant's room.
        let unused = Arc::strong_count(slot) == 1 && Arc::strong_count(race) == 2;
        let idle = unused && race.last_used.lock().elapsed() > IDLE;
        idle.then(|| open.remove(&race.id)).is_some()
    }
}

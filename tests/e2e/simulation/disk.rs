//! A store in memory that misbehaves as a seed says: slow, failing before or after it has written,
//! and losing notifications. Several services can share it, as they share PostgreSQL.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use async_trait::async_trait;
use parking_lot::Mutex;
use tilefold_protocol::{Action, Id, Owner};
use tilefold_store::{
    Change, ChangeFeed, Cluster, Command, Condition, Error, GameBytes, GamePresence, GameWrite,
    Listing, NameRange, Notification, Parent, Prefixes, PresenceBoard, RawRecord, RecordCount,
    Result, Store, Touch, TouchLog, Touched, Update, final_records,
};
use tokio::sync::mpsc;

use crate::support::Dice;

pub struct Disk {
    pub games: BTreeMap<Id, GameBytes>,
    /// The commands that each game's accepted writes have carried, without those that a race blocked.
    pub commands: BTreeMap<Id, Vec<Action>>,
    /// The chance in 100 of each fault.
    pub faults: u64,
    pub failures: u64,
    /// Whether commits never return.
    pub hung: bool,
    /// Whether commits panic, as a bug would make them.
    pub panics: bool,
    /// How long the next commit takes to answer, once it has been applied.
    pub lag: Option<Duration>,
    /// The game whose loads do not answer for now, once they have read it.
    pub held: Option<Id>,
    /// Whether every notification is lost.
    pub gaps: bool,
    pub records: BTreeMap<(Parent, String), RawRecord>,
    touches: TouchLog,
    dice: Dice,
    listeners: Vec<mpsc::UnboundedSender<Notification>>,
}

impl Disk {
    pub fn new(seed: u64, faults: u64) -> Arc<Mutex<Disk>> {
        Arc::new(Mutex::new(Disk {
            games: BTreeMap::new(),
            commands: BTreeMap::new(),
            faults,
            failures: 0,
            hung: false,
            panics: false,
            lag: None,
            held: None,
            gaps: false,
            records: BTreeMap::new(),
            touches: TouchLog::default(),
            dice: Dice::new(seed),
            listeners: vec![],
        }))
    }

    fn fails(&mut self) -> bool {
        let fails = self.dice.below(100) < self.faults;
        self.failures += u64::from(fails);
        fails
    }

    fn version(&self, id: Id) -> Option<u64> {
        self.games.get(&id).map(|game| game.version)
    }

    fn records_from(&self, parent: Parent, first: &str) -> impl Iterator<Item = &RawRecord> {
        let later = self.records.range((parent, first.to_owned())..).map(|(_, record)| record);
        later.take_while(move |record| record.parent == parent)
    }

    fn record_version(&self, parent: Parent, name: &str) -> u64 {
        self.records.get(&(parent, name.into())).map_or(0, |record| record.version)
    }

    fn accepts(&self, update: &Update) -> bool {
        let holds = |condition: &Condition| match *condition {
            Condition::Record(parent, ref name, version) => {
                self.record_version(parent, name) == version
            }
            Condition::Revision(parent, revision) => {
                self.records_from(parent, "").map(|record| record.version).sum::<u64>() == revision
            }
            Condition::Game(id, wanted) => {
                self.version(id).is_some_and(|version| wanted.is_none_or(|it| it == version))
            }
        };
        update.game.iter().all(|write| self.version(write.id).unwrap_or(0) == write.after)
            && update.all_conditions().iter().all(holds)
    }

    fn write_game(&mut self, write: GameWrite) {
        let GameWrite { id, after, owner, head, .. } = write;
        let mut chunks = self.games.remove(&id).map_or(vec![], |old| old.chunks);
        chunks.resize(write.chunk_count as usize, vec![]);
        write.chunks.into_iter().for_each(|(number, chunk)| chunks[number as usize] = chunk);
        self.games.insert(id, GameBytes { id, owner, version: after + 1, head, chunks });
        let played = write.commands.into_iter().flatten().filter_map(|command| match command {
            Command::Play(action) => Some(action),
            Command::Blocked => None,
        });
        self.commands.entry(id).or_default().extend(played);
    }

    /// Also returns what the other servers are told.
    fn commit(&mut self, updates: &[Update]) -> (Vec<bool>, Vec<Change>) {
        let verdicts = Vec::from_iter(updates.iter().map(|update| self.accepts(update)));
        let accepted = updates.iter().zip(&verdicts).filter_map(|(it, yes)| yes.then_some(it));
        let (accepted, mut changes) = (Vec::from_iter(accepted), Vec::new());
        for write in accepted.iter().flat_map(|update| &update.game) {
            changes.push(write.change());
            self.write_game(write.clone());
        }
        for &id in accepted.iter().flat_map(|update| &update.deletions) {
            changes.push(Change::deletion(id));
            self.games.remove(&id);
            self.records.retain(|(parent, _), _| *parent != Parent::Game(id));
        }
        for record in final_records(&accepted) {
            let place = (record.parent, record.name.clone());
            let version = record.version.max(self.record_version(record.parent, &record.name) + 1);
            match (record.parent, &record.value) {
                (Parent::Temporary, None) => self.records.remove(&place),
                _ => self.records.insert(place, RawRecord { version, ..record.clone() }),
            };
        }
        self.touches.note(accepted.into_iter().flat_map(Touch::all_of));
        (verdicts, changes)
    }
}

/// One service's connection to the disk.
#[derive(Clone)]
pub struct Handle {
    disk: Arc<Mutex<Disk>>,
    number: usize,
    notifications: Arc<tokio::sync::Mutex<mpsc::UnboundedReceiver<Notification>>>,
}

impl Handle {
    pub fn new(disk: &Arc<Mutex<Disk>>) -> Arc<Handle> {
        let (sender, receiver) = mpsc::unbounded_channel();
        let (listeners, notifications) = (&mut disk.lock().listeners, Arc::new(receiver.into()));
        listeners.push(sender);
        Arc::new(Handle { disk: disk.clone(), number: listeners.len() - 1, notifications })
    }

    async fn delay(&self) {
        let ms = {
            let mut disk = self.disk.lock();
            // Now and then the server is paused, for longer than anyone waits for it.
            let paused = disk.dice.below(4000) < disk.faults;
            if paused { 15_000 } else { disk.dice.below(6) }
        };
        tokio::time::sleep(Duration::from_millis(ms)).await;
    }

    /// The work may take effect and still be reported as failed.
    async fn call<T>(&self, work: impl FnOnce(&mut Disk) -> T) -> Result<T> {
        let check = || {
            if self.disk.lock().fails() { Err(Error::Failed("injected".into())) } else { Ok(()) }
        };
        self.delay().await;
        check()?;
        let result = work(&mut self.disk.lock());
        self.delay().await;
        check().map(|()| result)
    }
}

fn page(ids: impl IntoIterator<Item = Id>, after: Option<Id>, limit: usize) -> Vec<Id> {
    BTreeSet::from_iter(ids).into_iter().filter(|&id| Some(id) > after).take(limit).collect()
}

#[async_trait]
impl Store for Handle {
    async fn commit(&self, updates: Vec<Update>) -> Result<Vec<bool>> {
        assert!(!self.disk.lock().panics, "this ends the saver");
        if self.disk.lock().hung {
            return std::future::pending().await;
        }
        let lag = self.disk.lock().lag.take();
        let commit = |disk: &mut Disk| {
            let (verdicts, changes) = disk.commit(&updates);
            for other in (0..disk.listeners.len()).filter(|&other| other != self.number) {
                let notification = match disk.gaps || disk.fails() {
                    true => Notification::Gap,
                    false => Notification::Changes(changes.clone()),
                };
                let _ = disk.listeners[other].send(notification);
            }
            verdicts
        };
        let verdicts = self.call(commit).await;
        if let Some(lag) = lag {
            tokio::time::sleep(lag).await;
        }
        verdicts
    }

    async fn fence(&self, id: Id) -> Result<()> {
        self.call(|disk| disk.games.get_mut(&id).into_iter().for_each(|game| game.version += 1))
            .await
    }

    async fn version(&self, id: Id) -> Result<Option<u64>> {
        self.call(|disk| disk.version(id)).await
    }

    async fn head(&self, id: Id) -> Result<Option<(Owner, Vec<u8>)>> {
        self.call(|disk| disk.games.get(&id).map(|game| (game.owner, game.head.clone()))).await
    }

    async fn load(&self, id: Id) -> Result<Option<GameBytes>> {
        let game = self.call(|disk| disk.games.get(&id).cloned()).await;
        while self.disk.lock().held == Some(id) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        game
    }

    async fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        self.call(|disk| page(disk.games.keys().copied(), after, limit)).await
    }

    async fn groups(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        let group = |record: &RawRecord| match record.parent {
            Parent::Group(id) => Some(id),
            _ => None,
        };
        self.call(|disk| page(disk.records.values().filter_map(group), after, limit)).await
    }

    async fn owned(&self, owner: Owner) -> Result<Vec<Id>> {
        let is_owned = |game: &&GameBytes| game.owner == owner;
        self.call(|disk| disk.games.values().filter(is_owned).map(|game| game.id).collect()).await
    }

    async fn listings(&self, ids: Vec<Id>, prefixes: Prefixes) -> Result<Vec<Listing>> {
        let listing = |disk: &Disk, id| {
            let (game, all) = (disk.games.get(&id)?, || disk.records_from(Parent::Game(id), ""));
            let is_wanted = |it: &&RawRecord| {
                it.value.is_some() && prefixes.iter().any(|prefix| it.name.starts_with(prefix))
            };
            let records = all().filter(is_wanted).cloned().collect();
            let record_bytes = all().map(RawRecord::bytes).sum();
            Some(Listing { id, owner: game.owner, head: game.head.clone(), records, record_bytes })
        };
        self.call(|disk| ids.into_iter().filter_map(|id| listing(disk, id)).collect()).await
    }

    async fn records(&self, parent: Parent, names: NameRange) -> Result<Vec<RawRecord>> {
        let NameRange { prefix, after, limit } = &names;
        self.call(|disk| {
            let later = disk.records_from(parent, prefix.max(after)).filter(|it| it.name != *after);
            later.take_while(|it| it.name.starts_with(prefix)).take(*limit).cloned().collect()
        })
        .await
    }

    async fn count_records(&self, parents: Vec<Parent>) -> Result<RecordCount> {
        self.call(|disk| {
            let all = parents.into_iter().flat_map(|parent| disk.records_from(parent, ""));
            let mut count = RecordCount::default();
            all.for_each(|record| count.add(record.value.is_some()));
            count
        })
        .await
    }

    async fn touched_since(&self, cursor: Option<u64>) -> Touched {
        self.disk.lock().touches.since(cursor)
    }

    fn cluster(&self) -> Option<Cluster> {
        Some(Cluster { feed: Arc::new(self.clone()), board: Arc::new(self.clone()) })
    }
}

#[async_trait]
impl ChangeFeed for Handle {
    async fn next(&self) -> Notification {
        let next = self.notifications.lock().await.recv().await;
        self.delay().await;
        next.expect("the disk keeps every sender")
    }
}

/// No simulated server tells another who is connected.
#[async_trait]
impl PresenceBoard for Handle {
    async fn publish(&self, _: Vec<GamePresence>) -> Result<Vec<GamePresence>> {
        Ok(Vec::new())
    }
}

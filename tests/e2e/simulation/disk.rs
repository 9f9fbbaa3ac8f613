//! A store in memory that misbehaves as a seed says: slow, failing before or after it has written,
//! and losing notifications. Several services can share it, as they share PostgreSQL.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use tilefold_protocol::{Action, Id, Owner};
use tilefold_store::{Attachment, Edit, Error, News, Parent, Record, Result, Store, Update, Write};
use tokio::sync::mpsc;

use crate::support::Dice;

pub struct Disk {
    pub games: BTreeMap<Id, Record>,
    /// The commands that each game's accepted writes have carried.
    pub commands: BTreeMap<Id, Vec<Action>>,
    /// The chance in 100 of each fault.
    pub faults: u64,
    pub failures: u64,
    /// Whether commits never return.
    pub hung: bool,
    /// How long the next commit takes to answer, once it has been applied.
    pub lag: Option<Duration>,
    /// The game whose loads do not answer for now, once they have read it.
    pub held: Option<Id>,
    /// Whether every notification is lost.
    pub gaps: bool,
    attachments: BTreeMap<(Parent, Vec<u8>), Attachment>,
    dice: Dice,
    listeners: Vec<mpsc::UnboundedSender<News>>,
}

impl Disk {
    pub fn new(seed: u64, faults: u64) -> Arc<Mutex<Disk>> {
        let dice = Dice::new(seed);
        Arc::new(Mutex::new(Disk {
            games: BTreeMap::new(),
            commands: BTreeMap::new(),
            faults,
            failures: 0,
            hung: false,
            lag: None,
            held: None,
            gaps: false,
            attachments: BTreeMap::new(),
            dice,
            listeners: vec![],
        }))
    }

    fn fails(&mut self) -> bool {
        let fails = self.dice.below(100) < self.faults;
        self.failures += u64::from(fails);
        fails
    }

    fn apply(&mut self, Write { id, after, contents }: Write) -> bool {
        let new = contents.expect("the simulation deletes nothing");
        let (version, mut chunks) =
            self.games.get(&id).map_or((0, vec![]), |old| (old.version, old.chunks.clone()));
        if version == after {
            self.commands.entry(id).or_default().extend(new.actions.into_iter().flatten());
            chunks.resize(new.chunk_count as usize, vec![]);
            new.chunks.into_iter().for_each(|(number, chunk)| chunks[number as usize] = chunk);
            self.games.insert(
                id,
                Record { id, owner: new.owner, version: after + 1, head: new.head, chunks },
            );
        }
        version == after
    }
}

/// One service's connection to the disk.
pub struct Handle {
    disk: Arc<Mutex<Disk>>,
    number: usize,
    news: tokio::sync::Mutex<mpsc::UnboundedReceiver<News>>,
}

impl Handle {
    pub fn new(disk: &Arc<Mutex<Disk>>) -> Arc<Handle> {
        let (sender, news) = mpsc::unbounded_channel();
        let listeners = &mut disk.lock().listeners;
        listeners.push(sender);
        Arc::new(Handle { disk: disk.clone(), number: listeners.len() - 1, news: news.into() })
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

#[async_trait]
impl Store for Handle {
    async fn commit(&self, writes: Vec<Write>) -> Result<Vec<bool>> {
        self.update(writes.into_iter().map(Update::from).collect()).await
    }

    async fn attachments(
        &self,
        parent: Parent,
        from: Vec<u8>,
        limit: usize,
    ) -> Result<Vec<Attachment>> {
        self.call(|disk| {
            let own = disk.attachments.range((parent, from)..).take_while(|(at, _)| at.0 == parent);
            own.take(limit).map(|(_, attachment)| attachment.clone()).collect()
        })
        .await
    }

    async fn update(&self, updates: Vec<Update>) -> Result<Vec<bool>> {
        if self.disk.lock().hung {
            return std::future::pending().await;
        }
        let lag = self.disk.lock().lag.take();
        let applied = self
            .call(|disk| {
                let mut changes = Vec::new();
                let apply = |Update { write, edits }| {
                    let change = write.as_ref().map(Write::change);
                    let applied = write.is_none_or(|write| disk.apply(write));
                    changes.extend(change.filter(|_| applied));
                    for edit in edits.into_iter().filter(|_| applied) {
                        let Edit::Put(parent, new) = edit else {
                            unreachable!("nothing is removed")
                        };
                        disk.attachments.insert((parent, new.name().to_vec()), new);
                    }
                    applied
                };
                let applied = updates.into_iter().map(apply).collect();
                for other in (0..disk.listeners.len()).filter(|&other| other != self.number) {
                    let news = if disk.gaps || disk.fails() {
                        News::Gap
                    } else {
                        News::Changes(changes.clone())
                    };
                    let _ = disk.listeners[other].send(news);
                }
                applied
            })
            .await;
        if let Some(lag) = lag {
            tokio::time::sleep(lag).await;
        }
        applied
    }

    async fn fence(&self, id: Id) -> Result<()> {
        self.call(|disk| disk.games.get_mut(&id).into_iter().for_each(|game| game.version += 1))
            .await
    }

    async fn version(&self, id: Id) -> Result<Option<u64>> {
        self.call(|disk| disk.games.get(&id).map(|game| game.version)).await
    }

    async fn load(&self, id: Id) -> Result<Option<Record>> {
        let record = self.call(|disk| disk.games.get(&id).cloned()).await;
        while self.disk.lock().held == Some(id) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        record
    }

    async fn heads(&self, _: Owner) -> Result<Vec<(Id, Vec<u8>)>> {
        unreachable!("the simulation lists nothing")
    }

    async fn ids(&self, _: Option<Id>, _: usize) -> Result<Vec<Id>> {
        unreachable!("the simulation lists nothing")
    }

    async fn current(&self, _: Id) -> Result<Option<Id>> {
        unreachable!("the simulation follows no channel")
    }

    async fn news(&self) -> News {
        let news = self.news.lock().await.recv().await.expect("the disk keeps every sender");
        self.delay().await;
        news
    }
}

//! One open sled database: opening, syncing and reading it.

use std::{
    fs::{self, File},
    io,
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
    thread,
    time::{Duration, Instant},
};

use tilefold_protocol::{Id, Owner};

use super::{
    fault::{Attempt, guarded},
    folder,
    keys::{self, Entry},
};
use crate::{
    Attachment, Listing, Parent, Prefixes, Record,
    backup::{Item, PAGE, name_after},
};

/// Live games are held by the service, and lists come from its index, so sled's cache (1 GiB by
/// default) can be small.
const CACHE_BYTES: u64 = 8 << 20;

/// A dropped sled keeps its lock until its threads have let go of it.
const LOCK_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Tree {
    pub(super) db: sled::Db,
    /// A second handle on sled's file, for real syncs.
    file: File,
    pub(super) commit: AtomicU64,
}

/// Waits until no sled has the database in `path` open, and says whether that came about.
pub fn is_released(path: &Path) -> bool {
    let (started, Ok(file)) = (Instant::now(), File::open(path.join("db"))) else { return true };
    while file.try_lock().is_err() {
        if started.elapsed() > LOCK_TIMEOUT {
            return false;
        }
        thread::sleep(Duration::from_millis(1));
    }
    // Closing would not unlock it while a process that is being started shares the handle.
    file.unlock().is_ok()
}

/// sled takes a snapshot that it did not finish for its newest, and then never opens again.
pub fn is_unfinished(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "generating")
}

impl Tree {
    /// Opens or creates the database in `path`. This changes its files.
    pub fn open(path: &Path) -> Attempt<Tree> {
        is_released(path);
        for file in folder::files(path)?.into_iter().filter(|file| is_unfinished(file)) {
            fs::remove_file(file)?;
        }
        // Without its flusher thread sled writes only within a commit, so a real sync follows
        // every write, and no segment is reused while its successor is still unsynced.
        let config =
            sled::Config::new().path(path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        guarded(|| {
            let db = config.open()?;
            let commit = db.get(keys::COMMIT)?.and_then(|bytes| bytes.first_chunk().copied());
            let file = File::options().write(true).open(path.join("db"))?;
            let tree = Tree { db, file, commit: commit.map_or(0, u64::from_le_bytes).into() };
            tree.flush()?;
            tree.sync()?;
            folder::sync(&path.join("conf"))?;
            folder::sync(path)?;
            Ok(tree)
        })
    }

    /// How many commits it has had.
    pub fn commit(&self) -> u64 {
        self.commit.load(Ordering::Relaxed)
    }

    /// Hands all writes to the system. On Linux that is all that sled's flush does.
    pub fn flush(&self) -> Attempt<()> {
        Ok(self.db.flush().map(drop)?)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// Reads every page, each of which sled checks against its checksum.
    pub fn read_all(&self) -> Attempt<()> {
        guarded(|| Ok(self.db.iter().try_for_each(|pair| pair.map(drop))?))
    }

    pub fn entry(&self, id: Id) -> Attempt<Option<Entry>> {
        Ok(self.db.get(keys::of(keys::HEADS, id))?.map(|bytes| Entry::decode(&bytes)))
    }

    pub(super) fn chunks_from(&self, id: Id, first: u32) -> sled::Iter {
        self.db.range(keys::chunk(id, first)..=keys::chunk(id, u32::MAX))
    }

    /// It may mix two versions if the game is written meanwhile.
    pub fn load(&self, id: Id) -> Attempt<Option<Record>> {
        let Some(Entry { version, owner, head }) = self.entry(id)? else { return Ok(None) };
        let chunks = self.chunks_from(id, 0).values().map(|chunk| Ok(chunk?.to_vec()));
        Ok(Some(Record { id, owner, version, head, chunks: chunks.collect::<Attempt<_>>()? }))
    }

    pub fn heads(&self, owner: Owner) -> Attempt<Vec<(Id, Vec<u8>)>> {
        let mut heads = Vec::new();
        for id in self.owned(owner)? {
            heads.extend(self.entry(id)?.map(|entry| (id, entry.head)));
        }
        Ok(heads)
    }

    pub fn owned(&self, owner: Owner) -> Attempt<Vec<Id>> {
        let (prefix, mut ids) = (keys::owned(owner, ""), Vec::new());
        for key in self.db.scan_prefix(&prefix).keys() {
            ids.extend(keys::id_at(&key?, prefix.len()));
        }
        Ok(ids)
    }

    pub fn listings(&self, owner: Owner, ids: &[Id], prefixes: Prefixes) -> Attempt<Vec<Listing>> {
        let mut listings = Vec::with_capacity(ids.len());
        for &id in ids {
            let Some(entry) = self.entry(id)?.filter(|entry| entry.owner == owner) else {
                continue;
            };
            let mut listing = Listing::new(id, entry.head);
            let prefix = keys::attachment(Parent::Game(id), &[]);
            for pair in self.db.scan_prefix(&prefix) {
                let (key, value) = pair?;
                listing.attach(&key[prefix.len()..], &value, prefixes);
            }
            listings.push(listing);
        }
        Ok(listings)
    }

    /// Up to `limit` of the ids that follow `letter` in keys, from the one after `after`.
    pub fn ids(&self, letter: u8, mut after: Option<Id>, limit: usize) -> Attempt<Vec<Id>> {
        let mut ids = Vec::new();
        while ids.len() < limit {
            let mut from = after.map_or(vec![letter], |id| keys::of(letter, id));
            // Raising the last byte passes every key that starts with this id.
            from.iter_mut().skip(1).last().into_iter().for_each(|byte| *byte += 1);
            let Some(key) = self.db.range(from..vec![letter + 1]).keys().next() else { break };
            after = keys::id_at(&key?, 1);
            let Some(id) = after else { break };
            ids.push(id);
        }
        Ok(ids)
    }

    pub fn current(&self, channel: Id) -> Attempt<Option<Id>> {
        Ok(self.db.get(keys::channel(channel))?.and_then(|id| keys::id_at(&id, 0)))
    }

    pub fn attachments(
        &self,
        parent: Parent,
        from: &[u8],
        limit: usize,
    ) -> Attempt<Vec<Attachment>> {
        let (prefix, mut found) = (keys::attachment(parent, &[]), Vec::new());
        for pair in self.db.range(keys::attachment(parent, from)..).take(limit) {
            let (key, value) = pair?;
            let Some(name) = key.strip_prefix(&prefix[..]) else { break };
            found.extend(Attachment::new(name, &*value));
        }
        Ok(found)
    }

    /// A backup's item for a game.
    pub fn game_item(&self, record: Record) -> Attempt<Item> {
        let current = self.current(record.owner.channel())? == Some(record.id);
        Ok(Item::Game { record, current })
    }

    /// A backup's items for a parent's attachments. A group always has one, which may be empty.
    pub fn attachment_items(&self, parent: Parent) -> Attempt<Vec<Item>> {
        let (mut items, mut from) = (Vec::new(), Some(Vec::new()));
        while let Some(first) = from {
            let page = self.attachments(parent, &first, PAGE)?;
            from = name_after(&page);
            if !page.is_empty() || matches!(parent, Parent::Group(_)) {
                items.push(Item::Attachments(parent, page));
            }
        }
        Ok(items)
    }
}

//! One open sled database: opening, syncing and reading it.

use std::{
    fs::{self, File},
    io,
    path::Path,
    sync::atomic::{AtomicU64, Ordering},
    thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tilefold_protocol::{Id, Owner};

use super::{
    fault::{Attempt, guarded},
    folder,
    keys::{self, RecordHeader, StoredHead},
};
use crate::{
    backup::Item,
    game::GameBytes,
    listing::{Listing, Prefixes},
    record::{Parent, RawRecord},
    store::{NameRange, PAGE, RecordCount},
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
    /// `None` until it has been counted once.
    pub(super) tally: Mutex<Option<u64>>,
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
            let stored = db.get(keys::COMMIT)?.unwrap_or_default();
            let mut numbers = stored.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
            let (commit, tally) = (numbers.next().unwrap_or(0).into(), numbers.next().into());
            let file = File::options().write(true).open(path.join("db"))?;
            let tree = Tree { db, file, commit, tally };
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

    pub fn head(&self, id: Id) -> Attempt<Option<StoredHead>> {
        Ok(self.db.get(keys::of(keys::HEADS, id))?.map(|bytes| StoredHead::decode(&bytes)))
    }

    pub(super) fn chunks_from(&self, id: Id, first: u32) -> sled::Iter {
        self.db.range(keys::chunk(id, first)..=keys::chunk(id, u32::MAX))
    }

    /// It may mix two versions if the game is written meanwhile.
    pub fn load(&self, id: Id) -> Attempt<Option<GameBytes>> {
        let Some(StoredHead { version, owner, head }) = self.head(id)? else { return Ok(None) };
        let chunks = self.chunks_from(id, 0).values().map(|chunk| Ok(chunk?.to_vec()));
        Ok(Some(GameBytes { id, owner, version, head, chunks: chunks.collect::<Attempt<_>>()? }))
    }

    pub fn owned(&self, owner: Owner) -> Attempt<Vec<Id>> {
        let (prefix, mut ids) = (keys::owned(owner, ""), Vec::new());
        for key in self.db.scan_prefix(&prefix).keys() {
            ids.extend(keys::id_at(&key?, prefix.len()));
        }
        Ok(ids)
    }

    pub fn listings(&self, ids: &[Id], prefixes: Prefixes) -> Attempt<Vec<Listing>> {
        let mut listings = Vec::with_capacity(ids.len());
        for &id in ids {
            let Some(StoredHead { owner, head, .. }) = self.head(id)? else { continue };
            let mut listing = Listing { id, owner, head, records: Vec::new(), record_bytes: 0 };
            for found in self.record_headers(Parent::Game(id)) {
                let (name, RecordHeader { length: Some(length), .. }) = found? else { continue };
                listing.record_bytes += (name.len() + length) as u64;
                if prefixes.iter().any(|prefix| name.starts_with(prefix)) {
                    listing.records.extend(self.record(Parent::Game(id), &name)?);
                }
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

    pub fn record_header(&self, parent: Parent, name: &str) -> Attempt<Option<RecordHeader>> {
        Ok(self.db.get(keys::record(parent, name))?.map(|bytes| RecordHeader::decode(&bytes).0))
    }

    /// The name and the header of each of a parent's records.
    pub fn record_headers(
        &self,
        parent: Parent,
    ) -> impl Iterator<Item = Attempt<(String, RecordHeader)>> {
        let prefix = keys::record(parent, "");
        self.db.scan_prefix(&prefix).map(move |pair| {
            let (key, bytes) = pair?;
            let name = String::from_utf8_lossy(&key[prefix.len()..]).into_owned();
            Ok((name, RecordHeader::decode(&bytes).0))
        })
    }

    /// A record as of one moment. One of several parts is read again if it is written meanwhile.
    pub fn record(&self, parent: Parent, name: &str) -> Attempt<Option<RawRecord>> {
        while let Some(bytes) = self.db.get(keys::record(parent, name))? {
            let (header, first_part) = RecordHeader::decode(&bytes);
            let mut value = first_part.to_vec();
            for number in 1..header.parts() {
                let Some(part) = self.db.get(keys::part(parent, name, number))? else { break };
                value.extend_from_slice(&part);
            }
            if header.parts() == 1 || self.record_header(parent, name)? == Some(header) {
                let (version, value) = (header.version, header.length.map(|_| value));
                return Ok(Some(RawRecord { parent, name: name.into(), version, value }));
            }
        }
        Ok(None)
    }

    pub fn records(&self, parent: Parent, names: &NameRange) -> Attempt<Vec<RawRecord>> {
        let (start, wanted) = (parent.key().len(), keys::record(parent, &names.prefix));
        let first = keys::record(parent, &format!("{}\0", names.after)).max(wanted.clone());
        let mut found = Vec::new();
        for key in self.db.range(first..).keys() {
            let key = key?;
            if !key.starts_with(&wanted) || found.len() == names.limit {
                break;
            }
            found.extend(self.record(parent, &String::from_utf8_lossy(&key[start..]))?);
        }
        Ok(found)
    }

    pub fn count_records(&self, parents: &[Parent]) -> Attempt<RecordCount> {
        let mut count = RecordCount::default();
        for found in parents.iter().flat_map(|&parent| self.record_headers(parent)) {
            count.add(found?.1.length.is_some());
        }
        Ok(count)
    }

    /// A backup's items for a parent's records.
    pub fn record_items(&self, parent: Parent) -> Attempt<Vec<Item>> {
        let (mut items, mut next) = (Vec::new(), Some(NameRange::first("", PAGE)));
        while let Some(names) = next {
            let page = self.records(parent, &names)?;
            next = names.next(&page);
            items.extend((!page.is_empty()).then_some(Item::Records(parent, page)));
        }
        Ok(items)
    }
}

//! sled's keys. Each starts with a letter that says what it holds:
//!
//! | Key | Value |
//! |---|---|
//! | `h` id | The version (8 bytes, little-endian), the owner (32 bytes) and the head |
//! | `l` id, chunk number (4 bytes, big-endian) | A chunk of the log |
//! | `o` owner, id | Nothing: it lists an owner's games |
//! | `c` channel | The id of the game that the channel follows |

use std::{
    fs::File,
    io,
    ops::Bound,
    thread,
    time::{Duration, Instant},
};

use tilefold_protocol::{Id, Owner};

use super::folder::{self, LockedFolder};
use crate::{Error, Record, Result, Write};

/// Live games are held by the service, so sled's cache (1 GiB by default) mostly serves lists.
const CACHE_BYTES: u64 = 32 << 20;

/// A dropped sled keeps its lock until its threads have let go of it.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);

pub struct Tree {
    db: sled::Db,
    /// A second handle on sled's file, for real syncs.
    file: File,
}

pub struct Entry {
    pub version: u64,
    owner: Owner,
    head: Vec<u8>,
}

impl From<sled::Error> for Error {
    fn from(error: sled::Error) -> Error {
        Error::Failed(error.to_string())
    }
}

fn key(letter: u8, id: Id) -> Vec<u8> {
    [&[letter], id.as_str().as_bytes()].concat()
}

fn chunk_key(id: Id, chunk: u32) -> Vec<u8> {
    [&key(b'l', id)[..], &chunk.to_be_bytes()].concat()
}

fn owner_key(owner: Owner, id: &str) -> Vec<u8> {
    [b"o", &owner.0[..], id.as_bytes()].concat()
}

fn parse_id(bytes: &[u8]) -> Option<Id> {
    str::from_utf8(bytes).ok()?.parse().ok()
}

impl Entry {
    fn encode(&self) -> Vec<u8> {
        [&self.version.to_le_bytes()[..], &self.owner.0, &self.head].concat()
    }

    /// Bytes that are too short give an empty head, which is reported as damage when it is read.
    fn decode(bytes: &[u8]) -> Entry {
        let (version, rest) = bytes.split_first_chunk().unwrap_or((&[1; 8], &[]));
        let (owner, head) = rest.split_first_chunk().unwrap_or((&[0; 32], &[]));
        Entry { version: u64::from_le_bytes(*version), owner: Owner(*owner), head: head.to_vec() }
    }
}

impl Tree {
    pub fn open(folder: &LockedFolder) -> Result<Tree> {
        let path = folder.path.join("games");
        // Without its flusher thread sled writes only within a commit, so a real sync follows
        // every write, and no segment is reused while its successor is still unsynced.
        let config =
            sled::Config::new().path(&path).cache_capacity(CACHE_BYTES).flush_every_ms(None);
        let started = Instant::now();
        let db = loop {
            match config.open() {
                Err(sled::Error::Io(error))
                    if error.to_string().contains("could not acquire lock")
                        && started.elapsed() < LOCK_PATIENCE =>
                {
                    thread::sleep(Duration::from_millis(10));
                }
                opened => break opened?,
            }
        };
        let tree = Tree { db, file: File::options().write(true).open(path.join("db"))? };
        tree.flush()?;
        tree.sync()?;
        for entry in [&path.join("conf"), &path, &folder.path, &folder.path.join("..")] {
            match folder::sync(entry) {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
                synced => synced?,
            }
        }
        Ok(tree)
    }

    /// Hands all writes to the system. On Linux that is all that sled's flush does.
    pub fn flush(&self) -> Result<()> {
        Ok(self.db.flush().map(drop)?)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    pub fn entry(&self, id: Id) -> Result<Option<Entry>> {
        Ok(self.db.get(key(b'h', id))?.map(|bytes| Entry::decode(&bytes)))
    }

    fn chunks_from(&self, id: Id, first: u32) -> sled::Iter {
        self.db.range(chunk_key(id, first)..=chunk_key(id, u32::MAX))
    }

    pub fn apply(&self, writes: Vec<Write>) -> Result<Vec<bool>> {
        let mut batch = sled::Batch::default();
        let applied: Result<_> = writes.into_iter().map(|w| self.stage(w, &mut batch)).collect();
        let applied = applied?;
        self.db.apply_batch(batch)?;
        Ok(applied)
    }

    fn stage(&self, Write { id, after, contents }: Write, batch: &mut sled::Batch) -> Result<bool> {
        let old = self.entry(id)?;
        if contents.is_some() && old.as_ref().map_or(0, |old| old.version) != after {
            return Ok(false);
        }
        for key in self.chunks_from(id, contents.as_ref().map_or(0, |c| c.chunk_count)).keys() {
            batch.remove(key?);
        }
        let (old_owner, owner) = (old.map(|old| old.owner), contents.as_ref().map(|c| c.owner));
        if old_owner != owner {
            old_owner.inspect(|&owner| batch.remove(owner_key(owner, id.as_str())));
            owner.inspect(|&owner| batch.insert(owner_key(owner, id.as_str()), &[]));
        }
        let Some(contents) = contents else {
            batch.remove(key(b'h', id));
            return Ok(true);
        };
        let entry = Entry { version: after + 1, owner: contents.owner, head: contents.head };
        batch.insert(key(b'h', id), entry.encode());
        for (number, chunk) in contents.chunks {
            batch.insert(chunk_key(id, number), chunk);
        }
        if contents.current {
            batch.insert(key(b'c', contents.owner.channel()), id.as_str());
        }
        Ok(true)
    }

    pub fn fence(&self, id: Id) -> Result<()> {
        if let Some(entry) = self.entry(id)? {
            self.db
                .insert(key(b'h', id), Entry { version: entry.version + 1, ..entry }.encode())?;
        }
        Ok(())
    }

    pub fn load(&self, id: Id) -> Result<Option<Record>> {
        let Some(Entry { version, owner, head }) = self.entry(id)? else { return Ok(None) };
        let chunks = self.chunks_from(id, 0).values().map(|chunk| Ok(chunk?.to_vec()));
        Ok(Some(Record { id, owner, version, head, chunks: chunks.collect::<Result<_>>()? }))
    }

    pub fn heads(&self, owner: Owner) -> Result<Vec<(Id, Vec<u8>)>> {
        let prefix = owner_key(owner, "");
        let mut heads = Vec::new();
        for key in self.db.scan_prefix(&prefix).keys() {
            if let Some(id) = parse_id(&key?[prefix.len()..]) {
                heads.extend(self.entry(id)?.map(|entry| (id, entry.head)));
            }
        }
        Ok(heads)
    }

    pub fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        let from = Bound::Excluded(after.map_or(vec![b'h'], |id| key(b'h', id)));
        let keys = self.db.range((from, Bound::Excluded(vec![b'h' + 1]))).keys();
        let ids = keys.filter_map(|key| key.map(|key| parse_id(&key[1..])).transpose());
        Ok(ids.take(limit).collect::<Result<_, _>>()?)
    }

    pub fn current(&self, channel: Id) -> Result<Option<Id>> {
        Ok(self.db.get(key(b'c', channel))?.and_then(|id| parse_id(&id)))
    }
}

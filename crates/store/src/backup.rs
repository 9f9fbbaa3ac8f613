//! A whole library as one stream: the magic number, the format version, and then entries, each
//! behind its length. Numbers are 32 bits, little-endian. It is the same for every store.

use std::{
    io::{self, Read},
    sync::Arc,
};

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use serde::{Deserialize, Serialize};
use tilefold_protocol::{Id, Key, Owner};

use crate::{Error, FORMAT, Record, Result, Store, Write, seal, unseal};

const MAGIC: &[u8; 9] = b"\x89TFBACKUP";

/// More than the longest game takes.
const MAX_ENTRY_BYTES: u32 = 64 << 20;

/// How many games are listed or written at a time.
const BATCH: usize = 256;

/// Enough to keep every core busy, and few enough that the longest games fit in memory.
const READS_AT_ONCE: usize = 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    /// The local key, before any game. A server never sends it; the command adds it.
    Key(Key),
    /// A game's bytes as they are, damaged or not, and whether its owner's channel follows it.
    Game { record: Record, current: bool },
    /// Without this, the backup was cut off.
    End,
}

pub fn header() -> Vec<u8> {
    [&MAGIC[..], &FORMAT.to_le_bytes()].concat()
}

impl Entry {
    pub fn encode(&self) -> Vec<u8> {
        let sealed = seal(self);
        [&(sealed.len() as u32).to_le_bytes()[..], &sealed].concat()
    }
}

/// A backup of a store that may be in use, without a key. Each game is whole as of some moment.
pub fn stream(store: Arc<dyn Store>) -> impl Stream<Item = Result<Vec<u8>>> {
    let lister = store.clone();
    let pages = stream::try_unfold(None, move |last| {
        let store = lister.clone();
        async move {
            let ids = store.ids(last, BATCH).await?;
            let last = ids.last().copied();
            Result::<_>::Ok(last.map(|_| (stream::iter(ids).map(Result::<Id>::Ok), last)))
        }
    });
    let read = move |id| {
        let store = store.clone();
        async move {
            let Some(record) = store.load(id).await? else { return Ok(Vec::new()) };
            let current = store.current(record.owner.channel()).await? == Some(id);
            Ok(Entry::Game { record, current }.encode())
        }
    };
    let games = pages.try_flatten().map_ok(read).try_buffered(READS_AT_ONCE);
    stream::iter([Ok(header())]).chain(games).chain(stream::iter([Ok(Entry::End.encode())]))
}

#[derive(Debug, thiserror::Error)]
pub enum BadBackup {
    #[error("this is not a Tilefold backup")]
    NotABackup,
    #[error("the backup was made by a newer Tilefold: upgrade to restore it")]
    Newer,
    #[error("the backup is cut off")]
    CutOff,
    #[error("the backup is damaged")]
    Damaged,
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for BadBackup {
    fn from(error: io::Error) -> BadBackup {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => BadBackup::CutOff,
            _ => BadBackup::Io(error),
        }
    }
}

pub struct Reader<R>(R);

impl<R: Read> Reader<R> {
    pub fn new(mut file: R) -> Result<Reader<R>, BadBackup> {
        let mut magic = [0; MAGIC.len()];
        if file.read_exact(&mut magic).is_err() || magic != *MAGIC {
            return Err(BadBackup::NotABackup);
        }
        let mut reader = Reader(file);
        if reader.number()? == FORMAT { Ok(reader) } else { Err(BadBackup::Newer) }
    }

    /// The next entry; `None` at [`Entry::End`].
    pub fn entry(&mut self) -> Result<Option<Entry>, BadBackup> {
        let length = self.number()?;
        if length > MAX_ENTRY_BYTES {
            return Err(BadBackup::Damaged);
        }
        let mut sealed = vec![0; length as usize];
        self.0.read_exact(&mut sealed)?;
        let entry = unseal(&sealed).ok_or(BadBackup::Damaged)?;
        Ok(Some(entry).filter(|entry| *entry != Entry::End))
    }

    fn number(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.0.read_exact(&mut bytes)?;
        Ok(u32::from_le_bytes(bytes))
    }
}

/// Puts games into a store. One that is there already stays as it is, unless it is damaged or the
/// backup has played further.
pub struct Restorer<'a> {
    store: &'a dyn Store,
    batch: Vec<Write>,
    pub restored: usize,
    pub kept: usize,
}

impl<'a> Restorer<'a> {
    pub fn new(store: &'a dyn Store) -> Restorer<'a> {
        Restorer { store, batch: Vec::new(), restored: 0, kept: 0 }
    }

    pub async fn add(&mut self, record: Record, current: bool) -> Result<()> {
        let progress = |record: &Record| record.decode().ok().map(|game| game.head.n);
        let after = match self.store.load(record.id).await? {
            Some(there) if progress(&there) >= progress(&record) => {
                self.kept += 1;
                return Ok(());
            }
            there => there.map_or(0, |there| there.version),
        };
        self.batch.retain(|write| write.id != record.id);
        self.batch.push(record.into_write(after, current));
        if self.batch.len() >= BATCH { self.flush().await } else { Ok(()) }
    }

    pub async fn flush(&mut self) -> Result<()> {
        for applied in self.store.commit(std::mem::take(&mut self.batch)).await? {
            *(if applied { &mut self.restored } else { &mut self.kept }) += 1;
        }
        Ok(())
    }
}

/// Gives all of one owner's games to another.
pub async fn hand_over(store: &dyn Store, from: Owner, to: Owner) -> Result<()> {
    for batch in store.heads(from).await?.chunks(BATCH) {
        let mut writes = Vec::new();
        for (id, _) in batch {
            if let Some(record) = store.load(*id).await? {
                let after = record.version;
                writes.push(Record { owner: to, ..record }.into_write(after, false));
            }
        }
        if store.commit(writes).await?.contains(&false) {
            return Err(Error::Failed("a game changed while it was given to its new key".into()));
        }
    }
    Ok(())
}

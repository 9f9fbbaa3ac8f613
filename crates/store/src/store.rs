//! What every database offers, and reading typed records through it.

use async_trait::async_trait;
use futures_util::{Stream, TryStreamExt, stream};
use tilefold_protocol::{Id, Owner};

use crate::{
    cluster::Cluster,
    error::Result,
    game::GameBytes,
    listing::{Listing, Prefixes},
    record::{Parent, Place, RawRecord, Record, Versioned},
    touches::Touched,
    update::Update,
};

/// How many ids or records are read at a time.
pub const PAGE: usize = 256;

/// Up to `limit` of the names that start with `prefix` and come after `after`, in the order of
/// their bytes.
#[derive(Debug, Clone)]
pub struct NameRange {
    pub prefix: String,
    pub after: String,
    pub limit: usize,
}

impl NameRange {
    pub fn first(prefix: &str, limit: usize) -> NameRange {
        NameRange { prefix: prefix.into(), after: String::new(), limit }
    }

    /// The range that follows this one, unless `page` was the last.
    pub fn next(self, page: &[RawRecord]) -> Option<NameRange> {
        let last = page.get(self.limit - 1)?;
        Some(NameRange { after: last.name.clone(), ..self })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RecordCount {
    pub present: u64,
    pub removed: u64,
}

impl RecordCount {
    pub fn add(&mut self, is_present: bool) {
        *if is_present { &mut self.present } else { &mut self.removed } += 1;
    }
}

/// A database of games and records. Each has a *version*, which every write raises. A write can
/// name the version that it follows, so of two servers that write the same thing, only one succeeds.
#[async_trait]
pub trait Store: Send + Sync + 'static {
    /// Applies the updates atomically, returns once they are on disk, and tells for each whether it
    /// was accepted. They must fit one [`CommitPlan`](crate::CommitPlan). After an error, they may
    /// or may not have been applied.
    async fn commit(&self, updates: Vec<Update>) -> Result<Vec<bool>>;

    /// Raises a game's version and nothing else, which stops whoever is writing the game.
    async fn fence(&self, id: Id) -> Result<()>;

    async fn version(&self, id: Id) -> Result<Option<u64>>;

    /// A game's owner and encoded [`Head`](crate::Head). No log is read.
    async fn head(&self, id: Id) -> Result<Option<(Owner, Vec<u8>)>>;

    async fn load(&self, id: Id) -> Result<Option<GameBytes>>;

    /// Up to `limit` ids of games in order, from the one that follows `after`.
    async fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>>;

    /// Like [`Store::ids`], for the groups that have records.
    async fn groups(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>>;

    /// The ids of an owner's games.
    async fn owned(&self, owner: Owner) -> Result<Vec<Id>>;

    /// Those of the games that exist, in the order of `ids`.
    async fn listings(&self, ids: Vec<Id>, prefixes: Prefixes) -> Result<Vec<Listing>>;

    /// Some of a parent's records, removed ones included.
    async fn records(&self, parent: Parent, names: NameRange) -> Result<Vec<RawRecord>>;

    async fn count_records(&self, parents: Vec<Parent>) -> Result<RecordCount>;

    /// The games that any server has changed, or changed records of, since an earlier call gave
    /// `cursor`. Every commit that has returned is covered.
    async fn touched_since(&self, cursor: Option<u64>) -> Touched;

    /// The way to the other servers, if the database can have several.
    fn cluster(&self) -> Option<Cluster>;
}

impl dyn Store {
    /// Whether one update was accepted.
    pub async fn apply(&self, update: Update) -> Result<bool> {
        Ok(self.commit(vec![update]).await?[0])
    }

    pub async fn raw_record(&self, parent: Parent, name: &str) -> Result<Option<RawRecord>> {
        let first = self.records(parent, NameRange::first(name, 1)).await?.pop();
        Ok(first.filter(|record| record.name == name))
    }

    /// A parent's records whose names start with `prefix`, a page at a time.
    pub fn pages(
        &self,
        parent: Parent,
        prefix: &str,
    ) -> impl Stream<Item = Result<Vec<RawRecord>>> + use<'_> {
        stream::try_unfold(Some(NameRange::first(prefix, PAGE)), move |names| async move {
            let Some(names) = names else { return Ok(None) };
            let page = self.records(parent, names.clone()).await?;
            let next = names.next(&page);
            Ok(Some((page, next)))
        })
    }

    pub async fn raw_records(&self, parent: Parent, prefix: &str) -> Result<Vec<RawRecord>> {
        self.pages(parent, prefix).try_concat().await
    }

    pub async fn read<T: Record>(&self, place: Place<T>) -> Result<Versioned<T>> {
        match self.raw_record(place.parent, &place.name).await? {
            Some(record) => record.decode(),
            None => Ok(place.empty()),
        }
    }

    /// The records whose keys start with the key of `start`, in order, removed ones included.
    pub async fn read_all<T: Record>(&self, start: Place<T>) -> Result<Vec<Versioned<T>>> {
        self.raw_records(start.parent, &start.name).await?.iter().map(RawRecord::decode).collect()
    }
}

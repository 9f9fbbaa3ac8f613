//! Records: whatever is stored beside a game's moves, such as a title, a note or a race's row.
//!
//! A record has a type, a place and a version. A store keeps it as a [`RawRecord`], so a new type of
//! record needs no new format.

use std::{fmt::Display, marker::PhantomData};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tilefold_protocol::Id;

use crate::{
    codec::{checked, unseal},
    error::{Error, Result},
};

/// A type of record. Its fields, in their order, are the stored format.
pub trait Record: Serialize + DeserializeOwned {
    /// The start of the name of every record of this type.
    const PREFIX: &str;
}

/// What a record belongs to. The order of the variants is the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Parent {
    /// Its records can be written only while the game exists, and are deleted with the game.
    Game(Id),
    /// Anything else that has an id, such as a player or a race.
    Group(Id),
    /// Records that soon expire. No backup has them, so their removal need not be remembered.
    Temporary,
}

impl Parent {
    /// How a database names the parent: a letter, and the id if there is one.
    pub fn key(self) -> String {
        match self {
            Parent::Game(id) => format!("A{id}"),
            Parent::Group(id) => format!("G{id}"),
            Parent::Temporary => "T".into(),
        }
    }
}

/// A record as bytes. The order of the fields is the format.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct RawRecord {
    pub parent: Parent,
    pub name: String,
    /// The time of the last write in milliseconds since 1970, or the version before it plus one if
    /// that is more. So a version always rises, and the newer of two copies has the higher one.
    pub version: u64,
    /// `None` if the record was removed. That is kept, so that no backup brings the record back.
    pub value: Option<Vec<u8>>,
}

impl RawRecord {
    pub fn is<T: Record>(&self) -> bool {
        self.name.starts_with(T::PREFIX)
    }

    pub fn decode<T: Record>(&self) -> Result<Versioned<T>> {
        let decode = |bytes| unseal(bytes).ok_or_else(|| self.damage());
        let value = self.value.as_deref().map(decode).transpose()?;
        let place = Place { parent: self.parent, name: self.name.clone(), record: PhantomData };
        Ok(Versioned { place, version: self.version, value })
    }

    /// Compares the value with its checksum, whatever its type.
    pub fn check(&self) -> Result<()> {
        let is_sound = self.value.as_deref().is_none_or(|bytes| checked(bytes).is_some());
        if is_sound { Ok(()) } else { Err(self.damage()) }
    }

    /// Whether this copy of a record is to be kept in place of another: it is sound, and the other
    /// is older or damaged.
    pub fn supersedes(&self, other: &RawRecord) -> bool {
        self.check().is_ok() && (self.version > other.version || other.check().is_err())
    }

    /// The size of the name and the value. A removal counts as nothing.
    pub fn bytes(&self) -> u64 {
        self.value.as_ref().map_or(0, |value| (self.name.len() + value.len()) as u64)
    }

    fn damage(&self) -> Error {
        match self.parent {
            Parent::Game(id) => Error::Damaged(id, format!("its {:?} cannot be read", self.name)),
            _ => Error::DamagedRecord(self.name.clone()),
        }
    }
}

/// A number that changes whenever any record of a parent does, from all of that parent's records.
pub fn revision(records: &[RawRecord]) -> u64 {
    records.iter().map(|record| record.version).sum()
}

/// Where a record of type `T` is kept.
#[derive(Debug, Clone)]
pub struct Place<T> {
    pub parent: Parent,
    pub name: String,
    record: PhantomData<fn() -> T>,
}

impl<T: Record> Place<T> {
    /// For a type of which a parent has only one record.
    pub fn only(parent: Parent) -> Place<T> {
        Place::new(parent, "")
    }

    /// `key` tells the record from the parent's others of its type, and gives their order. It is ASCII.
    pub fn new(parent: Parent, key: impl Display) -> Place<T> {
        Place { parent, name: format!("{}{key}", T::PREFIX), record: PhantomData }
    }

    /// The place, as it is before any write.
    pub fn empty(self) -> Versioned<T> {
        Versioned { place: self, version: 0, value: None }
    }
}

/// What a place held when it was read.
#[derive(Debug, Clone)]
pub struct Versioned<T> {
    pub place: Place<T>,
    /// 0 if nothing was ever written there.
    pub version: u64,
    pub value: Option<T>,
}

impl<T: Record> Versioned<T> {
    /// What tells the record from the parent's others of its type.
    pub fn key(&self) -> &str {
        &self.place.name[T::PREFIX.len()..]
    }
}

//! Every game as one stream: the magic number, the format version, and then items, each behind its
//! length. Numbers are 32 bits, little-endian. It is the same for every store.

mod restore;
mod write;

use std::io::{self, Read};

pub use restore::{Restorer, hand_over};
use serde::{Deserialize, Serialize};
use tilefold_protocol::{Id, Key};
pub use write::stream;

pub use crate::sled_store::full_backup_for;
pub(crate) use write::{PAGE, name_after};

use crate::{Attachment, FORMAT, Parent, Record, seal, unseal};

const MAGIC: &[u8; 9] = b"\x89TFBACKUP";

/// More than the longest game takes.
const MAX_ITEM_BYTES: u32 = 64 << 20;

/// A variant's place in this list is the format. Version 1 has the first three.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Item {
    /// The local key, before any game. A server never sends it; the command adds it.
    Key(Key),
    /// A game's bytes as they are, damaged or not, and whether its owner's channel follows it.
    Game { record: Record, current: bool },
    /// Without this, the backup was cut off.
    End,
    /// Some of a parent's attachments. A game's come right behind it.
    Attachments(Parent, Vec<Attachment>),
    /// In an automatic backup of changes: the full backup has this game, but it has been deleted.
    Deleted(Id),
}

/// The kinds of [`Item`] that version 1 has.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Entry {
    Key(Key),
    Game { record: Record, current: bool },
    End,
}

pub fn header() -> Vec<u8> {
    [&MAGIC[..], &FORMAT.to_le_bytes()].concat()
}

fn framed(value: &impl Serialize) -> Vec<u8> {
    let sealed = seal(value);
    [&(sealed.len() as u32).to_le_bytes()[..], &sealed].concat()
}

impl Item {
    pub fn encode(&self) -> Vec<u8> {
        framed(self)
    }
}

impl Entry {
    pub fn encode(&self) -> Vec<u8> {
        framed(self)
    }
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
        match reader.number()? {
            0 => Err(BadBackup::Damaged),
            1..=FORMAT => Ok(reader),
            _ => Err(BadBackup::Newer),
        }
    }

    /// The next item; `None` at [`Item::End`].
    pub fn item(&mut self) -> Result<Option<Item>, BadBackup> {
        let length = self.number()?;
        if length > MAX_ITEM_BYTES {
            return Err(BadBackup::Damaged);
        }
        let mut sealed = vec![0; length as usize];
        self.0.read_exact(&mut sealed)?;
        let item = unseal(&sealed).ok_or(BadBackup::Damaged)?;
        Ok(Some(item).filter(|item| *item != Item::End))
    }

    /// The next key or game; `None` at the end.
    pub fn entry(&mut self) -> Result<Option<Entry>, BadBackup> {
        while let Some(item) = self.item()? {
            match item {
                Item::Key(key) => return Ok(Some(Entry::Key(key))),
                Item::Game { record, current } => return Ok(Some(Entry::Game { record, current })),
                _ => {}
            }
        }
        Ok(None)
    }

    fn number(&mut self) -> io::Result<u32> {
        let mut bytes = [0; 4];
        self.0.read_exact(&mut bytes)?;
        Ok(u32::from_le_bytes(bytes))
    }
}

//! A backup's bytes: the magic number, the format version, and then items, each behind its length.
//! Numbers are 32 bits, little-endian.

use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use tilefold_protocol::{Id, Key};

use crate::{
    codec::{FORMAT, seal, unseal},
    game::GameBytes,
    record::{Parent, RawRecord},
    version2::{self, Attachment},
};

const MAGIC: &[u8; 9] = b"\x89TFBACKUP";

/// More than the longest game takes.
const MAX_ITEM_BYTES: u32 = 64 << 20;

/// The order of the variants is the format.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Item {
    /// The local key, before any game. A server never sends it; the command adds it.
    Key(Key),
    /// In an automatic backup, before any game: the database that the backup is from.
    Database(Id),
    /// A game's bytes as they are, damaged or not. Its records come right behind it.
    Game(GameBytes),
    /// A page of a parent's records. The pages in one file have all the records of that parent.
    Records(Parent, Vec<RawRecord>),
    /// One record, which says nothing of its parent's other records.
    Record(RawRecord),
    /// In an automatic backup of changes: the full backup has this game, but it has been deleted.
    Deleted(Id),
    /// A backup that lacks this was cut off.
    End,
}

/// An item of formats 1 and 2.
#[derive(Deserialize)]
enum OldItem {
    Key(Key),
    Game { game: GameBytes, is_current: bool },
    End,
    Attachments(Parent, Vec<Attachment>),
    Deleted(Id),
}

impl OldItem {
    /// The items that take its place, the last first.
    fn upgrade(self) -> Vec<Item> {
        match self {
            OldItem::Key(key) => vec![Item::Key(key)],
            OldItem::Game { game, is_current } => {
                let current = version2::current_game(game.owner.channel(), game.id);
                let current = is_current.then_some(Item::Record(current));
                [Item::Game(game)].into_iter().chain(current).collect()
            }
            OldItem::End => vec![Item::End],
            OldItem::Attachments(parent, attachments) => {
                let mut records = version2::records(parent, attachments);
                records.retain(|record| record.parent != Parent::Temporary);
                vec![Item::Records(parent, records)]
            }
            OldItem::Deleted(id) => vec![Item::Deleted(id)],
        }
    }
}

pub fn header() -> Vec<u8> {
    [&MAGIC[..], &FORMAT.to_le_bytes()].concat()
}

impl Item {
    pub fn encode(&self) -> Vec<u8> {
        let sealed = seal(self);
        [&(sealed.len() as u32).to_le_bytes()[..], &sealed].concat()
    }

    /// The game or group of which this item's file has everything.
    pub fn parent(&self) -> Option<Parent> {
        match self {
            Item::Game(GameBytes { id, .. }) | Item::Deleted(id) => Some(Parent::Game(*id)),
            Item::Records(parent, _) => Some(*parent),
            Item::Key(_) | Item::Database(_) | Item::Record(_) | Item::End => None,
        }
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

/// Reads a backup of any format, as items of the present format.
pub struct Reader<R> {
    file: R,
    format: u32,
    /// Items that have been read and not given out, the last first.
    ahead: Vec<Item>,
}

impl<R: Read> Reader<R> {
    pub fn new(mut file: R) -> Result<Reader<R>, BadBackup> {
        let mut magic = [0; MAGIC.len()];
        if file.read_exact(&mut magic).is_err() || magic != *MAGIC {
            return Err(BadBackup::NotABackup);
        }
        match number(&mut file)? {
            0 => Err(BadBackup::Damaged),
            format @ 1..=FORMAT => Ok(Reader { file, format, ahead: Vec::new() }),
            _ => Err(BadBackup::Newer),
        }
    }

    /// The next item; `None` at [`Item::End`].
    pub fn item(&mut self) -> Result<Option<Item>, BadBackup> {
        if self.ahead.is_empty() {
            let length = number(&mut self.file)?;
            if length > MAX_ITEM_BYTES {
                return Err(BadBackup::Damaged);
            }
            let mut sealed = vec![0; length as usize];
            self.file.read_exact(&mut sealed)?;
            let items = match self.format {
                FORMAT => unseal(&sealed).map(|item| vec![item]),
                _ => unseal(&sealed).map(OldItem::upgrade),
            };
            self.ahead = items.ok_or(BadBackup::Damaged)?;
        }
        Ok(self.ahead.pop().filter(|item| *item != Item::End))
    }
}

fn number(file: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; 4];
    file.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}

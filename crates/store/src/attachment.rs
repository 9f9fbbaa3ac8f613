//! Small records beside games: a title, a note, a row of standings, an entry of an index.
//! A store keeps them as bytes, so a new kind needs no new format.

use serde::{Deserialize, Serialize};
use tilefold_protocol::Id;

use crate::{Error, Result, Write};

/// What an attachment belongs to. The order of the variants is the format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Parent {
    /// Its attachments are deleted with it, and follow it through a backup.
    Game(Id),
    /// Anything else that has an id, such as a player.
    Group(Id),
}

/// A value under a name. A parent's attachments are listed in the order of their names' bytes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "(Vec<u8>, Vec<u8>)")]
pub struct Attachment {
    name: Vec<u8>,
    value: Vec<u8>,
}

impl Attachment {
    pub const MAX_NAME_BYTES: usize = 128;

    /// sled never syncs a page of larger values. Keep more than this in numbered parts.
    pub const MAX_VALUE_BYTES: usize = 4096;

    pub fn new(name: impl Into<Vec<u8>>, value: impl Into<Vec<u8>>) -> Result<Attachment> {
        let (name, value) = (name.into(), value.into());
        if !(1..=Self::MAX_NAME_BYTES).contains(&name.len()) || value.len() > Self::MAX_VALUE_BYTES
        {
            return Err(Error::Failed(format!(
                "an attachment has a name of 1 to {} bytes and a value of up to {}",
                Self::MAX_NAME_BYTES,
                Self::MAX_VALUE_BYTES
            )));
        }
        Ok(Attachment { name, value })
    }

    pub fn name(&self) -> &[u8] {
        &self.name
    }

    pub fn value(&self) -> &[u8] {
        &self.value
    }
}

impl TryFrom<(Vec<u8>, Vec<u8>)> for Attachment {
    type Error = Error;

    fn try_from((name, value): (Vec<u8>, Vec<u8>)) -> Result<Attachment> {
        Attachment::new(name, value)
    }
}

#[derive(Debug, Clone)]
pub enum Edit {
    Put(Parent, Attachment),
    Remove(Parent, Vec<u8>),
}

impl Edit {
    /// The parent and the name.
    pub fn target(&self) -> (Parent, &[u8]) {
        match self {
            Edit::Put(parent, attachment) => (*parent, attachment.name()),
            Edit::Remove(parent, name) => (*parent, name),
        }
    }
}

/// A game's write, and the edits that stand or fall with it. Edits alone are always applied.
/// Of two edits to one attachment in a commit, the later wins.
#[derive(Debug, Clone, Default)]
pub struct Update {
    pub write: Option<Write>,
    pub edits: Vec<Edit>,
}

impl From<Write> for Update {
    fn from(write: Write) -> Update {
        Update { write: Some(write), edits: Vec::new() }
    }
}

impl From<Vec<Edit>> for Update {
    fn from(edits: Vec<Edit>) -> Update {
        Update { write: None, edits }
    }
}

impl Update {
    /// About how much it sends to the store.
    pub fn bytes(&self) -> usize {
        let contents = self.write.iter().flat_map(|write| &write.contents);
        let game = contents.map(|new| {
            new.head.len() + new.chunks.iter().map(|(_, chunk)| chunk.len()).sum::<usize>()
        });
        let edits = self.edits.iter().map(|edit| match edit {
            Edit::Put(_, attachment) => attachment.name.len() + attachment.value.len(),
            Edit::Remove(_, name) => name.len(),
        });
        game.chain(edits).sum()
    }
}

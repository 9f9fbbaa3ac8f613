//! What the library shows of a game beside its head. Each is a record of the game, and their names
//! start alike, so that one read gives them all.

use serde::{Deserialize, Serialize};
use tilefold_live::Result;
use tilefold_protocol::{Code, ForkedFrom, Id, MAX_TITLE_CHARS, Reason};
use tilefold_store::{Parent, Place, RawRecord, Record, Store, Update};

pub const PREFIX: &str = "label ";

#[derive(Serialize, Deserialize)]
pub struct Title(pub String);

impl Record for Title {
    const PREFIX: &str = "label title";
}

/// It is there while others may read the title and the notes.
#[derive(Serialize, Deserialize)]
pub struct SharesNotes;

impl Record for SharesNotes {
    const PREFIX: &str = "label shared";
}

#[derive(Serialize, Deserialize)]
pub struct ForkOf(pub ForkedFrom);

impl Record for ForkOf {
    const PREFIX: &str = "label parent";
}

/// When the game was imported last, in milliseconds since 1970.
#[derive(Serialize, Deserialize)]
pub struct AddedAt(pub i64);

impl Record for AddedAt {
    const PREFIX: &str = "label added";
}

/// What stands in for the date of a game whose file had none. A later file may bring the real one.
#[derive(Serialize, Deserialize)]
pub struct Undated(pub i64);

impl Record for Undated {
    const PREFIX: &str = "label undated";
}

/// The result of the last analysis.
#[derive(Clone, Serialize, Deserialize)]
pub struct Accuracy {
    pub moves: usize,
    pub accuracy: f64,
}

impl Record for Accuracy {
    const PREFIX: &str = "label accuracy";
}

#[derive(Clone, Default)]
pub struct Labels {
    pub title: String,
    pub shares_notes: bool,
    pub parent: Option<ForkedFrom>,
    pub added_at: Option<i64>,
    pub accuracy: Option<Accuracy>,
}

/// The value of the one record of this type among a game's.
pub fn find<T: Record>(records: &[RawRecord]) -> Result<Option<T>> {
    let found = records.iter().find(|record| record.name == T::PREFIX);
    Ok(found.map(RawRecord::decode).transpose()?.and_then(|found| found.value))
}

impl Labels {
    pub async fn read(store: &dyn Store, id: Id) -> Result<Labels> {
        Labels::among(&store.raw_records(Parent::Game(id), PREFIX).await?)
    }

    pub fn among(records: &[RawRecord]) -> Result<Labels> {
        Ok(Labels {
            title: find(records)?.map(|Title(title)| title).unwrap_or_default(),
            shares_notes: find::<SharesNotes>(records)?.is_some(),
            parent: find(records)?.map(|ForkOf(parent)| parent),
            added_at: find(records)?.map(|AddedAt(at)| at),
            accuracy: find(records)?,
        })
    }
}

/// Sets a label of a game, or removes it.
pub fn set<T: Record>(update: &mut Update, id: Id, label: Option<T>) {
    update.set(&Place::only(Parent::Game(id)), label.as_ref());
}

/// A title without the spaces around it; `None` if it is empty.
pub fn checked_title(title: &str) -> Result<Option<Title>> {
    let (title, limit) = (title.trim(), MAX_TITLE_CHARS);
    if title.chars().count() > limit {
        let why = format!("the title is over the limit of {limit} characters");
        return Err(Code::BadRequest.because(why).with(Reason::TitleTooLong { limit }));
    }
    Ok((!title.is_empty()).then(|| Title(title.into())))
}

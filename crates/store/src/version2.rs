//! Migrating from formats 1 and 2, for folders, databases and backups alike.
//!
//! Format 2 had *attachments* in place of records: values of up to 4 KiB with no version. Both
//! formats kept the game that a channel follows apart from everything else.

use std::collections::BTreeMap;

use tilefold_protocol::Id;

use crate::{
    codec::{checked, seal, unseal},
    game::GameBytes,
    record::{Parent, RawRecord},
};

/// A name and a value.
pub type Attachment = (Vec<u8>, Vec<u8>);

/// Lower than that of any record that has been written since.
const VERSION: u64 = 1;

fn record(parent: Parent, name: impl Into<String>, value: Vec<u8>) -> RawRecord {
    RawRecord { parent, name: name.into(), version: VERSION, value: Some(value) }
}

/// The record that says which game a channel follows.
pub fn current_game(channel: Id, game: Id) -> RawRecord {
    record(Parent::Group(channel), "current", seal(&game))
}

/// The records that take the place of a parent's attachments.
pub fn records(parent: Parent, attachments: Vec<Attachment>) -> Vec<RawRecord> {
    if parent == Parent::Group(Id::of(b"deleted games")) {
        return deleted_games(&attachments);
    }
    let (analysis, others): (Vec<_>, Vec<_>) =
        attachments.into_iter().partition(|(name, _)| name.starts_with(b"analysis"));
    let upgrade = |(name, value): Attachment| {
        let name = String::from_utf8_lossy(&name);
        // Drills, puzzles and links were text with no checksum.
        let is_text = checked(&value).is_none() && str::from_utf8(&value).is_ok();
        // A name that is only an id is that of cached splits, which are worked out again.
        let is_cache = name.parse::<Id>().is_ok();
        (!is_cache).then(|| record(parent, name, if is_text { seal(&value) } else { value }))
    };
    let analysis = joined_analysis(&analysis).map(|value| record(parent, "analysis", value));
    analysis.into_iter().chain(others.into_iter().filter_map(upgrade)).collect()
}

/// An analysis was a label and then numbered parts. It is a cache, so one that lacks a part is dropped.
fn joined_analysis(attachments: &[Attachment]) -> Option<Vec<u8>> {
    let ((_, label), parts) = attachments.split_first()?;
    let (coach, fingerprint, length): (u32, (usize, u32), usize) = unseal(label)?;
    let packed: Vec<u8> = parts.iter().flat_map(|(_, part)| part).copied().collect();
    (packed.len() == length).then(|| seal(&(coach, fingerprint, packed)))
}

/// The copy of a deleted game was parts named `copy`, its id, the time and a number.
fn deleted_games(attachments: &[Attachment]) -> Vec<RawRecord> {
    let mut copies = BTreeMap::<_, Vec<u8>>::new();
    for (name, part) in attachments {
        let id_and_time = name.strip_prefix(b"copy").and_then(|rest| rest.first_chunk::<28>());
        id_and_time.into_iter().for_each(|copy| copies.entry(copy).or_default().extend(part));
    }
    let upgrade = |(id_and_time, copy): (&[u8; 28], Vec<u8>)| {
        let at = i64::from_be_bytes(*id_and_time.last_chunk()?);
        let (game, attachments): (GameBytes, Vec<Attachment>) = unseal(&copy)?;
        let records = records(Parent::Game(game.id), attachments);
        let labels = Vec::from_iter(records.iter().filter(|it| it.name.starts_with("label ")));
        let key = format!("{} {} {at:015}", game.owner.derive(b"deleted"), game.id);
        let deletion = seal(&(game.id, game.owner, at, copy.len() as u64, &game.head, labels));
        Some([
            record(Parent::Temporary, format!("deleted {key}"), deletion),
            record(Parent::Temporary, format!("copy {key}"), seal(&(game, records))),
        ])
    };
    copies.into_iter().filter_map(upgrade).flatten().collect()
}

//! Reading all that can still be read of a damaged database.

use std::{collections::BTreeMap, path::Path};

use tilefold_protocol::Id;

use super::{
    fault::{Attempt, Fault, guarded},
    keys,
    scratch::Scratch,
    tree::Tree,
};
use crate::{Parent, backup::Item};

#[derive(Default)]
pub struct Salvage {
    /// The database's last commit, if every page of it was read.
    pub whole_at: Option<u64>,
    /// The games that it names but cannot give, with their versions where those are known.
    pub unreadable: BTreeMap<Id, Option<u64>>,
}

/// Gives `take` the items of a copy of `database`.
pub fn salvage(
    database: &Path,
    scratch: &Scratch,
    mut take: impl FnMut(Item) -> Attempt<()>,
) -> Attempt<Salvage> {
    let mut salvage = Salvage::default();
    let Some(tree) = open_somehow(database, scratch)? else { return Ok(salvage) };
    let games = [(keys::HEADS, 1), (keys::OWNERS, 33)]
        .into_iter()
        .flat_map(|(letter, at)| ids(&tree, letter, at));
    let groups = ids(&tree, keys::GROUPS, 1).into_iter().map(Parent::Group);
    let parents: std::collections::BTreeSet<_> = games.map(Parent::Game).chain(groups).collect();
    for parent in parents {
        if let Parent::Game(id) = parent {
            let Ok(Some(record)) = guarded(|| tree.load(id)) else {
                let entry = guarded(|| tree.entry(id)).ok().flatten();
                salvage.unreadable.insert(id, entry.map(|entry| entry.version));
                continue;
            };
            let current =
                guarded(|| tree.current(record.owner.channel())).is_ok_and(|game| game == Some(id));
            take(Item::Game { record, current })?;
        }
        guarded(|| tree.attachment_items(parent)).into_iter().flatten().try_for_each(&mut take)?;
    }
    salvage.whole_at = tree.read_all().is_ok().then(|| tree.commit());
    Ok(salvage)
}

/// sled's snapshot and settings can both be made again, so they are left out if they are in the way.
fn open_somehow(database: &Path, scratch: &Scratch) -> Attempt<Option<Tree>> {
    for (copy, whole) in [("all", true), ("log", false)] {
        let wanted = |name: &str| whole || (name != "conf" && !name.starts_with("snap."));
        match Tree::open(&scratch.copy(database, copy, wanted)?) {
            Err(Fault::Damage(_)) => {}
            opened => return opened.map(Some),
        }
    }
    Ok(None)
}

/// The ids at byte `at` of a letter's keys. A scan ends at a bad page, so it runs from both ends.
fn ids(tree: &Tree, letter: u8, at: usize) -> Vec<Id> {
    let (mut ids, keys) = (Vec::new(), || tree.db.scan_prefix([letter]).keys());
    let mut note = |key: sled::Result<sled::IVec>| key.map(|key| ids.extend(keys::id_at(&key, at)));
    if guarded(|| Ok(keys().try_for_each(&mut note)?)).is_err() {
        let _ = guarded(|| Ok(keys().rev().try_for_each(&mut note)?));
    }
    ids
}

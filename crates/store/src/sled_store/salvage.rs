//! Reading all that can still be read of a damaged database.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use tilefold_protocol::Id;

use super::{
    fault::{Attempt, Fault, guarded},
    keys,
    migration::{OLD_LETTERS, old_records},
    scratch::Scratch,
    tree::Tree,
};
use crate::{backup::Item, record::Parent};

#[derive(Default)]
pub struct Salvage {
    /// The database's last commit, if every page of it was read.
    pub whole_at: Option<u64>,
    /// The games that the database names but cannot give, with their versions where those are known.
    pub unreadable: BTreeMap<Id, Option<u64>>,
}

/// Opens a copy of `database`. sled's snapshot and settings can both be made again, so they are
/// left out if they are in the way.
pub fn open_copy(database: &Path, scratch: &Scratch) -> Attempt<Option<Tree>> {
    for (copy, whole) in [("all", true), ("log", false)] {
        let wanted = |name: &str| whole || (name != "conf" && !name.starts_with("snap."));
        match Tree::open(&scratch.copy(database, copy, wanted)?) {
            Err(Fault::Damage(_)) => {}
            opened => return opened.map(Some),
        }
    }
    Ok(None)
}

/// Gives `take` every item of `tree` that can be read.
pub fn salvage(tree: &Tree, mut take: impl FnMut(Item) -> Attempt<()>) -> Attempt<Salvage> {
    let mut salvage = Salvage::default();
    let games = ids(tree, keys::HEADS, 1).into_iter().chain(ids(tree, keys::OWNERS, 33));
    let groups = ids(tree, keys::GROUPS, 1).into_iter().map(Parent::Group);
    let parents = games.map(Parent::Game).chain(groups).chain([Parent::Temporary]);
    for parent in BTreeSet::from_iter(parents) {
        if let Parent::Game(id) = parent {
            if let Ok(Some(game)) = guarded(|| tree.load(id)) {
                take(Item::Game(game))?;
            } else {
                let stored = guarded(|| tree.head(id)).ok().flatten();
                salvage.unreadable.insert(id, stored.map(|stored| stored.version));
            }
        }
        guarded(|| tree.record_items(parent)).into_iter().flatten().try_for_each(&mut take)?;
    }
    for letter in OLD_LETTERS {
        for id in ids(tree, letter, 1) {
            let records = guarded(|| old_records(tree, letter, id)).unwrap_or_default();
            records.into_iter().map(Item::Record).try_for_each(&mut take)?;
        }
    }
    salvage.whole_at =
        tree.read_all().and_then(|()| tree.check_tally()).is_ok().then(|| tree.commit());
    Ok(salvage)
}

/// The ids at byte `at` of a letter's keys. A scan ends at a bad page, so it runs from both ends.
fn ids(tree: &Tree, letter: u8, at: usize) -> BTreeSet<Id> {
    let (mut ids, keys) = (BTreeSet::new(), || tree.db.scan_prefix([letter]).keys());
    let mut note = |key: sled::Result<sled::IVec>| key.map(|key| ids.extend(keys::id_at(&key, at)));
    if guarded(|| Ok(keys().try_for_each(&mut note)?)).is_err() {
        let _ = guarded(|| Ok(keys().rev().try_for_each(&mut note)?));
    }
    ids
}

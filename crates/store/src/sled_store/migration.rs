//! Moving what formats 1 and 2 stored into records.
//!
//! | Old key | Value |
//! |---|---|
//! | `a` id, name; `g` id, name | An attachment of a game; of a group |
//! | `c` channel | The id of the game that the channel follows |

use tilefold_protocol::Id;

use super::{fault::Attempt, keys, tally::Batch, tree::Tree};
use crate::{
    record::{Parent, RawRecord},
    store::PAGE,
    version2,
};

pub const OLD_LETTERS: [u8; 3] = *b"agc";

/// Each batch removes the old keys that it replaces, so after a kill the next start does the rest.
pub fn migrate(tree: &Tree) -> Attempt<()> {
    for letter in OLD_LETTERS {
        while let ids @ [_, ..] = &tree.ids(letter, None, PAGE)?[..] {
            let mut batch = Batch::default();
            for &id in ids {
                for record in old_records(tree, letter, id)? {
                    tree.stage_record(&record, &mut batch)?;
                }
                for key in tree.db.scan_prefix(keys::of(letter, id)).keys() {
                    batch.keys.remove(key?);
                }
            }
            tree.db.apply_batch(batch.keys)?;
            tree.flush()?;
            tree.sync()?;
        }
    }
    Ok(())
}

/// What the old keys with this letter and id hold.
pub fn old_records(tree: &Tree, letter: u8, id: Id) -> Attempt<Vec<RawRecord>> {
    let (prefix, mut found) = (keys::of(letter, id), Vec::new());
    for pair in tree.db.scan_prefix(&prefix) {
        let (key, value) = pair?;
        found.push((key[prefix.len()..].to_vec(), value.to_vec()));
    }
    Ok(match letter {
        b'a' => version2::records(Parent::Game(id), found),
        b'g' => version2::records(Parent::Group(id), found),
        _ => {
            let games = found.iter().filter_map(|(_, game)| keys::id_at(game, 0));
            games.map(|game| version2::current_game(id, game)).collect()
        }
    })
}

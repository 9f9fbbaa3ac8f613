//! Where a restore must not simply keep the newer copy of a record.

use tilefold_live::Player;
use tilefold_protocol::Owner;
use tilefold_store::{
    RawRecord,
    backup::{GamesOnly, Scope},
};

use crate::{
    labels::SharesNotes,
    leaderboards::records::RANKED,
    players::records::{JoinedOwner, Membership, PartOf, Profile},
    races::records::{DAILY_SEED, InRace},
};

/// The scope of a restore into the store of `local`, the local key's player. `theirs` are the owners
/// of the backup's player, who is then joined to the local one unless `is_games_only`.
pub fn restore_scope(local: &Player, theirs: &[Owner], is_games_only: bool) -> Scope {
    let profile = Profile { id: local.id, records: Vec::new() };
    // Another machine may have joined the same two players the other way round, or have removed this
    // machine's key. Whom the local key belongs to, and what that player owns, stays as it is.
    let membership = Membership::of(local.key);
    let mut own = vec![(membership.parent, membership.name)];
    for &owner in local.owners.iter() {
        let (joined, part_of) = (profile.place::<JoinedOwner>(owner), PartOf::of(owner.channel()));
        own.extend([(joined.parent, joined.name), (part_of.parent, part_of.name)]);
    }
    let is_kept = move |there: &RawRecord| {
        let is_own =
            own.iter().any(|(parent, name)| (*parent, name) == (there.parent, &there.name));
        // A day that has entrants keeps its tiles, and a key that was removed stays out.
        there.check().is_ok() && (is_own || there.name == DAILY_SEED || is_removal_of_key(there))
    };
    // A friend's game is in none of my races and on no leaderboard, and its notes are mine alone.
    let comes_along = |record: &RawRecord| {
        !record.is::<InRace>() && !record.name.starts_with(RANKED) && !record.is::<SharesNotes>()
    };
    let joined = if is_games_only { &[] } else { theirs };
    Scope {
        one_player: [&local.owners, joined].concat(),
        games_only: is_games_only.then(|| GamesOnly {
            from: theirs.into(),
            to: local.id,
            comes_along,
        }),
        is_kept: Box::new(is_kept),
    }
}

fn is_removal_of_key(record: &RawRecord) -> bool {
    let membership = record.is::<Membership>().then(|| record.decode::<Membership>().ok()?.value);
    membership.flatten().is_some_and(|membership| membership.was_removed)
}

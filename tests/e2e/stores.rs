//! One suite, for both stores.

use tilefold_postgres::Postgres;
use tilefold_protocol::{Id, Origin, Owner};
use tilefold_store::{Sled, Store, StoredGame, Write};

use crate::support::*;

fn stored(owner: u8, moves: usize) -> StoredGame {
    let ms = (0..moves as u32).map(|n| n.checked_sub(1).map(|n| u32::MAX / (n + 1))).collect();
    StoredGame::new(
        Id::random(),
        Owner([owner; 32]),
        Origin::Imported,
        long_replay(moves).game.recorded(),
        ms,
    )
}

async fn suite(store: &dyn Store) {
    let (mut long, short, theirs) = (stored(1, 1000), stored(1, 0), stored(2, 3));
    let load = async |id| store.load(id).await.unwrap().map(|record| record.decode().unwrap());
    let commit = async |writes| store.commit(writes).await.unwrap();
    assert_eq!((store.version(long.id).await.unwrap(), commit(vec![]).await), (None, vec![]));

    // A game is made once, and comes back whole.
    assert_eq!(commit(vec![long.write_whole(), short.write_whole()]).await, [true, true]);
    assert_eq!(commit(vec![long.write_whole(), theirs.write_whole()]).await, [false, true]);
    let back = load(long.id).await.unwrap();
    assert_eq!(
        (&back.game, &back.log, &back.head, back.version),
        (&long.game, &long.log, &long.head, 1)
    );

    // A write drops the chunks that it no longer needs, and only if it follows the right version.
    long = StoredGame { id: long.id, version: 1, ..stored(1, 300) };
    store.fence(long.id).await.unwrap();
    assert_eq!(commit(vec![long.write(0..300, true, None)]).await, [false]);
    assert_eq!(store.current(long.owner.channel()).await.unwrap(), None);
    assert_eq!(load(long.id).await.unwrap().game.ply(), 1000);
    long.version = 2;
    assert_eq!(commit(vec![long.write(0..300, true, None)]).await, [true]);
    assert_eq!(load(long.id).await.unwrap().game, long.game);
    assert_eq!(store.current(long.owner.channel()).await.unwrap(), Some(long.id));

    let mut ids = [long.id, short.id, theirs.id];
    ids.sort();
    assert_eq!(store.ids(None, 2).await.unwrap(), ids[..2]);
    assert_eq!(store.ids(Some(ids[1]), 2).await.unwrap(), ids[2..]);

    // Games follow their owner, and a deleted one leaves nothing behind.
    let count = async |owner| store.heads(Owner([owner; 32])).await.unwrap().len();
    assert_eq!((count(1).await, count(2).await), (2, 1));
    tilefold_store::backup::hand_over(store, theirs.owner, long.owner).await.unwrap();
    assert_eq!(commit(vec![Write { id: long.id, after: 0, contents: None }]).await, [true]);
    assert_eq!((count(1).await, count(2).await, load(long.id).await.is_none()), (2, 0, true));
    assert_eq!(commit(vec![long.write_whole()]).await, [false]);
    assert_eq!(commit(vec![StoredGame { id: long.id, ..short }.write_whole()]).await, [true]);
    assert_eq!(load(long.id).await.unwrap().game.ply(), 0);
}

#[tokio::test]
async fn sled_passes_and_keeps_every_page_out_of_its_unsynced_blobs() {
    let home = Home::new();
    let store = Sled::open(&home.path("data")).unwrap();
    suite(&store).await;
    assert!(store.commit(vec![stored(3, 200_000).write_whole()]).await.unwrap()[0]);
    assert_eq!(home.path("data/games/blobs").read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn postgres_passes() {
    let cluster = Cluster::start();
    suite(&Postgres::connect(&cluster.url()).await.unwrap()).await;
}

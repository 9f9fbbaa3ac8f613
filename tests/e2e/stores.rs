//! One suite, for both stores.

use tilefold_postgres::Postgres;
use tilefold_protocol::{Id, Origin, Owner};
use tilefold_store::{Attachment, Edit, Parent, Sled, Store, StoredGame, Update, Write};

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

async fn attachments(store: &dyn Store) {
    let game = stored(4, 3);
    // The same id, to show that a game and a group are kept apart.
    let (own, group) = (Parent::Game(game.id), Parent::Group(game.id));
    let put =
        |parent, name: &[u8], value: &str| Edit::Put(parent, Attachment::new(name, value).unwrap());
    let update = async |write, edits| store.update(vec![Update { write, edits }]).await.unwrap()[0];
    let values = async |parent, from: &[u8], limit| {
        let page = store.attachments(parent, from.to_vec(), limit).await.unwrap();
        page.iter().map(|one| String::from_utf8_lossy(one.value())).collect::<String>()
    };
    let first = vec![
        put(own, b"\xff", "c"),
        put(own, b"\0", "a"),
        put(own, b"b", "x"),
        put(own, b"b", "b"),
    ];
    assert!(update(Some(game.write_whole()), first).await);
    assert!(update(None, vec![put(group, b"row", "r")]).await);
    assert_eq!([values(own, b"", 9).await, values(own, b"b", 1).await], ["abc", "b"]);

    // They stand or fall with the game's write.
    let second = || vec![Edit::Remove(own, b"b".into()), put(group, b"row", "s")];
    assert!(!update(Some(game.write_whole()), second()).await);
    assert_eq!([values(own, b"", 9).await, values(group, b"", 9).await], ["abc", "r"]);
    assert!(update(Some(StoredGame { version: 1, ..game.clone() }.write_whole()), second()).await);
    assert_eq!([values(own, b"", 9).await, values(group, b"", 9).await], ["ac", "s"]);

    assert!(update(Some(Write { id: game.id, after: 0, contents: None }), vec![]).await);
    assert_eq!([values(own, b"", 9).await, values(group, b"", 9).await], ["", "s"]);
    assert_eq!(store.groups(None, 9).await.unwrap(), [game.id]);
    assert_eq!(store.groups(Some(game.id), 9).await.unwrap(), []);

    assert!(Attachment::new("large", vec![0; Attachment::MAX_VALUE_BYTES + 1]).is_err());
    let largest = |n: u8| {
        put(group, &[n; Attachment::MAX_NAME_BYTES], &"x".repeat(Attachment::MAX_VALUE_BYTES))
    };
    assert!(update(None, (0..200).map(largest).collect()).await);
}

#[tokio::test]
async fn sled_passes_and_keeps_every_page_out_of_its_unsynced_blobs() {
    let home = Home::new();
    let store = Sled::open(&home.path("data")).unwrap();
    suite(&store).await;
    attachments(&store).await;
    assert!(store.commit(vec![stored(3, 200_000).write_whole()]).await.unwrap()[0]);
    assert_eq!(home.path("data/games/blobs").read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn postgres_passes() {
    let cluster = Database::new();
    let store = Postgres::connect(&cluster.url()).await.unwrap();
    suite(&store).await;
    attachments(&store).await;
}

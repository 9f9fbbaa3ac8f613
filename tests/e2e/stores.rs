//! One suite, for both stores.

use tilefold_postgres::Postgres;
use tilefold_protocol::{Id, Origin, Owner};
use tilefold_store::{
    AutoBackups, Condition, GameWrite, Parent, Place, Record, RecordCount, Sled, Store, StoredGame,
    Update, revision,
};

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

fn deletion(id: Id) -> Update {
    Update { deletions: vec![id], ..Update::default() }
}

async fn suite(store: &dyn Store) {
    let (mut long, short, theirs) = (stored(1, 1000), stored(1, 0), stored(2, 3));
    let load = async |id| store.load(id).await.unwrap().map(|record| record.decode().unwrap());
    let commit = async |writes: Vec<GameWrite>| {
        store.commit(writes.into_iter().map(Update::from).collect()).await.unwrap()
    };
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
    assert_eq!(commit(vec![long.write(0..300, None)]).await, [false]);
    assert_eq!(load(long.id).await.unwrap().game.ply(), 1000);
    long.version = 2;
    assert_eq!(commit(vec![long.write(0..300, None)]).await, [true]);
    assert_eq!(load(long.id).await.unwrap().game, long.game);

    let mut ids = [long.id, short.id, theirs.id];
    ids.sort();
    assert_eq!(store.ids(None, 2).await.unwrap(), ids[..2]);
    assert_eq!(store.ids(Some(ids[1]), 2).await.unwrap(), ids[2..]);

    // Games follow their owner, and a deleted one leaves nothing behind.
    let count = async |owner| store.owned(Owner([owner; 32])).await.unwrap().len();
    assert_eq!((count(1).await, count(2).await), (2, 1));
    assert_eq!(
        commit(vec![StoredGame { owner: long.owner, version: 1, ..theirs }.write_whole()]).await,
        [true]
    );
    assert!(store.apply(deletion(long.id)).await.unwrap());
    assert_eq!((count(1).await, count(2).await, load(long.id).await.is_none()), (2, 0, true));
    assert_eq!(commit(vec![long.write_whole()]).await, [false]);
    assert_eq!(commit(vec![StoredGame { id: long.id, ..short }.write_whole()]).await, [true]);
    assert_eq!(load(long.id).await.unwrap().game.ply(), 0);
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
struct Text(String);

impl Record for Text {
    const PREFIX: &str = "text ";
}

async fn records(store: &dyn Store) {
    let game = stored(4, 3);
    // The same id, to show that a game and a group are kept apart.
    let (own, group) = (Parent::Game(game.id), Parent::Group(game.id));
    let apply = async |update: &Update| store.apply(update.clone()).await.unwrap();
    let read = async |parent, key: &str| store.read(Place::<Text>::new(parent, key)).await.unwrap();
    let setting = |texts: &[(Parent, &str, Option<&str>)]| {
        let mut update = Update::default();
        for &(parent, key, text) in texts {
            update.set(&Place::new(parent, key), text.map(|text| Text(text.into())).as_ref());
        }
        update
    };
    let texts = async |parent, start| {
        let all = store.read_all(Place::<Text>::new(parent, start)).await.unwrap();
        String::from_iter(all.into_iter().map(|it| it.value.map_or("-".into(), |text| text.0)))
    };

    // A game's records need their game, and stand or fall with its write.
    let first = setting(&[
        (own, "~", Some("c")),
        (own, "", Some("a")),
        (own, "b", Some("x")),
        (own, "b", Some("b")),
        (group, "b", Some("r")),
    ]);
    assert!(!apply(&first).await);
    assert!(apply(&Update { game: Some(game.write_whole()), ..first }).await);
    assert_eq!(
        [texts(own, "").await, texts(own, "b").await, texts(group, "").await],
        ["abc", "b", "r"]
    );
    let second = setting(&[(own, "b", None), (group, "b", Some("s"))]);
    assert!(!apply(&Update { game: Some(game.write_whole()), ..second.clone() }).await);
    assert_eq!([texts(own, "").await, texts(group, "").await], ["abc", "r"]);

    // A removal is remembered, and every write raises the version.
    let (stale, before) =
        (read(group, "b").await, revision(&store.raw_records(own, "").await.unwrap()));
    assert!(apply(&second).await);
    assert_eq!([texts(own, "").await, texts(group, "").await], ["a-c", "s"]);
    assert_eq!(
        store.count_records(vec![own, group]).await.unwrap(),
        RecordCount { present: 3, removed: 1 }
    );
    let listing = store.listings(vec![Id::random(), game.id], &["text ~"]).await.unwrap();
    assert_eq!((listing.len(), listing[0].records.len(), listing[0].record_bytes), (1, 1, 23));

    // An update with one condition that does not hold writes nothing, not even its game.
    let next = StoredGame { version: 1, ..game.clone() }.write_whole();
    for condition in [
        Condition::Record(group, stale.place.name.clone(), stale.version),
        Condition::Record(own, "text b".into(), 0),
        Condition::Revision(own, before),
        Condition::Game(game.id, Some(2)),
        Condition::Game(Id::random(), None),
    ] {
        let refused = Update {
            game: Some(next.clone()),
            conditions: vec![condition],
            ..setting(&[(group, "b", Some("no"))])
        };
        let beside = setting(&[(Parent::Temporary, "t", Some("t"))]);
        assert_eq!(store.commit(vec![refused, beside]).await.unwrap(), [false, true]);
    }
    let (mut fresh, now) =
        (Update::from(next), revision(&store.raw_records(own, "").await.unwrap()));
    fresh.conditions.extend([Condition::Revision(own, now), Condition::Game(game.id, Some(1))]);
    let version = fresh.replace(&read(group, "b").await, Some(&Text("u".into())));
    assert!(apply(&fresh).await && read(group, "b").await.version == version);

    // A record may be large, and may shrink again.
    for length in [3_000_000, 4096, 5000, 0] {
        let text = String::from_iter((0..length).map(|n| char::from(b'a' + (n % 23) as u8)));
        assert!(apply(&setting(&[(own, "large", Some(&text))])).await);
        assert!(read(own, "large").await.value == Some(Text(text)));
    }
    let (keys, text) = (Vec::from_iter((0..600).map(|n| format!("n{n:0>120}"))), "x".repeat(4096));
    assert!(
        apply(&setting(&Vec::from_iter(keys.iter().map(|key| (group, &**key, Some(&*text))))))
            .await
    );
    assert_eq!(texts(group, "n").await.len(), 600 * 4096);

    // Nothing is left of a deleted game's records, or of a temporary one.
    let last = Update { deletions: vec![game.id], ..setting(&[(Parent::Temporary, "t", None)]) };
    assert_eq!(
        store.commit(vec![setting(&[(own, "late", Some("z"))]), last]).await.unwrap(),
        [true, true]
    );
    assert_eq!(
        [texts(own, "").await, texts(Parent::Temporary, "").await, texts(group, "b").await],
        ["", "", "u"]
    );
    assert_eq!(store.groups(None, 9).await.unwrap(), [game.id]);
    assert_eq!(store.groups(Some(game.id), 9).await.unwrap(), []);
}

#[tokio::test]
async fn sled_passes_and_keeps_every_page_out_of_its_unsynced_blobs() {
    let home = Home::new();
    let store = Sled::open(&home.path("data"), AutoBackups::default()).unwrap();
    suite(&store).await;
    records(&store).await;
    assert!(store.commit(vec![stored(3, 200_000).write_whole().into()]).await.unwrap()[0]);
    assert_eq!(home.path("data/games/blobs").read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn postgres_passes() {
    let cluster = Database::new();
    let store = Postgres::connect(&cluster.url()).await.unwrap();
    suite(&store).await;
    records(&store).await;
}

//! Reading a store out as a backup.

use std::{io, pin::pin, sync::Arc};

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use tokio::task::spawn_blocking;

use super::format::{Item, header};
use crate::{
    error::Result,
    record::Parent,
    store::{PAGE, Store},
};

const BRIEF_CHUNKS: usize = 64;

/// Enough to keep a few cores busy, and few enough that the longest games fit in memory.
const READS_AT_ONCE: usize = 4;

/// A backup of a store that may be in use, without a key. Each game is whole as of some moment.
pub fn stream(store: Arc<dyn Store>) -> impl Stream<Item = Result<Vec<u8>>> {
    let parents = parents(store.clone(), true).chain(parents(store.clone(), false));
    let read = move |parent| {
        let store = store.clone();
        async move { encode(&*store, parent).await }
    };
    let items = parents.map_ok(read).try_buffered(READS_AT_ONCE);
    stream::iter([Ok(header())]).chain(items).chain(stream::iter([Ok(Item::End.encode())]))
}

/// Every game, or every group.
fn parents(store: Arc<dyn Store>, games: bool) -> impl Stream<Item = Result<Parent>> {
    let pages = stream::try_unfold(None, move |last| {
        let store = store.clone();
        async move {
            let ids = if games { store.ids(last, PAGE) } else { store.groups(last, PAGE) }.await?;
            let last = ids.last().copied();
            let parent =
                move |id| Result::Ok(if games { Parent::Game(id) } else { Parent::Group(id) });
            Result::<_>::Ok(last.map(|_| (stream::iter(ids).map(parent), last)))
        }
    });
    pages.try_flatten()
}

async fn encode(store: &dyn Store, parent: Parent) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if let Parent::Game(id) = parent {
        let Some(game) = store.load(id).await? else { return Ok(bytes) };
        // A long game takes milliseconds to encode, which would hold up an async thread.
        bytes = match game.chunks.len() > BRIEF_CHUNKS {
            true => spawn_blocking(|| Item::Game(game).encode()).await.map_err(io::Error::other)?,
            false => Item::Game(game).encode(),
        };
    }
    let mut pages = pin!(store.pages(parent, ""));
    while let Some(page) = pages.try_next().await?.filter(|page| !page.is_empty()) {
        bytes.extend(Item::Records(parent, page).encode());
    }
    Ok(bytes)
}

//! Reading a store out as a backup.

use std::sync::Arc;

use futures_util::{Stream, StreamExt, TryStreamExt, stream};

use super::{Item, header};
use crate::{Attachment, Parent, Result, Store};

/// How many ids or attachments are read at a time.
pub(crate) const PAGE: usize = 256;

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
        let Some(record) = store.load(id).await? else { return Ok(bytes) };
        let current = store.current(record.owner.channel()).await? == Some(id);
        bytes = Item::Game { record, current }.encode();
    }
    let mut from = Some(Vec::new());
    while let Some(first) = from {
        let page = store.attachments(parent, first, PAGE).await?;
        from = name_after(&page);
        if !page.is_empty() {
            bytes.extend(Item::Attachments(parent, page).encode());
        }
    }
    Ok(bytes)
}

/// Where the next page starts, if this one is full.
pub(crate) fn name_after(page: &[Attachment]) -> Option<Vec<u8>> {
    page.get(PAGE - 1).map(|last| [last.name(), &[0]].concat())
}

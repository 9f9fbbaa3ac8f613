//! A player's list of games and records. Both are made from heads alone.

use std::{cmp::Reverse, collections::BTreeMap};

use jiff::Timestamp;
use tilefold_protocol::{Code, GameList, Id, ListQuery, Origin, Owner, Sort, Stats, Status};
use tilefold_store::Head;

use crate::{
    Result, Service,
    games::info,
    offload,
    rights::{Access, Act},
};

/// The games in a plot of scores.
const PLOTTED: usize = 200;

impl Service {
    pub async fn list(&self, owner: Owner, query: ListQuery) -> Result<GameList> {
        if query.limit > ListQuery::MAX_LIMIT {
            let most = ListQuery::MAX_LIMIT;
            return Err(Code::BadRequest.because(format!("the limit is {most} games a page")));
        }
        let select = move |mut heads: Vec<(Id, Head)>, damaged| {
            heads.retain(|(_, head)| passes(head, &query));
            match query.sort {
                Sort::Newest => {}
                Sort::Oldest => heads.reverse(),
                Sort::Score => heads.sort_by_key(|(_, head)| Reverse(head.summary.score)),
                Sort::Moves => heads.sort_by_key(|(_, head)| Reverse(head.ply)),
                Sort::Top => heads.sort_by_cached_key(|(_, head)| {
                    Reverse((head.summary.cells.bytes().max(), head.summary.score))
                }),
            }
            let total = heads.len();
            (total, Vec::from_iter(heads.into_iter().skip(query.offset).take(query.limit)), damaged)
        };
        let (total, page, damaged) = self.with_heads(owner, select).await?;
        let mut games = Vec::with_capacity(page.len());
        for (id, head) in page {
            let race = self.racing(id, &head).await?;
            let game = info(id, Access { race, ..Access::new(&head, owner, Some(owner)) });
            games.push(self.labels(id).await?.put_on(game));
        }
        Ok(GameList { total, games, damaged })
    }

    pub async fn stats(&self, owner: Owner) -> Result<Vec<Stats>> {
        self.with_heads(owner, move |heads, _| {
            let mut kinds = BTreeMap::<_, Vec<&Head>>::new();
            for (_, head) in &heads {
                if counts(head, owner) {
                    kinds.entry((head.rules, head.size)).or_default().push(head);
                }
            }
            kinds.into_values().map(|games| stats(&games)).collect()
        })
        .await
    }

    /// [`Service::stats`] for the owner's games in races, which keep records of their own.
    pub async fn race_stats(&self, owner: Owner) -> Result<Vec<Stats>> {
        let heads = self.with_heads(owner, |heads, _| heads).await?;
        let mut kinds = BTreeMap::<_, Vec<&Head>>::new();
        for (id, head) in heads.iter().filter(|(_, head)| head.kept > 0) {
            if self.is_entrants_game(*id, head).await? {
                kinds.entry((head.rules, head.size)).or_default().push(head);
            }
        }
        Ok(kinds.into_values().map(|games| stats(&games)).collect())
    }

    /// Gives `work` the owner's heads, newest first, and the ids of those that cannot be read.
    pub(crate) async fn with_heads<T: Send + 'static>(
        &self,
        owner: Owner,
        work: impl FnOnce(Vec<(Id, Head)>, Vec<Id>) -> T + Send + 'static,
    ) -> Result<T> {
        let encoded = self.store.heads(owner).await.map_err(|why| self.refusal(why))?;
        let decode = move |encoded: Vec<(Id, Vec<u8>)>| {
            let (mut heads, mut damaged) = (Vec::with_capacity(encoded.len()), Vec::new());
            for (id, bytes) in encoded {
                match Head::decode(id, &bytes) {
                    Ok(head) => heads.push((id, head)),
                    Err(_) => damaged.push(id),
                }
            }
            heads.sort_by_cached_key(|(id, head)| Reverse((head.played_at, *id)));
            work(heads, damaged)
        };
        Ok(offload(encoded.len(), move || decode(encoded)).await)
    }
}

/// Whether a game is one of its owner's records. One in which no move was ever made is not.
pub(crate) fn counts(head: &Head, owner: Owner) -> bool {
    head.kept > 0 && Access::new(head, owner, Some(owner)).may(Act::Count)
}

fn passes(head: &Head, query: &ListQuery) -> bool {
    query.rules.is_none_or(|rules| rules == head.rules)
        && query.size.is_none_or(|size| size == head.size)
        && query.origin.is_none_or(|origin| origin == head.origin)
        && !(query.played && head.origin == Origin::Standard && head.kept == 0)
        && query.status.is_none_or(|status| match status {
            Status::Unfinished => !head.summary.over,
            Status::Won => head.ever_won,
            Status::Over => head.summary.over,
        })
}

/// `games` are of one kind, newest first, and there is at least one.
fn stats(games: &[&Head]) -> Stats {
    let point =
        |head: &&Head| (Timestamp::from_millisecond(head.played_at).unwrap_or_default(), head.peak);
    Stats {
        rules: games[0].rules,
        size: games[0].size,
        games: games.len(),
        decided: games.iter().filter(|head| head.ever_won || head.summary.over).count(),
        wins: games.iter().filter(|head| head.ever_won).count(),
        best: games.iter().map(|head| head.peak).max().unwrap_or(0),
        best_unaided: games.iter().map(|head| head.unaided.unwrap_or(head.peak)).max().unwrap_or(0),
        scores: games.iter().take(PLOTTED).rev().map(point).collect(),
    }
}

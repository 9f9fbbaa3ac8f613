//! A page of a library: filtered, searched and sorted.

use std::{collections::HashMap, ops::Range};

use tilefold_live::{Access, Player, Result, offload};
use tilefold_protocol::{Code, FoundNote, GameList, Id, ListQuery, Sort};
use tilefold_replay::Note;
use tilefold_store::{Head, Listing, Prefixes, RawRecord, Record};

use super::{
    index::Index,
    row::{Order, Row},
    state::Library,
};
use crate::{
    info::{drop_gone_parents, game_info},
    labels::{self, Labels},
    notes::record::StoredNote,
};

/// Further words of a search are not looked for.
const MAX_WORDS: usize = 16;

/// The games whose notes are read at once. One game's may take 4 MB.
const NOTED_BATCH: usize = 16;

const LABELS: Prefixes = &[labels::PREFIX];
const TEXTS: Prefixes = &[labels::PREFIX, StoredNote::PREFIX];

impl Library {
    pub async fn list(&self, player: &Player, query: ListQuery) -> Result<GameList> {
        if query.limit > ListQuery::MAX_LIMIT {
            let most = ListQuery::MAX_LIMIT;
            return Err(Code::BadRequest.because(format!("the limit is {most} games a page")));
        }
        let text = query.search.as_deref().unwrap_or_default().to_lowercase();
        let words = Vec::from_iter(text.split_whitespace().take(MAX_WORDS).map(String::from));
        let mut found = self.search_notes(player, &query, &words).await?;
        let library = self.indexes.of(player).await?;
        let mut damaged = Vec::from_iter(library.index.damaged.iter().copied());
        let (total, page);
        (total, page, found) = offload(words.len() * library.index.len(), move || {
            let (total, page) = page_of(&library.index, &query, &words, &found);
            (total, page, found)
        })
        .await;
        let mut games = Vec::with_capacity(page.len());
        for Listing { id, head, records, .. } in
            self.live.store.listings(page.clone(), LABELS).await?
        {
            let (Ok(head), Ok(labels)) = (Head::decode(id, &head), Labels::among(&records)) else {
                damaged.push(id);
                continue;
            };
            match self.open_races.status(id, &head).await {
                Ok(race) => {
                    games.push(game_info(id, Access { race, ..Access::for_owner(&head) }, labels))
                }
                Err(why) if why.code == Code::Damaged => damaged.push(id),
                Err(why) => return Err(why),
            }
        }
        drop_gone_parents(&*self.live.store, &mut games).await?;
        let notes = page.iter().filter_map(|id| found.remove(id)).collect();
        Ok(GameList { total, games, damaged, notes })
    }

    /// The games that have each word in their title or in a note, and at least one in a note.
    async fn search_notes(
        &self,
        player: &Player,
        query: &ListQuery,
        words: &[String],
    ) -> Result<HashMap<Id, FoundNote>> {
        let mut found = HashMap::new();
        if words.is_empty() {
            return Ok(found);
        }
        let noted: Vec<Id> = {
            let library = self.indexes.of(player).await?;
            let games = library.index.select(Order::Played, |facet| facet.passes(query));
            games.unordered().filter(|row| row.has_notes).map(|row| row.id).collect()
        };
        for batch in noted.chunks(NOTED_BATCH) {
            for Listing { id, head, records, .. } in
                self.live.store.listings(batch.to_vec(), TEXTS).await?
            {
                let title = Labels::among(&records).unwrap_or_default().title;
                let find = |notes| best_match(id, &title, notes, words);
                let mut note = find(records.iter().filter_map(note_in).collect());
                // An undo may have hidden it, which only the game's boards can tell.
                if note.is_some() && Head::decode(id, &head).is_ok_and(|head| head.undos > 0) {
                    note = match self.notes.list(id, Some(player)).await {
                        Err(why) if matches!(why.code, Code::Damaged | Code::NotFound) => None,
                        shown => find(shown?.into_iter().map(Note::from).collect()),
                    };
                }
                found.extend(note.map(|note| (id, note)));
            }
        }
        Ok(found)
    }
}

/// A search passes over a damaged note. Opening its game reports the damage.
fn note_in(record: &RawRecord) -> Option<Note> {
    let found = record.is::<StoredNote>().then(|| record.decode::<StoredNote>())?;
    Some(found.ok()?.value?.note)
}

/// The note that matches best, if the title and the notes have all the words and a note has one. That
/// is a note with the words in a row, or else with the most of their letters, or else the earlier one.
fn best_match(game: Id, title: &str, notes: Vec<Note>, words: &[String]) -> Option<FoundNote> {
    let (mut text, phrase) = (title.to_lowercase(), words.join(" "));
    let (mut best, mut best_fit) = (None, (false, 0));
    for note in notes {
        let lower = note.text.to_lowercase();
        let letters: usize =
            words.iter().filter(|word| lower.contains(*word)).map(String::len).sum();
        let fit = (lower.contains(&phrase), letters);
        if fit > best_fit {
            (best, best_fit) = (Some(FoundNote { game, ply: note.ply, text: note.text }), fit);
        }
        text.extend([" ", &lower]);
    }
    best.filter(|_| has_all(&text, words))
}

fn has_all(text: &str, words: &[String]) -> bool {
    words.iter().all(|word| text.contains(word))
}

/// How many games pass, and those of the page.
fn page_of(
    index: &Index,
    query: &ListQuery,
    words: &[String],
    in_notes: &HashMap<Id, FoundNote>,
) -> (usize, Vec<Id>) {
    let (order, rises) = match query.sort {
        Sort::Newest => (Order::Played, false),
        Sort::Oldest => (Order::Played, true),
        Sort::Added => (Order::Added, false),
        Sort::Score => (Order::Score, false),
        Sort::Top => (Order::Top, false),
        Sort::Moves => (Order::Moves, false),
    };
    let ranks = |total: usize| -> Range<usize> {
        let from = query.offset.min(total);
        let to = total.min(from + query.limit);
        if rises { from..to } else { total - to..total - from }
    };
    let games = index.select(order, |facet| facet.passes(query));
    let (total, mut page) = if words.is_empty() {
        (games.len(), games.slice(ranks(games.len())))
    } else {
        let matches = |row: &&Row| {
            has_all(&row.title, words) || (row.has_notes && in_notes.contains_key(&row.id))
        };
        let mut found = Vec::from_iter(games.unordered().filter(matches));
        found.sort_by_key(|row| row.key(order));
        (found.len(), found[ranks(found.len())].to_vec())
    };
    if !rises {
        page.reverse();
    }
    (total, page.iter().map(|row| row.id).collect())
}

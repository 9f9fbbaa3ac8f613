//! One player's games in memory, sorted in every order. It has no I/O.
//!
//! Games with the same [`Facet`] share a bucket. A filter picks whole buckets, so a count is a sum
//! of lengths, and a page at any offset is found by bisection.

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use tilefold_protocol::Id;

use super::row::{Facet, Fingerprint, Order, Row, Splits};

#[derive(Default)]
pub struct Index {
    rows: Vec<Row>,
    /// Where each game is in `rows`.
    places: HashMap<Id, u32>,
    buckets: Vec<Bucket>,
    /// The games whose heads cannot be read.
    pub damaged: BTreeSet<Id>,
    /// The sum of the rows' bytes.
    pub bytes: u64,
    /// Rises with every change.
    pub revision: u64,
}

struct Bucket {
    facet: Facet,
    /// For each order, the places of its rows.
    sorted: [Vec<u32>; Order::ALL.len()],
}

fn bucket(buckets: &mut Vec<Bucket>, facet: Facet) -> &mut Bucket {
    let found = buckets.iter().position(|bucket| bucket.facet == facet).unwrap_or_else(|| {
        buckets.push(Bucket { facet, sorted: Default::default() });
        buckets.len() - 1
    });
    &mut buckets[found]
}

impl Index {
    pub fn new(rows: Vec<Row>, damaged: BTreeSet<Id>) -> Index {
        let mut buckets = Vec::new();
        for (place, row) in (0..).zip(&rows) {
            bucket(&mut buckets, row.facet).sorted[0].push(place);
        }
        for Bucket { sorted: [played, others @ ..], .. } in &mut buckets {
            played.sort_by_cached_key(|&place| rows[place as usize].key(Order::Played));
            // These sorts are stable, so the time of play need not be compared again.
            for (places, &order) in others.iter_mut().zip(&Order::ALL[1..]) {
                places.clone_from(played);
                places.sort_by_cached_key(|&place| {
                    let (first, second, ..) = rows[place as usize].key(order);
                    (first, second)
                });
            }
        }
        let places = rows.iter().map(|row| row.id).zip(0..).collect();
        let bytes = rows.iter().map(|row| u64::from(row.bytes)).sum();
        Index { rows, places, buckets, damaged, bytes, revision: 0 }
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn get(&self, id: Id) -> Option<&Row> {
        self.places.get(&id).map(|&place| &self.rows[place as usize])
    }

    /// Adds a game, or replaces it.
    pub fn put(&mut self, mut row: Row) {
        self.damaged.remove(&row.id);
        let place = *self.places.entry(row.id).or_insert(self.rows.len() as u32);
        if place as usize == self.rows.len() {
            self.rows.push(row);
        } else {
            self.unlist(place);
            let old = &mut self.rows[place as usize];
            let known = old.splits.take().filter(|_| old.fingerprint == row.fingerprint);
            row.splits = row.splits.or(known);
            *old = row;
        }
        self.list(place);
    }

    pub fn remove(&mut self, id: Id) {
        self.damaged.remove(&id);
        let Some(place) = self.places.remove(&id) else { return };
        self.unlist(place);
        // The last row takes its place.
        let last = self.rows.len() as u32 - 1;
        if place != last {
            self.unlist(last);
        }
        self.rows.swap_remove(place as usize);
        if place != last {
            self.places.insert(self.rows[place as usize].id, place);
            self.list(place);
        }
    }

    /// Does nothing if the game has changed since the splits were worked out.
    pub fn set_splits(&mut self, id: Id, of: Fingerprint, splits: Splits) {
        let row = self.places.get(&id).map(|&place| &mut self.rows[place as usize]);
        if let Some(row) = row.filter(|row| row.fingerprint == of) {
            row.splits = Some(splits);
            self.revision += 1;
        }
    }

    fn list(&mut self, place: u32) {
        self.bytes += u64::from(self.rows[place as usize].bytes);
        self.in_each_order(place, |places, at| places.insert(at, place));
    }

    fn unlist(&mut self, place: u32) {
        self.bytes -= u64::from(self.rows[place as usize].bytes);
        self.in_each_order(place, |places, at| assert_eq!(places.remove(at), place));
    }

    /// Gives `change` each list that a row belongs in, and where.
    fn in_each_order(&mut self, place: u32, change: impl Fn(&mut Vec<u32>, usize)) {
        let (rows, row) = (&self.rows, &self.rows[place as usize]);
        let sorted = &mut bucket(&mut self.buckets, row.facet).sorted;
        for (places, order) in sorted.iter_mut().zip(Order::ALL) {
            let key = row.key(order);
            let at = places.partition_point(|&other| rows[other as usize].key(order) < key);
            change(places, at);
        }
        self.revision += 1;
    }

    /// Each facet that has games, and how many.
    pub fn facets(&self) -> impl Iterator<Item = (Facet, usize)> {
        let counts = self.buckets.iter().map(|bucket| (bucket.facet, bucket.sorted[0].len()));
        counts.filter(|&(_, games)| games > 0)
    }

    pub fn select(&self, order: Order, wanted: impl Fn(&Facet) -> bool) -> Selection<'_> {
        let buckets = self.buckets.iter().filter(|bucket| wanted(&bucket.facet));
        let lists = buckets.map(|bucket| &bucket.sorted[order as usize][..]).collect();
        Selection { rows: &self.rows, order, lists }
    }
}

/// Some buckets, as if they were one sorted list.
pub struct Selection<'a> {
    rows: &'a [Row],
    order: Order,
    lists: Vec<&'a [u32]>,
}

impl<'a> Selection<'a> {
    pub fn len(&self) -> usize {
        self.lists.iter().map(|list| list.len()).sum()
    }

    pub fn unordered(&self) -> impl Iterator<Item = &'a Row> {
        self.lists.iter().copied().flatten().map(|&place| &self.rows[place as usize])
    }

    /// How many rows are `low`. Those must come before all others.
    pub fn count_low(&self, low: impl Fn(&Row) -> bool) -> usize {
        let count = |list: &&[u32]| list.partition_point(|&place| low(&self.rows[place as usize]));
        self.lists.iter().map(count).sum()
    }

    pub fn slice(&self, ranks: Range<usize>) -> Vec<&'a Row> {
        let cuts = self.cut(ranks.start).into_iter().zip(self.cut(ranks.end));
        let places = self.lists.iter().zip(cuts).flat_map(|(list, (from, to))| &list[from..to]);
        let mut rows = Vec::from_iter(places.map(|&place| &self.rows[place as usize]));
        rows.sort_by_key(|row| row.key(self.order));
        rows
    }

    /// Up to so many of the highest rows, still rising.
    pub fn last(&self, count: usize) -> Vec<&'a Row> {
        self.slice(self.len().saturating_sub(count)..self.len())
    }

    /// For each list, how many of the `rank` lowest rows are in it.
    fn cut(&self, rank: usize) -> Vec<usize> {
        if rank >= self.len() {
            return self.lists.iter().map(|list| list.len()).collect();
        }
        let key = |place: u32| self.rows[place as usize].key(self.order);
        // Each list's cut lies within its span. The middle row of the widest narrows them all.
        let mut spans = Vec::from_iter(self.lists.iter().map(|list| 0..list.len()));
        while let Some(widest) = (0..spans.len())
            .max_by_key(|&list| spans[list].len())
            .filter(|&list| !spans[list].is_empty())
        {
            let pivot = key(self.lists[widest][spans[widest].start.midpoint(spans[widest].end)]);
            let below = Vec::from_iter(self.lists.iter().zip(&spans).map(|(list, span)| {
                span.start + list[span.clone()].partition_point(|&place| key(place) < pivot)
            }));
            if below.iter().sum::<usize>() < rank {
                spans.iter_mut().zip(below).for_each(|(span, below)| span.start = below);
                spans[widest].start += 1;
            } else {
                spans.iter_mut().zip(below).for_each(|(span, below)| span.end = below);
            }
        }
        spans.into_iter().map(|span| span.start).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use tilefold_protocol::{Origin, Owner};

    use super::{super::row::Category, *};

    /// Its fields follow from `dice`, with many ties.
    fn row(id: Id, dice: [u8; 6]) -> Row {
        let [won, over, time, score, top, ply] = dice.map(|die| die % 5);
        let (origin, category) = (Origin::Standard, Category::Own);
        let (won, over) = (won == 0, over < 2);
        Row {
            id,
            facet: Facet { kind: Default::default(), origin, category, played: true, won, over },
            deal: crate::library::row::Deal { opening: 0, seed: None, has_start: false },
            played_at: i64::from(time) - 2,
            is_dated: true,
            added_at: i64::from(top) - 2,
            score: score.into(),
            peak: (score + top).into(),
            unaided: (score / 2).into(),
            fingerprint: (0, ply.into(), 0),
            top,
            second: 0,
            bytes: ply.into(),
            accuracy: None,
            title: "".into(),
            has_notes: false,
            undone: Box::default(),
            splits: None,
        }
    }

    #[test]
    fn every_slice_is_that_of_a_plain_sort_whatever_was_put_and_removed() {
        let draw = |what: String| Owner([7; 32]).derive(what.as_bytes());
        let (mut index, mut plain) = (Index::default(), BTreeMap::new());
        for step in 0..300 {
            let dice = *draw(format!("dice {step}")).as_str().as_bytes().first_chunk().unwrap();
            let id = draw(format!("game {}", step * 37 % 53));
            if step % 4 == 3 {
                index.remove(id);
                plain.remove(&id);
            } else {
                index.put(row(id, dice));
                plain.insert(id, dice);
            }
            let rows = || Vec::from_iter(plain.iter().map(|(&id, &dice)| row(id, dice)));
            if step % 100 == 50 {
                index = Index::new(rows(), BTreeSet::new());
            }
            assert_eq!(index.bytes, rows().iter().map(|row| u64::from(row.bytes)).sum::<u64>());
            let wanted = |facet: &Facet| step % 3 > 0 || facet.over;
            for order in Order::ALL {
                let mut sorted = rows();
                sorted.retain(|row| wanted(&row.facet));
                sorted.sort_by_key(|row| row.key(order));
                let from = step % (sorted.len() + 2);
                let found = index.select(order, wanted).slice(from..from + 9);
                let expected = sorted.iter().skip(from).take(9).map(|row| row.id);
                assert!(found.iter().map(|row| row.id).eq(expected), "step {step}, {order:?}");
            }
        }
    }
}

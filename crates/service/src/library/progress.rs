//! How a player has done over time with one rule set and size.

use std::{cmp::Reverse, collections::BTreeMap};

use jiff::Timestamp;
use tilefold_live::{Player, Result, offload};
use tilefold_protocol::{Ending, KindCount, Period, PlayerProgress, ProgressQuery, Reached};

use super::{
    index::Index,
    indexes::Indexed,
    row::{Category, Facet, Kind, Order, Row},
    splits::best_splits,
    state::Library,
};

/// The most points in a plot.
const PERIODS: usize = 40;

impl Library {
    pub async fn progress(&self, player: &Player, query: ProgressQuery) -> Result<PlayerProgress> {
        let imported = query.imported;
        let counts = move |facet: &Facet| {
            facet.category == Category::Own || (imported && facet.category == Category::Imported)
        };
        let (kinds, known) = {
            let Indexed { index, progress, .. } = &*self.indexes.of(player).await?;
            let known = progress.as_ref().filter(|(revision, with_imports, known)| {
                (*revision, *with_imports, known.untimed) == (index.revision, imported, 0)
            });
            (kinds(index, counts), known.map(|(.., known)| known.clone()))
        };
        let commonest = kinds.first().map(|it| (it.rules, it.size)).unwrap_or_default();
        let kind = (query.rules.unwrap_or(commonest.0), query.size.unwrap_or(commonest.1));
        if let Some(known) = known.filter(|known| (known.rules, known.size) == kind) {
            return Ok(known);
        }
        let mut library = self.with_splits(player, kind, move |row| counts(&row.facet)).await?;
        Ok(offload(library.index.len(), move || {
            let progress = progress(&library.index, kind, counts);
            library.progress = Some((library.index.revision, imported, progress.clone()));
            progress
        })
        .await)
    }
}

fn kinds(index: &Index, counts: impl Fn(&Facet) -> bool) -> Vec<KindCount> {
    let mut kinds = BTreeMap::new();
    for (facet, games) in index.facets().filter(|(facet, _)| counts(facet)) {
        *kinds.entry(facet.kind).or_insert(0) += games;
    }
    let count = |((rules, size), games)| KindCount { rules, size, games };
    let mut kinds = Vec::from_iter(kinds.into_iter().map(count));
    kinds.sort_by_key(|kind| Reverse(kind.games));
    kinds
}

fn progress(index: &Index, kind: Kind, counts: impl Fn(&Facet) -> bool) -> PlayerProgress {
    let games = index.select(Order::Played, |facet| facet.kind == kind && counts(facet));
    let mut games = games.slice(0..games.len());
    // A file without a date is taken to be older than every game that has one.
    games.sort_by_key(|row| row.is_dated);
    let first_date = games.iter().find(|row| row.is_dated).map_or(i64::MAX, |row| row.played_at);
    let date = |row: &Row| if row.is_dated { row.played_at } else { row.played_at.min(first_date) };
    let finished = || games.iter().filter(|row| row.facet.over);
    let scores = Vec::from_iter(finished().map(|row| (date(row), row.peak as f64)));
    let accuracies =
        Vec::from_iter(games.iter().filter_map(|row| Some((date(row), row.accuracy?.into()))));
    let mut endings = BTreeMap::new();
    finished().for_each(|row| *endings.entry((row.top, row.second)).or_insert(0) += 1);
    let ending = |((top, second), games)| Ending { top, second, games };
    PlayerProgress {
        kinds: kinds(index, &counts),
        imported: index.select(Order::Played, |facet| facet.category == Category::Imported).len(),
        imported_of_kind: index
            .select(Order::Played, |facet| {
                facet.category == Category::Imported && facet.kind == kind
            })
            .len(),
        rules: kind.0,
        size: kind.1,
        games: games.len(),
        finished: scores.len(),
        average: mean(&scores),
        best: games.iter().map(|row| row.peak).max().unwrap_or(0),
        best_unaided: games.iter().map(|row| row.unaided).max().unwrap_or(0),
        analysed: accuracies.len(),
        accuracy: mean(&accuracies),
        scores: periods(&scores),
        accuracies: periods(&accuracies),
        reached: reached(&games),
        best_splits: best_splits(games.iter().copied()),
        untimed: games.iter().filter(|row| row.splits.is_none()).count(),
        endings: endings.into_iter().map(ending).collect(),
    }
}

/// A time of play, and a score or an accuracy.
type Point = (i64, f64);

fn mean(points: &[Point]) -> Option<f64> {
    let sum: f64 = points.iter().map(|(_, value)| value).sum();
    (!points.is_empty()).then(|| sum / points.len() as f64)
}

/// Their lengths differ by one at most.
fn periods(points: &[Point]) -> Vec<Period> {
    let (count, mut best) = (points.len().min(PERIODS), 0.0);
    let period = |number: usize| {
        let part = &points[points.len() * number / count..points.len() * (number + 1) / count];
        best = part.iter().map(|(_, value)| *value).fold(best, f64::max);
        let until = Timestamp::from_millisecond(part.last()?.0).unwrap_or_default();
        Some(Period { until, games: part.len(), average: mean(part)?, best })
    };
    (0..count).filter_map(period).collect()
}

/// A game that is still in play says nothing of the tiles that it has not made yet.
fn reached(games: &[&Row]) -> Vec<Reached> {
    let mut tops = BTreeMap::new();
    games.iter().for_each(|row| *tops.entry((row.peak_tile(), row.facet.over)).or_insert(0) += 1);
    let count = |wanted: &dyn Fn(u8, bool) -> bool| {
        tops.iter().filter(|((top, over), _)| wanted(*top, *over)).map(|(_, games)| games).sum()
    };
    let largest = tops.keys().last().map_or(0, |(top, _)| *top);
    let of_tile = |exponent| Reached {
        exponent,
        games: count(&|top, _| top >= exponent),
        of: count(&|top, over| top >= exponent || over),
    };
    (1..=largest).map(of_tile).collect()
}

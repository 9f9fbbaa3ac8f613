//! A player's bests for each rule set and size.

use std::collections::BTreeSet;

use jiff::Timestamp;
use tilefold_live::{Player, Result};
use tilefold_protocol::Stats;

use super::{
    index::Index,
    row::{Category, Facet, Kind, Order, Row},
    state::Library,
};

/// The games in a plot of scores.
const PLOTTED: usize = 200;

impl Library {
    pub async fn bests(&self, player: &Player) -> Result<Vec<Stats>> {
        Ok(of_each_kind(&self.indexes.of(player).await?.index, Category::Own))
    }

    /// A player's games in races have bests of their own.
    pub async fn race_bests(&self, player: &Player) -> Result<Vec<Stats>> {
        Ok(of_each_kind(&self.indexes.of(player).await?.index, Category::Race))
    }
}

fn of_each_kind(index: &Index, category: Category) -> Vec<Stats> {
    let facets = index.facets().filter(|(facet, _)| facet.category == category);
    let kinds = BTreeSet::from_iter(facets.map(|(facet, _)| facet.kind));
    kinds.into_iter().map(|kind| stats(index, kind, category)).collect()
}

fn stats(index: &Index, kind: Kind, category: Category) -> Stats {
    let counts = |facet: &Facet| (facet.kind, facet.category) == (kind, category);
    let count = |also: fn(&Facet) -> bool| {
        index.select(Order::Played, |facet| counts(facet) && also(facet)).len()
    };
    let last = |order, count| index.select(order, counts).last(count);
    let point =
        |row: &Row| (Timestamp::from_millisecond(row.played_at).unwrap_or_default(), row.peak);
    Stats {
        rules: kind.0,
        size: kind.1,
        games: count(|_| true),
        decided: count(|facet| facet.won || facet.over),
        wins: count(|facet| facet.won),
        best: last(Order::Peak, 1).pop().map_or(0, |row| row.peak),
        best_unaided: last(Order::Unaided, 1).pop().map_or(0, |row| row.unaided),
        scores: last(Order::Played, PLOTTED).into_iter().map(point).collect(),
    }
}

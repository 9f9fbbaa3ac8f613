//! A table of values, and working out those that it lacks.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    keys::Keys,
    problem::{Move, Problem},
};
use crate::{Progress, Unsolvable, grid, values::Values};

/// The boards of a layer that one core takes at a time.
const CHUNK: usize = 8192;

/// About what a board takes while its layer is one of the few that are being worked on.
const WORKING_BYTES: usize = 100;

/// The values of boards before their spawn, by the sum of their tiles.
#[derive(Default)]
pub struct Table(pub BTreeMap<u32, Layer>);

/// The boards of one sum, in order, and the value of each.
#[derive(Default)]
pub struct Layer {
    pub keys: Keys,
    pub values: Vec<u16>,
}

/// What a layer of these keys takes once it has its values.
fn size(keys: &Keys) -> usize {
    keys.size() + keys.len() * size_of::<u16>()
}

/// The places of a problem's cells. A board's key has no gaps, and lacks the first cell, which the
/// layer's sum implies. Keys have the order of their boards.
struct Cells {
    first: usize,
    others: Vec<usize>,
}

impl Cells {
    fn of(problem: &impl Problem) -> Cells {
        let cells = problem.grid().cells;
        let mut places = (0..64).filter(|bit| cells >> bit & 1 == 1);
        Cells { first: places.next().unwrap_or(0), others: places.collect() }
    }

    fn key(&self, board: u64) -> u64 {
        self.others.iter().rev().fold(0, |key, shift| key << 4 | board >> shift & 15)
    }

    fn board(&self, mut sum: u32, mut key: u64) -> u64 {
        let mut board = 0;
        for shift in &self.others {
            board |= (key & 15) << shift;
            sum -= (1 << (key & 15)) & !1;
            key >>= 4;
        }
        board | u64::from(sum.checked_ilog2().unwrap_or(0)) << self.first
    }
}

impl Table {
    pub fn len(&self) -> usize {
        self.0.values().map(|layer| layer.keys.len()).sum()
    }

    /// The bytes that it takes in memory.
    pub fn size(&self) -> usize {
        self.0.values().map(|layer| size(&layer.keys)).sum()
    }

    fn find(&self, sum: u32, key: u64) -> Option<u16> {
        let layer = self.0.get(&sum)?;
        Some(layer.values[layer.keys.position(key)?])
    }

    /// What each move is worth. `None` if the table lacks one.
    pub fn values<P: Problem>(&self, problem: &P, board: u64) -> Option<Values> {
        let (cells, mut values) = (Cells::of(problem), Values::default());
        for (value, step) in values.iter_mut().zip(problem.moves(board)) {
            *value = match step {
                Move::Blocked => None,
                Move::Ends(worth) => Some(worth.into()),
                Move::Leads(slid, worth) => {
                    let steps = self.find(grid::sum(slid), cells.key(slid))?;
                    Some(f64::from(worth + f32::from(steps) * P::UNIT))
                }
            };
        }
        Some(values)
    }

    /// Adds every board that can follow `board`. `report` also hears the bytes that are needed in all.
    /// If it stops the work, the table is still sound.
    pub fn extend<P: Problem>(
        &mut self,
        problem: &P,
        board: u64,
        report: &mut dyn FnMut(Progress, usize) -> Result<(), Unsolvable>,
    ) -> Result<(), Unsolvable> {
        let (cells, mut progress) = (Cells::of(problem), Progress::default());
        let (mut waiting, mut new) = (BTreeMap::<u32, Vec<u64>>::new(), Vec::new());
        let (mut kept, mut widest) = (self.size(), 0);
        for start in problem.starts().into_iter().chain([board]) {
            waiting.entry(grid::sum(start)).or_default().extend(successors(problem, start));
        }
        while let Some((sum, mut layer)) = waiting.pop_first() {
            layer.par_sort_unstable();
            layer.dedup();
            if self.0.contains_key(&sum) {
                let mut known = self.0[&sum].keys.iter().peekable();
                layer.retain(|&slid| {
                    let key = cells.key(slid);
                    while known.next_if(|&it| it < key).is_some() {}
                    known.peek() != Some(&key)
                });
            }
            if layer.is_empty() {
                continue;
            }
            progress.found += layer.len();
            if progress.found > problem.limit() {
                return Err(Unsolvable::TooLarge);
            }
            let keys = Keys::new(layer.iter().map(|&slid| cells.key(slid)));
            (kept, widest) = (kept + size(&keys), widest.max(keys.len()));
            report(progress, kept + WORKING_BYTES * widest)?;
            let found: Vec<_> =
                layer.par_chunks(CHUNK).map(|chunk| next_layers(problem, chunk)).collect();
            for (boards, sum) in
                found.into_iter().flat_map(|sets| sets.into_iter().zip((sum + 2..).step_by(2)))
            {
                waiting.entry(sum).or_default().extend(boards);
            }
            new.push((sum, keys));
        }

        // The values of the last few layers, without the table's rounding where they are new.
        let mut above = BTreeMap::<u32, FxHashMap<u64, f32>>::new();
        let most_spawned = 4 * problem.grid().rules.spawns_per_move() as u32;
        while let Some((sum, keys)) = new.pop() {
            above.retain(|&other, _| other <= sum + most_spawned);
            let stored = |sum| {
                let layer = self.0.get(&sum).into_iter();
                let entries = layer.flat_map(|layer| layer.keys.iter().zip(&layer.values));
                let cells = &cells;
                entries
                    .map(move |(key, &steps)| (cells.board(sum, key), f32::from(steps) * P::UNIT))
            };
            for next in (sum + 2..=sum + most_spawned).step_by(2) {
                above.entry(next).or_insert_with(|| stored(next).collect());
            }
            let mut layer = Vec::with_capacity(keys.len());
            layer.extend(keys.iter().map(|key| cells.board(sum, key)));
            let maps: Vec<_> = above.values().collect();
            let values: Vec<f32> = layer
                .par_iter()
                .with_min_len(256)
                .map(|&slid| value(problem, slid, &maps))
                .collect();
            above.remove(&(sum + most_spawned));
            let known = stored(sum).chain(layer.iter().copied().zip(values.iter().copied()));
            above.insert(sum, known.collect());
            let values = values.iter().map(|value| (value / P::UNIT).round() as u16).collect();
            let (new, old) = (Layer { keys, values }, self.0.remove(&sum));
            self.0.insert(sum, old.into_iter().fold(new, Layer::joined));
            progress.valued += layer.len();
            report(progress, kept + WORKING_BYTES * widest)?;
        }
        Ok(())
    }
}

#[inline]
fn successors(problem: &impl Problem, board: u64) -> impl Iterator<Item = u64> {
    problem.moves(board).into_iter().filter_map(|step| match step {
        Move::Leads(slid, _) => Some(slid),
        Move::Blocked | Move::Ends(_) => None,
    })
}

/// How many layers above `slid` its spawns have made `next`, less one.
#[inline]
fn rise(slid: u64, next: u64) -> usize {
    let spawned = slid ^ next;
    ((spawned & grid::EVERY_CELL).count_ones() + 2 * (spawned & !grid::EVERY_CELL).count_ones() - 1)
        as usize
}

fn next_layers(problem: &impl Problem, boards: &[u64]) -> [FxHashSet<u64>; 4] {
    let mut found: [FxHashSet<u64>; 4] = Default::default();
    for &slid in boards {
        problem.grid().spawns(slid, |next, _| {
            let layer = &mut found[rise(slid, next)];
            successors(problem, next).for_each(|slid| _ = layer.insert(slid));
        });
    }
    found
}

fn value(problem: &impl Problem, slid: u64, above: &[&FxHashMap<u64, f32>]) -> f32 {
    let mut mean = 0.0;
    problem.grid().spawns(slid, |next, odds| {
        let worth = |step| match step {
            Move::Blocked => 0.0,
            Move::Ends(worth) => worth,
            Move::Leads(slid_again, worth) => worth + above[rise(slid, next)][&slid_again],
        };
        mean += odds * problem.moves(next).into_iter().map(worth).fold(0.0, f32::max);
    });
    mean
}

impl Layer {
    /// The two have no board in common.
    fn joined(self, other: Layer) -> Layer {
        let both = [&self, &other].map(|layer| layer.keys.iter().zip(layer.values.iter().copied()));
        let mut entries = Vec::from_iter(both.into_iter().flatten());
        entries.sort();
        let keys = Keys::new(entries.iter().map(|&(key, _)| key));
        Layer { keys, values: entries.iter().map(|&(_, value)| value).collect() }
    }
}

//! A table of values, and working out those that it lacks.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::problem::{Move, Problem};
use crate::{Progress, Unsolvable, grid, values::Values};

/// The most that one move's spawns add to the sum of the tiles.
const MOST_SPAWNED: u32 = 8;

/// The boards of a layer that one core takes at a time.
const CHUNK: usize = 8192;

/// The values of boards before their spawn, by the sum of their tiles. An entry is a board's cells
/// above 16 bits of value, and each layer is in order.
#[derive(Default)]
pub struct Table(pub BTreeMap<u32, Vec<u64>>);

/// The places of a problem's cells, for taking the gaps out of a board and putting them back.
struct Cells(Vec<usize>);

impl Cells {
    fn of(problem: &impl Problem) -> Cells {
        let cells = problem.grid().cells;
        Cells((0..64).filter(|bit| cells >> bit & 1 == 1).collect())
    }

    fn key(&self, board: u64) -> u64 {
        self.0.iter().enumerate().map(|(place, shift)| (board >> shift & 15) << (4 * place)).sum()
    }

    fn board(&self, key: u64) -> u64 {
        self.0.iter().enumerate().map(|(place, shift)| (key >> (4 * place) & 15) << shift).sum()
    }
}

impl Table {
    pub fn len(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    fn find(&self, sum: u32, key: u64) -> Option<u16> {
        let layer = self.0.get(&sum)?;
        layer.binary_search_by_key(&key, |entry| entry >> 16).ok().map(|at| layer[at] as u16)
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

    /// Adds every board that can follow `board`. If `report` stops the work, the table is still sound.
    pub fn extend<P: Problem>(
        &mut self,
        problem: &P,
        board: u64,
        report: &mut dyn FnMut(Progress) -> Result<(), Unsolvable>,
    ) -> Result<(), Unsolvable> {
        let (cells, mut progress) = (Cells::of(problem), Progress::default());
        let (mut waiting, mut new) = (BTreeMap::<u32, Vec<u64>>::new(), Vec::new());
        for start in problem.starts().into_iter().chain([board]) {
            waiting.entry(grid::sum(start)).or_default().extend(successors(problem, start));
        }
        while let Some((sum, mut layer)) = waiting.pop_first() {
            layer.par_sort_unstable();
            layer.dedup();
            if self.0.contains_key(&sum) {
                layer.retain(|&slid| self.find(sum, cells.key(slid)).is_none());
            }
            if layer.is_empty() {
                continue;
            }
            layer.shrink_to_fit();
            progress.found += layer.len();
            if progress.found > problem.limit() {
                return Err(Unsolvable::TooLarge);
            }
            report(progress)?;
            let found: Vec<_> =
                layer.par_chunks(CHUNK).map(|chunk| next_layers(problem, chunk)).collect();
            for (boards, sum) in
                found.into_iter().flat_map(|sets| sets.into_iter().zip((sum + 2..).step_by(2)))
            {
                waiting.entry(sum).or_default().extend(boards);
            }
            new.push((sum, layer));
        }

        // The values of the last few layers, without the table's rounding where they are new.
        let mut above = BTreeMap::<u32, FxHashMap<u64, f32>>::new();
        while let Some((sum, layer)) = new.pop() {
            above.retain(|&other, _| other <= sum + MOST_SPAWNED);
            let stored = |sum| {
                let pair =
                    |&entry: &u64| (cells.board(entry >> 16), f32::from(entry as u16) * P::UNIT);
                self.0.get(&sum).into_iter().flatten().map(pair)
            };
            for next in (sum + 2..=sum + MOST_SPAWNED).step_by(2) {
                above.entry(next).or_insert_with(|| stored(next).collect());
            }
            let maps: Vec<_> = above.values().collect();
            let values: Vec<f32> = layer
                .par_iter()
                .with_min_len(256)
                .map(|&slid| value(problem, slid, &maps))
                .collect();
            let known = stored(sum).chain(layer.iter().copied().zip(values.iter().copied()));
            above.insert(sum, known.collect());
            let entry = |(&slid, value): (&u64, f32)| {
                cells.key(slid) << 16 | u64::from((value / P::UNIT).round() as u16)
            };
            let entries = self.0.entry(sum).or_default();
            entries.reserve_exact(layer.len());
            entries.extend(layer.iter().zip(values).map(entry));
            entries.sort();
            progress.valued += layer.len();
            report(progress)?;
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

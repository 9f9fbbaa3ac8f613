//! Perfect play on small boards: expectimax to the end of the game, with every result kept.

use std::{
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use parking_lot::RwLock;
use rustc_hash::FxHashMap;
use tilefold_rules::{Board, Dir, Rules, Size};

use crate::{
    Unsolvable,
    memory::{self, Kept},
    odds,
    values::{Values, highest},
};

pub const MAX_CELLS: usize = 8;

/// More than all of a standard 2x4 game. Only odd start positions add to a table beyond that.
const MAX_KEPT: usize = 7_000_000;

/// A hash map's key, value and control byte, with one slot in eight left empty.
const BYTES_PER_ENTRY: usize = 20;

/// The points still to come after a slide, by [`key`].
type Table = Kept<FxHashMap<u64, f64>>;

/// A board and its transpose share a table.
fn table(rules: Rules, board: &Board) -> Arc<RwLock<Table>> {
    memory::table(format!("{rules}, {} cells", board.size().cells()))
}

pub fn solve(rules: Rules, board: &Board) -> Result<Values, Unsolvable> {
    solve_in(&mut table(rules, board).write(), rules, board)
}

/// After `timeout` the work goes on in the background, so that a later call is quick.
pub fn solve_within(rules: Rules, board: &Board, timeout: Duration) -> Result<Values, Unsolvable> {
    let (board, (sender, receiver)) = (*board, mpsc::channel());
    let work = move || {
        if let Some(mut table) = table(rules, &board).try_write_for(timeout) {
            let _ = sender.send(solve_in(&mut table, rules, &board));
        }
    };
    thread::Builder::new().name("solver".into()).spawn(work).map_err(|_| Unsolvable::NotYet)?;
    receiver.recv_timeout(timeout).unwrap_or(Err(Unsolvable::NotYet))
}

fn solve_in(kept: &mut Table, rules: Rules, board: &Board) -> Result<Values, Unsolvable> {
    kept.claim.check_room()?;
    let values = values(kept, rules, board);
    if values.is_none() || kept.table.len() > MAX_KEPT {
        kept.table = FxHashMap::default();
        kept.claim.shrink_to(0);
    }
    values.ok_or(Unsolvable::NoMemory)
}

/// `None` if the table has no room to grow.
fn values(kept: &mut Table, rules: Rules, board: &Board) -> Option<Values> {
    let mut values = Values::default();
    for dir in Dir::ALL {
        if let Some((slid, points)) = board.slide(dir) {
            values[dir as usize] = Some(points as f64 + after_slide(kept, rules, &slid)?);
        }
    }
    Some(values)
}

fn after_slide(kept: &mut Table, rules: Rules, board: &Board) -> Option<f64> {
    if rules.ends_at_win() && board.is_won() {
        return Some(0.0);
    }
    let key = key(board);
    if let Some(&value) = kept.table.get(&key) {
        return Some(value);
    }
    let mut has_room = true;
    let mut best = |next: &Board| {
        let values = has_room.then(|| values(kept, rules, next)).flatten();
        has_room = values.is_some();
        values.map_or(0.0, highest)
    };
    let value = odds::mean(rules, board, rules.spawns_per_move(), Size::MAX_CELLS, &mut best);
    has_room.then_some(())?;
    if kept.table.len() == kept.table.capacity() {
        // While a map doubles, both the old and the new one are in memory.
        kept.claim.grow_to(3 * kept.table.capacity() * BYTES_PER_ENTRY).ok()?;
        kept.table.reserve(1);
        kept.claim.shrink_to(kept.table.capacity() * BYTES_PER_ENTRY);
    }
    kept.table.insert(key, value);
    Some(value)
}

/// The same for a board and its reflections. Every board here is two lines of up to four cells.
fn key(board: &Board) -> u64 {
    let size = board.size();
    let along = if size.rows() == 2 { Dir::Left } else { Dir::Up };
    let length = size.lines(along).1;
    let [a, b] = [0, 1].map(|line| {
        let cells = (0..length).map(|depth| board.exponents()[size.cell(along, line, depth)]);
        cells.fold(0, |bits, exponent| bits << 8 | u32::from(exponent))
    });
    let reversed = |line: u32| line.swap_bytes() >> (8 * (4 - length));
    let pair = |a: u32, b: u32| u64::from(a.min(b)) << 32 | u64::from(a.max(b));
    pair(a, b).min(pair(reversed(a), reversed(b)))
}

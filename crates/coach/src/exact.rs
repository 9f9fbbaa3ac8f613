//! Perfect play on small boards: expectimax to the end of the game, with every result kept.

use std::{
    collections::BTreeMap,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tilefold_rules::{Board, Dir, Rules, Size};

use crate::{odds, values::Values};

pub const MAX_CELLS: usize = 8;

/// More than all of a standard 2x4 game. Only odd start positions add to a table beyond that.
const MAX_KEPT: usize = 7_000_000;

/// The points still to come after a slide, by [`key`].
type Table = FxHashMap<u64, f64>;

type Shared = Arc<Mutex<Table>>;

/// By rules and number of cells: a board and its transpose share a table.
static TABLES: Mutex<BTreeMap<(Rules, usize), Shared>> = Mutex::new(BTreeMap::new());

fn table(rules: Rules, board: &Board) -> Shared {
    TABLES.lock().entry((rules, board.size().cells())).or_default().clone()
}

pub fn solve(rules: Rules, board: &Board) -> Values {
    solve_in(&mut table(rules, board).lock(), rules, board)
}

/// `None` if it takes longer than `timeout`. The work then goes on, so a later call is quick.
pub fn solve_within(rules: Rules, board: &Board, timeout: Duration) -> Option<Values> {
    let (board, (sender, receiver)) = (*board, mpsc::channel());
    let work = move || {
        if let Some(mut table) = table(rules, &board).try_lock_for(timeout) {
            let _ = sender.send(solve_in(&mut table, rules, &board));
        }
    };
    thread::Builder::new().name("solver".into()).spawn(work).ok()?;
    receiver.recv_timeout(timeout).ok()
}

fn solve_in(table: &mut Table, rules: Rules, board: &Board) -> Values {
    if table.len() > MAX_KEPT {
        *table = Table::default();
    }
    values(table, rules, board)
}

fn values(table: &mut Table, rules: Rules, board: &Board) -> Values {
    Dir::ALL.map(|dir| {
        let (slid, points) = board.slide(dir)?;
        Some(points as f64 + after_slide(table, rules, &slid))
    })
}

fn after_slide(table: &mut Table, rules: Rules, board: &Board) -> f64 {
    if rules.ends_at_win() && board.is_won() {
        return 0.0;
    }
    let key = key(board);
    if let Some(&value) = table.get(&key) {
        return value;
    }
    let mut best =
        |next: &Board| values(table, rules, next).into_iter().flatten().fold(0.0, f64::max);
    let value = odds::mean(rules, board, rules.spawns_per_move(), Size::MAX_CELLS, &mut best);
    table.insert(key, value);
    value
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

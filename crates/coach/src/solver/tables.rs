//! The tables in memory: shared by all who ask, solved one at a time, and dropped when idle.

use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{
        Arc, Once,
        atomic::{AtomicBool, Ordering},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, RwLock};

use super::{Problem, Progress, Unsolvable, Wait, cache, layers::Table};
use crate::Values;

const IDLE: Duration = Duration::from_secs(60);

/// With more boards in memory than this, at 8 bytes each, other tables make way for a solving.
const MAX_BOARDS: usize = 40_000_000;

/// A solving that adds fewer boards than this is quicker to repeat than to store.
const WORTH_STORING: usize = 200_000;

/// How often a caller that waits for another's solving may cancel.
const POLL: Duration = Duration::from_millis(50);

type Shared = Arc<RwLock<Table>>;

/// By their problems' names, each with when it was last used.
static TABLES: Mutex<BTreeMap<String, (Shared, Instant)>> = Mutex::new(BTreeMap::new());

/// Held while solving, which bounds the memory that solving takes.
static SOLVER: Mutex<()> = Mutex::new(());

static IS_SOLVING_IN_BACKGROUND: AtomicBool = AtomicBool::new(false);

pub fn values(problem: &impl Problem, board: u64, wait: Wait) -> Result<Values, Unsolvable> {
    if let Some(values) = table(problem).try_read().and_then(|table| table.values(problem, board)) {
        return Ok(values);
    }
    match wait {
        Wait::Solved(report) => solve(problem, board, report),
        Wait::For(_) if IS_SOLVING_IN_BACKGROUND.swap(true, Ordering::AcqRel) => {
            Err(Unsolvable::NotYet)
        }
        Wait::For(timeout) => {
            let (problem, (sender, result)) = (problem.clone(), mpsc::channel());
            thread::spawn(move || {
                let values = solve(&problem, board, &mut |_| ControlFlow::Continue(()));
                IS_SOLVING_IN_BACKGROUND.store(false, Ordering::Release);
                sender.send(values)
            });
            result.recv_timeout(timeout).unwrap_or(Err(Unsolvable::NotYet))
        }
    }
}

fn table(problem: &impl Problem) -> Shared {
    static SWEEPER: Once = Once::new();
    SWEEPER.call_once(|| {
        thread::spawn(|| {
            loop {
                thread::sleep(IDLE / 4);
                drop_unused(IDLE);
            }
        });
    });
    let (mut tables, now) = (TABLES.lock(), Instant::now());
    let (table, used) = tables.entry(problem.name()).or_insert((Arc::default(), now));
    *used = now;
    table.clone()
}

fn drop_unused(idle: Duration) {
    TABLES.lock().retain(|_, (table, used)| Arc::strong_count(table) > 1 || used.elapsed() < idle);
}

fn solve(
    problem: &impl Problem,
    board: u64,
    report: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<Values, Unsolvable> {
    let _solver = loop {
        match SOLVER.try_lock_for(POLL) {
            Some(solver) => break solver,
            None => report(Progress::default()).continue_value().ok_or(Unsolvable::Cancelled)?,
        }
    };
    let shared = table(problem);
    let in_memory: usize = TABLES.lock().values().map(|(table, _)| table.read().len()).sum();
    if in_memory > MAX_BOARDS {
        drop_unused(Duration::ZERO);
    }
    let mut known = shared.write();
    if known.0.is_empty() {
        *known = cache::read(&problem.name()).unwrap_or_default();
    }
    if known.values(problem, board).is_none() {
        let before = known.len();
        known.extend(problem, board, report)?;
        if known.len() - before >= WORTH_STORING {
            // Without a cache, the table is solved again when it is next needed.
            let _ = cache::write(&problem.name(), &known);
        }
    }
    // A long solving must not count as time spent idle.
    table(problem);
    Ok(known.values(problem, board).expect("the table has just been extended"))
}

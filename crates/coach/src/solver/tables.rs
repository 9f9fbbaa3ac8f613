//! The tables in memory: shared by all who ask, solved one at a time, and dropped when idle.

use std::{
    collections::BTreeMap,
    ops::ControlFlow,
    sync::{Arc, Once, mpsc},
    thread,
    time::{Duration, Instant},
};

use parking_lot::{Mutex, RwLock};

use super::{cache, layers::Table, problem::Problem};
use crate::{Progress, Unsolvable, Wait, values::Values};

const IDLE: Duration = Duration::from_secs(60);

/// A solving in the background stops once nobody has asked for its table for this long.
const ABANDONED: Duration = Duration::from_secs(3);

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

/// How far the one solving in the background has got, if there is one.
static BACKGROUND: Mutex<Option<Progress>> = Mutex::new(None);

/// The problem and the board that were last found too large, so that asking again is refused at once.
static REFUSED: Mutex<Option<(String, u64)>> = Mutex::new(None);

/// From 0 to 1. How many boards there are to find is not known beforehand, so the first half is a guess.
pub fn background_progress() -> f64 {
    let Progress { found, valued } = BACKGROUND.lock().unwrap_or_default();
    let (found, valued) = (found as f64, valued as f64);
    let half = 0.5 * found / (found + 3e6);
    half + (1.0 - half) * valued / found.max(1.0)
}

pub fn values<P: Problem>(problem: &P, board: u64, wait: Wait) -> Result<Values, Unsolvable> {
    if let Some(values) = table(problem).try_read().and_then(|table| table.values(problem, board)) {
        return Ok(values);
    }
    if *REFUSED.lock() == Some((problem.name(), board)) {
        return Err(Unsolvable::TooLarge);
    }
    let timeout = match wait {
        Wait::Solved(report) => return solve(problem, board, report),
        Wait::For(timeout) => timeout,
    };
    match &mut *BACKGROUND.lock() {
        Some(_) => return Err(Unsolvable::NotYet),
        idle => *idle = Some(Progress::default()),
    }
    let (problem, (sender, result)) = (problem.clone(), mpsc::channel());
    thread::spawn(move || {
        let name = problem.name();
        let values = solve(&problem, board, &mut |progress| {
            *BACKGROUND.lock() = Some(progress);
            let is_asked_for = |(_, used): &(_, Instant)| used.elapsed() < timeout + ABANDONED;
            match P::IS_ALWAYS_WANTED || TABLES.lock().get(&name).is_some_and(is_asked_for) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        *BACKGROUND.lock() = None;
        sender.send(values)
    });
    result.recv_timeout(timeout).unwrap_or(Err(Unsolvable::NotYet))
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
        known.extend(problem, board, report).inspect_err(|why| {
            if *why == Unsolvable::TooLarge {
                *REFUSED.lock() = Some((problem.name(), board));
            }
        })?;
        if known.len() - before >= WORTH_STORING {
            // Without a cache, the table is solved again when it is next needed.
            let _ = cache::write(&problem.name(), &known);
        }
    }
    // A long solving must not count as time spent idle.
    table(problem);
    Ok(known.values(problem, board).expect("the table has just been extended"))
}

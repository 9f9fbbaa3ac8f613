//! Gets a board's values from its table, which is first read from the disk or solved if need be.
//! Tables are solved one at a time.

use std::{
    ops::ControlFlow,
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use parking_lot::{Mutex, RwLock};

use super::{cache, layers::Table, problem::Problem};
use crate::{
    Progress, Unsolvable, Wait,
    memory::{self, Claim, Kept},
    values::Values,
};

/// A solving in the background stops once nobody has asked for its table for this long.
const ABANDONED: Duration = Duration::from_secs(3);

/// A solving that adds fewer boards than this is quicker to repeat than to store.
const WORTH_STORING: usize = 200_000;

/// How often a caller that waits for another's solving may cancel.
const POLL: Duration = Duration::from_millis(50);

/// Held while solving, which bounds the memory that solving takes.
static SOLVER: Mutex<()> = Mutex::new(());

/// How far the one solving in the background has got, if there is one.
static BACKGROUND: Mutex<Option<Progress>> = Mutex::new(None);

/// The problem and the board that were last found too large, so that asking again is refused at once.
static REFUSED: Mutex<Option<(String, u64)>> = Mutex::new(None);

/// From 0 to 1.
pub fn background_progress() -> f64 {
    BACKGROUND.lock().unwrap_or_default().share()
}

pub fn values<P: Problem>(problem: &P, board: u64, wait: Wait) -> Result<Values, Unsolvable> {
    if let Some(values) =
        table(problem).try_read().and_then(|kept| kept.table.values(problem, board))
    {
        return Ok(values);
    }
    if let Some(mut kept) = table(problem).try_write() {
        kept.claim.check_room()?;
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
    let spawned = thread::Builder::new().spawn(move || {
        let name = problem.name();
        let values = solve(&problem, board, &mut |progress| {
            *BACKGROUND.lock() = Some(progress);
            match P::IS_ALWAYS_WANTED || memory::was_used_within(&name, timeout + ABANDONED) {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        *BACKGROUND.lock() = None;
        sender.send(values)
    });
    if spawned.is_err() {
        *BACKGROUND.lock() = None;
        return Err(Unsolvable::NotYet);
    }
    result.recv_timeout(timeout).unwrap_or(Err(Unsolvable::NotYet))
}

fn table(problem: &impl Problem) -> Arc<RwLock<Kept<Table>>> {
    memory::table(problem.name())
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
    memory::make_way();
    let Kept { table: known, claim } = &mut *shared.write();
    let filled = fill(known, claim, problem, board, report);
    claim.shrink_to(known.size());
    if filled == Err(Unsolvable::TooLarge) {
        *REFUSED.lock() = Some((problem.name(), board));
    }
    // A long solving must not count as time spent idle.
    table(problem);
    filled.map(|()| known.values(problem, board).expect("the table has just been filled"))
}

/// Gives `known` the values of `board`, from the disk or by solving.
fn fill(
    known: &mut Table,
    claim: &mut Claim,
    problem: &impl Problem,
    board: u64,
    report: &mut dyn FnMut(Progress) -> ControlFlow<()>,
) -> Result<(), Unsolvable> {
    if known.0.is_empty() {
        claim.grow_to(cache::bytes(&problem.name()))?;
        *known = cache::read(&problem.name()).unwrap_or_default();
    }
    if known.values(problem, board).is_some() {
        return Ok(());
    }
    let before = known.len();
    known.extend(problem, board, &mut |progress, bytes| {
        claim.grow_to(bytes)?;
        report(progress).continue_value().ok_or(Unsolvable::Cancelled)
    })?;
    if known.len() - before >= WORTH_STORING {
        // Without a cache, the table is solved again when it is next needed.
        let _ = cache::write(&problem.name(), known);
    }
    Ok(())
}

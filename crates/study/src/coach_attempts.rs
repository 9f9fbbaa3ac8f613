//! Letting the coach try a drill, so that a player can compare.

use std::time::Duration;

use tilefold_coach::{DEFAULT_DEPTH, advise};
use tilefold_protocol::{CheckedDrill, DrillOutcome, DrillRate};
use tilefold_rules::Seed;
use web_time::Instant;

/// The coach tries a drill this often, or for this long.
const COACH_ATTEMPTS: u64 = 200;
const COACH_TIME: Duration = Duration::from_secs(2);

/// With more empty cells than this, a search that is one move shallower does as well.
const CROWDED: usize = 3;

/// It takes seconds, so call it off the async threads.
pub fn coach_rate(drill: &CheckedDrill) -> DrillRate {
    let (mut rate, mut began) = (DrillRate::default(), None);
    let attempt = |seed| coach_attempt(drill, Seed(seed), &mut began);
    (0..COACH_ATTEMPTS).map_while(attempt).for_each(|success| rate.count(success));
    rate
}

/// `None` if time is up. It runs from the first advice, which may have had a small board to solve.
fn coach_attempt(drill: &CheckedDrill, seed: Seed, began: &mut Option<Instant>) -> Option<bool> {
    let mut game = drill.attempt(seed);
    loop {
        let board = game.position().cells;
        let depth = DEFAULT_DEPTH - u8::from(board.empty_cells().count() > CROWDED);
        let best = advise(game.setup().rules, &board, depth).ok()?.best;
        if began.get_or_insert_with(Instant::now).elapsed() > COACH_TIME {
            return None;
        }
        let step = game.play(best).ok()?;
        if let Some(outcome) = drill.outcome(&game.position().cells, &step, game.ply()) {
            return Some(outcome == DrillOutcome::Success);
        }
    }
}

//! What a command does to a game. The result depends on nothing else, so a resent command, or one
//! that another server passes on, does the same again.

use std::ops::Range;

use tilefold_protocol::{Action, Frame};
use tilefold_rules::Illegal;
use tilefold_store::{Command, StoredGame};

/// Applies the game's next command, and widens `changed` by the log entries that it rewrites.
pub fn apply(
    stored: &mut StoredGame,
    command: Command,
    changed: &mut Range<usize>,
) -> Result<Frame, Illegal> {
    stored.head.n += 1;
    let Command::Play(action) = command else { return Err(Illegal::Blocked) };
    let (ply, score) = (stored.game.ply(), stored.game.score());
    let (step, ms) = stored.log.apply(&mut stored.game, action)?;
    let head = &mut stored.head;
    if action == Action::Undo {
        head.unaided = Some(head.unaided_or(score));
        head.undos = head.undos.saturating_add(1);
        head.summary.time = head.summary.time.saturating_sub(ms);
    } else {
        head.summary.time += ms;
    }
    if matches!(action, Action::Move(..)) {
        let whole = if Range::is_empty(changed) { ply..ply } else { changed.clone() };
        *changed = whole.start.min(ply)..whole.end.max(ply + 1);
    }
    stored.summarise();
    let head = &stored.head;
    Ok(Frame {
        n: head.n,
        position: head.position(),
        step,
        undo: action == Action::Undo,
        redo: head.kept - head.ply,
        time: head.summary.time,
    })
}

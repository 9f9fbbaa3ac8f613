//! What a command does to a game. The result depends on nothing else, so a resent command, or one
//! that another server passes on, does the same again.

use std::ops::Range;

use tilefold_protocol::{Action, Frame};
use tilefold_rules::{Dir, Illegal, Step};
use tilefold_store::{Command, StoredGame};

/// Applies the game's next command, and widens `changed` by the log entries that it rewrites.
pub fn apply(
    stored: &mut StoredGame,
    command: Command,
    changed: &mut Range<usize>,
) -> Result<Frame, Illegal> {
    stored.head.n += 1;
    let Command::Play(action) = command else { return Err(Illegal::Blocked) };
    let ply = stored.game.ply();
    let step = match action {
        Action::Undo => undo(stored)?,
        Action::Redo => {
            let dir = *stored.log.moves.get(ply).ok_or(Illegal::Blocked)?;
            play(stored, dir, stored.log.ms[ply])?
        }
        Action::Move(dir, ms) => {
            let step = play(stored, dir, ms)?;
            let whole = if Range::is_empty(changed) { ply..ply } else { changed.clone() };
            *changed = whole.start.min(ply)..whole.end.max(ply + 1);
            step
        }
    };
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

fn play(stored: &mut StoredGame, dir: Dir, ms: Option<u32>) -> Result<Step, Illegal> {
    let (ply, log) = (stored.game.ply(), &mut stored.log);
    let step = stored.game.play(dir)?;
    if log.moves.get(ply) == Some(&dir) {
        log.ms[ply] = ms;
    } else {
        // Only a different move ends what was kept for redo.
        log.moves.splice(ply.., [dir]);
        log.ms.splice(ply.., [ms]);
    }
    stored.head.summary.time += u64::from(ms.unwrap_or(0));
    Ok(step)
}

fn undo(stored: &mut StoredGame) -> Result<Step, Illegal> {
    let score = stored.game.score();
    let step = stored.game.undo().ok_or(Illegal::Blocked)?;
    let (head, ms) = (&mut stored.head, stored.log.ms[stored.game.ply()]);
    head.unaided = Some(head.unaided_or(score));
    head.undos = head.undos.saturating_add(1);
    head.summary.time = head.summary.time.saturating_sub(ms.unwrap_or(0).into());
    Ok(step)
}

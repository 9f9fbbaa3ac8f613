//! Long work on a game that may be in play. It runs on a blocking thread, in short steps, and
//! between them the room's lock goes to whoever waits for it.

use std::{ops::Range, sync::Arc};

use parking_lot::MutexGuard;
use tilefold_rules::Game;
use tilefold_store::{Log, StoredGame};

use crate::{
    error::Result,
    live::Live,
    offload::{is_brief, offload},
    room::{Room, RoomState},
};

/// The moves that one step copies or adds up, in about as long as a seek takes.
const MOVES_A_STEP: usize = 16_384;

/// How often work gives way to a player who keeps taking moves back, before it keeps the lock.
const HOPEFUL_READS: usize = 3;

/// A game's first `ply` moves, a step at a time.
pub trait Steps {
    /// The game's length when the work began. It may grow meanwhile.
    fn ply(&self) -> usize;

    /// The game, for one seek or one of [`runs`]. `None` if the work must start again.
    fn step(&mut self) -> Option<&StoredGame>;
}

impl Steps for &StoredGame {
    fn ply(&self) -> usize {
        self.game.ply()
    }

    fn step(&mut self) -> Option<&StoredGame> {
        Some(self)
    }
}

/// Cuts a range of the log into what one step may take.
pub fn runs(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let end = range.end;
    range.step_by(MOVES_A_STEP).map(move |start| start..end.min(start + MOVES_A_STEP))
}

fn copy_log(reading: &mut Reading) -> Option<Log> {
    let (ply, log) = (reading.ply, &reading.state.stored.log);
    // What is kept for redo goes at the next move, so it cannot wait.
    let (undone, undone_ms) = (log.moves[ply..].to_vec(), log.ms[ply..].to_vec());
    let kept = log.moves.len();
    let mut copy = Log { moves: Vec::with_capacity(kept), ms: Vec::with_capacity(kept) };
    for run in runs(0..ply) {
        let log = &reading.step()?.log;
        copy.moves.extend_from_slice(&log.moves[run.clone()]);
        copy.ms.extend_from_slice(&log.ms[run]);
    }
    copy.moves.extend(undone);
    copy.ms.extend(undone_ms);
    Some(copy)
}

pub struct Reading<'a> {
    /// As of the last step.
    pub state: MutexGuard<'a, RoomState>,
    ply: usize,
    rewinds: u64,
    gives_way: bool,
}

impl Steps for Reading<'_> {
    fn ply(&self) -> usize {
        self.ply
    }

    fn step(&mut self) -> Option<&StoredGame> {
        if self.gives_way {
            MutexGuard::bump(&mut self.state);
        }
        (self.state.rewinds == self.rewinds).then_some(&self.state.stored)
    }
}

impl Live {
    /// A room's game for work that needs all of it, and what `look` saw at that moment.
    pub async fn copy_of<T: Send + 'static>(
        &self,
        room: &Arc<Room>,
        look: impl Fn(&RoomState) -> T + Send + 'static,
    ) -> Result<(StoredGame, T)> {
        let copy = move |reading: &mut Reading| {
            let StoredGame { id, owner, version, ref head, ref game, .. } = reading.state.stored;
            let known = (id, owner, version, head.clone());
            Some((look(&reading.state), known, game.setup().clone(), copy_log(reading)?))
        };
        let (seen, (id, owner, version, head), setup, log) = self.read(room, copy).await;
        offload(head.kept, move || {
            let game = Game::new(setup, log.moves[..head.ply].to_vec())?;
            Ok((StoredGame { id, owner, version, head, log, game }, seen))
        })
        .await
    }

    /// The result of `work`, which is of the game as it stood at one moment.
    pub async fn read<T: Send + 'static>(
        &self,
        room: &Arc<Room>,
        work: impl Fn(&mut Reading) -> Option<T> + Send + 'static,
    ) -> T {
        let (room, size) = (room.clone(), room.lock().stored.game.ply());
        let permit =
            if is_brief(size) { None } else { self.readers.clone().acquire_owned().await.ok() };
        offload(size, move || {
            // The permit goes with the work, which does not stop if the client leaves.
            let _permit = permit;
            read(&room, work)
        })
        .await
    }
}

fn read<T>(room: &Room, work: impl Fn(&mut Reading) -> Option<T>) -> T {
    let attempt = |number| {
        let state = room.lock();
        let (ply, rewinds) = (state.stored.game.ply(), state.rewinds);
        work(&mut Reading { state, ply, rewinds, gives_way: number < HOPEFUL_READS })
    };
    (0..=HOPEFUL_READS).find_map(attempt).expect("nothing changes while the lock is kept")
}

#[cfg(test)]
mod tests {
    use std::{
        cell::RefCell,
        thread,
        time::{Duration, Instant},
    };

    use tilefold_protocol::{Action, Id, Origin, Owner};
    use tilefold_rules::{Dir, Rules, Seed, Setup, Size};

    use super::*;
    use crate::{memory::Memory, room::Loaded};

    #[tokio::test]
    async fn a_player_gets_the_lock_between_steps_and_only_an_undo_starts_the_work_again() {
        let mut game =
            Game::new(Setup::seeded(Rules::Classic, Size::STANDARD, Seed(1)), vec![]).unwrap();
        Dir::ALL.repeat(3).into_iter().for_each(|dir| drop(game.play(dir)));
        let (ply, ms) = (game.ply(), vec![None; game.ply()]);
        let stored = StoredGame::new(Id::random(), Owner([0; 32]), Origin::Standard, game, ms);
        let room = &Room::new(Loaded::new(stored).await, Memory::new(0).reserve(0).unwrap(), None);
        // The game's length at each attempt, if a command arrives during each of the first ones.
        let attempts = |action: Action, commands: usize| {
            let (lengths, started) = (RefCell::new(Vec::new()), Instant::now());
            thread::scope(|scope| {
                read(room, |reading| {
                    lengths.borrow_mut().push(reading.ply());
                    if lengths.borrow().len() <= commands {
                        let n = reading.state.stored.head.n + 1;
                        scope.spawn(move || room.lock().commands([(n, action)].into_iter()));
                        while reading.step()?.head.n < n {
                            assert!(
                                started.elapsed() < Duration::from_secs(60),
                                "it kept the lock"
                            );
                            thread::yield_now();
                        }
                    }
                    Some(())
                });
            });
            lengths.into_inner()
        };
        assert_eq!(attempts(Action::Undo, HOPEFUL_READS), [ply, ply - 1, ply - 2, ply - 3]);
        assert_eq!(attempts(Action::Redo, 1), [ply - 3]);
        assert_eq!(room.lock().stored.game.ply(), ply - 2);
    }
}

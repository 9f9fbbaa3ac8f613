//! Keeping up with other servers. A game that has to be read again may take a second, so that is
//! a job of its own: neither the saver nor the feed waits for it.

use std::{mem, sync::Arc};

use futures_util::{StreamExt, stream};
use tilefold_store::{Change, ChangeFeed, Notification};
use tokio::sync::mpsc;

use crate::{
    presence::Presence,
    room::{Backlog, Effects, Room, RoomState},
    rooms::Rooms,
    save_queue::SaveQueue,
};

/// The jobs under way together. After a gap in the feed, every open room has one.
const AT_ONCE: usize = 16;

/// A room that falls further behind than this is read again instead.
const MAX_BACKLOG: usize = 4096;

/// A room has at most one job of each kind.
pub enum CatchUp {
    /// Its write was refused. It stays in `Writing` until the game has been read again.
    Conflict(Arc<Room>),
    Recheck(Arc<Room>),
    /// Another server has written records of its game.
    Records(Arc<Room>),
}

pub struct CatchingUp {
    rooms: Arc<Rooms>,
    save_queue: SaveQueue,
    jobs: mpsc::UnboundedSender<CatchUp>,
}

impl CatchingUp {
    pub fn new(
        rooms: Arc<Rooms>,
        save_queue: SaveQueue,
    ) -> (Arc<CatchingUp>, mpsc::UnboundedReceiver<CatchUp>) {
        let (jobs, receiver) = mpsc::unbounded_channel();
        (Arc::new(CatchingUp { rooms, save_queue, jobs }), receiver)
    }

    /// Does what the end of a room's write calls for.
    pub fn carry_out(&self, effects: &Effects, room: &Arc<Room>) {
        self.save_queue.enqueue_if(effects, room);
        if effects.recheck {
            self.hear(room, None);
        }
    }

    /// For a room whose write was refused.
    pub fn settle_soon(&self, room: Arc<Room>) {
        self.start(CatchUp::Conflict(room));
    }

    /// Follows what other servers write to the games that are open here.
    pub async fn keep_following(
        self: Arc<Self>,
        feed: Arc<dyn ChangeFeed>,
        presence: Arc<Presence>,
    ) {
        loop {
            match feed.next().await {
                Notification::Gap => {
                    self.rooms.all_open().iter().for_each(|it| self.hear(it, None))
                }
                Notification::Changes(changes) => {
                    for change in changes {
                        presence.note(&change);
                        match self.rooms.if_open(change.id) {
                            Some(room) if change.is_of_records() => self.hear_of_records(&room),
                            Some(room) => self.hear(&room, Some(change)),
                            None => {}
                        }
                    }
                }
            }
        }
    }

    /// Takes another server's write, or with `None` has the room compared with the store.
    fn hear(&self, room: &Arc<Room>, change: Option<Change>) {
        let state = &mut *room.lock();
        if let Some(backlog) = &mut state.backlog {
            if backlog.len() < MAX_BACKLOG {
                backlog.push_back(change);
            } else {
                *backlog = [None].into();
            }
        } else if needs_recheck(state, change) {
            state.backlog = Some(Backlog::new());
            self.start(CatchUp::Recheck(room.clone()));
        }
    }

    /// A race writes a record with each move, and has a clock of its own.
    fn hear_of_records(&self, room: &Arc<Room>) {
        let state = &mut *room.lock();
        if state.referee.is_none() && !mem::replace(&mut state.has_unread_records, true) {
            self.start(CatchUp::Records(room.clone()));
        }
    }

    fn start(&self, job: CatchUp) {
        // It fails only once the server has stopped, which closes every room.
        let _ = self.jobs.send(job);
    }

    pub async fn keep_catching_up(self: Arc<Self>, mut jobs: mpsc::UnboundedReceiver<CatchUp>) {
        let run = |job| async {
            match job {
                CatchUp::Conflict(room) => self.settle_conflict(room).await,
                CatchUp::Recheck(room) => self.work_off_backlog(room).await,
                // After a failure, the clock is set right by the next report or move.
                CatchUp::Records(room) => self.rooms.read_records(&room).await.unwrap_or(()),
            }
        };
        stream::poll_fn(|cx| jobs.poll_recv(cx)).for_each_concurrent(AT_ONCE, run).await;
    }

    async fn settle_conflict(&self, room: Arc<Room>) {
        match self.rooms.load_again(&room).await {
            Ok(loaded) => {
                let effects = room.lock().conflicted(loaded);
                self.carry_out(&effects, &room);
            }
            Err(why) => self.rooms.close(&room, why),
        }
    }

    /// Without the backlog, a long game in play would be out of date each time that it was read.
    async fn work_off_backlog(&self, room: Arc<Room>) {
        self.rooms.recheck(&room).await;
        loop {
            let is_behind = {
                let state = &mut *room.lock();
                let Some(change) = state.backlog.as_mut().and_then(Backlog::pop_front) else {
                    state.backlog = None;
                    return;
                };
                needs_recheck(state, change)
            };
            if is_behind {
                self.rooms.recheck(&room).await;
            }
        }
    }
}

/// Plays the write's commands, if the room can.
fn needs_recheck(state: &mut RoomState, change: Option<Change>) -> bool {
    !change.is_some_and(|change| state.follow(change)) && state.missed_change().recheck
}

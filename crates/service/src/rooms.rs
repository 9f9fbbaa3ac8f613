//! Finding a game's room: loading it once, keeping it up to date, and changing it durably.

use std::{sync::Arc, time::Duration};

use tilefold_protocol::{Code, Id, Owner, Reason, Refusal};
use tilefold_store::{Head, StoredGame};
use tokio::{sync::OnceCell, time::Instant};

use crate::{
    Result, Service,
    memory::{LARGE_MOVES, Reservation, discard},
    not_found, offload,
    room::{Loaded, Outcome, Room, RoomState},
};

/// A room, or the load that will make it, which all who ask meanwhile share.
pub type Slot = Arc<OnceCell<Result<Arc<Room>>>>;

/// How long the notification of another server's write gets to arrive, before the log is read instead.
const NOTIFICATION_TIMEOUT: Duration = Duration::from_millis(250);

/// How often a change is tried while other servers keep writing first.
const ATTEMPTS: usize = 5;

impl Service {
    pub(crate) fn open_rooms(&self) -> Vec<Arc<Room>> {
        self.rooms.lock().values().filter_map(|slot| slot.get()?.clone().ok()).collect()
    }

    pub(crate) fn open_room(&self, id: Id) -> Option<Arc<Room>> {
        self.rooms.lock().get(&id)?.get()?.clone().ok()
    }

    /// The game's room, with everything that any server has saved.
    pub(crate) async fn room(&self, id: Id) -> Result<Arc<Room>> {
        let mut room = self.find_room(id).await?;
        if self.is_overtaken(&room).await? {
            // Its write is bound to be refused or to fail. Either way the game is then read again.
            let ticket = room.lock().ticket();
            room.saved(ticket).await;
            room = self.find_room(id).await?;
        }
        self.catch_up(&room, NOTIFICATION_TIMEOUT).await?;
        Ok(room)
    }

    /// Whether the room has a write under way, and the store is further on than that could take it.
    async fn is_overtaken(&self, room: &Room) -> Result<bool> {
        if room.lock().settled_version().is_some() {
            return Ok(false);
        }
        let stored = self.store.version(room.id).await.map_err(|why| self.refusal(why))?;
        Ok(stored > Some(room.lock().stored.version + 1))
    }

    async fn find_room(&self, id: Id) -> Result<Arc<Room>> {
        let slot = self.rooms.lock().entry(id).or_default().clone();
        let room = slot.get_or_init(|| self.new_room(id)).await.clone().inspect_err(|_| {
            let mut rooms = self.rooms.lock();
            if rooms.get(&id).is_some_and(|there| Arc::ptr_eq(there, &slot)) {
                rooms.remove(&id);
            }
        })?;
        room.lock().last_used = Instant::now();
        Ok(room)
    }

    async fn new_room(&self, id: Id) -> Result<Arc<Room>> {
        let head = self.head(id).await?.1?;
        let entry = self.entry(id, Some(&head)).await?;
        let (stored, memory) = self.load_within_bound(id, head.kept).await?;
        Ok(Arc::new(Room::new(Loaded::new(stored).await, memory, entry)))
    }

    /// Loads a game of so many moves, if the bound on memory allows.
    pub(crate) async fn load_within_bound(
        &self,
        id: Id,
        moves: usize,
    ) -> Result<(StoredGame, Reservation)> {
        let memory = self.memory.reserve(moves).or_else(|_| {
            self.unload(Duration::ZERO);
            self.memory.reserve(moves)
        })?;
        Ok((self.load_in_turn(id, moves).await?, memory))
    }

    /// Loads what is to take the place of a room's game.
    pub(crate) async fn load_again(&self, room: &Room) -> Result<Loaded> {
        let moves = room.lock().stored.head.kept;
        Ok(Loaded::new(self.load_in_turn(room.id, moves).await?).await)
    }

    async fn load_in_turn(&self, id: Id, moves: usize) -> Result<StoredGame> {
        let _permit =
            if moves >= LARGE_MOVES { self.memory.large_loads.acquire().await.ok() } else { None };
        self.load(id).await
    }

    /// A game's owner and, unless it is damaged, its stored head. No log is read.
    pub(crate) async fn head(&self, id: Id) -> Result<(Owner, Result<Head>)> {
        let found = self.store.head(id).await.map_err(|why| self.refusal(why))?;
        let (owner, head) = found.ok_or_else(|| not_found(id))?;
        Ok((owner, Head::decode(id, &head).map_err(|why| self.refusal(why))))
    }

    pub(crate) async fn load(&self, id: Id) -> Result<StoredGame> {
        self.metrics.loads.inc();
        let record = self
            .store
            .load(id)
            .await
            .map_err(|why| self.refusal(why))?
            .ok_or_else(|| not_found(id))?;
        let moves = record.chunks.iter().map(Vec::len).sum();
        offload(moves, move || record.decode()).await.map_err(|why| self.refusal(why))
    }

    /// Throws a room away, with anything unsaved, and ends its connections.
    pub(crate) fn close(&self, room: &Arc<Room>, why: Refusal) {
        let mut rooms = self.rooms.lock();
        let there = rooms.get(&room.id).and_then(|slot| slot.get()?.as_ref().ok());
        if there.is_some_and(|there| Arc::ptr_eq(there, room)) {
            rooms.remove(&room.id);
        }
        drop(rooms);
        room.lock().close(why);
    }

    /// Reads the game again if the store has moved on without this room.
    async fn catch_up(&self, room: &Arc<Room>, timeout: Duration) -> Result<()> {
        // A write under way finds out by itself: it is refused, or a notification follows it.
        let Some(ours) = room.lock().settled_version() else { return Ok(()) };
        match self.store.version(room.id).await.map_err(|why| self.refusal(why))? {
            Some(stored) if stored == ours => Ok(()),
            Some(stored) if stored > ours && room.reaches(stored, timeout).await => Ok(()),
            stored => {
                let _turn = room.reloading.lock().await;
                // Whoever had the turn before may have read it already.
                let is_read = stored > Some(ours) && Some(room.lock().stored.version) >= stored;
                if is_read { Ok(()) } else { self.reload(room).await }
            }
        }
    }

    async fn reload(&self, room: &Arc<Room>) -> Result<()> {
        let Some(before) = room.lock().settled_version() else { return Ok(()) };
        let loaded =
            self.load_again(room).await.inspect_err(|why| self.close(room, why.clone()))?;
        let (version, mut state) = (loaded.stored.version, room.lock());
        // If the room moved on during the read, what was read may be the older of the two.
        let outdated = |now| version > now || (now == before && version != now);
        if state.settled_version().is_some_and(outdated) {
            state.reloaded(loaded);
        } else {
            discard(loaded.stored);
        }
        Ok(())
    }

    /// Catches up with a write that could not be followed.
    pub(crate) async fn recheck(&self, room: &Arc<Room>) {
        // If the store fails, the room's clients rejoin, which reads the game again.
        if let Err(why) = self.catch_up(room, Duration::ZERO).await {
            self.close(room, why);
        }
    }

    /// Makes a change to a game and waits until it is on disk. If another server writes first, that
    /// server is fenced off, and `change` runs again on the game as it was left.
    pub(crate) async fn change<T>(
        &self,
        id: Id,
        mut change: impl FnMut(&mut RoomState) -> Result<T>,
    ) -> Result<(Arc<Room>, T)> {
        for _ in 0..ATTEMPTS {
            let room = self.room(id).await?;
            let (result, ticket) = {
                let mut state = room.lock();
                let result = change(&mut state)?;
                self.saver.enqueue_if(&state.changed(), &room);
                (result, state.ticket())
            };
            match room.saved(ticket).await {
                Outcome::Saved => return Ok((room, result)),
                Outcome::Failed(why) => return Err(why),
                Outcome::Overtaken => {
                    self.store.fence(id).await.map_err(|why| self.refusal(why))?;
                    self.reload(&room).await?;
                }
            }
        }
        Err(Code::Storage
            .because("other servers keep changing this game: try again")
            .with(Reason::ServerBusy))
    }
}

//! Finding a game's room: loading it once, keeping it up to date, and letting it go.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tilefold_protocol::{Id, Owner, Refusal};
use tilefold_store::{Head, Store, StoredGame};
use tokio::{sync::OnceCell, time::Instant};

use crate::{
    error::{Result, not_found},
    memory::{LARGE_MOVES, Memory, Reservation, discard},
    metrics::Metrics,
    offload::offload,
    referee::Referees,
    room::{Loaded, Room, RoomRecords},
};

/// A room, or the load that will make it, which all who ask meanwhile share.
type Slot = Arc<OnceCell<Result<Arc<Room>>>>;

/// How long the notification of another server's write gets to arrive, before the log is read instead.
const NOTIFICATION_TIMEOUT: Duration = Duration::from_millis(250);

/// The games that are in this server's memory.
pub struct Rooms {
    store: Arc<dyn Store>,
    referees: Arc<dyn Referees>,
    metrics: Arc<Metrics>,
    pub memory: Memory,
    slots: Mutex<BTreeMap<Id, Slot>>,
}

/// Reads a game and folds its log.
pub async fn load_game(store: &dyn Store, id: Id) -> Result<StoredGame> {
    let bytes = store.load(id).await?.ok_or_else(|| not_found(id))?;
    let moves = bytes.chunks.iter().map(Vec::len).sum();
    Ok(offload(moves, move || bytes.decode()).await?)
}

impl Rooms {
    pub(crate) fn new(
        store: Arc<dyn Store>,
        referees: Arc<dyn Referees>,
        metrics: Arc<Metrics>,
        memory: Memory,
    ) -> Rooms {
        Rooms { store, referees, metrics, memory, slots: Mutex::default() }
    }

    pub fn all_open(&self) -> Vec<Arc<Room>> {
        self.slots.lock().values().filter_map(|slot| slot.get()?.clone().ok()).collect()
    }

    pub fn if_open(&self, id: Id) -> Option<Arc<Room>> {
        self.slots.lock().get(&id)?.get()?.clone().ok()
    }

    /// The game's room, with everything that any server has saved.
    pub async fn get(&self, id: Id) -> Result<Arc<Room>> {
        let mut room = self.find_room(id).await?;
        if self.is_overtaken(&room).await? {
            // The room's write is bound to be refused or to fail. Either way the game is then read again.
            room.flush().await;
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
        let stored = self.store.version(room.id).await?;
        Ok(stored > Some(room.lock().stored.version + 1))
    }

    async fn find_room(&self, id: Id) -> Result<Arc<Room>> {
        let slot = self.slots.lock().entry(id).or_default().clone();
        let room = slot.get_or_init(|| self.new_room(id)).await.clone().inspect_err(|_| {
            let mut rooms = self.slots.lock();
            if rooms.get(&id).is_some_and(|there| Arc::ptr_eq(there, &slot)) {
                rooms.remove(&id);
            }
        })?;
        room.lock().last_used = Instant::now();
        Ok(room)
    }

    async fn new_room(&self, id: Id) -> Result<Arc<Room>> {
        let head = self.head(id).await?.1?;
        let referee = self.referees.referee(id, &head).await?;
        let (stored, memory) = self.load_within_bound(id, head.kept).await?;
        let records = RoomRecords::read(&*self.store, id).await?;
        let room = Room::new(Loaded::new(stored).await, memory, referee);
        room.lock().start_from_records(records);
        Ok(Arc::new(room))
    }

    /// Has a room follow the records that it holds.
    pub async fn read_records(&self, room: &Room) -> Result<()> {
        room.lock().has_unread_records = false;
        let records = RoomRecords::read(&*self.store, room.id).await?;
        room.lock().follow_records(records);
        Ok(())
    }

    /// Loads a game of so many moves, if the bound on memory allows.
    pub async fn load_within_bound(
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
        self.metrics.loads.inc();
        load_game(&*self.store, id).await
    }

    /// A game's owner and, unless it is damaged, its stored head. No log is read.
    pub async fn head(&self, id: Id) -> Result<(Owner, Result<Head>)> {
        let found = self.store.head(id).await?;
        let (owner, head) = found.ok_or_else(|| not_found(id))?;
        Ok((owner, Head::decode(id, &head).map_err(Refusal::from)))
    }

    /// Throws a room away, with anything unsaved, and ends its connections.
    pub fn close(&self, room: &Arc<Room>, why: Refusal) {
        let mut rooms = self.slots.lock();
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
        match self.store.version(room.id).await? {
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

    pub(crate) async fn reload(&self, room: &Arc<Room>) -> Result<()> {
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
    pub async fn recheck(&self, room: &Arc<Room>) {
        // If the store fails, the room's clients rejoin, which reads the game again.
        if let Err(why) = self.catch_up(room, Duration::ZERO).await {
            self.close(room, why);
        }
    }

    /// Drops the games that nobody has used for `idle`.
    pub(crate) fn unload(&self, idle: Duration) {
        let mut rooms = self.slots.lock();
        // Every session, request and queued write holds an `Arc` of its room, beside this map's.
        rooms.retain(|_, slot| {
            Arc::strong_count(slot) > 1
                || slot.get().and_then(|room| room.as_ref().ok()).is_some_and(|room| {
                    Arc::strong_count(room) > 1 || room.lock().last_used.elapsed() < idle
                })
        });
        self.metrics.games.set(rooms.len() as i64);
    }
}

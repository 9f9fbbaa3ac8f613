//! Stopping play that may no longer go on: the player's quota has filled, or their device has been
//! removed. A join checks both, so it is enough to make the player rejoin.

use std::{
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
    time::Duration,
};

use tilefold_live::{Live, Player, Room};
use tilefold_protocol::{Code, Id, Owner, Reason};
use tokio::time::sleep;

use crate::{costs::BYTES_PER_MOVE, players::Players, quota::Quota};

const EVERY: Duration = Duration::from_millis(500);

/// A game grows by this many moves before its player's quota is counted for the first time.
const FIRST_MOVES: usize = 256;
/// Between later counts, a game may grow by as much as the quota had left, up to this many moves.
const MOST_MOVES: u64 = 16_384;

pub struct Seats {
    live: Arc<Live>,
    players: Arc<Players>,
    quota: Arc<Quota>,
    /// For each game in play, the length at which its player's quota is counted again.
    count_at: HashMap<Id, usize>,
    /// What [`Players::last_change`] was when the seated keys were last looked up.
    devices_version: u64,
}

struct Seat {
    room: Arc<Room>,
    player: Player,
    moves: usize,
}

impl Seats {
    pub fn new(live: Arc<Live>, players: Arc<Players>, quota: Arc<Quota>) -> Seats {
        Seats { live, players, quota, count_at: HashMap::new(), devices_version: 0 }
    }

    pub async fn keep_checking(mut self) {
        loop {
            sleep(EVERY).await;
            let seats = Vec::from_iter(self.live.rooms.all_open().into_iter().filter_map(|room| {
                let state = room.lock();
                let (player, moves) = (state.player()?.clone(), state.stored.head.kept);
                drop(state);
                Some(Seat { room, player, moves })
            }));
            self.check_quotas(&seats).await;
            if !seats.is_empty() {
                self.check_devices(&seats).await;
            }
        }
    }

    async fn check_quotas(&mut self, seats: &[Seat]) {
        let (mut count_at, mut counted) = (HashMap::new(), HashMap::<Owner, _>::new());
        for Seat { room, player, moves } in seats {
            let mut due = self.count_at.get(&room.id).copied().unwrap_or(moves + FIRST_MOVES);
            if *moves >= due {
                let left = match counted.entry(player.key) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.quota.room_to_play(player).await),
                };
                match &*left {
                    Ok(left) => due = moves + 1 + MOST_MOVES.min(left / BYTES_PER_MOVE) as usize,
                    Err(why) if matches!(why.reason, Some(Reason::QuotaFull { .. })) => {
                        room.lock().dismiss_player(why.clone());
                    }
                    // While the store fails, no move is saved anyway.
                    Err(_) => {}
                }
            }
            count_at.insert(room.id, due);
        }
        self.count_at = count_at;
    }

    /// If the store fails, the next round does this again.
    async fn check_devices(&mut self, seats: &[Seat]) -> Option<()> {
        let version = self.players.last_change().await.ok()?;
        // A join that was under way at the change is seated only a round later.
        let is_recent = self.players.has_just_changed(version);
        if version != self.devices_version || is_recent {
            for Seat { room, player, .. } in seats {
                if self.players.of_key(player.key).await.ok()?.id != player.id {
                    let why =
                        Code::Storage.because("this key has changed hands: rejoin and resend");
                    room.lock().dismiss_player(why);
                }
            }
            self.devices_version = version;
        }
        Some(())
    }
}

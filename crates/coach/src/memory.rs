//! The tables in memory. All callers share them, they leave when idle, and their bytes count
//! against the account that the program sets.

use std::{
    any::Any,
    collections::BTreeMap,
    sync::{
        Arc, Once,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    thread,
    time::Duration,
};

use parking_lot::{Mutex, RwLock};
use web_time::Instant;

use crate::Unsolvable;

/// A table leaves memory after this long without use.
const IDLE: Duration = Duration::from_secs(60);

/// A table that was used within this time does not make way for another. Two tables that do not fit
/// together would otherwise be solved again and again.
const IN_USE: Duration = Duration::from_secs(10);

/// While all tables take more than this, a solving first drops the others, whatever the account allows.
const PLENTY: usize = 320 << 20;

/// Adds bytes to a count and says whether they fit. A negative number gives bytes back.
type Account = Arc<dyn Fn(isize) -> bool + Send + Sync>;

static ACCOUNT: Mutex<Option<Account>> = Mutex::new(None);

/// The bytes of all claims.
static CLAIMED: AtomicUsize = AtomicUsize::new(0);

/// By name, each with when it was last used.
type Tables = BTreeMap<String, (Arc<dyn Any + Send + Sync>, Instant)>;
static TABLES: Mutex<Tables> = Mutex::new(BTreeMap::new());

/// Makes tables ask `account` for their bytes, and give them back with a negative number. A table
/// that the account refuses is not solved, and the search answers in its place.
pub fn set_memory_account(account: impl Fn(isize) -> bool + Send + Sync + 'static) {
    *ACCOUNT.lock() = Some(Arc::new(account));
}

/// One table's bytes, until it is dropped.
pub struct Claim {
    account: Option<Account>,
    bytes: usize,
    /// The size that was last refused, or 0.
    refused: usize,
}

impl Default for Claim {
    fn default() -> Claim {
        Claim { account: ACCOUNT.lock().clone(), bytes: 0, refused: 0 }
    }
}

impl Claim {
    /// Tables that are not in use make way if they have to.
    pub fn grow_to(&mut self, bytes: usize) -> Result<(), Unsolvable> {
        let more = bytes.saturating_sub(self.bytes);
        let take =
            || more == 0 || self.account.as_ref().is_none_or(|account| account(more as isize));
        if !take() {
            drop_unused(IN_USE);
            if !take() {
                self.refused = self.refused.max(bytes);
                return Err(Unsolvable::NoMemory);
            }
        }
        self.bytes += more;
        CLAIMED.fetch_add(more, Relaxed);
        Ok(())
    }

    pub fn shrink_to(&mut self, bytes: usize) {
        let less = self.bytes.saturating_sub(bytes);
        self.account.iter().for_each(|account| _ = account(-(less as isize)));
        self.bytes -= less;
        CLAIMED.fetch_sub(less, Relaxed);
    }

    /// After a refusal, solving again is only worth its time once the refused size would fit.
    pub fn check_room(&mut self) -> Result<(), Unsolvable> {
        let before = self.bytes;
        self.grow_to(self.refused)?;
        self.shrink_to(before);
        self.refused = 0;
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

#[derive(Default)]
pub struct Kept<T> {
    pub table: T,
    pub claim: Claim,
}

/// The table of this name, which starts empty. Asking for it counts as using it.
pub fn table<T: Default + Send + Sync + 'static>(name: String) -> Arc<RwLock<Kept<T>>> {
    static SWEEPER: Once = Once::new();
    SWEEPER.call_once(|| {
        // WebAssembly has no threads. There the page ends a worker that is idle.
        let _ = thread::Builder::new().spawn(|| {
            loop {
                thread::sleep(IDLE / 4);
                drop_unused(IDLE);
            }
        });
    });
    let (mut tables, now) = (TABLES.lock(), Instant::now());
    let (table, used) =
        tables.entry(name).or_insert_with(|| (Arc::new(RwLock::<Kept<T>>::default()), now));
    *used = now;
    table.clone().downcast().expect("a name belongs to one kind of table")
}

pub fn was_used_within(name: &str, time: Duration) -> bool {
    TABLES.lock().get(name).is_some_and(|(_, used)| used.elapsed() < time)
}

/// Called before a solving.
pub fn make_way() {
    if CLAIMED.load(Relaxed) > PLENTY {
        drop_unused(Duration::ZERO);
    }
}

fn drop_unused(idle: Duration) {
    TABLES.lock().retain(|_, (table, used)| Arc::strong_count(table) > 1 || used.elapsed() < idle);
}

#[cfg(test)]
mod tests {
    use std::{ops::ControlFlow, sync::atomic::AtomicIsize};

    use tilefold_rules::{Board, Rules};

    use super::*;
    use crate::{Wait, hint};

    #[test]
    fn each_kind_of_table_is_counted_is_refused_without_room_and_leaves_when_idle() {
        static FREE: AtomicIsize = AtomicIsize::new(0);
        set_memory_account(|bytes| {
            FREE.fetch_update(Relaxed, Relaxed, |free| Some(free - bytes).filter(|&free| free >= 0))
                .is_ok()
        });
        for (size, cells) in [("2x3", "110000"), ("4x4", "edcb789a11210000")] {
            let board = Board::parse(size.parse().unwrap(), cells).unwrap();
            let is_exact = || {
                let wait = Wait::Solved(&mut |_| ControlFlow::Continue(()));
                hint(Rules::Classic, &board, wait).unwrap().exact
            };
            FREE.store(50_000, Relaxed);
            assert!(!is_exact() && FREE.load(Relaxed) == 50_000, "{size}");
            FREE.store(1 << 30, Relaxed);
            assert!(is_exact() && FREE.load(Relaxed) < (1 << 30) - 50_000, "{size}");
            drop_unused(IDLE);
            assert!(FREE.load(Relaxed) < 1 << 30, "{size}");
            drop_unused(Duration::ZERO);
            assert_eq!(FREE.load(Relaxed), 1 << 30, "{size}");
        }
    }
}

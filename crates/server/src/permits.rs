//! Permits for something scarce, shared out so that no one key or address can hold them all.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use tilefold_protocol::{Code, Owner, Reason, Refusal};
use tokio::{
    sync::Notify,
    time::{Instant, timeout_at},
};

/// One subscriber is given a whole /64, so IPv6 addresses are counted by that prefix.
const SUBSCRIBER_MASK: u128 = u128::MAX << 64;

/// Whom a permit is counted against.
#[derive(Debug, Clone, Copy)]
pub struct Caller {
    pub address: IpAddr,
    pub owner: Option<Owner>,
    /// A trusted caller may use the whole pool. Others get a share.
    pub trusted: bool,
}

impl Caller {
    pub fn new(address: IpAddr, owner: Option<Owner>, trusted: bool) -> Caller {
        let address = match address.to_canonical() {
            IpAddr::V6(full) => Ipv6Addr::from_bits(full.to_bits() & SUBSCRIBER_MASK).into(),
            v4 => v4,
        };
        Caller { address, owner, trusted }
    }

    fn holders(&self) -> impl Iterator<Item = Holder> {
        let key = self.owner.map_or(Holder::Keyless(self.address), Holder::Key);
        let count = if self.trusted { 1 } else { 3 };
        [Holder::Everyone, key, Holder::Address(self.address)].into_iter().take(count)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Everyone,
    Key(Owner),
    /// All who send no key from one address count as one key.
    Keyless(IpAddr),
    Address(IpAddr),
}

/// A fixed number of units, such as connections or MiB. `what` names them in a refusal.
pub struct Pool {
    limit: usize,
    what: &'static str,
    held: Mutex<HashMap<Holder, usize>>,
    freed: Notify,
}

/// Dropping a permit returns its units to the pool.
pub struct Permit {
    pool: Arc<Pool>,
    caller: Caller,
    units: usize,
}

impl Pool {
    pub fn new(limit: usize, what: &'static str) -> Arc<Pool> {
        Arc::new(Pool { limit, what, held: Mutex::default(), freed: Notify::new() })
    }

    /// Refuses at once if the pool, or the caller's share of it, is used up.
    pub fn take(self: &Arc<Self>, caller: Caller) -> Result<Permit, Refusal> {
        let mut permit = Permit { pool: self.clone(), caller, units: 0 };
        permit.grow_to(1).map(|()| permit)
    }

    /// Waits up to `most` for a permit. It is for requests that are costly to repeat, such as uploads.
    pub async fn wait(self: &Arc<Self>, caller: Caller, most: Duration) -> Result<Permit, Refusal> {
        let deadline = Instant::now() + most;
        loop {
            let freed = self.freed.notified();
            let taken = self.take(caller);
            if taken.is_ok() || timeout_at(deadline, freed).await.is_err() {
                return taken;
            }
        }
    }

    /// A key may hold half. An address may hold three quarters, which leaves some for the others
    /// behind the same router when one of them is greedy.
    fn share(&self, holder: Holder) -> usize {
        match holder {
            Holder::Everyone => self.limit,
            Holder::Key(_) | Holder::Keyless(_) => (self.limit / 2).max(1),
            Holder::Address(_) => (self.limit - self.limit.div_ceil(4)).max(1),
        }
    }

    fn refusal(&self, holder: Holder) -> Refusal {
        let (who, reason) = match holder {
            Holder::Everyone => ("the server", Reason::ServerBusy),
            Holder::Key(_) => ("this key", Reason::TooManyAtOnce),
            Holder::Keyless(_) | Holder::Address(_) => ("this address", Reason::TooManyAtOnce),
        };
        let (limit, what) = (self.share(holder), self.what);
        let why = format!("{who} is at its limit of {limit} {what} at a time: try again soon");
        Code::Busy.because(why).with(reason)
    }
}

impl Permit {
    /// Makes this permit hold at least `units`.
    pub fn grow_to(&mut self, units: usize) -> Result<(), Refusal> {
        let (pool, more) = (&self.pool, units.saturating_sub(self.units));
        let mut held = pool.held.lock();
        let full = |holder: &Holder| held.get(holder).unwrap_or(&0) + more > pool.share(*holder);
        if let Some(holder) = self.caller.holders().find(full) {
            return Err(pool.refusal(holder));
        }
        self.caller.holders().for_each(|holder| *held.entry(holder).or_default() += more);
        self.units += more;
        Ok(())
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        if self.units == 0 {
            return;
        }
        let mut held = self.pool.held.lock();
        for holder in self.caller.holders() {
            let rest = held.remove(&holder).unwrap_or(0) - self.units;
            held.extend((rest > 0).then_some((holder, rest)));
        }
        self.pool.freed.notify_waiters();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn caller(address: &str, key: Option<u8>) -> Caller {
        Caller::new(address.parse().unwrap(), key.map(|key| Owner([key; 32])), false)
    }

    fn all_of(pool: &Arc<Pool>, caller: Caller) -> Vec<Permit> {
        std::iter::from_fn(|| pool.take(caller).ok()).collect()
    }

    #[test]
    fn neither_a_key_nor_an_address_can_hold_every_permit() {
        let pool = Pool::new(8, "things");
        let held = [
            caller("2001:db8::1", Some(1)),
            caller("192.0.2.1", Some(1)),
            caller("2001:db8::2", None),
            caller("2001:db8::3", Some(2)),
            caller("192.0.2.1", Some(2)),
        ]
        .map(|caller| all_of(&pool, caller));
        assert_eq!(held.each_ref().map(Vec::len), [4, 0, 2, 0, 2]);
        drop(held);
        assert!(pool.held.lock().is_empty());
        let trusted = Caller { trusted: true, ..caller("127.0.0.1", None) };
        assert_eq!(all_of(&pool, trusted).len(), 8);
    }

    #[test]
    fn a_permit_grows_only_within_its_share() {
        let pool = Pool::new(8, "things");
        let mut permit = pool.take(caller("192.0.2.1", Some(1))).unwrap();
        assert_eq!(permit.grow_to(4), Ok(()));
        assert_eq!(permit.grow_to(5).unwrap_err().reason, Some(Reason::TooManyAtOnce));
        assert_eq!(all_of(&pool, caller("192.0.2.2", Some(2))).len(), 4);
    }
}

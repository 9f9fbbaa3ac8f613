//! A connection's writing side, as a broadcast sees it.

use std::borrow::Cow;

use parking_lot::MutexGuard;
use socket2::SockRef;

use crate::Delivery;

/// A connection that can be written to from any task, without waking its own.
pub trait Sink: Send + Sync {
    /// Never waits. False if some of the bytes are kept for the connection's task to send.
    fn send(&self, deliveries: &[Delivery]) -> bool;

    /// Leaves the write to the caller, who can then make many at once. With `None` the caller
    /// uses [`Sink::send`].
    fn offer<'a>(&'a self, _deliveries: &'a [Delivery]) -> Option<Offer<'a>> {
        None
    }
}

/// A write that is ready to be made.
pub struct Offer<'a> {
    pub(crate) socket: SockRef<'a>,
    pub(crate) bytes: Cow<'a, [u8]>,
    unsent: MutexGuard<'a, Vec<u8>>,
}

impl<'a> Offer<'a> {
    /// `socket` must not block. `unsent` is what it has yet to take, and every writer holds that
    /// lock. There is no offer while it has bytes, since these would overtake them.
    pub fn new(
        socket: SockRef<'a>,
        bytes: Cow<'a, [u8]>,
        unsent: MutexGuard<'a, Vec<u8>>,
    ) -> Option<Offer<'a>> {
        unsent.is_empty().then_some(Offer { socket, bytes, unsent })
    }

    /// Keeps all but the `sent` bytes for the connection's task. True if that is none.
    pub(crate) fn keep_rest(mut self, sent: usize) -> bool {
        self.unsent.extend_from_slice(&self.bytes[sent..]);
        self.unsent.is_empty()
    }
}

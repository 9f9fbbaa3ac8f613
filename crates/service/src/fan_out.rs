//! Sending one delivery to many connections.
//!
//! Beside the kernel's send, nearly all that a watcher costs is cache misses, and waking its task
//! takes many. So a few tasks write to all the connections that are idle, outside their room's lock.

use std::sync::Arc;

use crate::outbox::{Delivery, Outbox};

/// About half a millisecond of sends. A crowd is so shared among the cores, and holds none for long.
const OUTBOXES_PER_TASK: usize = 64;

pub fn fan_out<'a>(delivery: &Delivery, outboxes: impl Iterator<Item = &'a Arc<Outbox>>) {
    let mut idle = outboxes.filter(|outbox| outbox.push_for_flush(delivery.clone())).peekable();
    while idle.peek().is_some() {
        let some = idle.by_ref().take(OUTBOXES_PER_TASK).cloned().collect();
        tokio::spawn(async move { flush(some) });
    }
}

/// Gives each sink what is queued for it, unless its connection has woken up to send that itself.
pub fn flush(mut outboxes: Vec<Arc<Outbox>>) {
    // Two flushes may share outboxes, so all take their locks in the same order.
    outboxes.sort_unstable_by_key(Arc::as_ptr);
    let due: Vec<_> = outboxes.iter().filter_map(|outbox| outbox.due()).collect();
    let sends: Vec<_> = due.iter().map(|due| (due.sink, &due.deliveries[..])).collect();
    let Some((first, _)) = sends.first() else { return };
    let are_whole = first.send_together(&sends);
    for (due, is_whole) in due.into_iter().zip(are_whole) {
        if !is_whole {
            due.stall();
        }
    }
}

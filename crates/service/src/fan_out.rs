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
        let some: Vec<_> = idle.by_ref().take(OUTBOXES_PER_TASK).cloned().collect();
        tokio::spawn(async move {
            some.iter().for_each(|outbox| outbox.prefetch());
            some.iter().for_each(|outbox| outbox.flush());
        });
    }
}

//! The messages that wait for one connection. Sending never blocks, and the queue has a bound.

use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use parking_lot::Mutex;
use tilefold_protocol::{COMMANDS_PER_SECOND, ServerMessage};

/// Room for the largest burst that a player may send. A watcher further behind skips ahead.
const CAPACITY: usize = COMMANDS_PER_SECOND as usize + 24;

/// A message, serialized once for everyone who gets it.
#[derive(Debug, Clone)]
pub struct Delivery {
    /// JSON, in UTF-8.
    pub text: Bytes,
    /// Whether a later frame makes this one needless.
    is_frame: bool,
}

impl Delivery {
    pub(crate) fn new(message: &ServerMessage) -> Delivery {
        let text = serde_json::to_vec(message).expect("a message is plain data").into();
        Delivery { text, is_frame: matches!(message, ServerMessage::Frame(_)) }
    }
}

#[derive(Default)]
pub(crate) struct Outbox(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    deliveries: Vec<Delivery>,
    closed: bool,
    waker: Option<Waker>,
}

impl Outbox {
    pub fn push(&self, delivery: Delivery) {
        let mut queue = self.0.lock();
        if queue.deliveries.len() >= CAPACITY {
            // Every frame but the newest goes.
            let newest = queue.deliveries.iter().rposition(|old| old.is_frame);
            let spared = newest.filter(|_| !delivery.is_frame);
            let mut indexes = 0..;
            queue.deliveries.retain(|old| indexes.next() == spared || !old.is_frame);
            queue.closed |= queue.deliveries.len() >= CAPACITY;
        }
        if !queue.closed {
            queue.deliveries.push(delivery);
        }
        let waker = queue.waker.take();
        drop(queue);
        waker.into_iter().for_each(Waker::wake);
    }

    pub fn send(&self, message: &ServerMessage) {
        self.push(Delivery::new(message));
    }

    /// Takes no more. What is queued is still delivered.
    pub fn close(&self) {
        let mut queue = self.0.lock();
        queue.closed = true;
        queue.waker.take().into_iter().for_each(Waker::wake);
    }

    /// All that is queued; `None` once it is closed and empty. The task is woken for the next
    /// message in either case, so it need not ask again to find the queue empty.
    pub fn poll_take(&self, cx: &mut Context) -> Poll<Option<Vec<Delivery>>> {
        let mut queue = self.0.lock();
        if queue.closed {
            cx.waker().wake_by_ref();
        } else {
            queue.waker = Some(cx.waker().clone());
        }
        match std::mem::take(&mut queue.deliveries) {
            taken if !taken.is_empty() => Poll::Ready(Some(taken)),
            _ if queue.closed => Poll::Ready(None),
            _ => Poll::Pending,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(outbox: &Outbox) -> Vec<Bytes> {
        let Poll::Ready(taken) = outbox.poll_take(&mut Context::from_waker(Waker::noop())) else {
            panic!("the outbox is empty and open");
        };
        taken.unwrap_or_default().into_iter().map(|delivery| delivery.text).collect()
    }

    #[test]
    fn a_reader_that_falls_behind_skips_frames_and_keeps_the_rest() {
        let outbox = Outbox::default();
        outbox.push(Delivery { text: "error".into(), is_frame: false });
        for n in 1..=100_000 {
            outbox.push(Delivery { text: n.to_string().into(), is_frame: true });
        }
        let taken = take(&outbox);
        assert!(taken.len() <= CAPACITY);
        assert_eq!((&taken[0][..], &taken[taken.len() - 1][..]), (&b"error"[..], &b"100000"[..]));
    }

    #[test]
    fn a_reader_whose_other_messages_pile_up_is_closed() {
        let outbox = Outbox::default();
        (0..5000).for_each(|n| outbox.send(&ServerMessage::Saved { n }));
        assert_eq!(take(&outbox).len(), CAPACITY);
        assert!(take(&outbox).is_empty());
    }
}

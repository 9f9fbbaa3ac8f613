//! The messages that wait for one connection. Sending never blocks, and the queue has a bound.

use std::{
    slice,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use parking_lot::{Mutex, MutexGuard};
use tilefold_protocol::{COMMANDS_PER_SECOND, ServerMessage};

/// Room for the largest burst that a player may send. A watcher further behind skips ahead.
const CAPACITY: usize = COMMANDS_PER_SECOND as usize + 24;

/// Messages in a row, serialized once for everyone who gets them.
#[derive(Debug, Clone)]
pub struct Delivery {
    texts: Arc<[String]>,
    /// A later frame replaces earlier ones, so a reader that falls behind may skip them.
    are_frames: bool,
}

impl Delivery {
    pub(crate) fn new(messages: &[ServerMessage]) -> Delivery {
        Delivery {
            texts: messages.iter().map(to_json).collect(),
            are_frames: messages.iter().all(|message| matches!(message, ServerMessage::Frame(_))),
        }
    }

    /// One message of any kind, which is never skipped.
    pub fn of(message: &impl serde::Serialize) -> Delivery {
        Delivery { texts: [to_json(message)].into(), are_frames: false }
    }

    /// The JSON of each message.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(String::as_str)
    }
}

fn to_json(message: &impl serde::Serialize) -> String {
    serde_json::to_string(message).expect("a message is plain data")
}

#[derive(Default)]
pub(crate) struct Outbox {
    queue: Mutex<Queue>,
}

#[derive(Default)]
struct Queue {
    deliveries: Vec<Delivery>,
    messages: usize,
    closed: bool,
    /// The connection's task, while it waits for a message.
    waker: Option<Waker>,
}

impl Queue {
    fn push(&mut self, delivery: Delivery) {
        if self.messages >= CAPACITY {
            // Every frame but the newest goes.
            let newest = self.deliveries.iter().rposition(|old| old.are_frames);
            let spared = newest.filter(|_| !delivery.are_frames);
            let mut indexes = 0..;
            self.deliveries.retain(|old| indexes.next() == spared || !old.are_frames);
            self.messages = self.deliveries.len();
            self.closed |= self.messages >= CAPACITY;
        }
        if !self.closed {
            self.messages += delivery.texts.len();
            self.deliveries.push(delivery);
        }
    }

    fn take(&mut self) -> Vec<Delivery> {
        self.messages = 0;
        std::mem::take(&mut self.deliveries)
    }
}

fn wake(mut queue: MutexGuard<Queue>) {
    let waker = queue.waker.take();
    drop(queue);
    waker.into_iter().for_each(Waker::wake);
}

impl Outbox {
    pub fn push(&self, delivery: Delivery) {
        let mut queue = self.queue.lock();
        queue.push(delivery);
        wake(queue);
    }

    pub fn send(&self, message: &ServerMessage) {
        self.push(Delivery::new(slice::from_ref(message)));
    }

    /// Takes no more. What is queued is still delivered.
    pub fn close(&self) {
        let mut queue = self.queue.lock();
        queue.closed = true;
        wake(queue);
    }

    /// All that is queued. `None` once the outbox is closed and empty.
    pub fn poll_take(&self, cx: &mut Context) -> Poll<Option<Vec<Delivery>>> {
        let mut queue = self.queue.lock();
        if queue.messages > 0 {
            return Poll::Ready(Some(queue.take()));
        }
        if queue.closed {
            return Poll::Ready(None);
        }
        queue.waker = Some(cx.waker().clone());
        Poll::Pending
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn delivery(text: String, are_frames: bool) -> Delivery {
        Delivery { texts: [text].into(), are_frames }
    }

    fn take(outbox: &Outbox) -> Vec<String> {
        let Poll::Ready(taken) = outbox.poll_take(&mut Context::from_waker(Waker::noop())) else {
            panic!("the outbox is empty and open");
        };
        taken.unwrap_or_default().iter().flat_map(Delivery::texts).map(String::from).collect()
    }

    #[test]
    fn a_reader_that_falls_behind_skips_frames_and_keeps_the_rest() {
        let outbox = Outbox::default();
        outbox.push(delivery("error".into(), false));
        for n in 1..=100_000 {
            outbox.push(delivery(n.to_string(), true));
        }
        let taken = take(&outbox);
        assert!(taken.len() <= CAPACITY);
        assert_eq!((&taken[0][..], &taken[taken.len() - 1][..]), ("error", "100000"));
    }

    #[test]
    fn a_reader_whose_other_messages_pile_up_is_closed() {
        let outbox = Outbox::default();
        (0..5000).for_each(|n| outbox.send(&ServerMessage::Saved { n }));
        assert_eq!(take(&outbox).len(), CAPACITY);
        assert!(take(&outbox).is_empty());
    }
}

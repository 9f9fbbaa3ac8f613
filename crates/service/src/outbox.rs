//! The messages that wait for one connection. Sending never blocks, and the queue has a bound.

use std::{
    slice,
    sync::{Arc, OnceLock},
    task::{Context, Poll, Waker},
};

use parking_lot::Mutex;
use smallvec::SmallVec;
use tilefold_protocol::{COMMANDS_PER_SECOND, ServerMessage};

/// Room for the largest burst that a player may send. A watcher further behind skips ahead.
const CAPACITY: usize = COMMANDS_PER_SECOND as usize + 24;

/// Enough for a frame of a 4x4 game.
const USUAL_BYTES: usize = 256;

/// Messages in a row, serialized once for everyone who gets them.
#[derive(Debug, Clone)]
pub struct Delivery(Arc<Messages>);

/// Nearly always one, which then takes no allocation.
pub type Deliveries = SmallVec<[Delivery; 2]>;

#[derive(Debug)]
struct Messages {
    /// The texts end to end, and where each of them ends.
    json: Vec<u8>,
    ends: Vec<usize>,
    /// Whether a later frame makes these needless.
    are_frames: bool,
    encoded: OnceLock<Vec<u8>>,
}

impl Delivery {
    pub(crate) fn new(messages: &[ServerMessage]) -> Delivery {
        let mut json = Vec::with_capacity(USUAL_BYTES * messages.len());
        let write = |message| {
            serde_json::to_writer(&mut json, message).expect("a message is plain data");
            json.len()
        };
        let ends = messages.iter().map(write).collect();
        let are_frames = messages.iter().all(|message| matches!(message, ServerMessage::Frame(_)));
        Delivery(Arc::new(Messages { json, ends, are_frames, encoded: OnceLock::new() }))
    }

    /// One message of another socket than a game's.
    pub(crate) fn of(message: &impl serde::Serialize) -> Delivery {
        let json = serde_json::to_vec(message).expect("a message is plain data");
        let ends = vec![json.len()];
        Delivery(Arc::new(Messages { json, ends, are_frames: false, encoded: OnceLock::new() }))
    }

    /// Each is JSON, in UTF-8.
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        let Messages { json, ends, .. } = &*self.0;
        [0].iter().chain(ends).zip(ends).map(|(&start, &end)| &json[start..end])
    }

    /// What `encode` makes of the texts. It runs once, however many connections ask.
    pub fn encoded(&self, encode: fn(&[&[u8]]) -> Vec<u8>) -> &[u8] {
        self.0.encoded.get_or_init(|| encode(&self.texts().collect::<Vec<_>>()))
    }
}

#[derive(Default)]
pub(crate) struct Outbox(Mutex<Queue>);

#[derive(Default)]
struct Queue {
    deliveries: Deliveries,
    messages: usize,
    closed: bool,
    waker: Option<Waker>,
}

impl Outbox {
    pub fn push(&self, delivery: Delivery) {
        let mut queue = self.0.lock();
        if queue.messages >= CAPACITY {
            // Every frame but the newest goes.
            let newest = queue.deliveries.iter().rposition(|old| old.0.are_frames);
            let spared = newest.filter(|_| !delivery.0.are_frames);
            let mut indexes = 0..;
            queue.deliveries.retain(|old| indexes.next() == spared || !old.0.are_frames);
            queue.messages = queue.deliveries.len();
            queue.closed |= queue.messages >= CAPACITY;
        }
        if !queue.closed {
            queue.messages += delivery.0.ends.len();
            queue.deliveries.push(delivery);
        }
        let waker = queue.waker.take();
        drop(queue);
        waker.into_iter().for_each(Waker::wake);
    }

    pub fn send(&self, message: &ServerMessage) {
        self.push(Delivery::new(slice::from_ref(message)));
    }

    /// Takes no more. What is queued is still delivered.
    pub fn close(&self) {
        let mut queue = self.0.lock();
        queue.closed = true;
        queue.waker.take().into_iter().for_each(Waker::wake);
    }

    /// All that is queued; `None` once it is closed and empty.
    pub fn poll_take(&self, cx: &mut Context) -> Poll<Option<Deliveries>> {
        let mut queue = self.0.lock();
        if std::mem::take(&mut queue.messages) > 0 {
            return Poll::Ready(Some(std::mem::take(&mut queue.deliveries)));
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
        let (ends, json) = (vec![text.len()], text.into_bytes());
        Delivery(Arc::new(Messages { json, ends, are_frames, encoded: OnceLock::new() }))
    }

    fn take(outbox: &Outbox) -> Vec<String> {
        let Poll::Ready(taken) = outbox.poll_take(&mut Context::from_waker(Waker::noop())) else {
            panic!("the outbox is empty and open");
        };
        taken
            .unwrap_or_default()
            .iter()
            .flat_map(Delivery::texts)
            .map(|text| String::from_utf8_lossy(text).into())
            .collect()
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

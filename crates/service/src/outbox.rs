//! The messages that wait for one connection. Sending never blocks, and the queue has a bound.

use std::{
    slice,
    sync::{Arc, OnceLock},
    task::{Context, Poll, Waker},
};

use parking_lot::{Mutex, MutexGuard};
use smallvec::SmallVec;
use tilefold_protocol::{COMMANDS_PER_SECOND, ServerMessage};

use crate::Sink;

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
pub(crate) struct Outbox {
    queue: Mutex<Queue>,
    sink: OnceLock<Arc<dyn Sink>>,
}

#[derive(Default)]
struct Queue {
    deliveries: Deliveries,
    messages: usize,
    closed: bool,
    /// There only while the connection has nothing left to send, so a flush cannot overtake it.
    waker: Option<Waker>,
    /// Whether the sink has kept bytes, and the connection has not heard of that yet.
    stalled: bool,
}

impl Queue {
    fn push(&mut self, delivery: Delivery) {
        if self.messages >= CAPACITY {
            // Every frame but the newest goes.
            let newest = self.deliveries.iter().rposition(|old| old.0.are_frames);
            let spared = newest.filter(|_| !delivery.0.are_frames);
            let mut indexes = 0..;
            self.deliveries.retain(|old| indexes.next() == spared || !old.0.are_frames);
            self.messages = self.deliveries.len();
            self.closed |= self.messages >= CAPACITY;
        }
        if !self.closed {
            self.messages += delivery.0.ends.len();
            self.deliveries.push(delivery);
        }
    }

    fn take(&mut self) -> Deliveries {
        self.messages = 0;
        std::mem::take(&mut self.deliveries)
    }
}

fn wake(mut queue: MutexGuard<Queue>) {
    let waker = queue.waker.take();
    drop(queue);
    waker.into_iter().for_each(Waker::wake);
}

/// Deliveries on their way to a sink. Nothing later can overtake them while it lives.
pub(crate) struct Due<'a> {
    pub sink: &'a dyn Sink,
    pub deliveries: Deliveries,
    queue: MutexGuard<'a, Queue>,
}

impl Due<'_> {
    /// Tells the connection that its sink has kept bytes.
    pub fn stall(mut self) {
        self.queue.stalled = true;
        wake(self.queue);
    }
}

impl Outbox {
    pub fn attach(&self, sink: Arc<dyn Sink>) {
        self.sink.get_or_init(|| sink);
    }

    pub fn push(&self, delivery: Delivery) {
        let mut queue = self.queue.lock();
        queue.push(delivery);
        wake(queue);
    }

    /// Like `push`, but an idle connection with a sink sleeps on. True if the caller must then
    /// flush it, which is false while an earlier flush is still due.
    pub fn push_for_flush(&self, delivery: Delivery) -> bool {
        let mut queue = self.queue.lock();
        let was_empty = queue.deliveries.is_empty();
        queue.push(delivery);
        if self.sink.get().is_none() || queue.waker.is_none() || queue.closed {
            wake(queue);
            return false;
        }
        was_empty
    }

    /// Takes what is queued for the sink, unless the connection has woken up to send it itself.
    pub fn due(&self) -> Option<Due<'_>> {
        let (sink, mut queue) = (&**self.sink.get()?, self.queue.lock());
        let is_due = queue.waker.is_some() && !queue.deliveries.is_empty();
        is_due.then(|| Due { sink, deliveries: queue.take(), queue })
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

    /// All that is queued, which may be nothing if the sink has kept bytes. `None` once it is
    /// closed and empty.
    pub fn poll_take(&self, cx: &mut Context) -> Poll<Option<Deliveries>> {
        let mut queue = self.queue.lock();
        if std::mem::take(&mut queue.stalled) || queue.messages > 0 {
            queue.waker = None;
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
    use std::task::Wake;

    use super::*;
    use crate::fan_out::flush;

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

    /// A connection: what its sink was given, and how often its task was woken.
    #[derive(Default)]
    struct Line {
        sent: Mutex<Vec<u8>>,
        is_full: bool,
        wakes: Mutex<usize>,
    }

    impl Sink for Line {
        fn send(&self, deliveries: &[Delivery]) -> bool {
            self.sent.lock().extend(deliveries.iter().flat_map(Delivery::texts).flatten());
            !self.is_full
        }
    }

    impl Wake for Line {
        fn wake(self: Arc<Self>) {
            *self.wakes.lock() += 1;
        }
    }

    fn idle(line: Line) -> (Arc<Outbox>, Arc<Line>) {
        let (outbox, line) = (Arc::<Outbox>::default(), Arc::new(line));
        outbox.attach(line.clone());
        assert!(outbox.poll_take(&mut Context::from_waker(&line.clone().into())).is_pending());
        (outbox, line)
    }

    #[test]
    fn one_flush_sends_all_that_waits_and_the_connection_sleeps_on() {
        let (outbox, line) = idle(Line::default());
        assert!(outbox.push_for_flush(delivery("1".into(), true)));
        assert!(!outbox.push_for_flush(delivery("2".into(), true)));
        flush(vec![outbox.clone()]);
        assert_eq!((&line.sent.lock()[..], *line.wakes.lock()), (&b"12"[..], 0));
    }

    #[test]
    fn a_flush_does_not_overtake_what_the_connection_has_taken() {
        let (outbox, line) = idle(Line::default());
        assert!(outbox.push_for_flush(delivery("1".into(), true)));
        assert_eq!(take(&outbox), ["1"]);
        assert!(!outbox.push_for_flush(delivery("2".into(), true)));
        flush(vec![outbox.clone()]);
        assert!(line.sent.lock().is_empty());
        assert_eq!(take(&outbox), ["2"]);
    }

    #[test]
    fn a_full_sink_wakes_its_connection_and_is_given_no_more() {
        let (outbox, line) = idle(Line { is_full: true, ..Line::default() });
        assert!(outbox.push_for_flush(delivery("1".into(), true)));
        flush(vec![outbox.clone()]);
        assert_eq!(*line.wakes.lock(), 1);
        assert!(take(&outbox).is_empty());
        assert!(!outbox.push_for_flush(delivery("2".into(), true)));
        flush(vec![outbox.clone()]);
        assert_eq!(*line.sent.lock(), b"1");
    }

    #[test]
    fn of_several_that_are_flushed_together_only_the_full_ones_are_woken() {
        let (outboxes, lines): (Vec<_>, Vec<_>) =
            (0..9).map(|n| idle(Line { is_full: n % 3 == 0, ..Line::default() })).unzip();
        for (n, outbox) in outboxes.iter().enumerate() {
            assert!(outbox.push_for_flush(delivery(n.to_string(), true)));
        }
        flush(outboxes);
        for (n, line) in lines.iter().enumerate() {
            assert_eq!(*line.sent.lock(), n.to_string().as_bytes());
            assert_eq!(*line.wakes.lock(), usize::from(line.is_full));
        }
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

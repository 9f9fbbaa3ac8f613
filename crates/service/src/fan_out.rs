//! Sending one delivery to many connections.
//!
//! Beside the kernel's send, nearly all that a watcher costs is cache misses, and waking its task
//! takes many. So a few tasks write to all the connections that are idle, outside their room's lock.
//! A crowd is so shared among the cores, and holds none for long.

use std::sync::Arc;

use crate::{
    outbox::{Delivery, Due, Outbox},
    send_all::{MAX_SENDS, send_all},
    sink::Offer,
};

pub fn fan_out<'a>(delivery: &Delivery, outboxes: impl Iterator<Item = &'a Arc<Outbox>>) {
    let mut idle = outboxes.filter(|outbox| outbox.push_for_flush(delivery.clone())).peekable();
    while idle.peek().is_some() {
        let some = idle.by_ref().take(MAX_SENDS).cloned().collect();
        tokio::spawn(async move { flush(some) });
    }
}

/// Gives each sink what is queued for it, unless its connection has woken up to send that itself.
pub fn flush(mut outboxes: Vec<Arc<Outbox>>) {
    // Two flushes may share outboxes, so all take their locks in the same order.
    outboxes.sort_unstable_by_key(Arc::as_ptr);
    let due: Vec<_> = outboxes.iter().filter_map(|outbox| outbox.due()).collect();
    let offers: Vec<_> = due.iter().map(|due| due.sink.offer(&due.deliveries)).collect();
    let sends: Vec<_> = offers.iter().flatten().map(|it| (&it.socket, &it.bytes[..])).collect();
    let mut sent = send_all(&sends).into_iter();
    let finish = |(offer, due): (Option<Offer>, &Due)| match offer {
        Some(offer) => offer.keep_rest(sent.next().unwrap_or(0)),
        None => due.sink.send(&due.deliveries),
    };
    let are_whole: Vec<_> = offers.into_iter().zip(&due).map(finish).collect();
    due.into_iter()
        .zip(are_whole)
        .filter(|(_, is_whole)| !is_whole)
        .for_each(|(due, _)| due.stall());
}

#[cfg(test)]
mod tests {
    use std::{
        io::Read,
        net::{Shutdown, TcpStream},
        task::{Context, Waker},
    };

    use parking_lot::Mutex;
    use socket2::SockRef;

    use super::*;
    use crate::{
        Sink,
        send_all::tests::{FLOOD, connection},
    };

    struct Line {
        stream: TcpStream,
        unsent: Mutex<Vec<u8>>,
    }

    impl Sink for Line {
        fn send(&self, deliveries: &[Delivery]) -> bool {
            self.unsent.lock().extend(deliveries[0].texts().flatten());
            false
        }

        fn offer<'a>(&'a self, deliveries: &'a [Delivery]) -> Option<Offer<'a>> {
            let bytes = deliveries[0].texts().next()?.into();
            Offer::new(SockRef::from(&self.stream), bytes, self.unsent.lock())
        }
    }

    #[test]
    fn what_a_socket_does_not_take_is_kept_in_order_and_only_its_connection_hears_of_it() {
        let mut context = Context::from_waker(Waker::noop());
        let flood = "0123456".repeat(FLOOD / 7);
        // What each had yet to send, what it is given, and whether that all goes at once.
        let cases = [("", "a", true), ("old", "b", false), ("", &flood, false), ("", "c", true)];
        let (mut outboxes, mut ends) = (vec![], vec![]);
        for (before, text, _) in cases {
            let (outbox, (stream, reader)) = (Arc::<Outbox>::default(), connection());
            let line = Arc::new(Line { stream, unsent: Mutex::new(before.into()) });
            outbox.attach(line.clone());
            assert!(outbox.poll_take(&mut context).is_pending());
            assert!(outbox.push_for_flush(Delivery::of(&text)));
            outboxes.push(outbox);
            ends.push((line, reader));
        }
        flush(outboxes.clone());
        for (((before, text, is_whole), outbox), (line, mut reader)) in
            cases.into_iter().zip(outboxes).zip(ends)
        {
            assert_eq!(outbox.poll_take(&mut context).is_pending(), is_whole);
            let mut arrived = vec![];
            line.stream.shutdown(Shutdown::Write).unwrap();
            reader.read_to_end(&mut arrived).unwrap();
            arrived.extend(&*line.unsent.lock());
            assert!(arrived == format!("{before}\"{text}\"").as_bytes());
        }
    }
}

//! The writing side of a websocket, which its own task and a game's broadcasts share.

use std::{any::Any, borrow::Cow, io};

use parking_lot::Mutex;
use socket2::SockRef;
use tilefold_service::{Delivery, Sink};
use tokio::{io::Interest, net::TcpStream};
use tungstenite::protocol::frame::{
    FrameHeader,
    coding::{Data, OpCode},
};

use crate::send_all::send_all;

/// Text messages as they go on the wire.
pub fn encode(texts: &[&[u8]]) -> Vec<u8> {
    let header = FrameHeader { opcode: OpCode::Data(Data::Text), ..FrameHeader::default() };
    let mut bytes = Vec::with_capacity(texts.iter().map(|text| text.len() + 4).sum());
    for text in texts {
        header.format(text.len() as u64, &mut bytes).expect("a Vec takes every write");
        bytes.extend_from_slice(text);
    }
    bytes
}

pub struct Output {
    pub stream: TcpStream,
    /// What the socket has not taken yet. Later writes go behind it, so no message is cut in two.
    unsent: Mutex<Vec<u8>>,
}

impl Output {
    pub fn new(stream: TcpStream) -> Output {
        Output { stream, unsent: Mutex::default() }
    }

    /// Never waits. False if it calls for a [`Output::flush`], which is where an error shows.
    pub fn write(&self, mut bytes: &[u8]) -> bool {
        let mut unsent = self.unsent.lock();
        if unsent.is_empty() && !bytes.is_empty() {
            // Straight to the socket, since tokio's record of its readiness would be a cache miss.
            bytes = &bytes[SockRef::from(&self.stream).send(bytes).unwrap_or(0)..];
        }
        unsent.extend_from_slice(bytes);
        unsent.is_empty()
    }

    pub async fn flush(&self) -> io::Result<()> {
        let send_some = || {
            let mut unsent = self.unsent.lock();
            let sent = SockRef::from(&self.stream).send(&unsent)?;
            *unsent = unsent.split_off(sent);
            Ok(unsent.is_empty())
        };
        while !self.stream.async_io(Interest::WRITABLE, send_some).await? {}
        Ok(())
    }
}

fn joined(deliveries: &[Delivery]) -> Cow<'_, [u8]> {
    match deliveries {
        [one] => one.encoded(encode).into(),
        many => many.iter().map(|one| one.encoded(encode)).collect::<Vec<_>>().concat().into(),
    }
}

/// [`Output::write`] for each, in one go.
fn write_all(writes: &[(&Output, Cow<[u8]>)]) -> Vec<bool> {
    let mut unsent: Vec<_> = writes.iter().map(|(output, _)| output.unsent.lock()).collect();
    let idle = writes.iter().zip(&unsent).filter(|(_, unsent)| unsent.is_empty());
    let sends: Vec<_> =
        idle.map(|((output, bytes), _)| (SockRef::from(&output.stream), &bytes[..])).collect();
    let mut counts = send_all(&sends).into_iter();
    for ((_, bytes), unsent) in writes.iter().zip(&mut unsent) {
        let sent = if unsent.is_empty() { counts.next().unwrap_or(0) } else { 0 };
        unsent.extend_from_slice(&bytes[sent..]);
    }
    unsent.iter().map(|unsent| unsent.is_empty()).collect()
}

impl Sink for Output {
    fn send(&self, deliveries: &[Delivery]) -> bool {
        self.write(&joined(deliveries))
    }

    fn send_together(&self, sends: &[(&dyn Sink, &[Delivery])]) -> Vec<bool> {
        let writes = sends
            .iter()
            .map(|(sink, deliveries)| Some((sink.as_any()?.downcast_ref()?, joined(deliveries))));
        match writes.collect::<Option<Vec<_>>>() {
            Some(writes) => write_all(&writes),
            None => sends.iter().map(|(sink, deliveries)| sink.send(deliveries)).collect(),
        }
    }

    fn as_any(&self) -> Option<&dyn Any> {
        Some(self)
    }
}

#[cfg(test)]
mod tests {
    use std::{io::Read, net::Shutdown};

    use super::*;
    use crate::send_all::tests::{FLOOD, connection};

    #[tokio::test]
    #[cfg_attr(windows, ignore = "Windows takes a write of any size whole")]
    async fn what_a_socket_does_not_take_is_kept_behind_what_it_had_yet_to_take() {
        let flood = "0123456".repeat(FLOOD / 7);
        let cases = [("", "a"), ("old", "b"), ("", &flood), ("", "c")];
        let ends = cases.map(|(before, _)| {
            let (stream, reader) = connection();
            let stream = TcpStream::from_std(stream).unwrap();
            (Output { stream, unsent: Mutex::new(before.into()) }, reader)
        });
        let texts = cases.map(|(_, text)| Cow::from(text.as_bytes()));
        let writes: Vec<_> = ends.iter().map(|(output, _)| output).zip(texts).collect();
        assert_eq!(write_all(&writes), [true, false, false, true]);
        for ((before, text), (output, mut reader)) in cases.into_iter().zip(ends) {
            let mut arrived = vec![];
            SockRef::from(&output.stream).shutdown(Shutdown::Write).unwrap();
            reader.read_to_end(&mut arrived).unwrap();
            arrived.extend(&*output.unsent.lock());
            assert!(arrived == [before, text].concat().as_bytes());
        }
    }
}

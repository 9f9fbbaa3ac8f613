//! The writing side of a websocket, which its own task and a game's broadcasts share.

use std::{borrow::Cow, io};

use parking_lot::Mutex;
use socket2::SockRef;
use tilefold_service::{Delivery, Offer, Sink};
use tokio::{io::Interest, net::TcpStream};
use tungstenite::protocol::frame::{
    FrameHeader,
    coding::{Data, OpCode},
};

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

impl Sink for Output {
    fn send(&self, deliveries: &[Delivery]) -> bool {
        self.write(&joined(deliveries))
    }

    fn offer<'a>(&'a self, deliveries: &'a [Delivery]) -> Option<Offer<'a>> {
        Offer::new(SockRef::from(&self.stream), joined(deliveries), self.unsent.lock())
    }
}

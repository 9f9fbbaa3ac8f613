//! A websocket on a bare TCP stream. tungstenite reads it. Writes go around tungstenite, so that
//! what a thousand watchers get is framed once, and a connection needs no write buffer.

use std::{
    future::poll_fn,
    io::{self, Read, Write},
    task::{Context, Poll},
    time::Duration,
};

use socket2::SockRef;
use tokio::{io::AsyncWriteExt, net::TcpStream, time::timeout};
use tungstenite::{
    Message,
    protocol::{
        Role, WebSocketConfig, WebSocketContext,
        frame::{
            FrameHeader,
            coding::{Data, OpCode},
        },
    },
};

/// Every connection keeps its read buffer, and by default that takes 128 KiB.
const READ_BUFFER_BYTES: usize = 1024;

pub const PING: &[u8] = &[0x89, 0];
/// With the status 1000, a normal closure.
const CLOSE: &[u8] = &[0x88, 2, 0x03, 0xe8];

pub struct Wire {
    reader: WebSocketContext,
    io: Io,
    /// Whether `reader` may hold more of what it has already taken from the stream.
    buffered: bool,
}

struct Io {
    stream: TcpStream,
    /// tungstenite's answers to pings and closes, which wait for a gap between messages.
    answers: Vec<u8>,
}

impl Read for Io {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.try_read(buffer)
    }
}

impl Write for Io {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Write::write(&mut self.answers, bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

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

impl Wire {
    /// `early` is what the client sent right behind its handshake.
    pub fn new(stream: TcpStream, early: Vec<u8>, max_message_bytes: usize) -> Wire {
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_message_size(Some(max_message_bytes))
            .max_frame_size(Some(max_message_bytes));
        let reader = WebSocketContext::from_partially_read(early, Role::Server, Some(config));
        Wire { reader, io: Io { stream, answers: Vec::new() }, buffered: true }
    }

    /// Whether [`Wire::try_receive`] is worth calling. An error shows itself there.
    pub fn poll_readable(&self, cx: &mut Context) -> Poll<()> {
        if self.buffered { Poll::Ready(()) } else { self.io.stream.poll_read_ready(cx).map(drop) }
    }

    pub async fn readable(&self) {
        poll_fn(|cx| self.poll_readable(cx)).await;
    }

    /// `None` if no whole message has arrived.
    pub fn try_receive(&mut self) -> Option<tungstenite::Result<Message>> {
        let read = self.reader.read(&mut self.io);
        self.buffered = !matches!(&read, Err(tungstenite::Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock);
        self.buffered.then_some(read)
    }

    /// Sends the answers that reading has called for.
    pub async fn answer(&mut self, patience: Duration) -> Option<()> {
        let answers = std::mem::take(&mut self.io.answers);
        if answers.is_empty() { Some(()) } else { self.send(&answers, patience).await }
    }

    /// `None` if the client is gone, or has not taken the bytes within `patience`.
    pub async fn send(&mut self, bytes: &[u8], patience: Duration) -> Option<()> {
        // Straight to the socket, since tokio's record of its readiness would be a cache miss.
        let rest = &bytes[SockRef::from(&self.io.stream).send(bytes).unwrap_or(0)..];
        if rest.is_empty() {
            return Some(());
        }
        Box::pin(timeout(patience, self.io.stream.write_all(rest))).await.ok()?.ok()
    }

    /// Says goodbye, and throws away what still comes until the client has closed its end.
    /// Closing with unread input would reset the connection, and could lose the last message.
    pub async fn close(mut self, patience: Duration) -> Option<()> {
        self.send(CLOSE, patience).await?;
        self.io.stream.shutdown().await.ok()?;
        timeout(patience, tokio::io::copy(&mut self.io.stream, &mut tokio::io::sink()))
            .await
            .ok()?
            .ok()
            .map(drop)
    }
}

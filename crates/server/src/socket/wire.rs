//! A websocket on a bare TCP stream. tungstenite reads it. Writes go around tungstenite, so that
//! what a thousand watchers get is framed once, and a connection needs no write buffer.

use std::{
    future::poll_fn,
    io::{self, Read, Write},
    num::NonZeroU32,
    task::{Context, Poll},
    time::Duration,
};

use governor::Quota;
use serde::Serialize;
use socket2::SockRef;
use tilefold_protocol::COMMANDS_PER_SECOND;
use tokio::{io::AsyncWriteExt, net::TcpStream, time::timeout};
use tungstenite::{
    Error, Message,
    protocol::{
        Role, WebSocketConfig, WebSocketContext,
        frame::{
            FrameHeader,
            coding::{CloseCode, Data, OpCode},
        },
    },
};

/// Every connection keeps its read buffer, and by default that takes 128 KiB.
const READ_BUFFER_BYTES: usize = 512;

/// How fast a client may send messages.
pub const RATE: Quota = Quota::per_second(NonZeroU32::new(COMMANDS_PER_SECOND).unwrap());

pub const PING: &[u8] = &[0x89, 0];

/// One lost ping, or one slow pong, is no reason to drop a client.
pub const MAX_UNANSWERED_PINGS: u32 = 2;

/// A close frame, up to its two bytes of status.
const CLOSE: [u8; 2] = [0x88, 2];

/// How long each step of closing may take.
pub const LINGER: Duration = Duration::from_millis(500);

pub struct Wire {
    reader: WebSocketContext,
    io: Io,
    /// Whether `reader` may hold more of what it has already taken from the stream.
    buffered: bool,
    close_code: CloseCode,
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
        Wire {
            reader,
            io: Io { stream, answers: Vec::new() },
            buffered: true,
            close_code: CloseCode::Normal,
        }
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
        self.buffered = true;
        match &read {
            Err(Error::Io(error)) if error.kind() == io::ErrorKind::WouldBlock => {
                self.buffered = false
            }
            Err(Error::Protocol(_)) => self.will_close_with(CloseCode::Protocol),
            Err(Error::Utf8(_)) => self.will_close_with(CloseCode::Invalid),
            Err(Error::Capacity(_)) => self.will_close_with(CloseCode::Size),
            // tungstenite has already turned a code that no client may send into 1002.
            Ok(Message::Close(Some(frame))) => self.will_close_with(frame.code),
            _ => {}
        }
        self.buffered.then_some(read)
    }

    /// The first cause counts, since later ones may only follow from it.
    pub fn will_close_with(&mut self, code: CloseCode) {
        if self.close_code == CloseCode::Normal {
            self.close_code = code;
        }
    }

    /// Sends a message that is for this connection alone.
    pub async fn say(&mut self, message: &impl Serialize, stall: Duration) -> Option<()> {
        self.send(&encode(&[&serde_json::to_vec(message).ok()?]), stall).await
    }

    /// Sends the answers that reading has called for.
    pub async fn answer(&mut self, stall: Duration) -> Option<()> {
        let answers = std::mem::take(&mut self.io.answers);
        if answers.is_empty() { Some(()) } else { self.send(&answers, stall).await }
    }

    /// `None` if the client is gone, or has not taken the bytes within `stall`.
    pub async fn send(&mut self, bytes: &[u8], stall: Duration) -> Option<()> {
        // Straight to the socket, since tokio's record of its readiness would be a cache miss.
        let rest = &bytes[SockRef::from(&self.io.stream).send(bytes).unwrap_or(0)..];
        if rest.is_empty() {
            return Some(());
        }
        Box::pin(timeout(stall, self.io.stream.write_all(rest))).await.ok()?.ok()
    }

    /// Says goodbye, and throws away what still comes until the client has closed its end.
    /// Closing with unread input would reset the connection, and could lose the last message.
    pub async fn close(mut self) -> Option<()> {
        self.send(&[CLOSE, u16::from(self.close_code).to_be_bytes()].concat(), LINGER).await?;
        self.io.stream.shutdown().await.ok()?;
        timeout(LINGER, tokio::io::copy(&mut self.io.stream, &mut tokio::io::sink()))
            .await
            .ok()?
            .ok()
            .map(drop)
    }
}

//! A websocket on a bare TCP stream. tungstenite reads it. Writes go around tungstenite, so that
//! what a thousand watchers get is framed once, and a connection needs no write buffer.

mod output;
mod send_all;

use std::{
    future::poll_fn,
    io::{self, Read, Write},
    net::Shutdown,
    num::NonZeroU32,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use governor::Quota;
use serde::Serialize;
use socket2::SockRef;
use tilefold_protocol::COMMANDS_PER_SECOND;
use tilefold_service::{Delivery, Sink};
use tokio::{io::Interest, net::TcpStream, time::timeout};
use tungstenite::{
    Bytes, Error, Message,
    protocol::{Role, WebSocketConfig, WebSocketContext, frame::coding::CloseCode},
};

use crate::output::Output;
pub use crate::output::encode;

/// Every connection keeps tungstenite's read buffer, which by default takes 128 KiB. This holds a move.
const READ_BUFFER_BYTES: usize = 64;

/// How much is taken from the stream at once. It is kept only until tungstenite has read it.
const READ_AHEAD_BYTES: usize = 4 << 10;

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
    output: Arc<Output>,
    ahead: Bytes,
    /// tungstenite's answers to pings and closes, which wait for a gap between messages.
    answers: Vec<u8>,
}

impl Read for Io {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ahead.is_empty() {
            let mut bytes = [0; READ_AHEAD_BYTES];
            let length = self.output.stream.try_read(&mut bytes)?;
            self.ahead = Bytes::copy_from_slice(&bytes[..length]);
        }
        // The split that takes the last byte takes the memory too.
        (&self.ahead.split_to(buffer.len().min(self.ahead.len()))[..]).read(buffer)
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
            io: Io {
                output: Arc::new(Output::new(stream)),
                ahead: Bytes::new(),
                answers: Vec::new(),
            },
            buffered: true,
            close_code: CloseCode::Normal,
        }
    }

    /// Whether [`Wire::try_receive`] is worth calling. An error shows itself there.
    pub fn poll_readable(&self, cx: &mut Context) -> Poll<()> {
        if self.buffered {
            Poll::Ready(())
        } else {
            self.io.output.stream.poll_read_ready(cx).map(drop)
        }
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
        if self.try_answer() { Some(()) } else { self.flush(stall).await }
    }

    pub async fn send(&mut self, bytes: &[u8], stall: Duration) -> Option<()> {
        if self.try_send(bytes) { Some(()) } else { self.flush(stall).await }
    }

    /// Never waits. False if it calls for a [`Wire::flush`].
    pub fn try_send(&self, bytes: &[u8]) -> bool {
        self.io.output.write(bytes)
    }

    pub fn try_answer(&mut self) -> bool {
        let answers = std::mem::take(&mut self.io.answers);
        answers.is_empty() || self.try_send(&answers)
    }

    /// Like [`Wire::try_send`], and also false if a broadcast has left bytes.
    pub fn try_deliver(&self, deliveries: &[Delivery]) -> bool {
        self.io.output.send(deliveries)
    }

    /// `None` if the client is gone, or has not taken the bytes within `stall`.
    pub async fn flush(&self, stall: Duration) -> Option<()> {
        Box::pin(timeout(stall, self.io.output.flush())).await.ok()?.ok()
    }

    pub fn sink(&self) -> Arc<dyn Sink> {
        self.io.output.clone()
    }

    /// Says goodbye, and throws away what still comes until the client has closed its end.
    /// Closing with unread input would reset the connection, and could lose the last message.
    pub async fn close(mut self) -> Option<()> {
        self.send(&[CLOSE, u16::from(self.close_code).to_be_bytes()].concat(), LINGER).await?;
        let stream = &self.io.output.stream;
        SockRef::from(stream).shutdown(Shutdown::Write).ok()?;
        let discard = || (&*SockRef::from(stream)).read(&mut [0; 8 << 10]);
        let until_closed = async {
            while stream.async_io(Interest::READABLE, discard).await.ok()? > 0 {}
            Some(())
        };
        timeout(LINGER, until_closed).await.ok()?
    }
}

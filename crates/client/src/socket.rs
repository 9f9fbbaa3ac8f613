//! A websocket that is opened when it is needed, and opened again after a growing pause.

use std::time::Duration;

use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tilefold_protocol::random_u64;
use tokio::{
    net::TcpStream,
    time::{Instant, sleep_until, timeout, timeout_at},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};
use url::Url;

/// The server says something every 3 s, so a silence this long means that it is gone.
pub const SILENCE: Duration = Duration::from_secs(7);

/// Enough for TLS across the world, and short enough to try another server behind a proxy soon.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);

/// A restart is noticed at once, and an outage costs the server one attempt a second.
const FIRST_RETRY: Duration = Duration::from_millis(50);
const SLOWEST_RETRY: Duration = Duration::from_secs(1);

/// tungstenite's default buffer is 128 KiB, and it clears the buffer for every read.
const READ_BUFFER_BYTES: usize = 4096;

pub type Stream = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Why a connection was lost.
pub type Lost = Box<dyn std::error::Error + Send + Sync>;

pub struct Socket {
    url: String,
    stream: Option<Stream>,
    /// When to reconnect or, while connected, when to give up waiting.
    deadline: Instant,
    retry: Duration,
}

impl Socket {
    /// `path` has no leading slash.
    pub fn new(server: &Url, path: &str) -> Socket {
        let url = format!("{}{path}", server.as_str().replacen("http", "ws", 1));
        Socket { url, stream: None, deadline: Instant::now(), retry: FIRST_RETRY }
    }

    /// The connection, made if there is none. `greet` sends a new one's first message.
    pub async fn open(
        &mut self,
        greet: impl FnOnce(&mut Stream) -> Result<(), Lost>,
    ) -> Result<&mut Stream, Lost> {
        match &mut self.stream {
            Some(stream) => Ok(stream),
            closed => {
                sleep_until(self.deadline).await;
                let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
                let connect = connect_async_with_config(&self.url, Some(config), true);
                let (mut stream, _) = timeout(CONNECT_TIMEOUT, connect).await??;
                greet(&mut stream)?;
                self.deadline = Instant::now() + SILENCE;
                Ok(closed.insert(stream))
            }
        }
    }

    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<T, Lost> {
        let stream = self.stream.as_mut().ok_or("the connection is not open")?;
        loop {
            let message = timeout_at(self.deadline, stream.next()).await;
            let message = message.map_err(|_| "the server is silent")?;
            self.deadline = Instant::now() + SILENCE;
            if let Message::Text(text) = message.ok_or("the server closed the connection")?? {
                return Ok(serde_json::from_str(&text)?);
            }
        }
    }

    /// The server has answered well, so the next loss is retried at once.
    pub fn succeeded(&mut self) {
        self.retry = FIRST_RETRY;
    }

    pub fn reopen_now(&mut self) {
        (self.stream, self.deadline) = (None, Instant::now());
    }

    pub fn reopen_later(&mut self) {
        // The jitter spreads out a crowd that lost the same server.
        let pause = self.retry.mul_f64(0.5 + (random_u64() % 100) as f64 / 100.0);
        (self.stream, self.deadline) = (None, Instant::now() + pause);
        self.retry = SLOWEST_RETRY.min(self.retry * 2);
    }
}

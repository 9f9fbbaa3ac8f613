//! A game's websocket, reconnected whenever it is lost.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use tilefold_protocol::{
    Action, ClientMessage, ClientName, Code, Id, Join, Key, ServerMessage, random_u64,
};
use tokio::{
    net::TcpStream,
    time::{Instant, sleep_until, timeout, timeout_at},
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config, tungstenite};
use url::Url;

use crate::{Ledger, Result};

/// The server sends a presence every 3 s, so a silence this long means that it is gone.
const SILENCE: Duration = Duration::from_secs(7);
const CONNECT_PATIENCE: Duration = Duration::from_secs(3);
const FIRST_RETRY: Duration = Duration::from_millis(50);
const SLOWEST_RETRY: Duration = Duration::from_secs(1);

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Message(ServerMessage),
    /// The connection is lost, or could not be made. The next call tries again.
    Offline(String),
}

pub struct Live {
    url: String,
    join: Join,
    socket: Option<Socket>,
    /// Whether this connection has had its `state`.
    joined: bool,
    /// Whether the last reconnect found another client playing.
    displaced: bool,
    ledger: Ledger,
    /// When to reconnect or, while connected, when to give up waiting.
    deadline: Instant,
    retry: Duration,
}

impl Live {
    pub fn watch(server: &Url, id: Id) -> Live {
        Live {
            url: format!("{}api/games/{id}/live", server.as_str().replacen("http", "ws", 1)),
            join: Join { presence: true, ..Join::default() },
            socket: None,
            joined: false,
            displaced: false,
            ledger: Ledger::default(),
            deadline: Instant::now(),
            retry: FIRST_RETRY,
        }
    }

    pub fn play(server: &Url, id: Id, key: Key) -> Live {
        let mut live = Live::watch(server, id);
        (live.join.key, live.join.client) = (Some(key), Some(ClientName::random()));
        live
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Queues a command for the next call of [`Live::next`], and returns its number.
    /// `None` before the first `state`, and while too many commands are unsaved.
    pub fn send(&mut self, action: Action) -> Option<u64> {
        self.join.resume.then(|| self.ledger.push(action))?
    }

    /// Sends what is queued and waits for what happens next. It may be cancelled at any point.
    /// An error means that reconnecting cannot help.
    pub async fn next(&mut self) -> Result<Event> {
        let mut heard = self.exchange().await;
        while !self.displaced
            && matches!(&heard, Ok(ServerMessage::Error(why)) if why.code == Code::TakenOver)
        {
            // It may have been this client's own earlier join, arriving late. Rejoining tells which.
            (self.socket, self.joined, self.deadline) = (None, false, Instant::now());
            heard = self.exchange().await;
        }
        let message = match heard {
            Ok(message) => message,
            Err(why) => {
                // The jitter spreads out a crowd that lost the same server.
                let pause = self.retry.mul_f64(0.5 + (random_u64() % 100) as f64 / 100.0);
                (self.socket, self.joined) = (None, false);
                (self.deadline, self.retry) =
                    (Instant::now() + pause, SLOWEST_RETRY.min(self.retry * 2));
                return Ok(Event::Offline(why.to_string()));
            }
        };
        self.ledger.hear(&message);
        match message {
            ServerMessage::State(ref state) => {
                self.displaced = self.join.resume && !state.resumed;
                self.join.turn = Some(state.turn);
                (self.joined, self.join.resume, self.retry) = (true, true, FIRST_RETRY)
            }
            ServerMessage::Error(why) if matches!(why.code, Code::NotFound | Code::Damaged) => {
                return Err(why.into());
            }
            _ => {}
        }
        Ok(Event::Message(message))
    }

    async fn exchange(
        &mut self,
    ) -> std::result::Result<ServerMessage, Box<dyn std::error::Error + Send + Sync>> {
        let text = |message: &ClientMessage| {
            serde_json::to_string(message).map(tungstenite::Message::text)
        };
        let socket = match &mut self.socket {
            Some(socket) => socket,
            closed => {
                sleep_until(self.deadline).await;
                // The default read buffer is 128 KiB, and is cleared for every read.
                let config =
                    tungstenite::protocol::WebSocketConfig::default().read_buffer_size(4096);
                let connect = connect_async_with_config(&self.url, Some(config), true);
                let (mut socket, _) = timeout(CONNECT_PATIENCE, connect).await??;
                socket.send(text(&ClientMessage::Join(self.join.clone()))?).await?;
                self.deadline = Instant::now() + SILENCE;
                closed.insert(socket)
            }
        };
        loop {
            std::future::poll_fn(|cx| socket.poll_ready_unpin(cx)).await?;
            let Some(command) = self.joined.then(|| self.ledger.next_to_send()).flatten() else {
                break;
            };
            socket.start_send_unpin(text(&command)?)?;
        }
        timeout(SILENCE, socket.flush()).await??;
        loop {
            let message = timeout_at(self.deadline, socket.next())
                .await
                .map_err(|_| "the server is silent")?;
            self.deadline = Instant::now() + SILENCE;
            if let tungstenite::Message::Text(text) =
                message.ok_or("the server closed the connection")??
            {
                return Ok(serde_json::from_str(&text)?);
            }
        }
    }
}

//! A websocket as any program sees it.

use futures_util::{SinkExt, StreamExt};
use tokio::{
    net::TcpStream,
    time::{Instant, timeout, timeout_at},
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};

use super::{PATIENCE, Value, json};

pub struct Socket(pub WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Socket {
    pub async fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).await.unwrap();
    }

    /// Sends commands, numbered from `first`, in one go: `LURD` are moves, `-` undo and `+` redo.
    pub async fn commands(&mut self, first: u64, letters: &str) {
        for (letter, n) in letters.chars().zip(first..) {
            let command = match letter {
                '-' => json!({"t": "undo", "n": n}),
                '+' => json!({"t": "redo", "n": n}),
                dir => json!({"t": "move", "n": n, "dir": dir, "ms": n}),
            };
            self.0.feed(Message::text(command.to_string())).await.unwrap();
        }
        self.0.flush().await.unwrap();
    }

    /// Sends commands, and returns what came back until they were saved, without the `saved`s.
    pub async fn perform(&mut self, first: u64, letters: &str) -> Vec<Value> {
        self.commands(first, letters).await;
        let mut replies = Vec::new();
        loop {
            match self.next().await {
                saved
                    if saved["t"] == "saved" && saved["n"] == first + letters.len() as u64 - 1 =>
                {
                    return replies;
                }
                saved if saved["t"] == "saved" => {}
                reply => replies.push(reply),
            }
        }
    }

    /// `None` once the server has closed.
    pub async fn try_next(&mut self) -> Option<Value> {
        // One deadline for the whole wait, so that pings cannot put it off.
        let deadline = Instant::now() + PATIENCE;
        loop {
            match timeout_at(deadline, self.0.next()).await.expect("no message came") {
                Some(Ok(Message::Text(text))) => return Some(serde_json::from_str(&text).unwrap()),
                Some(Ok(_)) => {}
                _ => return None,
            }
        }
    }

    pub async fn next(&mut self) -> Value {
        self.try_next().await.expect("the server closed the connection")
    }

    pub async fn until(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        let find = async {
            loop {
                let message = self.next().await;
                if wanted(&message) {
                    return message;
                }
            }
        };
        timeout(PATIENCE, find).await.expect("the message never came")
    }

    pub async fn error(&mut self) -> Value {
        self.until(|message| message["t"] == "error").await
    }
}

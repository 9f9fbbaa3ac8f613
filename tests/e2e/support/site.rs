//! A server as any program sees it: plain HTTP and JSON, with none of Tilefold's own client.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use reqwest::{RequestBuilder, Url};
use tempfile::TempDir;
use tilefold_protocol::Key;
use tilefold_server::{Config, Limits, Server};
use tilefold_store::Sled;
use tokio::{
    net::{TcpListener, TcpStream},
    time::{Instant, timeout, timeout_at},
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, tungstenite::Message};

use super::{ME, PATIENCE, Value, json};

#[derive(Clone)]
pub struct Site {
    pub url: Url,
    http: reqwest::Client,
}

/// A server in this process, for limits that no flag sets. `ME` is its local key.
pub async fn embedded(limits: Limits) -> (Site, impl Sized) {
    let folder = TempDir::new().unwrap();
    let store = Arc::new(Sled::open(folder.path()).unwrap());
    let config =
        Config { limits, local: Some(ME.parse::<Key>().unwrap().owner()), public_url: None };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let server = Server::start(listener, store, config).await.unwrap();
    (Site::new(server.local_url().as_str()), (server, folder))
}

impl Site {
    pub fn new(url: &str) -> Site {
        let http = reqwest::Client::builder().no_proxy().tls_built_in_root_certs(false);
        Site {
            url: url.parse().unwrap(),
            http: http.pool_max_idle_per_host(0).timeout(PATIENCE).build().unwrap(),
        }
    }

    pub fn port(&self) -> u16 {
        self.url.port().unwrap()
    }

    /// `route` is like `GET /healthz`. An empty key is none.
    pub fn request(&self, route: &str, key: &str) -> RequestBuilder {
        let (method, path) = route.split_once(' ').unwrap();
        let request = self.http.request(method.parse().unwrap(), self.url.join(path).unwrap());
        if key.is_empty() { request } else { request.bearer_auth(key) }
    }

    /// The status and the body, which is a string if it is not JSON.
    pub async fn call(&self, route: &str, key: &str, body: Value) -> (u16, Value) {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        answer(self.request(route, key).body(body)).await
    }

    pub async fn get(&self, path: &str, key: &str) -> Value {
        let (status, body) = self.call(&format!("GET {path}"), key, Value::Null).await;
        assert_eq!(status, 200, "{path}: {body}");
        body
    }

    pub async fn game(&self, id: &str) -> Value {
        self.get(&format!("/api/games/{id}"), ME).await
    }

    pub async fn create(&self, body: Value) -> String {
        self.created("POST /api/games", ME, body).await
    }

    pub async fn created(&self, route: &str, key: &str, body: Value) -> String {
        let (status, game) = self.call(route, key, body).await;
        assert_eq!(status, 201, "{game}");
        game["id"].as_str().unwrap().into()
    }

    pub async fn metric(&self, name: &str) -> f64 {
        let text = self.get("/metrics", "").await;
        let line = text
            .as_str()
            .unwrap()
            .lines()
            .find_map(|line| line.strip_prefix(&format!("tilefold_{name} ")));
        line.map_or(0.0, |value| value.parse().unwrap())
    }

    pub fn socket_url(&self, id: &str) -> String {
        format!("ws://127.0.0.1:{}/api/games/{id}/live", self.port())
    }

    pub async fn socket(&self, id: &str) -> Socket {
        Socket(
            tokio_tungstenite::connect_async_with_config(self.socket_url(id), None, true)
                .await
                .unwrap()
                .0,
        )
    }

    /// Returns the `state` too.
    pub async fn join(&self, id: &str, join: Value) -> (Socket, Value) {
        let mut socket = self.socket(id).await;
        socket.send(join).await;
        let state = socket.next().await;
        assert_eq!(state["t"], "state", "{state}");
        (socket, state)
    }

    pub async fn watch(&self, id: &str) -> Socket {
        self.join(id, json!({"t": "join"})).await.0
    }

    pub async fn play(&self, id: &str, client: &str) -> Socket {
        let (mut socket, state) =
            self.join(id, json!({"t": "join", "key": ME, "client": client})).await;
        assert_eq!(socket.next().await, json!({"t": "saved", "n": state["n"]}));
        socket
    }
}

pub async fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    let (status, bytes) = (response.status().as_u16(), response.bytes().await.unwrap());
    (
        status,
        serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()),
    )
}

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

//! A server as any program sees it: plain HTTP and JSON, with none of Tilefold's own client.

use std::sync::Arc;

use reqwest::{RequestBuilder, Url};
use tempfile::TempDir;
use tilefold_protocol::Key;
use tilefold_server::{Config, Limits, Server};
use tilefold_store::{AutoBackups, Sled};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    time::timeout,
};

use super::{ME, PATIENCE, Socket, Value, free_port, json};

#[derive(Clone)]
pub struct Site {
    pub url: Url,
    http: reqwest::Client,
}

/// A server in this process, for limits that no flag sets. `ME` is its local key.
pub async fn embedded(limits: Limits) -> (Site, impl Sized) {
    let folder = TempDir::new().unwrap();
    let store = Arc::new(Sled::open(folder.path(), AutoBackups::default()).unwrap());
    let local_key = Some(ME.parse::<Key>().unwrap().owner());
    let service = tilefold_service::Config {
        local_key,
        seeds: tilefold_service::seeds_from(1),
        ..Default::default()
    };
    // On the usual port, another test's server could answer once this one has stopped sharing.
    let (data_folder, share_port) = (Some(store.clone()), Some(free_port()));
    let config = Config { limits, service, data_folder, share_port, ..Config::default() };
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

    pub async fn import(&self, replay: &tilefold_replay::Replay) -> String {
        let file = tilefold_replay::tfold::write(replay);
        let (_, game) = answer(self.request("POST /api/replays", ME).body(file)).await;
        game["id"].as_str().unwrap().into()
    }

    /// Sends a request's head, with `more` lines in it, and leaves its body to the caller.
    pub async fn begin(&self, route: &str, key: &str, length: usize, more: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port())).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let head = format!(
            "{route} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\n\
             Content-Length: {length}\r\nConnection: close\r\n{more}\r\n"
        );
        stream.write_all(head.as_bytes()).await.unwrap();
        stream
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

    /// Any other websocket. `path` starts after `/api/`.
    pub async fn listen(&self, path: &str) -> Socket {
        let url = format!("ws://127.0.0.1:{}/api/{path}/live", self.port());
        Socket(tokio_tungstenite::connect_async(url).await.unwrap().0)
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

/// All that the server sends until it hangs up.
pub async fn rest(mut stream: TcpStream) -> String {
    let mut text = String::new();
    timeout(PATIENCE, stream.read_to_string(&mut text)).await.unwrap().unwrap();
    text
}

pub async fn answer(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().await.unwrap();
    let (status, bytes) = (response.status().as_u16(), response.bytes().await.unwrap());
    (
        status,
        serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into()),
    )
}

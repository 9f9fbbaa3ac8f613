//! The HTTP routes.

use std::time::Duration;

use reqwest::{Method, RequestBuilder, Response};
use serde::de::DeserializeOwned;
use tilefold_protocol::{
    Channel, Code, GameInfo, GameList, Health, Id, ImportOptions, Imported, Key, Leaderboard,
    LeaderboardQuery, ListQuery, NewGame, Page, RaceInfo,
};
use url::{Host, Url};

use crate::error::{Error, Result};

/// Enough for TLS across the world.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Longer than a server takes to give up on its own disk.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

/// One server, and the key to show it.
///
/// ```no_run
/// # async fn example(key: tilefold_protocol::Key) -> Result<(), Box<dyn std::error::Error>> {
/// let api = tilefold_client::Api::new("http://127.0.0.1:2048".parse()?, Some(key))?;
/// for game in api.list(&Default::default()).await?.games {
///     std::fs::write(format!("{}.gif", game.id), api.export(game.id, "gif").await?)?;
/// }
/// # Ok(()) }
/// ```
#[derive(Debug, Clone)]
pub struct Api {
    pub server: Url,
    pub key: Option<Key>,
    http: reqwest::Client,
}

impl Api {
    pub fn new(server: Url, key: Option<Key>) -> Result<Api> {
        let mut http =
            reqwest::Client::builder().connect_timeout(CONNECT_TIMEOUT).read_timeout(READ_TIMEOUT);
        #[cfg(feature = "tls")]
        {
            // Reading the system's certificates takes longer than most commands.
            http = http.tls_built_in_root_certs(server.scheme() == "https");
        }
        // A proxy cannot reach this machine's loopback, and must not see the local key.
        if matches!(server.host(), Some(Host::Ipv4(_) | Host::Ipv6(_) | Host::Domain("localhost")))
        {
            http = http.no_proxy();
        }
        Ok(Api { server, key, http: http.build()? })
    }

    /// A request to any route, with the key. `path` has no leading slash.
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.server));
        match &self.key {
            Some(key) => request.bearer_auth(key.reveal()),
            None => request,
        }
    }

    /// Sends a request. A refusal becomes an error.
    pub async fn send(request: RequestBuilder) -> Result<Response> {
        let response = request.send().await?;
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let foreign = |_| Code::Unknown.because(format!("the server answered {status}"));
        Err(Error::Refused(response.json().await.unwrap_or_else(foreign)))
    }

    async fn json<T: DeserializeOwned>(request: RequestBuilder) -> Result<T> {
        Ok(Api::send(request).await?.json().await?)
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T> {
        Api::json(self.request(Method::GET, path)).await
    }

    pub async fn health(&self) -> Result<Health> {
        Api::json(self.request(Method::GET, "healthz").timeout(CONNECT_TIMEOUT)).await
    }

    pub async fn create(&self, game: &NewGame) -> Result<GameInfo> {
        Api::json(self.request(Method::POST, "api/games").json(game)).await
    }

    pub async fn game(&self, id: Id) -> Result<GameInfo> {
        self.get(&format!("api/games/{id}")).await
    }

    pub async fn race(&self, id: Id) -> Result<RaceInfo> {
        self.get(&format!("api/races/{id}")).await
    }

    pub async fn leaderboard(&self, query: LeaderboardQuery, page: Page) -> Result<Leaderboard> {
        Api::json(self.request(Method::GET, "api/leaderboard").query(&query).query(&page)).await
    }

    /// Takes a ranked game off the leaderboards. Its player may, and so may the local key.
    pub async fn take_off(&self, game: Id) -> Result<()> {
        let path = format!("api/leaderboard/games/{game}");
        Api::send(self.request(Method::DELETE, &path)).await.map(drop)
    }

    /// Keeps a player off the leaderboards, or lets them back. Only the local key may.
    pub async fn bar(&self, player: Id, is_barred: bool) -> Result<()> {
        let method = if is_barred { Method::DELETE } else { Method::PUT };
        let path = format!("api/leaderboard/players/{player}");
        Api::send(self.request(method, &path)).await.map(drop)
    }

    pub async fn list(&self, query: &ListQuery) -> Result<GameList> {
        Api::json(self.request(Method::GET, "api/games").query(query)).await
    }

    pub async fn import(&self, file: Vec<u8>, options: &ImportOptions) -> Result<Imported> {
        Api::json(self.request(Method::POST, "api/replays").query(options).body(file)).await
    }

    pub async fn export(&self, id: Id, extension: &str) -> Result<Vec<u8>> {
        let request = self.request(Method::GET, &format!("api/games/{id}/replay.{extension}"));
        Ok(Api::send(request).await?.bytes().await?.into())
    }

    /// The game that a channel follows.
    pub async fn current(&self, channel: Id) -> Result<Option<Id>> {
        Ok(self.get::<Channel>(&format!("api/channels/{channel}")).await?.game)
    }

    /// Takes note of the data folder's last repair. Only the local key may.
    pub async fn dismiss_repair(&self) -> Result<()> {
        Api::send(self.request(Method::DELETE, "api/repair")).await.map(drop)
    }

    /// Every game in the data folder, as a stream. Only the local key may ask.
    pub async fn backup(&self) -> Result<Response> {
        Api::send(self.request(Method::GET, "api/backup")).await
    }
}

//! A channel's websocket: which game a player is playing.

use tilefold_protocol::{ChannelMessage, Code, Id};
use tokio_tungstenite::tungstenite::{Error as SocketError, http::StatusCode};
use url::Url;

use crate::{
    error::Result,
    socket::{Lost, Socket},
};

/// Follows a player from game to game.
///
/// ```no_run
/// # async fn example(channel: tilefold_protocol::Id) -> Result<(), Box<dyn std::error::Error>> {
/// let mut follow = tilefold_client::Follow::new(&"http://127.0.0.1:2048".parse()?, channel);
/// loop {
///     match follow.next().await? {
///         Some(game) => println!("now playing {game}"),
///         None => println!("not playing"),
///     }
/// }
/// # }
/// ```
pub struct Follow {
    socket: Socket,
    /// What [`Follow::next`] returned last.
    told: Option<Option<Id>>,
}

impl Follow {
    pub fn new(server: &Url, channel: Id) -> Follow {
        Follow { socket: Socket::new(server, &format!("api/channels/{channel}/live")), told: None }
    }

    /// The player's game: at once the first time, and then whenever it changes. It reconnects by
    /// itself, and may be cancelled at any point. An error means that reconnecting cannot help.
    pub async fn next(&mut self) -> Result<Option<Id>> {
        loop {
            match self.receive().await {
                Ok(ChannelMessage::Channel { game }) => {
                    self.socket.succeeded();
                    if self.told.replace(game) != Some(game) {
                        return Ok(game);
                    }
                }
                Ok(ChannelMessage::Error(why)) if why.code == Code::NotFound => {
                    return Err(why.into());
                }
                Ok(_) => {}
                Err(why) if lacks_route(&why) => {
                    let why = "this server is too old to follow a player: use a link to one game";
                    return Err(Code::NotFound.because(why).into());
                }
                Err(_) => self.socket.reopen_later(),
            }
        }
    }

    async fn receive(&mut self) -> std::result::Result<ChannelMessage, Lost> {
        self.socket.open(|_| Ok(())).await?;
        self.socket.receive().await
    }
}

fn lacks_route(why: &Lost) -> bool {
    matches!(why.downcast_ref(), Some(SocketError::Http(no)) if no.status() == StatusCode::NOT_FOUND)
}

//! A race's websocket, reconnected whenever it is lost.

use tilefold_protocol::{Code, Id, RaceInfo, RaceMessage};
use url::Url;

use crate::{
    error::Result,
    socket::{Lost, Socket},
};

/// Watches a race, and keeps it up to date.
pub struct Spectate {
    socket: Socket,
    race: Option<RaceInfo>,
}

impl Spectate {
    pub fn new(server: &Url, race: Id) -> Spectate {
        Spectate { socket: Socket::new(server, &format!("api/races/{race}/live")), race: None }
    }

    /// The race after the server's next message; `None` if the connection was lost, in which case
    /// the next call tries again. It may be cancelled. An error means that reconnecting cannot help.
    pub async fn next(&mut self) -> Result<Option<&RaceInfo>> {
        match self.receive().await {
            Ok(RaceMessage::Race(race)) => {
                self.socket.succeeded();
                self.race = Some(*race);
            }
            Ok(RaceMessage::Boards(boards)) => {
                if let Some(race) = &mut self.race {
                    race.apply(boards);
                }
            }
            Ok(RaceMessage::Error(why)) if why.code == Code::NotFound => return Err(why.into()),
            Ok(_) => {}
            Err(_) => {
                self.socket.reopen_later();
                self.race = None;
            }
        }
        Ok(self.race.as_ref())
    }

    async fn receive(&mut self) -> std::result::Result<RaceMessage, Lost> {
        self.socket.open(|_| Ok(())).await?;
        self.socket.receive().await
    }
}

//! A game's websocket, reconnected whenever it is lost.

use futures_util::SinkExt;
use tilefold_protocol::{Action, ClientMessage, ClientName, Id, Join, Key, ServerMessage};
use tilefold_sync::{Next, Rejoiner};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message;
use url::Url;

use crate::{
    error::Result,
    socket::{Lost, SILENCE, Socket, Stream},
};

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Message(ServerMessage),
    /// The connection is lost, or could not be made. The next call tries again.
    Offline(String),
}

/// Plays or watches one game.
///
/// ```no_run
/// # async fn example() -> Result<(), Box<dyn std::error::Error>> {
/// use tilefold_client::{Api, Event, Live};
/// use tilefold_protocol::{Action, Key, NewGame, ServerMessage};
///
/// let key = Key::random();
/// let api = Api::new("http://127.0.0.1:2048".parse()?, Some(key.clone()))?;
/// let game = api.create(&NewGame::default()).await?;
/// let mut live = Live::play(&api.server, game.id, key);
/// while !matches!(live.next().await?, Event::Message(ServerMessage::State(_))) {}
///
/// live.send(Action::Move("L".parse()?, None));
/// // However often the connection is lost meanwhile, the move is played once.
/// while live.unsaved() > 0 {
///     live.next().await?;
/// }
/// # Ok(()) }
/// ```
pub struct Live {
    socket: Socket,
    rejoiner: Rejoiner,
}

impl Live {
    pub fn watch(server: &Url, id: Id) -> Live {
        Live::new(server, id, None)
    }

    pub fn play(server: &Url, id: Id, key: Key) -> Live {
        Live::new(server, id, Some(key))
    }

    fn new(server: &Url, id: Id, key: Option<Key>) -> Live {
        let client = key.is_some().then(ClientName::random);
        Live {
            socket: Socket::new(server, &format!("api/games/{id}/live")),
            rejoiner: Rejoiner::new(Join { key, client, presence: true, ..Join::default() }),
        }
    }

    /// The number of the last command.
    pub fn n(&self) -> u64 {
        self.rejoiner.n()
    }

    /// How many commands the server has yet to save.
    pub fn unsaved(&self) -> usize {
        self.rejoiner.unsaved()
    }

    /// Queues a command for the next call of [`Live::next`], as [`Rejoiner::push`] does.
    pub fn send(&mut self, action: Action) -> Option<u64> {
        self.rejoiner.push(action)
    }

    /// Sends what is queued and waits for what happens next. It may be cancelled at any point.
    /// An error means that reconnecting cannot help.
    pub async fn next(&mut self) -> Result<Event> {
        loop {
            let message = match self.send_and_receive().await {
                Ok(message) => message,
                Err(why) => {
                    self.socket.reopen_later();
                    return Ok(Event::Offline(why.to_string()));
                }
            };
            if matches!(message, ServerMessage::State(_)) {
                self.socket.succeeded();
            }
            match (self.rejoiner.hear(&message), message) {
                (Next::Rejoin, _) => self.socket.reopen_now(),
                (Next::Stop, ServerMessage::Error(why)) => return Err(why.into()),
                (_, message) => return Ok(Event::Message(message)),
            }
        }
    }

    async fn send_and_receive(&mut self) -> std::result::Result<ServerMessage, Lost> {
        let join =
            |stream: &mut Stream| queue(stream, &ClientMessage::Join(self.rejoiner.connect()));
        let stream = self.socket.open(join).await?;
        loop {
            // A command counts as sent once it is taken, so no wait may come between that and `queue`.
            std::future::poll_fn(|cx| stream.poll_ready_unpin(cx)).await?;
            let Some(command) = self.rejoiner.next_to_send() else { break };
            queue(stream, &command)?;
        }
        timeout(SILENCE, stream.flush()).await??;
        self.socket.receive().await
    }
}

fn queue(stream: &mut Stream, message: &ClientMessage) -> std::result::Result<(), Lost> {
    Ok(stream.start_send_unpin(Message::text(serde_json::to_string(message)?))?)
}

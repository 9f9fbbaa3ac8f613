//! The loop that serves every websocket: sending, reading, pings, the rate limit and closing.

use std::{num::NonZeroU32, pin::pin, sync::Arc, time::Duration};

use futures_util::{FutureExt, SinkExt, StreamExt};
use governor::{DefaultDirectRateLimiter, Quota as Rate, RateLimiter};
use tilefold_protocol::{
    COMMANDS_PER_SECOND, Code, MAX_MESSAGE_BYTES, Reason, Refusal, ServerMessage,
};
use tilefold_service::Delivery;
use tokio::{
    io::{self, AsyncWriteExt},
    net::TcpStream,
    time::{Instant, sleep, timeout},
};
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Bytes, Error, Message,
        protocol::{CloseFrame, frame::coding::CloseCode},
    },
};

use super::topic::Topic;
use crate::{app::App, peer::Peer};

/// The burst has room for the join beside a second's commands.
const RATE: Rate = Rate::per_second(NonZeroU32::new(COMMANDS_PER_SECOND).unwrap())
    .allow_burst(NonZeroU32::new(COMMANDS_PER_SECOND + 1).unwrap());

/// Messages that arrive together are handled together, up to this many. A burst of commands then
/// reaches each watcher in one write.
const BATCH: usize = 64;

/// One lost ping, or one slow pong, is no reason to drop a client.
const MAX_UNANSWERED_PINGS: u32 = 2;

/// When the server stops, a client's messages are read until there is a pause this long.
const LAST_MESSAGES: Duration = Duration::from_millis(50);

/// How long each step of closing may take.
const LINGER: Duration = Duration::from_millis(500);

pub struct Connection {
    app: Arc<App>,
    peer: Arc<Peer>,
    socket: WebSocketStream<TcpStream>,
    rate: DefaultDirectRateLimiter,
}

/// Why a connection ends.
enum End {
    /// The client has closed, is gone, or takes nothing. Or the topic has no more to send.
    Finished,
    /// The client broke the rules of RFC 6455.
    Broken(CloseCode),
    Refused(Box<Refusal>),
    Stopping,
}

impl From<Refusal> for End {
    fn from(why: Refusal) -> End {
        End::Refused(Box::new(why))
    }
}

impl From<Error> for End {
    fn from(error: Error) -> End {
        match error {
            Error::Protocol(_) => End::Broken(CloseCode::Protocol),
            Error::Utf8(_) => End::Broken(CloseCode::Invalid),
            Error::Capacity(_) => {
                let kib = MAX_MESSAGE_BYTES >> 10;
                Code::TooLarge.because(format!("the message is over the limit of {kib} KiB")).into()
            }
            _ => End::Finished,
        }
    }
}

impl End {
    fn close_code(&self) -> CloseCode {
        match self {
            End::Finished => CloseCode::Normal,
            End::Broken(code) => *code,
            End::Refused(why) => match why.code {
                Code::TooLarge => CloseCode::Size,
                Code::TooFast | Code::Timeout => CloseCode::Policy,
                _ => CloseCode::Normal,
            },
            End::Stopping => CloseCode::Away,
        }
    }
}

impl Connection {
    pub fn new(app: Arc<App>, peer: Arc<Peer>, socket: WebSocketStream<TcpStream>) -> Connection {
        Connection { app, peer, socket, rate: RateLimiter::direct(RATE) }
    }

    // A task is as large as the largest future that it awaits, and most tasks only watch. So the
    // futures for reading and for closing are boxed.
    pub async fn serve(mut self, mut topic: impl Topic) {
        let Err(end) = self.relay(&mut topic).await;
        let last = Box::pin(self.finish(&mut topic, &end)).await;
        drop(topic);
        Box::pin(self.close(last, end)).await;
    }

    pub async fn refuse(mut self, why: Refusal) {
        self.close(Vec::new(), why.into()).await;
    }

    async fn relay(&mut self, topic: &mut impl Topic) -> Result<std::convert::Infallible, End> {
        let patience = self.app.config.limits.patience;
        let mut stopping = pin!(self.peer.stopping.clone().cancelled_owned());
        let mut ping_due = pin!(sleep(patience));
        let mut unanswered_pings = 0;
        loop {
            let may_read = topic.is_ready_to_receive();
            let deliveries = tokio::select! {
                biased;
                next = topic.next() => next?.ok_or(End::Finished)?,
                () = &mut stopping => return Err(End::Stopping),
                first = self.socket.next(), if may_read => {
                    unanswered_pings = 0;
                    Box::pin(self.receive(topic, first)).await?
                }
                () = &mut ping_due => {
                    if unanswered_pings == MAX_UNANSWERED_PINGS {
                        return Err(End::Finished);
                    }
                    unanswered_pings += 1;
                    ping_due.as_mut().reset(Instant::now() + patience);
                    // The last flush emptied the buffer, so this does not wait.
                    self.socket.feed(Message::Ping(Bytes::new())).await?;
                    Vec::new()
                }
            };
            timeout(patience, self.send(&deliveries)).await.map_err(|_| End::Finished)??;
        }
    }

    /// Writes all the messages, and any ping or pong that is waiting, with one flush.
    async fn send(&mut self, deliveries: &[Delivery]) -> Result<(), Error> {
        for delivery in deliveries {
            for text in delivery.texts() {
                self.socket.feed(Message::text(text)).await?;
            }
        }
        self.socket.flush().await
    }

    /// Gives the topic `first` and whatever has arrived behind it, and returns the topic's replies.
    async fn receive(
        &mut self,
        topic: &mut impl Topic,
        first: Option<Result<Message, Error>>,
    ) -> Result<Vec<Delivery>, End> {
        let mut messages = Vec::new();
        let read = self.read_batch(first, &mut messages);
        let is_full = messages.len() == BATCH;
        // Commands that came before a close or an error still count.
        let replies = topic.receive(messages).await?;
        if is_full {
            // A flood of commands would otherwise starve the watchers' tasks.
            tokio::task::yield_now().await;
        }
        read.map(|()| replies)
    }

    fn read_batch(
        &mut self,
        first: Option<Result<Message, Error>>,
        messages: &mut Vec<Message>,
    ) -> Result<(), End> {
        let arrived = std::iter::from_fn(|| self.socket.next().now_or_never());
        for read in [first].into_iter().chain(arrived).take(BATCH) {
            match read.ok_or(End::Finished)?? {
                Message::Close(_) => return Err(End::Finished),
                _ if self.app.config.limits.rates && self.rate.check().is_err() => {
                    let limit = COMMANDS_PER_SECOND;
                    let why = format!("the limit is {limit} commands a second");
                    let why = Code::TooFast.because(why).with(Reason::TooManyCommands { limit });
                    return Err(why.into());
                }
                message @ (Message::Text(_) | Message::Binary(_)) => messages.push(message),
                _ => {}
            }
        }
        Ok(())
    }

    /// The topic's last messages. A stopping server first takes what the client has sent so far.
    async fn finish(&mut self, topic: &mut impl Topic, end: &End) -> Vec<Delivery> {
        if let End::Stopping = end {
            let last_messages = async {
                while let Ok(first) = timeout(LAST_MESSAGES, self.socket.next()).await
                    && self.receive(topic, first).await.is_ok()
                {}
            };
            let _ = timeout(LINGER, last_messages).await;
        }
        match end {
            End::Stopping | End::Refused(_) => topic.finish().await,
            End::Finished | End::Broken(_) => Vec::new(),
        }
    }

    /// The client may be gone already, so errors are ignored.
    async fn close(&mut self, mut last: Vec<Delivery>, end: End) {
        let code =
            if self.peer.stopping.is_cancelled() { CloseCode::Away } else { end.close_code() };
        let mut most = LINGER;
        if let End::Refused(why) = end {
            self.app.service.live.metrics.refused(why.code);
            // An `error` is the same message on every kind of socket.
            last.push(Delivery::of(&ServerMessage::Error(*why)));
            most = self.app.config.limits.patience;
        }
        // If the client closed first, this flush sends tungstenite's reply.
        let _ = timeout(most, self.send(&last)).await;
        let goodbye = async {
            let _ = self.socket.close(Some(CloseFrame { code, reason: "".into() })).await;
            // Closing with unread input would reset the connection, and could lose the last message.
            let stream = self.socket.get_mut();
            stream.shutdown().await?;
            io::copy(stream, &mut io::sink()).await
        };
        let _ = timeout(LINGER, goodbye).await;
    }
}

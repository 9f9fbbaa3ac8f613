//! What differs between the websockets of games, races and follow links.

use tilefold_protocol::Refusal;
use tilefold_service::Delivery;
use tokio_tungstenite::tungstenite::Message;

/// What a websocket is about. A refusal from any method is sent to the client as an `error`, and
/// the connection then closes.
pub trait Topic: Send {
    /// Waits for messages to send. `None` closes the connection. It must be cancel safe.
    fn next(&mut self) -> impl Future<Output = Result<Option<Vec<Delivery>>, Refusal>> + Send;

    /// Handles text and binary messages that arrived together, and returns any direct replies.
    fn receive(
        &mut self,
        messages: Vec<Message>,
    ) -> impl Future<Output = Result<Vec<Delivery>, Refusal>> + Send;

    /// While this is false, the client's messages wait in the socket.
    fn is_ready_to_receive(&self) -> bool {
        true
    }

    /// The last messages to send before the server closes the connection.
    fn finish(&mut self) -> impl Future<Output = Vec<Delivery>> + Send {
        async { Vec::new() }
    }
}

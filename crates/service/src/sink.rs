//! A connection's writing side, as a broadcast sees it.

use std::any::Any;

use crate::Delivery;

/// A connection that can be written to from any task, without waking its own.
pub trait Sink: Send + Sync {
    /// Never waits. False if some of the bytes are kept for the connection's task to send.
    fn send(&self, deliveries: &[Delivery]) -> bool;

    /// [`Sink::send`] for each of `sends`, of which this sink has the first. A kind of sink that
    /// can write to many at once does that here.
    fn send_together(&self, sends: &[(&dyn Sink, &[Delivery])]) -> Vec<bool> {
        sends.iter().map(|(sink, deliveries)| sink.send(deliveries)).collect()
    }

    /// Lets [`Sink::send_together`] know others of its kind.
    fn as_any(&self) -> Option<&dyn Any> {
        None
    }
}

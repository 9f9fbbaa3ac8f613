//! A connection, as its requests see it.

use std::net::IpAddr;

use tilefold_protocol::Refusal;
use tokio_util::sync::CancellationToken;

use crate::permits::Permit;

/// Who can reach the listener that accepted a connection.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Only this machine.
    Loopback,
    /// Anyone on the local network, over plain HTTP, while sharing is switched on.
    Shared,
    /// Whoever can reach the address that `--listen` names.
    Public,
}

pub struct Peer {
    pub address: IpAddr,
    pub reach: Reach,
    /// A connection over the limit has the refusal instead, which answers its first request.
    pub permit: Result<Permit, Box<Refusal>>,
    pub stopping: CancellationToken,
}

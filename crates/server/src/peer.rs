//! A connection, as its requests see it.

use std::net::IpAddr;

use tilefold_protocol::Refusal;
use tokio_util::sync::CancellationToken;

use crate::quota::Permit;

/// Which `Host` headers a listener answers to, besides `localhost` and the public address.
#[derive(Clone, Copy)]
pub enum Hosts {
    Loopback,
    Addresses,
    Any,
}

pub struct Peer {
    pub address: IpAddr,
    pub hosts: Hosts,
    /// A connection without one is told why, and closed.
    pub permit: Result<Permit, Box<Refusal>>,
    pub stopping: CancellationToken,
}

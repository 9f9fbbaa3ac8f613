//! "Share on this network": a second listener, on every address of this machine.

use std::{
    io,
    net::{IpAddr, Ipv4Addr},
};

use parking_lot::Mutex;
use tilefold_protocol::{Id, Share};
use tokio::net::TcpListener;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::{chores::Chores, qr, refused::Answer};

/// Tried first, because a phone's bookmark and its stored key both belong to one port.
/// Browsers refuse some low ports, 2049 among them.
const SHARE_PORT: u16 = 20480;

/// The port, and a guard that closes the listener and its connections when it is dropped.
#[derive(Default)]
pub struct Sharing(Mutex<Option<(u16, DropGuard)>>);

impl Sharing {
    /// `serve` is given the new listener, and the token that tells it to stop.
    pub async fn switch(
        &self,
        on: bool,
        stopping: &CancellationToken,
        serve: impl FnOnce(TcpListener, CancellationToken) -> io::Result<()>,
    ) -> io::Result<()> {
        if !on {
            *self.0.lock() = None;
        } else if self.0.lock().is_none() {
            let addresses = [SHARE_PORT, 0].map(|port| (Ipv4Addr::UNSPECIFIED, port).into());
            let listener = TcpListener::bind(&addresses[..]).await?;
            let (port, stopping) = (listener.local_addr()?.port(), stopping.child_token());
            serve(listener, stopping.clone())?;
            *self.0.lock() = Some((port, stopping.drop_guard()));
        }
        Ok(())
    }

    /// The address is looked up each time, because a laptop changes networks.
    pub async fn url(&self, chores: &Chores) -> Answer<Option<String>> {
        let Some(port) = self.0.lock().as_ref().map(|(port, _)| *port) else { return Ok(None) };
        chores.run(move || Some(format!("http://{}:{port}/", network_address()))).await
    }

    pub async fn describe(&self, chores: &Chores, channel: Id) -> Answer<Share> {
        let Some(url) = self.url(chores).await? else { return Ok(Share::default()) };
        let qr = move || Share {
            on: true,
            qr: qr::svg(&format!("{url}#/p/{channel}")).ok(),
            url: Some(url),
        };
        chores.run(qr).await
    }
}

/// The address that a phone most likely reaches: home networks first, and containers' last.
fn network_address() -> Ipv4Addr {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let addresses =
        interfaces.iter().filter(|interface| interface.is_oper_up()).filter_map(|interface| {
            match interface.ip() {
                IpAddr::V4(address) if !address.is_loopback() && !address.is_link_local() => {
                    Some(address)
                }
                _ => None,
            }
        });
    let rank = |address: &Ipv4Addr| match address.octets() {
        [192, 168, ..] => 0,
        [10, ..] => 1,
        [172, 17, ..] => 3,
        _ => 2,
    };
    addresses.min_by_key(rank).unwrap_or(Ipv4Addr::LOCALHOST)
}

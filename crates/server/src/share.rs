//! "Share on this network": a second listener, on every address of this machine.

use std::{
    io,
    net::{IpAddr, Ipv4Addr},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tilefold_protocol::{Id, Share};
use tilefold_service::Service;
use tilefold_store::{Parent, Place, Record, Update};
use tokio::{net::TcpListener, sync::Mutex, task::JoinHandle};
use tokio_util::sync::CancellationToken;

use crate::{chores::Chores, qr, refused::Answer};

/// Tried first, because a phone's bookmark and its stored key both belong to one port.
/// Browsers refuse some low ports, 2049 among them.
const SHARE_PORT: u16 = 20480;

/// The port to share on at each start. It is in no backup, so a restore opens no port elsewhere.
#[derive(Serialize, Deserialize)]
struct KeptPort(u16);

impl Record for KeptPort {
    const PREFIX: &str = "sharing";
}

fn kept_place() -> Place<KeptPort> {
    Place::only(Parent::Temporary)
}

struct Listening {
    port: u16,
    is_kept: bool,
    /// Closes the listener and its connections.
    stopping: CancellationToken,
    /// Ends when the port is free again.
    accepting: JoinHandle<()>,
}

pub struct Sharing {
    service: Arc<Service>,
    network_name: Option<String>,
    usual_port: u16,
    /// Held through a switch, so that two at once open one port.
    listening: Mutex<Option<Listening>>,
}

impl Sharing {
    pub fn new(service: Arc<Service>, network_name: Option<String>, port: Option<u16>) -> Sharing {
        let usual_port = port.unwrap_or(SHARE_PORT);
        Sharing { service, network_name, usual_port, listening: Mutex::default() }
    }

    /// `serve` is given the new listener, and the token that tells it to stop.
    pub async fn switch(
        &self,
        on: bool,
        stopping: &CancellationToken,
        serve: impl FnOnce(TcpListener, CancellationToken) -> io::Result<JoinHandle<()>>,
    ) -> io::Result<()> {
        let mut listening = self.listening.lock().await;
        if let Some(listening) = listening.take_if(|_| !on) {
            listening.stopping.cancel();
            listening.accepting.await?;
        } else if on && listening.is_none() {
            let kept = self.kept_port().await;
            let ports = kept.into_iter().chain([self.usual_port, 0]);
            let addresses = Vec::from_iter(ports.map(|port| (Ipv4Addr::UNSPECIFIED, port).into()));
            let listener = TcpListener::bind(&addresses[..]).await?;
            let (port, stopping) = (listener.local_addr()?.port(), stopping.child_token());
            let accepting = serve(listener, stopping.clone())?;
            *listening = Some(Listening { port, is_kept: kept.is_some(), stopping, accepting });
        }
        Ok(())
    }

    /// Switches on, if sharing was to be kept.
    pub async fn resume(
        &self,
        stopping: &CancellationToken,
        serve: impl FnOnce(TcpListener, CancellationToken) -> io::Result<JoinHandle<()>>,
    ) -> io::Result<()> {
        self.switch(self.kept_port().await.is_some(), stopping, serve).await
    }

    async fn kept_port(&self) -> Option<u16> {
        let KeptPort(port) = self.service.live.store.read(kept_place()).await.ok()?.value?;
        Some(port)
    }

    /// Has the present port opened at each start, or no longer.
    pub async fn keep(&self, keep: bool) -> Answer<()> {
        let port = self.listening.lock().await.as_ref().map(|it| it.port).filter(|_| keep);
        if port != self.kept_port().await {
            let mut update = Update::default();
            update.set(&kept_place(), port.map(KeptPort).as_ref());
            self.service.live.commit(update).await?;
        }
        self.listening.lock().await.iter_mut().for_each(|listening| listening.is_kept = keep);
        Ok(())
    }

    /// The address is looked up each time, because a laptop changes networks.
    async fn addresses(&self, chores: &Chores) -> Answer<Share> {
        let listening = self.listening.lock().await.as_ref().map(|it| (it.port, it.is_kept));
        let Some((port, keep)) = listening else { return Ok(Share::default()) };
        let url = chores.run(move || Some(format!("http://{}:{port}/", network_address()))).await?;
        let named_url = self.network_name.as_ref().map(|name| format!("http://{name}:{port}/"));
        Ok(Share { on: true, url, qr: None, keep, named_url })
    }

    /// The address to pair a device at. What a browser stores belongs to one address, so a device
    /// that is to come back gets the one that lasts.
    pub async fn device_url(&self, chores: &Chores) -> Answer<Option<String>> {
        let Share { url, keep, named_url, .. } = self.addresses(chores).await?;
        Ok(named_url.filter(|_| keep).or(url))
    }

    pub async fn describe(&self, chores: &Chores, channel: Id) -> Answer<Share> {
        let share = self.addresses(chores).await?;
        let Some(url) = share.url.clone() else { return Ok(share) };
        chores
            .run(move || Share { qr: qr::svg(&format!("{url}#/p/{channel}")).ok(), ..share })
            .await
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

//! Accepts connections and serves HTTP on them. axum's own loop can neither limit them, nor time
//! out a silent one, nor close one listener's connections.

use std::{io, net::IpAddr, pin::pin, sync::Arc, time::Duration};

use axum::Router;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::SockRef;
use tilefold_protocol::Refusal;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::OwnedSemaphorePermit,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use crate::{App, routes};

/// The system would let this grow to megabytes for a watcher that has stopped reading.
const SEND_BUFFER_BYTES: usize = 128 << 10;

/// How long a connection that is refused, or told to stop, gets to finish its request.
const LAST_REQUEST: Duration = Duration::from_secs(1);

/// Which `Host` headers a listener answers to, besides `localhost` and the public address.
#[derive(Clone, Copy)]
pub enum Hosts {
    Loopback,
    Addresses,
    Any,
}

/// A connection, as its requests see it.
pub struct Peer {
    pub address: IpAddr,
    pub hosts: Hosts,
    /// Its place among the connections. Without one it is told so, and closed.
    pub place: Result<OwnedSemaphorePermit, Refusal>,
    pub stopping: CancellationToken,
}

/// Serves until `stopping` is cancelled. `shared` marks the listener for the local network.
pub fn spawn(
    app: &Arc<App>,
    listener: TcpListener,
    shared: bool,
    stopping: CancellationToken,
) -> io::Result<()> {
    let hosts = match listener.local_addr()?.ip().is_loopback() {
        true => Hosts::Loopback,
        false if shared => Hosts::Addresses,
        false => Hosts::Any,
    };
    let (app, router) = (app.clone(), routes::router(app));
    app.tasks.clone().spawn(async move {
        while let Some(accepted) = stopping.run_until_cancelled(listener.accept()).await {
            match accepted {
                Ok((stream, from)) => {
                    let (place, stopping) = (app.quotas.connections.take(), stopping.child_token());
                    let peer = Arc::new(Peer { address: from.ip(), hosts, place, stopping });
                    app.tasks.spawn(serve(
                        stream,
                        peer,
                        router.clone(),
                        app.config.limits.patience,
                    ));
                }
                Err(error) => {
                    // Most likely there are no file handles left, which takes time to pass.
                    tracing::warn!("cannot accept a connection: {error}");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    });
    Ok(())
}

async fn serve(stream: TcpStream, peer: Arc<Peer>, router: Router, patience: Duration) {
    // If either fails the connection is gone already, and serving it finds that out.
    let _ = stream.set_nodelay(true);
    let _ = SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
    #[cfg(target_os = "linux")]
    let _ = SockRef::from(&stream).set_tcp_user_timeout(Some(patience * 3));
    let service = service_fn(|mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer.clone());
        router.clone().oneshot(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(if peer.place.is_ok() { patience } else { LAST_REQUEST })
        .max_buf_size(64 << 10)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    if peer.stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LAST_REQUEST, connection).await;
    }
}

//! Accepts connections and serves HTTP on them. axum's own loop cannot limit connections, time
//! out a silent one, or close those of a single listener.

use std::{io, panic::AssertUnwindSafe, pin::pin, sync::Arc, time::Duration};

use axum::Router;
use futures_util::FutureExt;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use socket2::SockRef;
use tokio::{
    net::{TcpListener, TcpStream},
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use crate::{
    app::App,
    peer::{Peer, Reach},
    permits::Caller,
};

/// The system would let this grow to megabytes for a watcher that has stopped reading.
const SEND_BUFFER_BYTES: usize = 128 << 10;

/// How long a connection that is refused, or told to stop, gets to finish its request.
const LAST_REQUEST: Duration = Duration::from_secs(1);

/// How long to wait after a failed accept. Most likely there are no file handles left, and
/// trying again at once would only spin.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Bounds a request's headers, and what one connection reads ahead.
const HTTP_BUFFER_BYTES: usize = 64 << 10;

/// After this many timeouts without taking a byte, the system drops a connection.
#[cfg(target_os = "linux")]
const STALL_TIMEOUTS: u32 = 3;

/// Serves the routes on any number of listeners. Each request carries the acceptor, so that the
/// route for sharing can add a listener.
#[derive(Clone)]
pub struct Acceptor {
    app: Arc<App>,
    router: Router,
}

impl Acceptor {
    pub fn new(app: Arc<App>, router: Router) -> Acceptor {
        Acceptor { app, router }
    }

    /// Serves until `stopping` is cancelled. `shared` marks the listener for the local network.
    pub fn spawn(
        &self,
        listener: TcpListener,
        shared: bool,
        stopping: CancellationToken,
    ) -> io::Result<JoinHandle<()>> {
        let reach = match listener.local_addr()?.ip().is_loopback() {
            _ if shared => Reach::Shared,
            true => Reach::Loopback,
            false => Reach::Public,
        };
        let accepting = AssertUnwindSafe(self.clone().accept(listener, reach, stopping));
        let health = self.app.service.live.health.clone();
        Ok(self.app.tasks.spawn(async move {
            match accepting.catch_unwind().await {
                Ok(Ok(())) => {}
                Ok(Err(why)) => health.fail(format_args!("it can accept no connections: {why}")),
                Err(_) => health.fail("the task that accepts connections has died"),
            }
        }))
    }

    async fn accept(
        self,
        listener: TcpListener,
        reach: Reach,
        stopping: CancellationToken,
    ) -> io::Result<()> {
        while let Some(accepted) = stopping.run_until_cancelled(listener.accept()).await {
            match accepted {
                Ok((stream, from)) => {
                    let address = from.ip().to_canonical();
                    // A proxy makes everyone's connections, so the limit for one address does not apply.
                    let proxy = address.is_loopback() || self.app.config.public_url.is_some();
                    let permit = self.app.pools.connections.take(Caller::new(address, None, proxy));
                    let (permit, stopping) = (permit.map_err(Box::new), stopping.child_token());
                    let peer = Arc::new(Peer { address, reach, permit, stopping });
                    self.app.tasks.spawn(serve(self.clone(), stream, peer));
                }
                // The socket no longer listens. Other errors are temporary, or concern one connection.
                Err(error) if error.kind() == io::ErrorKind::InvalidInput => return Err(error),
                Err(error) => {
                    tracing::warn!("cannot accept a connection: {error}");
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
        Ok(())
    }
}

async fn serve(acceptor: Acceptor, stream: TcpStream, peer: Arc<Peer>) {
    let silence = acceptor.app.config.limits.patience;
    // These fail only if the connection is gone already, which the first read will report.
    let _ = stream.set_nodelay(true);
    let _ = SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
    #[cfg(target_os = "linux")]
    let _ = SockRef::from(&stream).set_tcp_user_timeout(Some(silence * STALL_TIMEOUTS));
    let service = service_fn(|mut request: hyper::Request<_>| {
        request.extensions_mut().insert(peer.clone());
        request.extensions_mut().insert(acceptor.clone());
        acceptor.router.clone().oneshot(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(if peer.permit.is_ok() { silence } else { LAST_REQUEST })
        .max_buf_size(HTTP_BUFFER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    let mut connection = pin!(connection);
    if peer.stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        let _ = timeout(LAST_REQUEST, connection).await;
    }
}

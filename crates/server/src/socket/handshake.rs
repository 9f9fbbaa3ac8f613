//! Turns a request into a websocket. axum's own upgrade hides the TCP stream, which closing
//! without a reset needs, and it would build a second version of tungstenite.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::Request,
    http::header,
    response::{IntoResponse, Response},
};
use hyper_util::rt::TokioIo;
use tilefold_protocol::{Code, MAX_MESSAGE_BYTES, Refusal};
use tokio::net::TcpStream;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        handshake::server::create_response_with_body,
        protocol::{Role, WebSocketConfig},
    },
};

use super::{connection::Connection, topic::Topic};
use crate::{app::App, peer::Peer, refused::Refused};

/// Every connection keeps both buffers, and each is 128 KiB by default. The first holds about ten
/// commands, and the second about eighteen frames.
const READ_BUFFER_BYTES: usize = 512;
const WRITE_BUFFER_BYTES: usize = 4 << 10;

/// Answers the request, and then serves the topic that `open` gives, or tells the client its refusal.
pub fn accept<T: Topic + 'static>(
    app: Arc<App>,
    peer: Arc<Peer>,
    request: Request,
    open: impl Future<Output = Result<T, Refusal>> + Send + 'static,
) -> Response {
    let response = match create_response_with_body(&request, Body::empty) {
        Ok(response) => response,
        Err(why) => {
            let why = Code::BadRequest.because(format!("this route is a websocket: {why}"));
            return ([(header::SEC_WEBSOCKET_VERSION, "13")], Refused(why)).into_response();
        }
    };
    let config = WebSocketConfig::default()
        .read_buffer_size(READ_BUFFER_BYTES)
        .write_buffer_size(WRITE_BUFFER_BYTES)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let upgraded = hyper::upgrade::on(request);
    app.tasks.clone().spawn(async move {
        let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
        let (stream, early) = (parts.io.into_inner(), parts.read_buf.to_vec());
        let socket =
            WebSocketStream::from_partially_read(stream, early, Role::Server, Some(config)).await;
        let connection = Connection::new(app.clone(), peer, socket);
        match open.await {
            // A task of its own, so that the memory of the handshake and of `open` is freed.
            Ok(topic) => drop(app.tasks.spawn(connection.serve(topic))),
            Err(why) => connection.refuse(why).await,
        }
        Some(())
    });
    response
}

//! Turns a request into a websocket.

use std::sync::Arc;

use axum::{body::Body, extract::Request, response::Response};
use hyper_util::rt::TokioIo;
use tilefold_protocol::{Code, MAX_MESSAGE_BYTES};
use tilefold_wire::Wire;
use tokio::net::TcpStream;
use tungstenite::handshake::server::create_response_with_body;

use crate::{app::App, refused::Answer};

/// `run` is called once the client has the response.
pub fn accept<F: Future<Output = ()> + Send + 'static>(
    app: Arc<App>,
    request: Request,
    run: impl FnOnce(Arc<App>, Wire) -> F + Send + 'static,
) -> Answer<Response> {
    let response = create_response_with_body(&request, Body::empty)
        .map_err(|why| Code::BadRequest.because(format!("this route is a websocket: {why}")))?;
    let upgraded = hyper::upgrade::on(request);
    app.tasks.clone().spawn(async move {
        let parts = upgraded.await.ok()?.downcast::<TokioIo<TcpStream>>().ok()?;
        let wire = Wire::new(parts.io.into_inner(), parts.read_buf.to_vec(), MAX_MESSAGE_BYTES);
        // A task of its own, so that none of the handshake's memory stays for the connection's life.
        app.tasks.spawn(run(app.clone(), wire));
        Some(())
    });
    Ok(response)
}

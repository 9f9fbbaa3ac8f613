//! Heavy work on a thread of its own, with its output streamed to the client.

use std::{
    io::{self, BufWriter, Write},
    time::Duration,
};

use axum::body::{Body, Bytes};
use tilefold_protocol::Code;
use tokio::{runtime::Handle, sync::mpsc, task::spawn_blocking, time::timeout};

use crate::refused::Answer;

const CHUNK_BYTES: usize = 64 << 10;
const CHUNKS_AHEAD: usize = 4;

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
    Ok(spawn_blocking(work).await.map_err(|why| Code::Internal.because(why))?)
}

/// A body that `work` writes. Its writes fail once the client has gone or stopped reading, which
/// is how work is cancelled. If `work` fails, the client sees a body that is cut off.
pub fn body(
    patience: Duration,
    work: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
) -> Body {
    let (sender, receiver) = mpsc::channel(CHUNKS_AHEAD);
    let pipe = Pipe { sender, patience, runtime: Handle::current() };
    let done = spawn_blocking(move || {
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, pipe);
        let result = work(&mut out).and_then(|()| out.flush());
        // Dropping the writer would try to flush again, and wait again.
        drop(out.into_parts());
        result
    });
    Body::from_stream(futures_util::stream::try_unfold(
        (receiver, done),
        |(mut receiver, done)| async {
            match receiver.recv().await {
                Some(chunk) => Ok(Some((chunk, (receiver, done)))),
                None => done.await?.map(|()| None),
            }
        },
    ))
}

struct Pipe {
    sender: mpsc::Sender<Bytes>,
    patience: Duration,
    runtime: Handle,
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = Bytes::copy_from_slice(&bytes[..bytes.len().min(CHUNK_BYTES)]);
        let length = chunk.len();
        let sent = self
            .runtime
            .block_on(async { timeout(self.patience, self.sender.send(chunk)).await })?;
        sent.map(|()| length).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

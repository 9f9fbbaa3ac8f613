//! Heavy work on a thread of its own, with its output streamed to the client.
//!
//! What the client has not taken yet waits in a temporary file. So a slow client does not make
//! the work hold its thread and its permit any longer.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    sync::Arc,
    time::Duration,
};

use axum::body::{Body, Bytes};
use parking_lot::Mutex;
use tilefold_protocol::Code;
use tokio::{
    runtime::Handle,
    sync::{OwnedSemaphorePermit, Semaphore, mpsc},
    task::spawn_blocking,
    time::timeout,
};

use crate::{
    limits::{TRANSFER_MEMORY_BYTES, TRANSFER_UNIT_BYTES},
    permits::Permit,
    refused::Answer,
};

/// Large enough that passing one between threads costs little beside sending it.
const CHUNK_BYTES: usize = 64 << 10;

/// Runs `work` on a blocking thread. The caller bounds such work, with a permit.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
    Ok(tokio::task::spawn_blocking(work).await.map_err(|why| Code::Internal.because(why))?)
}

/// A body that `work` writes. Its writes fail once the client has gone, which is how work is
/// cancelled. If `work` fails, the client sees a body that is cut off.
///
/// `space` is a permit for a transfer. If it cannot grow, or the disk is full, the work goes at
/// the client's speed instead, and fails when the client takes nothing for `stall`.
pub fn body(
    space: Permit,
    stall: Duration,
    work: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
) -> Body {
    let (sender, receiver) = mpsc::unbounded_channel();
    let overflow = Arc::new(Mutex::new(Overflow { file: None, length: 0, space }));
    let memory = Arc::new(Semaphore::new(TRANSFER_MEMORY_BYTES / CHUNK_BYTES));
    let pipe =
        Pipe { sender, memory, overflow: overflow.clone(), stall, runtime: Handle::current() };
    let done = spawn_blocking(move || {
        let mut out = BufWriter::with_capacity(CHUNK_BYTES, pipe);
        let result = work(&mut out).and_then(|()| out.flush());
        // Dropping the writer would try to flush again, and wait again.
        drop(out.into_parts());
        result
    });
    let next = |(mut receiver, done): (mpsc::UnboundedReceiver<Chunk>, _),
                overflow: Arc<Mutex<Overflow>>| async move {
        let bytes = match receiver.recv().await {
            Some(Chunk::InMemory { bytes, .. }) => bytes,
            Some(Chunk::OnDisk { at, length }) => {
                spawn_blocking(move || overflow.lock().read(at, length)).await??
            }
            None => return finished(done).await.map(|()| None),
        };
        Ok(Some((bytes, (receiver, done))))
    };
    Body::from_stream(futures_util::stream::try_unfold((receiver, done), move |state| {
        next(state, overflow.clone())
    }))
}

async fn finished(work: tokio::task::JoinHandle<io::Result<()>>) -> io::Result<()> {
    work.await?
}

enum Chunk {
    InMemory { bytes: Bytes, _permit: OwnedSemaphorePermit },
    OnDisk { at: usize, length: usize },
}

struct Overflow {
    /// Made when it is first needed, which for most downloads is never.
    file: Option<File>,
    length: usize,
    space: Permit,
}

impl Overflow {
    fn file_at(&mut self, at: usize) -> io::Result<&mut File> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let file = self.file.insert(file);
        file.seek(SeekFrom::Start(at as u64))?;
        Ok(file)
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<Chunk> {
        let (at, length) = (self.length, bytes.len());
        let units = (at + length).div_ceil(TRANSFER_UNIT_BYTES);
        self.space.grow_to(units).map_err(io::Error::other)?;
        self.file_at(at)?.write_all(bytes)?;
        self.length += length;
        Ok(Chunk::OnDisk { at, length })
    }

    fn read(&mut self, at: usize, length: usize) -> io::Result<Bytes> {
        let mut bytes = vec![0; length];
        self.file_at(at)?.read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

struct Pipe {
    sender: mpsc::UnboundedSender<Chunk>,
    /// A permit for each chunk that may wait in memory.
    memory: Arc<Semaphore>,
    overflow: Arc<Mutex<Overflow>>,
    stall: Duration,
    runtime: Handle,
}

impl Pipe {
    fn keep(&self, bytes: &[u8]) -> io::Result<Chunk> {
        if self.memory.available_permits() == 0
            && let Ok(chunk) = self.overflow.lock().append(bytes)
        {
            return Ok(chunk);
        }
        let room = async { timeout(self.stall, self.memory.clone().acquire_owned()).await };
        let _permit = self.runtime.block_on(room)?.map_err(io::Error::other)?;
        Ok(Chunk::InMemory { bytes: Bytes::copy_from_slice(bytes), _permit })
    }
}

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.sender.send(self.keep(bytes)?).map_err(|_| io::ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    /// Fails once the client has gone, so that work with nothing to write yet can stop too.
    fn flush(&mut self) -> io::Result<()> {
        if self.sender.is_closed() { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use tokio::sync::oneshot;

    use super::*;
    use crate::permits::{Caller, Pool};

    const WRITTEN: usize = 3 * TRANSFER_UNIT_BYTES;

    /// A body that nobody reads yet, what it should hold, and how its work ended.
    fn unread(units: usize, stall: Duration) -> (Body, Vec<u8>, oneshot::Receiver<bool>) {
        let caller = Caller::new(Ipv4Addr::LOCALHOST.into(), None, true);
        let space = Pool::new(units, "MiB").take(caller).unwrap();
        let bytes: Vec<u8> = (0..WRITTEN).map(|i| (i % 251) as u8).collect();
        let (copy, (tell, ended)) = (bytes.clone(), oneshot::channel());
        let work = move |out: &mut dyn Write| {
            let written = out.write_all(&copy);
            let _ = tell.send(written.is_ok());
            written
        };
        (body(space, stall, work), bytes, ended)
    }

    #[tokio::test]
    async fn work_ends_before_its_client_has_read_anything() {
        let (body, bytes, ended) = unread(3, Duration::ZERO);
        assert!(ended.await.unwrap());
        assert!(axum::body::to_bytes(body, WRITTEN).await.unwrap() == bytes);
    }

    #[tokio::test]
    async fn without_space_work_goes_at_its_clients_speed_and_gives_up_on_a_stalled_one() {
        let (body, bytes, _) = unread(1, Duration::from_secs(60));
        assert!(axum::body::to_bytes(body, WRITTEN).await.unwrap() == bytes);
        let (body, _, ended) = unread(1, Duration::ZERO);
        assert!(!ended.await.unwrap());
        assert!(axum::body::to_bytes(body, WRITTEN).await.is_err());
    }
}

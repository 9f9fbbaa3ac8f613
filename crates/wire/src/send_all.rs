//! Writing to many sockets at once. On Linux that is one system call, through io_uring, which
//! takes about a sixth less time than a call for each.

use socket2::SockRef;

/// A socket that does not block, and what is for it.
pub type Pair<'a> = (SockRef<'a>, &'a [u8]);

/// How many bytes each socket took at once. That is none after an error.
pub fn send_all(sends: &[Pair]) -> Vec<usize> {
    #[cfg(target_os = "linux")]
    if let Some(sent) = ring::send_all(sends) {
        return sent;
    }
    one_by_one(sends)
}

fn one_by_one(sends: &[Pair]) -> Vec<usize> {
    sends.iter().map(|(socket, bytes)| socket.send(bytes).unwrap_or(0)).collect()
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod ring {
    use std::{cell::Cell, os::fd::AsRawFd};

    use io_uring::{IoUring, opcode::Send, types::Fd};

    use super::Pair;

    /// For fewer, a ring saves nothing.
    const MIN_SENDS: usize = 16;

    /// As many as a broadcast sends together.
    const MAX_SENDS: usize = 64;

    thread_local! {
        /// `None` where the system allows none, as in most containers.
        static RING: Cell<Option<IoUring>> = Cell::new(IoUring::new(MAX_SENDS as u32).ok());
    }

    /// `None`, with nothing sent, if this thread has no ring, or a ring is of no use for so many.
    pub fn send_all(sends: &[Pair]) -> Option<Vec<usize>> {
        if !(MIN_SENDS..=MAX_SENDS).contains(&sends.len()) {
            return None;
        }
        let mut ring = RING.take()?;
        let mut submissions = ring.submission();
        for (index, (socket, bytes)) in (0..).zip(sends) {
            let length = bytes.len().try_into().unwrap_or(u32::MAX);
            let send = Send::new(Fd(socket.as_raw_fd()), bytes.as_ptr(), length);
            let send = send.flags(libc::MSG_DONTWAIT | libc::MSG_NOSIGNAL).build().user_data(index);
            // SAFETY: the socket and the bytes are borrowed until this returns. By then each send
            // has completed, or has gone with the ring without being submitted.
            unsafe { submissions.push(&send) }.expect("the ring is empty, and has room for all");
        }
        drop(submissions);
        let (mut sent, mut left) = (vec![0; sends.len()], sends.len());
        while left > 0 {
            let has_failed = ring.submit_and_wait(left).is_err();
            for done in ring.completion() {
                sent[done.user_data() as usize] = done.result().try_into().unwrap_or(0);
                left -= 1;
            }
            if has_failed && left > 0 && left == ring.submission().len() {
                return Some(sent);
            }
        }
        RING.set(Some(ring));
        Some(sent)
    }
}

#[cfg(test)]
pub mod tests {
    use std::{
        io::Read,
        iter::repeat,
        net::{Shutdown, TcpListener, TcpStream},
    };

    use super::*;

    /// The end that writes, which does not block, and the end that reads.
    pub fn connection() -> (TcpStream, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let writer = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
        writer.set_nonblocking(true).unwrap();
        SockRef::from(&writer).set_send_buffer_size(16 << 10).unwrap();
        (writer, listener.accept().unwrap().0)
    }

    /// More than a connection holds.
    pub const FLOOD: usize = 16 << 20;

    #[test]
    #[cfg_attr(windows, ignore = "Windows takes a write of any size whole")]
    fn a_full_or_closed_socket_holds_up_no_other_and_each_count_is_what_arrives() {
        let flood = vec![b'x'; FLOOD];
        for send in [send_all, one_by_one] {
            let (writers, readers): (Vec<_>, Vec<_>) = (0..20).map(|_| connection()).unzip();
            writers[2].shutdown(Shutdown::Write).unwrap();
            let texts = [&b"first"[..], &flood, b"closed"].into_iter().chain(repeat(&b"rest"[..]));
            let sends: Vec<_> = writers.iter().map(SockRef::from).zip(texts).collect();
            let mut totals = [0; 20];
            for _ in 0..50 {
                totals.iter_mut().zip(send(&sends)).for_each(|(total, sent)| *total += sent);
            }
            assert_eq!((totals[0], totals[2], &totals[3..]), (250, 0, &[200; 17][..]));
            assert!((1..FLOOD).contains(&totals[1]), "{totals:?}");
            drop(sends);
            drop(writers);
            let arrived = readers.iter().map(|mut reader| reader.read_to_end(&mut vec![]).unwrap());
            assert_eq!(arrived.collect::<Vec<_>>(), totals);
        }
    }
}

//! What the tests share.

mod belongings;
mod faults;
mod model;
mod postgres;
mod process;
mod site;
mod socket;

use std::time::{Duration, Instant};

pub use belongings::*;
pub use faults::*;
pub use model::*;
pub use postgres::*;
pub use process::*;
pub use serde_json::{Value, json};
pub use site::*;
pub use socket::*;

pub const ME: &str = "my-key-0123456789abcdef";
pub const OTHER: &str = "other-key-0123456789abcdef";

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !holds().await {
        assert!(started.elapsed() < PATIENCE, "it never happened that {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// A number from the environment, for the long runs.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

/// A port that stays reserved until the tests end, so a server can start on it later, or again.
///
/// Linux gives no other socket a port that is bound. But as long as this socket does not listen,
/// a server that names the port and sets `SO_REUSEADDR` may, and all servers here do.
pub fn free_port() -> u16 {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let port = socket.local_addr().unwrap().port();
    std::mem::forget(socket);
    port
}

#[track_caller]
pub fn assert_has(text: impl ToString, part: &str) {
    let text = text.to_string();
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}

//! `serve`.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use tilefold_local::{Backend, DataFolder, stop_signal};
use tilefold_postgres::Postgres;
use tilefold_protocol::Key;
use tilefold_server::{Config, Limits};
use tracing_subscriber::EnvFilter;

use crate::{args::Serve, notices, terminal::say};

/// File handles that are kept for the store, and for refusing connections politely.
const SPARE_FILES: u64 = 128;

pub async fn run(folder: tilefold_local::Result<DataFolder>, args: Serve) -> Result<()> {
    // The websocket crate's trace level prints whole messages, and a join holds a key.
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn,tilefold=info".into());
    let filter = filter.add_directive("tungstenite=off".parse()?);
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    logs.with_ansi(io::stderr().is_terminal()).log_internal_errors(false).init();

    let usual = Limits::default();
    let wanted = args.max_connections.map_or(usual.connections as u64, u64::from);
    let files = rlimit::increase_nofile_limit(wanted + SPARE_FILES).unwrap_or(u64::MAX);
    let connections = wanted.min(files.saturating_sub(SPARE_FILES)) as usize;
    let limits = Limits { rates: !args.no_rate_limits, connections, ..usual };
    let mut service = tilefold_service::Config::default();
    args.quota.inspect(|&mib| service.quota_bytes = (mib > 0).then(|| u64::from(mib) << 20));
    args.max_memory.inspect(|&mib| service.memory_bytes = (mib as usize) << 20);
    let config = Config { public_url: args.public_url, limits, service, ..Config::default() };

    let backend = match &args.store.postgres {
        // With no data folder there is no local key, so nobody holds the one that is made here.
        Some(url) => {
            let store = Arc::new(Postgres::connect(url).await?);
            Backend::serve_store(store, &[args.listen], Key::random(), config).await?
        }
        None => {
            let (folder, started) = (folder?, Timestamp::now());
            let backend = Backend::serve(&folder, &[args.listen], config).await?;
            notices::tell(&folder, backend.repair().as_ref(), started);
            backend
        }
    };
    let stop = stop_signal()?;
    if let Some(server) = backend.server() {
        if backend.is_read_only() {
            tracing::warn!("the data folder cannot be written, so games can only be read");
        }
        tracing::info!(connections, "serving");
        say(format_args!("listening on http://{}", server.address()))?;
    }
    let failure = tokio::select! {
        () = stop => None,
        why = backend.failed() => Some(why),
    };
    tracing::info!("saving and stopping");
    backend.close().await;
    failure.map_or(Ok(()), |why| Err(anyhow!("the server stopped, because {why}")))
}

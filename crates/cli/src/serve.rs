//! `serve`.

use std::{
    io::{self, IsTerminal},
    sync::Arc,
};

use anyhow::Result;
use tilefold_library::{Folder, Library, stop_signal};
use tilefold_postgres::Postgres;
use tilefold_protocol::Key;
use tilefold_server::{Config, Limits};
use tracing_subscriber::EnvFilter;

use crate::{args::Serve, terminal::say};

/// File handles that are kept for the store, and for refusing connections politely.
const SPARE_FILES: u64 = 128;

pub async fn run(folder: tilefold_library::Result<Folder>, args: Serve) -> Result<()> {
    // The websocket library's trace level prints whole messages, and a join holds a key.
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| "warn,tilefold=info".into());
    let filter = filter.add_directive("tungstenite=off".parse()?);
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
    logs.with_ansi(io::stderr().is_terminal()).log_internal_errors(false).init();

    let usual = Limits::default();
    let wanted = args.max_connections.map_or(usual.connections as u64, u64::from);
    let files = rlimit::increase_nofile_limit(wanted + SPARE_FILES).unwrap_or(u64::MAX);
    let connections = wanted.min(files.saturating_sub(SPARE_FILES)) as usize;
    let limits = Limits { rates: !args.no_rate_limits, connections, ..usual };
    let config = Config { public_url: args.public_url, limits, local: None };

    let library = match &args.store.postgres {
        // With no data folder there is no local key, so nobody holds the one that is made here.
        Some(url) => {
            let store = Arc::new(Postgres::connect(url).await?);
            Library::serve_store(store, &[args.listen], Key::random(), config).await?
        }
        None => Library::serve(&folder?, &[args.listen], config).await?,
    };
    let stop = stop_signal()?;
    if let Some(server) = library.server() {
        tracing::info!(connections, "serving");
        say(format_args!("listening on http://{}", server.address()))?;
    }
    stop.await;
    tracing::info!("saving and stopping");
    library.close().await;
    Ok(())
}

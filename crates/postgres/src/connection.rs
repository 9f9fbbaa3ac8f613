//! Connections to the database, made anew whenever one fails.

use std::{sync::Arc, time::Duration};

use futures_util::StreamExt;
use tilefold_store::{Error, Result};
use tokio::{
    sync::{Mutex, mpsc},
    task::JoinSet,
    time::timeout,
};
use tokio_postgres::{
    AsyncMessage, Client, Config, Row,
    types::{ToSql, Type},
};
use tokio_postgres_rustls::MakeRustlsConnect;

/// How long the database gets to answer before it counts as gone.
pub const PATIENCE: Duration = Duration::from_secs(8);

pub struct Database {
    config: Config,
    tls: MakeRustlsConnect,
}

/// Dropping it closes the socket, even if a query hangs.
pub struct Connection {
    pub client: Client,
    _driver: JoinSet<()>,
}

pub fn failed(error: tokio_postgres::Error) -> Error {
    let cause = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
    Error::Failed(format!("PostgreSQL: {cause}"))
}

pub async fn in_time<T>(work: impl Future<Output = Result<T, tokio_postgres::Error>>) -> Result<T> {
    let late = |_| Error::Failed("PostgreSQL is not answering".into());
    timeout(PATIENCE, work).await.map_err(late)?.map_err(failed)
}

impl Database {
    pub fn new(url: &str) -> Result<Arc<Database>> {
        // Certificates are always verified, so this mode is what `require` does here.
        let url = url.replace("sslmode=verify-full", "sslmode=require");
        // The parser's own message may quote a part of the password.
        let bad = |_| {
            Error::Failed(
                "the PostgreSQL URL should look like postgres://USER:PASSWORD@HOST/DATABASE".into(),
            )
        };
        let mut config: Config = url.parse().map_err(bad)?;
        config.application_name("tilefold").connect_timeout(PATIENCE);
        // `prefer`, the default, would refuse a local server for its self-signed certificate.
        if !url.contains("sslmode") {
            config.ssl_mode(tokio_postgres::config::SslMode::Disable);
        }
        let mut roots = rustls::RootCertStore::empty();
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        #[allow(deprecated, reason = "the other provider needs CMake and NASM on some systems")]
        let provider = rustls::crypto::ring::default_provider().into();
        let tls = rustls::ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|why| Error::Failed(why.to_string()))?
            .with_root_certificates(roots)
            .with_no_client_auth();
        Ok(Arc::new(Database { config, tls: MakeRustlsConnect::new(tls) }))
    }

    /// Notifications go to `notifications`, which closes when the connection does.
    pub async fn connect(&self, notifications: Option<mpsc::Sender<String>>) -> Result<Connection> {
        let (client, mut connection) = in_time(self.config.connect(self.tls.clone())).await?;
        let mut driver = JoinSet::new();
        driver.spawn(async move {
            let mut messages = futures_util::stream::poll_fn(|cx| connection.poll_message(cx));
            while let Some(Ok(message)) = messages.next().await {
                // A server that falls behind reconnects and catches up, rather than queue more.
                if let (AsyncMessage::Notification(note), Some(sender)) = (message, &notifications)
                    && sender.try_send(note.payload().to_owned()).is_err()
                {
                    break;
                }
            }
        });
        // `saved` must mean on disk, whatever the database's default is. And a server that hangs
        // in the middle of a commit must not keep its rows locked.
        let settings = "SELECT set_config('synchronous_commit', 'on', false)
                            WHERE current_setting('synchronous_commit') = 'off';
                        SET idle_in_transaction_session_timeout = '3s'";
        in_time(client.batch_execute(settings)).await?;
        Ok(Connection { client, _driver: driver })
    }
}

pub struct Line {
    database: Arc<Database>,
    connection: Mutex<Option<Arc<Connection>>>,
}

impl Line {
    pub fn new(database: &Arc<Database>) -> Line {
        Line { database: database.clone(), connection: Mutex::new(None) }
    }

    async fn connection(&self) -> Result<Arc<Connection>> {
        let mut slot = self.connection.lock().await;
        match slot.as_ref().filter(|connection| !connection.client.is_closed()) {
            Some(connection) => Ok(connection.clone()),
            None => Ok(slot.insert(Arc::new(self.database.connect(None).await?)).clone()),
        }
    }

    /// After a failure the connection is dropped, which also rolls back what it had begun.
    pub async fn run<T, F>(&self, work: impl FnOnce(Arc<Connection>) -> F) -> Result<T>
    where
        F: Future<Output = Result<T, tokio_postgres::Error>>,
    {
        let connection = self.connection().await?;
        let result = in_time(work(connection.clone())).await;
        if result.is_err() {
            self.connection.lock().await.take_if(|kept| Arc::ptr_eq(kept, &connection));
        }
        result
    }

    pub async fn query(
        &self,
        sql: &str,
        params: &[(&(dyn ToSql + Sync), Type)],
    ) -> Result<Vec<Row>> {
        self.run(|connection| async move { connection.client.query_typed(sql, params).await }).await
    }
}

//! Connections to the database, and how long it gets to answer.

use std::{sync::Arc, time::Duration};

use deadpool_postgres::{Hook, HookError, Manager, Object, PoolError};
use futures_util::StreamExt;
use tilefold_store::{Error, Result};
use tokio::{task::JoinSet, time::timeout};
use tokio_postgres::{
    AsyncMessage, Client, Config, Row,
    types::{ToSql, Type},
};

use crate::{error::failed, options, schema, tls};

/// The database gives up first. A backend that waits does not notice that its socket has closed,
/// so one that was merely left would stay, and the next would wait behind it.
pub const STATEMENT_TIMEOUT: Duration = Duration::from_secs(6);

/// How long a caller waits.
const TIMEOUT: Duration = Duration::from_secs(8);

/// A backend that cannot even give up, as on a hung disk, keeps its place in the pool this long.
const HUNG_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Database {
    config: Config,
    tls: tls::Connector,
}

fn silent<E>(_: E) -> Error {
    Error::Failed("PostgreSQL is not answering".into())
}

/// Whatever the database's defaults are: `saved` must mean on disk, a statement must see what was
/// committed while it waited, and a server that hangs in a commit must not keep its rows locked.
async fn configure(client: &Client) -> Result<(), tokio_postgres::Error> {
    let settings = format!(
        "SET default_transaction_isolation = 'read committed';
         SET statement_timeout = {};
         SET lock_timeout = '4s';
         SET idle_in_transaction_session_timeout = '3s';
         SET tilefold.schema = {};
         SELECT set_config('synchronous_commit', 'on', false)
             WHERE current_setting('synchronous_commit') = 'off'",
        STATEMENT_TIMEOUT.as_millis(),
        schema::VERSION
    );
    client.batch_execute(&settings).await
}

impl Database {
    pub fn new(url: &str) -> Result<Arc<Database>> {
        let options = options::parse(url)?;
        let (tls, mut config) = (tls::connector(&options)?, options.config);
        // These find a host that has gone, which is not the same as one that is slow.
        config.connect_timeout(TIMEOUT).tcp_user_timeout(TIMEOUT * 2);
        config.keepalives_idle(TIMEOUT).keepalives_interval(TIMEOUT / 4);
        config.application_name("tilefold");
        Ok(Arc::new(Database { config, tls }))
    }

    pub fn pool(&self, size: usize) -> Result<Pool> {
        let hook = Hook::async_fn(|client, _| {
            Box::pin(async { configure(client).await.map_err(HookError::Backend) })
        });
        let manager = Manager::new(self.config.clone(), self.tls.clone());
        let pool =
            deadpool_postgres::Pool::builder(manager).max_size(size).post_create(hook).build();
        pool.map(Pool).map_err(|why| Error::Failed(why.to_string()))
    }

    /// Each notification's payload goes to `take`, which ends the connection by returning `false`.
    /// It is dropped when the connection ends.
    pub async fn listen(&self, take: impl Fn(&str) -> bool + Send + 'static) -> Result<Connection> {
        let connect = async {
            let (client, mut connection) = self.config.connect(self.tls.clone()).await?;
            let mut driver = JoinSet::new();
            driver.spawn(async move {
                let mut messages = futures_util::stream::poll_fn(|cx| connection.poll_message(cx));
                while let Some(Ok(message)) = messages.next().await {
                    if let AsyncMessage::Notification(note) = message
                        && !take(note.payload())
                    {
                        break;
                    }
                }
            });
            configure(&client).await?;
            client.batch_execute("LISTEN tilefold").await?;
            Ok(Connection { client, _driver: driver })
        };
        timeout(TIMEOUT, connect).await.map_err(silent)?.map_err(failed)
    }
}

/// A connection that listens. Dropping it closes the socket.
pub struct Connection {
    client: Client,
    _driver: JoinSet<()>,
}

impl Connection {
    pub async fn is_alive(&self) -> bool {
        self.catch_up(TIMEOUT).await
    }

    /// Whether every notification that was committed before now has been taken. A commit signals
    /// the listeners before it returns, and a listener sends what it has before it ends an answer.
    pub async fn catch_up(&self, within: Duration) -> bool {
        matches!(timeout(within, self.client.batch_execute("")).await, Ok(Ok(())))
    }
}

#[derive(Clone)]
pub struct Pool(deadpool_postgres::Pool);

pub type Shared = Arc<Object>;
pub type Value = Box<dyn ToSql + Send + Sync>;

/// A query's values, each with its type in PostgreSQL.
macro_rules! params {
    ($(($value:expr, $kind:ident)),*) => {
        vec![$((Box::new($value) as $crate::connection::Value, Type::$kind)),*]
    };
}
pub(crate) use params;

impl Pool {
    pub async fn connection(&self) -> Result<Object> {
        timeout(TIMEOUT, self.0.get()).await.map_err(silent)?.map_err(|error| match error {
            PoolError::Backend(error) | PoolError::PostCreateHook(HookError::Backend(error)) => {
                failed(error)
            }
            other => Error::Failed(format!("PostgreSQL: {other}")),
        })
    }

    /// Work keeps its connection until it ends, even if the caller has left. So however the
    /// database stalls, the pool's size bounds the connections. `extra` is time for a large request.
    pub async fn run<T: Send + 'static, F>(
        &self,
        extra: Duration,
        work: impl FnOnce(Shared) -> F,
    ) -> Result<T>
    where
        F: Future<Output = Result<T, tokio_postgres::Error>> + Send + 'static,
    {
        let answer = async {
            let connection = Arc::new(self.connection().await?);
            let work = work(connection.clone());
            let task = tokio::spawn(async move {
                let result = timeout(HUNG_TIMEOUT + extra, work).await.map_err(silent);
                let result = result.and_then(|result| result.map_err(failed));
                if result.is_err() {
                    // Closing it also rolls back what it had begun.
                    drop(Arc::into_inner(connection).map(Object::take));
                }
                result
            });
            task.await.map_err(|why| Error::Failed(why.to_string()))?
        };
        timeout(TIMEOUT + extra, answer).await.map_err(silent)?
    }

    pub async fn query(&self, sql: &'static str, params: Vec<(Value, Type)>) -> Result<Vec<Row>> {
        let work = |client: Shared| async move {
            let params =
                params.iter().map(|(value, kind)| (&**value as &(dyn ToSql + Sync), kind.clone()));
            client.query_typed(sql, &params.collect::<Vec<_>>()).await
        };
        self.run(Duration::ZERO, work).await
    }
}

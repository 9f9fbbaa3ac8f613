//! Tells the other servers what a commit changed, through `NOTIFY`. A transaction that notifies
//! takes a lock on the whole database, so there is one transaction for many games.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use tilefold_store::{
    Change, ChangeFeed, Error, Notification, Result, Touch, TouchLog, Touched, Update, seal, unseal,
};
use tokio::{
    sync::{Mutex, Notify, RwLock, mpsc},
    time::{sleep, timeout},
};

use tokio_postgres::types::Type;

use crate::connection::{Connection, Database, Pool, params};

/// PostgreSQL's limit is 8,000.
const MAX_PAYLOAD_BYTES: usize = 7900;

/// Payloads that may wait to be followed: 32 MB at the most.
const BACKLOG: usize = 4096;

const RETRY: Duration = Duration::from_millis(250);

/// A connection that has been quiet for this long is asked whether it is still there.
const QUIET: Duration = Duration::from_secs(3);

/// How long a library waits for the notifications, before it is read whole instead.
const CATCH_UP: Duration = Duration::from_secs(2);

/// How long a server that starts waits for its own notification.
const ECHO: Duration = Duration::from_secs(5);

/// Each is the server's number and then its changes in base64, with spaces between.
pub fn payloads(server: u64, accepted: &[&Update]) -> Vec<String> {
    let written = accepted.iter().flat_map(|update| &update.game).map(|write| write.change());
    let deleted = accepted.iter().flat_map(|it| &it.deletions).map(|&id| Change::deletion(id));
    let edited = BTreeSet::from_iter(accepted.iter().flat_map(|update| update.games_of_records()));
    let edited = edited.into_iter().map(Change::of_records);
    let encode = |change: &Change| BASE64_STANDARD.encode(seal(change));
    let mut payloads: Vec<String> = Vec::new();
    for change in written.chain(deleted).chain(edited) {
        let mut word = encode(&change);
        if word.len() > MAX_PAYLOAD_BYTES {
            word = encode(&Change { details: None, ..change });
        }
        match payloads.last_mut().filter(|last| last.len() + word.len() < MAX_PAYLOAD_BYTES) {
            Some(last) => last.extend([" ", &word]),
            None => payloads.push(format!("{server} {word}")),
        }
    }
    payloads
}

pub struct Listener {
    database: Arc<Database>,
    server: u64,
    /// What any server has written, this one included.
    touches: Arc<TouchLog>,
    /// Woken by this server's own notifications.
    echo: Arc<Notify>,
    connection: RwLock<Arc<Connection>>,
    /// What the others have written.
    notifications: Mutex<mpsc::Receiver<Notification>>,
}

async fn subscribe(
    database: &Database,
    server: u64,
    touches: &Arc<TouchLog>,
    echo: Arc<Notify>,
) -> Result<(Arc<Connection>, mpsc::Receiver<Notification>)> {
    let (sender, notifications) = mpsc::channel(BACKLOG);
    let (server, log) = (server.to_string(), touches.clone());
    let take = move |payload: &str| {
        let mut words = payload.split(' ');
        let is_own = words.next() == Some(&server);
        if is_own {
            echo.notify_one();
        }
        let changes = words.map(|word| unseal(&BASE64_STANDARD.decode(word).ok()?));
        let notification = match changes.collect::<Option<Vec<Change>>>() {
            Some(changes) => {
                let only_played = |it: &Change| it.details.is_some() && it.version > 1;
                log.note(
                    changes.iter().map(|it| Touch { id: it.id, only_played: only_played(it) }),
                );
                Notification::Changes(changes)
            }
            None => {
                log.forget();
                Notification::Gap
            }
        };
        // A server that falls behind reconnects and catches up, rather than queue more.
        is_own || sender.try_send(notification).is_ok()
    };
    let connection = database.listen(take).await?;
    touches.forget();
    Ok((Arc::new(connection), notifications))
}

impl Listener {
    pub async fn start(database: Arc<Database>, server: u64) -> Result<Listener> {
        let (touches, echo): (Arc<TouchLog>, Arc<Notify>) = Default::default();
        let (connection, notifications) =
            subscribe(&database, server, &touches, echo.clone()).await?;
        let (connection, notifications) = (connection.into(), notifications.into());
        Ok(Listener { database, server, touches, echo, connection, notifications })
    }

    /// Behind a pooler in transaction mode, `LISTEN` succeeds and nothing is ever heard. A server
    /// would then look healthy while its lists and boards fell behind.
    pub async fn require_echo(&self, pool: &Pool) -> Result<()> {
        let sql = "SELECT pg_notify('tilefold', $1)";
        pool.query(sql, params![(self.server.to_string(), TEXT)]).await?;
        timeout(ECHO, self.echo.notified()).await.map_err(|_| {
            let why = "PostgreSQL's notifications do not arrive, as happens behind PgBouncer in \
                       transaction mode: connect directly, or use pool_mode = session";
            Error::Failed(why.into())
        })
    }

    async fn connection(&self) -> Arc<Connection> {
        self.connection.read().await.clone()
    }

    pub async fn touched_since(&self, cursor: Option<u64>) -> Touched {
        let is_whole = self.connection().await.catch_up(CATCH_UP).await;
        self.touches.since(cursor.filter(|_| is_whole))
    }
}

#[async_trait]
impl ChangeFeed for Listener {
    async fn next(&self) -> Notification {
        let mut notifications = self.notifications.lock().await;
        loop {
            match timeout(QUIET, notifications.recv()).await {
                Ok(Some(notification)) => return notification,
                Err(_) if self.connection().await.is_alive().await => {}
                _ => break,
            }
        }
        tracing::warn!("lost PostgreSQL's notifications; reconnecting");
        let subscription = loop {
            match subscribe(&self.database, self.server, &self.touches, self.echo.clone()).await {
                Ok(subscription) => break subscription,
                Err(_) => sleep(RETRY).await,
            }
        };
        (*self.connection.write().await, *notifications) = subscription;
        tracing::info!("PostgreSQL's notifications are back");
        Notification::Gap
    }
}

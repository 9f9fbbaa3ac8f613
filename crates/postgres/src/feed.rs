//! Tells the other servers what a commit changed, through `NOTIFY`. A transaction that notifies
//! takes a lock on the whole database, so there is one transaction for many games.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use tilefold_store::{Change, ChangeFeed, Notification, Result, seal, unseal};
use tokio::{
    sync::{Mutex, mpsc},
    time::{sleep, timeout},
};

use crate::connection::{Connection, Database};

/// PostgreSQL's limit is 8,000.
const MAX_PAYLOAD_BYTES: usize = 7900;

/// Payloads that may wait to be followed: 32 MB at the most.
const BACKLOG: usize = 4096;

const RETRY: Duration = Duration::from_millis(250);

/// A connection that has been quiet for this long is asked whether it is still there.
const QUIET: Duration = Duration::from_secs(3);

/// Each is the server's number and then its changes in base64, with spaces between.
pub fn payloads(server: u64, changes: impl Iterator<Item = Change>) -> Vec<String> {
    let encode = |change: &Change| BASE64_STANDARD.encode(seal(change));
    let mut payloads: Vec<String> = Vec::new();
    for change in changes {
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
    server: String,
    subscription: Mutex<Subscription>,
}

struct Subscription {
    connection: Connection,
    payloads: mpsc::Receiver<String>,
}

async fn subscribe(database: &Database) -> Result<Subscription> {
    let (sender, payloads) = mpsc::channel(BACKLOG);
    let connection = database.listen(sender).await?;
    Ok(Subscription { connection, payloads })
}

impl Listener {
    pub async fn start(database: Arc<Database>, server: u64) -> Result<Listener> {
        let subscription = subscribe(&database).await?.into();
        Ok(Listener { database, server: server.to_string(), subscription })
    }
}

#[async_trait]
impl ChangeFeed for Listener {
    async fn next(&self) -> Notification {
        let mut subscription = self.subscription.lock().await;
        loop {
            match timeout(QUIET, subscription.payloads.recv()).await {
                Ok(Some(payload)) => {
                    let mut words = payload.split(' ');
                    if words.next() != Some(&self.server) {
                        let changes = words.map(|word| unseal(&BASE64_STANDARD.decode(word).ok()?));
                        return changes
                            .collect::<Option<_>>()
                            .map_or(Notification::Gap, Notification::Changes);
                    }
                }
                Err(_) if subscription.connection.is_alive().await => {}
                _ => break,
            }
        }
        tracing::warn!("lost PostgreSQL's notifications; reconnecting");
        *subscription = loop {
            match subscribe(&self.database).await {
                Ok(subscription) => break subscription,
                Err(_) => sleep(RETRY).await,
            }
        };
        tracing::info!("PostgreSQL's notifications are back");
        Notification::Gap
    }
}

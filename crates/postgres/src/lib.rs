//! The store on PostgreSQL, for several servers at once. The database decides who may write: an
//! update names the version that it follows, and changes nothing if that is no longer the row's.

mod commit;
mod connection;
mod news;
mod schema;

use std::sync::atomic::{AtomicUsize, Ordering};

use async_trait::async_trait;
use tilefold_protocol::{Id, Owner, random_u64};
use tilefold_store::{Attendance, Error, News, Record, Result, Store, Write, seal, unseal};
use tokio_postgres::types::Type;

use crate::{
    connection::{Database, Line},
    news::Listener,
};

/// Connections for reading. Each takes many queries at a time.
const READERS: usize = 3;

pub struct Postgres {
    /// Tells this server's notifications and attendance from the others'.
    server: u64,
    writer: tokio::sync::Mutex<Line>,
    readers: [Line; READERS],
    turn: AtomicUsize,
    listener: Listener,
}

impl Postgres {
    /// Connects, and brings the schema up to date. No error repeats the URL or its password.
    pub async fn connect(url: &str) -> Result<Postgres> {
        let (database, server) = (Database::new(url)?, random_u64());
        schema::migrate(&mut database.connect(None).await?).await?;
        Ok(Postgres {
            server,
            writer: Line::new(&database).into(),
            readers: std::array::from_fn(|_| Line::new(&database)),
            turn: AtomicUsize::new(0),
            listener: Listener::start(database, server).await?,
        })
    }

    fn reader(&self) -> &Line {
        &self.readers[self.turn.fetch_add(1, Ordering::Relaxed) % READERS]
    }
}

fn parse_id(text: &str) -> Result<Id> {
    text.parse().map_err(|_| Error::Failed(format!("the database holds a bad id, {text:?}")))
}

#[async_trait]
impl Store for Postgres {
    async fn commit(&self, writes: Vec<Write>) -> Result<Vec<bool>> {
        let writer = self.writer.lock().await;
        writer
            .run(|connection| async move {
                commit::commit(&connection.client, self.server, &writes).await
            })
            .await
    }

    async fn fence(&self, id: Id) -> Result<()> {
        let sql = "UPDATE tilefold_games SET version = version + 1 WHERE id = $1";
        self.writer.lock().await.query(sql, &[(&id.as_str(), Type::TEXT)]).await.map(drop)
    }

    async fn version(&self, id: Id) -> Result<Option<u64>> {
        let sql = "SELECT version FROM tilefold_games WHERE id = $1";
        let rows = self.reader().query(sql, &[(&id.as_str(), Type::TEXT)]).await?;
        Ok(rows.first().map(|row| row.get::<_, i64>(0) as u64))
    }

    async fn load(&self, id: Id) -> Result<Option<Record>> {
        // One statement sees one moment, so the head and the chunks belong together.
        let sql = "SELECT owner, version, head,
                       array(SELECT bytes FROM tilefold_chunks WHERE game = $1 ORDER BY number)
                   FROM tilefold_games WHERE id = $1";
        let rows = self.reader().query(sql, &[(&id.as_str(), Type::TEXT)]).await?;
        Ok(rows.first().map(|row| Record {
            id,
            owner: Owner(row.get::<_, &[u8]>(0).try_into().unwrap_or_default()),
            version: row.get::<_, i64>(1) as u64,
            head: row.get(2),
            chunks: row.get(3),
        }))
    }

    async fn heads(&self, owner: Owner) -> Result<Vec<(Id, Vec<u8>)>> {
        let sql = "SELECT id, head FROM tilefold_games WHERE owner = $1";
        let rows = self.reader().query(sql, &[(&&owner.0[..], Type::BYTEA)]).await?;
        rows.iter().map(|row| Ok((parse_id(row.get(0))?, row.get(1)))).collect()
    }

    async fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM tilefold_games WHERE id > $1 ORDER BY id LIMIT $2";
        let (after, limit) = (after.as_ref().map_or("", Id::as_str), limit as i64);
        let rows = self.reader().query(sql, &[(&after, Type::TEXT), (&limit, Type::INT8)]).await?;
        rows.iter().map(|row| parse_id(row.get(0))).collect()
    }

    async fn current(&self, channel: Id) -> Result<Option<Id>> {
        let sql = "SELECT game FROM tilefold_channels WHERE channel = $1";
        let rows = self.reader().query(sql, &[(&channel.as_str(), Type::TEXT)]).await?;
        rows.first().map(|row| parse_id(row.get(0))).transpose()
    }

    async fn news(&self) -> News {
        self.listener.next().await
    }

    async fn exchange(&self, here: Vec<Attendance>) -> Result<Vec<Attendance>> {
        let sql = "WITH published AS (
                       INSERT INTO tilefold_attendance VALUES ($1, now(), $2)
                       ON CONFLICT (server) DO UPDATE SET seen = now(), games = $2
                   ), forgotten AS (
                       DELETE FROM tilefold_attendance
                       WHERE server <> $1 AND seen < now() - interval '1 hour'
                   )
                   SELECT games FROM tilefold_attendance
                   WHERE server <> $1 AND seen > now() - interval '4 seconds'";
        let (server, here) = (self.server as i64, seal(&here));
        let rows = self.reader().query(sql, &[(&server, Type::INT8), (&here, Type::BYTEA)]).await?;
        Ok(rows.iter().filter_map(|row| unseal::<Vec<_>>(row.get(0))).flatten().collect())
    }
}

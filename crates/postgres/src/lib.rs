//! The store on PostgreSQL, for several servers at once. The database decides who may write: an
//! update names the version that it follows, and changes nothing if that is no longer the row's.

mod commit;
mod connection;
mod feed;
mod options;
mod presence;
mod schema;
mod tls;

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use tilefold_protocol::{Id, Owner, random_u64};
use tilefold_store::{
    Attachment, ChangeFeed, Error, Listing, Parent, Prefixes, PresenceBoard, Record, Result, Store,
    Touched, Update, Write,
};
use tokio::task::spawn_blocking;
use tokio_postgres::{Row, types::Type};

use crate::{
    connection::{Database, Pool, STATEMENT_TIMEOUT},
    feed::Listener,
    presence::Board,
};

/// Connections for reading.
const READERS: usize = 3;

/// A large commit gets the time that it takes on a link of 2 Mbit/s.
const SLOWEST_BYTES_PER_MS: usize = 250;

/// Taking a larger row apart would hold up the other tasks of its thread.
const LARGE_ROW_BYTES: usize = 256 << 10;

pub struct Postgres {
    /// Tells this server's notifications and presence from the others'.
    server: u64,
    /// One connection, so commits reach the database in order.
    writer: Pool,
    readers: Pool,
    listener: Arc<Listener>,
}

impl Postgres {
    /// Connects, and brings the schema up to date. No error repeats the URL or its password.
    pub async fn connect(url: &str) -> Result<Postgres> {
        let (database, server) = (Database::new(url)?, random_u64());
        let writer = database.pool(1)?;
        schema::migrate(&mut *writer.connection().await?).await?;
        let readers = database.pool(READERS)?;
        let listener = Listener::start(database, server).await?.into();
        Ok(Postgres { server, writer, readers, listener })
    }

    async fn page_of_ids(
        &self,
        sql: &'static str,
        after: Option<Id>,
        limit: usize,
    ) -> Result<Vec<Id>> {
        let after = after.map_or(String::new(), |id| id.to_string());
        let params = params![(after, TEXT), (limit as i64, INT8)];
        self.readers.query(sql, params).await?.iter().map(|row| parse_id(row.get(0))).collect()
    }

    /// The row that `sql` finds for an id.
    async fn row(&self, sql: &'static str, id: Id) -> Result<Option<Row>> {
        Ok(self.readers.query(sql, params![(id.to_string(), TEXT)]).await?.pop())
    }
}

/// A query's values, each with its type in PostgreSQL.
macro_rules! params {
    ($(($value:expr, $kind:ident)),*) => {
        vec![$((Box::new($value) as $crate::connection::Value, Type::$kind)),*]
    };
}
use params;

fn parse_id(text: &str) -> Result<Id> {
    text.parse().map_err(|_| Error::Failed(format!("the database holds a bad id, {text:?}")))
}

fn owner(row: &Row) -> Owner {
    Owner(row.get::<_, &[u8]>("owner").try_into().unwrap_or_default())
}

#[async_trait]
impl Store for Postgres {
    async fn commit(&self, writes: Vec<Write>) -> Result<Vec<bool>> {
        self.update(writes.into_iter().map(Update::from).collect()).await
    }

    async fn update(&self, updates: Vec<Update>) -> Result<Vec<bool>> {
        let bytes: usize = updates.iter().map(Update::bytes).sum();
        let (server, sending) =
            (self.server, Duration::from_millis((bytes / SLOWEST_BYTES_PER_MS) as u64));
        let work = move |client: connection::Shared| async move {
            commit::commit(&client, server, &updates, STATEMENT_TIMEOUT + sending).await
        };
        self.writer.run(sending, work).await
    }

    async fn fence(&self, id: Id) -> Result<()> {
        let sql = "UPDATE tilefold_games SET version = version + 1 WHERE id = $1";
        self.writer.query(sql, params![(id.to_string(), TEXT)]).await.map(drop)
    }

    async fn version(&self, id: Id) -> Result<Option<u64>> {
        let row = self.row("SELECT version FROM tilefold_games WHERE id = $1", id).await?;
        Ok(row.map(|row| row.get::<_, i64>(0) as u64))
    }

    async fn head(&self, id: Id) -> Result<Option<(Owner, Vec<u8>)>> {
        let row = self.row("SELECT owner, head FROM tilefold_games WHERE id = $1", id).await?;
        Ok(row.map(|row| (owner(&row), row.get(1))))
    }

    async fn load(&self, id: Id) -> Result<Option<Record>> {
        // One statement sees one moment, so the head and the chunks belong together.
        let sql = "SELECT owner, version, head,
                       array(SELECT bytes FROM tilefold_chunks WHERE game = $1 ORDER BY number)
                   FROM tilefold_games WHERE id = $1";
        let Some(row) = self.row(sql, id).await? else { return Ok(None) };
        let is_large = row.raw_size_bytes() > LARGE_ROW_BYTES;
        let record = move || {
            Some(Record {
                id,
                owner: owner(&row),
                version: row.get::<_, i64>(1) as u64,
                head: row.get(2),
                chunks: row.get(3),
            })
        };
        if is_large {
            spawn_blocking(record).await.map_err(|why| Error::Failed(why.to_string()))
        } else {
            Ok(record())
        }
    }

    async fn heads(&self, owner: Owner) -> Result<Vec<(Id, Vec<u8>)>> {
        let sql = "SELECT id, head FROM tilefold_games WHERE owner = $1";
        let rows = self.readers.query(sql, params![(owner.0.to_vec(), BYTEA)]).await?;
        rows.iter().map(|row| Ok((parse_id(row.get(0))?, row.get(1)))).collect()
    }

    async fn owned(&self, owner: Owner) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM tilefold_games WHERE owner = $1";
        let rows = self.readers.query(sql, params![(owner.0.to_vec(), BYTEA)]).await?;
        rows.iter().map(|row| parse_id(row.get(0))).collect()
    }

    async fn listings(
        &self,
        owner: Owner,
        ids: Vec<Id>,
        prefixes: Prefixes,
    ) -> Result<Vec<Listing>> {
        // The limit keeps the planner from reading all of the owner's games instead of these.
        let sql = "
            SELECT g.id, g.head, a.bytes, a.names, a.values
            FROM unnest($2) WITH ORDINALITY AS wanted (id, place),
            LATERAL (SELECT * FROM tilefold_games WHERE id = wanted.id LIMIT 1) g,
            LATERAL (
                SELECT coalesce(sum(length(name) + length(value)), 0) AS bytes,
                    coalesce(array_agg(name ORDER BY name) FILTER (WHERE asked), '{}') AS names,
                    coalesce(array_agg(value ORDER BY name) FILTER (WHERE asked), '{}') AS values
                FROM (
                    SELECT name, value,
                        EXISTS (SELECT FROM unnest($3) AS p WHERE position(p IN name) = 1) AS asked
                    FROM tilefold_attachments WHERE of_game AND parent = g.id
                ) AS its
            ) a
            WHERE g.owner = $1 ORDER BY place";
        let ids = Vec::from_iter(ids.iter().map(Id::to_string));
        let params = params![(owner.0.to_vec(), BYTEA), (ids, TEXT_ARRAY), (prefixes, BYTEA_ARRAY)];
        let listing = |row: &Row| {
            let (names, values): (Vec<&[u8]>, Vec<&[u8]>) = (row.get(3), row.get(4));
            let attachments = names.into_iter().zip(values).map(|it| Attachment::new(it.0, it.1));
            Ok(Listing {
                id: parse_id(row.get(0))?,
                head: row.get(1),
                attachments: attachments.collect::<Result<_>>()?,
                attached_bytes: row.get::<_, i64>(2) as u64,
            })
        };
        self.readers.query(sql, params).await?.iter().map(listing).collect()
    }

    async fn touched_since(&self, cursor: Option<u64>) -> Touched {
        self.listener.touched_since(cursor).await
    }

    async fn ids(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM tilefold_games WHERE id > $1 ORDER BY id LIMIT $2";
        self.page_of_ids(sql, after, limit).await
    }

    async fn groups(&self, after: Option<Id>, limit: usize) -> Result<Vec<Id>> {
        let sql = "SELECT DISTINCT parent FROM tilefold_attachments
                   WHERE NOT of_game AND parent > $1 ORDER BY parent LIMIT $2";
        self.page_of_ids(sql, after, limit).await
    }

    async fn current(&self, channel: Id) -> Result<Option<Id>> {
        let row =
            self.row("SELECT game FROM tilefold_channels WHERE channel = $1", channel).await?;
        row.map(|row| parse_id(row.get(0))).transpose()
    }

    async fn attachments(
        &self,
        parent: Parent,
        from: Vec<u8>,
        limit: usize,
    ) -> Result<Vec<Attachment>> {
        let sql = "SELECT name, value FROM tilefold_attachments
                   WHERE of_game = $1 AND parent = $2 AND name >= $3 ORDER BY name LIMIT $4";
        let ((of_game, parent), limit) =
            (commit::columns(parent), i64::try_from(limit).unwrap_or(i64::MAX));
        let params = params![(of_game, BOOL), (parent, TEXT), (from, BYTEA), (limit, INT8)];
        let rows = self.readers.query(sql, params).await?;
        rows.iter()
            .map(|row| Attachment::new(row.get::<_, &[u8]>(0), row.get::<_, &[u8]>(1)))
            .collect()
    }

    fn change_feed(&self) -> Option<Arc<dyn ChangeFeed>> {
        Some(self.listener.clone())
    }

    fn presence_board(&self) -> Option<Arc<dyn PresenceBoard>> {
        Some(Arc::new(Board { server: self.server, pool: self.readers.clone() }))
    }
}

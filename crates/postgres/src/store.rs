//! Connecting, and the queries that read.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use tilefold_protocol::{Id, Owner, random_u64};
use tilefold_store::{
    Cluster, Error, GameBytes, Listing, NameRange, Parent, Prefixes, RawRecord, RecordCount,
    Result, Store, Touched, Update,
};
use tokio::task::spawn_blocking;
use tokio_postgres::{Row, types::Type};

use crate::{
    commit,
    connection::{self, Database, Pool, STATEMENT_TIMEOUT, params},
    feed::Listener,
    presence::Board,
    schema,
};

/// Connections for reading.
const READERS: usize = 3;

/// A large commit gets the time that it takes on a link of 2 Mbit/s.
const SLOWEST_BYTES_PER_MS: u64 = 250;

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
        let listener = Listener::start(database, server).await?;
        listener.require_echo(&writer).await?;
        Ok(Postgres { server, writer, readers, listener: listener.into() })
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

fn parse_id(text: &str) -> Result<Id> {
    text.parse().map_err(|_| Error::Failed(format!("the database holds a bad id, {text:?}")))
}

fn owner(row: &Row) -> Owner {
    Owner(row.get::<_, &[u8]>("owner").try_into().unwrap_or_default())
}

#[async_trait]
impl Store for Postgres {
    async fn commit(&self, updates: Vec<Update>) -> Result<Vec<bool>> {
        let bytes: u64 = updates.iter().map(Update::bytes).sum();
        let (server, sending) = (self.server, Duration::from_millis(bytes / SLOWEST_BYTES_PER_MS));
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

    async fn load(&self, id: Id) -> Result<Option<GameBytes>> {
        // One statement sees one moment, so the head and the chunks belong together.
        let sql = "SELECT owner, version, head,
                       array(SELECT bytes FROM tilefold_chunks WHERE game = $1 ORDER BY number)
                   FROM tilefold_games WHERE id = $1";
        let Some(row) = self.row(sql, id).await? else { return Ok(None) };
        let is_large = row.raw_size_bytes() > LARGE_ROW_BYTES;
        let game = move || {
            Some(GameBytes {
                id,
                owner: owner(&row),
                version: row.get::<_, i64>(1) as u64,
                head: row.get(2),
                chunks: row.get(3),
            })
        };
        if is_large {
            spawn_blocking(game).await.map_err(|why| Error::Failed(why.to_string()))
        } else {
            Ok(game())
        }
    }

    async fn owned(&self, owner: Owner) -> Result<Vec<Id>> {
        let sql = "SELECT id FROM tilefold_games WHERE owner = $1";
        let rows = self.readers.query(sql, params![(owner.0.to_vec(), BYTEA)]).await?;
        rows.iter().map(|row| parse_id(row.get(0))).collect()
    }

    async fn listings(&self, ids: Vec<Id>, prefixes: Prefixes) -> Result<Vec<Listing>> {
        // The limit keeps the planner from reading all games instead of these.
        let sql = "
            SELECT g.id, g.owner, g.head, r.bytes, r.names, r.versions, r.values
            FROM unnest($1) WITH ORDINALITY AS wanted (id, place),
            LATERAL (SELECT * FROM tilefold_games WHERE id = wanted.id LIMIT 1) g,
            LATERAL (
                SELECT coalesce(sum(octet_length(name) + length(value)), 0) AS bytes,
                    coalesce(array_agg(name ORDER BY name) FILTER (WHERE asked), '{}') AS names,
                    coalesce(array_agg(version ORDER BY name) FILTER (WHERE asked), '{}') AS versions,
                    coalesce(array_agg(value ORDER BY name) FILTER (WHERE asked), '{}') AS values
                FROM (
                    SELECT name, version, value,
                        EXISTS (SELECT FROM unnest($2) AS p WHERE starts_with(name, p)) AS asked
                    FROM tilefold_records WHERE parent = 'A' || g.id AND value IS NOT NULL
                ) AS its
            ) r
            ORDER BY place";
        let ids = Vec::from_iter(ids.iter().map(Id::to_string));
        let listing = |row: &Row| {
            let id = parse_id(row.get(0))?;
            let (names, versions, values): (Vec<String>, Vec<i64>, Vec<_>) =
                (row.get(4), row.get(5), row.get(6));
            let record = |((name, version), value)| RawRecord {
                parent: Parent::Game(id),
                name,
                version: version as u64,
                value,
            };
            Ok(Listing {
                id,
                owner: owner(row),
                head: row.get(2),
                records: names.into_iter().zip(versions).zip(values).map(record).collect(),
                record_bytes: row.get::<_, i64>(3) as u64,
            })
        };
        let params = params![(ids, TEXT_ARRAY), (prefixes, TEXT_ARRAY)];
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
        let sql = "SELECT substr(parent, 2) FROM tilefold_records
                   WHERE parent > 'G' || $1 AND parent < 'H'
                   GROUP BY parent ORDER BY parent LIMIT $2";
        self.page_of_ids(sql, after, limit).await
    }

    async fn records(&self, parent: Parent, names: NameRange) -> Result<Vec<RawRecord>> {
        // Names are ASCII, so those with a prefix all come before the prefix with a DEL behind it.
        let sql = "SELECT name, version, value FROM tilefold_records
                   WHERE parent = $1 AND name > $2 AND name >= $3 AND name < $3 || chr(127)
                   ORDER BY name LIMIT $4";
        let NameRange { prefix, after, limit } = names;
        let params =
            params![(parent.key(), TEXT), (after, TEXT), (prefix, TEXT), (limit as i64, INT8)];
        let record = |row: &Row| {
            let version = row.get::<_, i64>(1) as u64;
            RawRecord { parent, name: row.get(0), version, value: row.get(2) }
        };
        Ok(self.readers.query(sql, params).await?.iter().map(record).collect())
    }

    async fn count_records(&self, parents: Vec<Parent>) -> Result<RecordCount> {
        let sql = "SELECT count(value), count(*) - count(value) FROM tilefold_records WHERE parent = ANY ($1)";
        let parents = Vec::from_iter(parents.into_iter().map(Parent::key));
        let rows = self.readers.query(sql, params![(parents, TEXT_ARRAY)]).await?;
        let [present, removed] = [0, 1].map(|column| rows[0].get::<_, i64>(column) as u64);
        Ok(RecordCount { present, removed })
    }

    fn cluster(&self) -> Option<Cluster> {
        let board = Arc::new(Board { server: self.server, pool: self.readers.clone() });
        Some(Cluster { feed: self.listener.clone(), board })
    }
}

//! The tables, and the steps that make them.

use tilefold_store::{Error, Result};

use crate::connection::{Connection, failed};

/// The schema's version is how many of these have run. A released step never changes.
const MIGRATIONS: &[&str] = &[r#"
    CREATE TABLE tilefold_games (
        id text COLLATE "C" PRIMARY KEY,
        owner bytea NOT NULL,
        version bigint NOT NULL,
        head bytea NOT NULL
    ) WITH (fillfactor = 50);
    CREATE INDEX ON tilefold_games (owner);
    CREATE TABLE tilefold_chunks (
        game text COLLATE "C",
        number integer,
        bytes bytea NOT NULL,
        PRIMARY KEY (game, number)
    ) WITH (fillfactor = 80);
    CREATE TABLE tilefold_channels (channel text PRIMARY KEY, game text NOT NULL);
    CREATE UNLOGGED TABLE tilefold_attendance (
        server bigint PRIMARY KEY,
        seen timestamptz NOT NULL,
        games bytea NOT NULL
    );
"#];

pub async fn migrate(connection: &mut Connection) -> Result<()> {
    let transaction = connection.client.transaction().await.map_err(failed)?;
    // The lock makes servers that start together take turns.
    let begin = "SELECT pg_advisory_xact_lock(hashtext('tilefold_schema'));
                 CREATE TABLE IF NOT EXISTS tilefold_schema (version integer PRIMARY KEY)";
    transaction.batch_execute(begin).await.map_err(failed)?;
    let newest =
        transaction.query_one("SELECT coalesce(max(version), 0) FROM tilefold_schema", &[]);
    let version = newest.await.map_err(failed)?.get::<_, i32>(0) as usize;
    let steps = MIGRATIONS.get(version..).ok_or_else(|| Error::Newer("the database".into()))?;
    for (step, version) in steps.iter().zip(version + 1..) {
        let sql = format!("{step}; INSERT INTO tilefold_schema VALUES ({version})");
        transaction.batch_execute(&sql).await.map_err(failed)?;
    }
    transaction.commit().await.map_err(failed)
}

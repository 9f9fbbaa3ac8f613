//! The tables, and the steps that make them.

use tilefold_store::{Error, Result};
use tokio_postgres::Client;

use crate::connection::failed;

/// The schema's version is how many of these have run. A released step never changes.
const MIGRATIONS: &[&str] = &[
    r#"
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
"#,
    r#"
    CREATE TABLE tilefold_attachments (
        of_game boolean,
        parent text COLLATE "C",
        name bytea,
        value bytea NOT NULL,
        PRIMARY KEY (of_game, parent, name)
    ) WITH (fillfactor = 80);

    -- A server that is running while a newer one migrates would go on writing in its own way.
    -- Each says which schema it knows, but for those of version 1.
    CREATE FUNCTION tilefold_refuse_older() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF current_setting('application_name') = 'tilefold'
            AND coalesce(nullif(current_setting('tilefold.schema', true), '')::integer, 1)
                < (SELECT max(version) FROM tilefold_schema)
        THEN
            RAISE 'a newer Tilefold has upgraded the database: upgrade this server'
                USING ERRCODE = 'TF001';
        END IF;
        RETURN NULL;
    END $$;
    CREATE TRIGGER refuse_older BEFORE INSERT OR UPDATE OR DELETE ON tilefold_games
        EXECUTE FUNCTION tilefold_refuse_older();
    CREATE TRIGGER refuse_older BEFORE INSERT ON tilefold_attendance
        EXECUTE FUNCTION tilefold_refuse_older();
"#,
];

pub const VERSION: usize = MIGRATIONS.len();

/// The SQLSTATE with which the database refuses a server that is older than its schema.
pub const OUTDATED: &str = "TF001";

/// All steps are one transaction, so a migration that is killed has not happened.
pub async fn migrate(client: &mut Client) -> Result<()> {
    let transaction = client.transaction().await.map_err(failed)?;
    // The lock makes servers that start together take turns.
    let begin = "SET LOCAL lock_timeout = '5min'; SET LOCAL statement_timeout = '5min';
                 SELECT pg_advisory_xact_lock(hashtext('tilefold_schema'));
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

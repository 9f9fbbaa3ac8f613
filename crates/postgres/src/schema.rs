//! The tables, and the steps that make them.

use std::collections::BTreeMap;

use tilefold_protocol::Id;
use tilefold_store::{Error, Parent, RawRecord, Result, version2};
use tokio_postgres::{Client, Row, Transaction};

use crate::{error::failed, records};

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
    r#"
    -- A parent is a letter and an id, as `Parent::key` gives it. A null value is a removal.
    CREATE TABLE tilefold_records (
        parent text COLLATE "C",
        name text COLLATE "C",
        version bigint NOT NULL,
        value bytea,
        PRIMARY KEY (parent, name)
    ) WITH (fillfactor = 80);
    LOCK tilefold_games, tilefold_channels, tilefold_attachments;
"#,
];

/// The step after which [`move_into_records`] runs.
const RECORDS_STEP: usize = 3;

/// The attachments that are read at a time.
const PAGE: i32 = 1000;

pub const VERSION: usize = MIGRATIONS.len();

/// All steps are one transaction, so a migration that is killed has not happened.
pub async fn migrate(client: &mut Client) -> Result<()> {
    let transaction = client.transaction().await.map_err(failed)?;
    // The lock makes servers that start together take turns.
    let begin = "SET LOCAL lock_timeout = '5min'; SET LOCAL statement_timeout = '5min';
                 SET LOCAL idle_in_transaction_session_timeout = '5min';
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
        if version == RECORDS_STEP {
            move_into_records(&transaction).await.map_err(failed)?;
        }
    }
    transaction.commit().await.map_err(failed)
}

async fn move_into_records(transaction: &Transaction<'_>) -> Result<(), tokio_postgres::Error> {
    let id = |row: &Row, column| row.get::<_, &str>(column).parse::<Id>().ok();
    let write = async |new: Vec<RawRecord>| {
        records::write(transaction.client(), &Vec::from_iter(&new), &[]).await
    };
    let channels = transaction.query("SELECT channel, game FROM tilefold_channels", &[]).await?;
    let current = |row: &Row| Some(version2::current_game(id(row, 0)?, id(row, 1)?));
    write(channels.iter().filter_map(current).collect()).await?;

    let sql = "SELECT of_game, parent, name, value FROM tilefold_attachments ORDER BY 1, 2, 3";
    let portal = transaction.bind(sql, &[]).await?;
    let (mut read, mut last) = (BTreeMap::<Parent, Vec<_>>::new(), None);
    loop {
        let rows = transaction.query_portal(&portal, PAGE).await?;
        for row in &rows {
            last = id(row, 1).map(if row.get(0) { Parent::Game } else { Parent::Group });
            last.inspect(|&parent| read.entry(parent).or_default().push((row.get(2), row.get(3))));
        }
        // The last parent may have more attachments on the next page.
        let whole = read.extract_if(.., |&parent, _| rows.is_empty() || Some(parent) != last);
        let new = whole.flat_map(|(parent, old)| version2::records(parent, old)).collect();
        write(new).await?;
        if rows.is_empty() {
            break;
        }
    }
    drop(portal);
    transaction.batch_execute("DROP TABLE tilefold_attachments, tilefold_channels").await
}

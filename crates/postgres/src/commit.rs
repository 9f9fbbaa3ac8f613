//! One transaction for a whole batch of updates, in a few statements whatever its size.

use std::{collections::HashSet, time::Duration};

use tilefold_protocol::Id;
use tilefold_store::{GameWrite, Update, final_records};
use tokio_postgres::{Client, Error, types::Type};

use crate::{conditions, feed, records};

/// Returns the ids of the games that it wrote.
const HEADS: &str = "
    WITH writes AS (SELECT * FROM unnest($1, $2, $3, $4) AS w (id, after, owner, head)),
    made AS (
        INSERT INTO tilefold_games SELECT id, owner, 1, head FROM writes WHERE after = 0
        ON CONFLICT DO NOTHING RETURNING id
    ), changed AS (
        UPDATE tilefold_games g SET owner = w.owner, version = w.after + 1, head = w.head
        FROM writes w WHERE g.id = w.id AND g.version = w.after RETURNING g.id
    )
    SELECT id FROM made UNION ALL SELECT id FROM changed";

/// Notifications go out when the transaction commits, and not otherwise.
const CHUNKS: &str = "
    WITH dropped AS (
        DELETE FROM tilefold_chunks c USING unnest($1, $2) AS w (game, count)
        WHERE c.game = w.game AND c.number >= w.count
    ), written AS (
        INSERT INTO tilefold_chunks SELECT * FROM unnest($3, $4, $5)
        ON CONFLICT (game, number) DO UPDATE SET bytes = excluded.bytes
    )
    SELECT pg_notify('tilefold', payload) FROM unnest($6) AS payload";

/// Each statement may take `timeout`, which includes sending it.
pub async fn commit(
    client: &Client,
    server: u64,
    updates: &[Update],
    timeout: Duration,
) -> Result<Vec<bool>, Error> {
    let begin = format!("BEGIN; SET LOCAL statement_timeout = {}", timeout.as_millis());
    // A connection sends its statements in order without waiting, so each join is one round trip,
    // and one more if there are conditions to check.
    let ((), verdicts) =
        tokio::try_join!(biased; client.batch_execute(&begin), decide(client, updates))?;
    let accepted: Vec<&Update> =
        updates.iter().zip(&verdicts).filter_map(|(update, &yes)| yes.then_some(update)).collect();
    let writes: Vec<&GameWrite> = accepted.iter().flat_map(|update| &update.game).collect();
    let deleted: Vec<Id> = accepted.iter().flat_map(|update| update.deletions.clone()).collect();
    let records = final_records(&accepted);
    tokio::try_join!(
        biased;
        delete_heads(client, &deleted),
        write_chunks(client, &writes, &deleted, feed::payloads(server, &accepted)),
        records::write(client, &records, &deleted),
        client.batch_execute("COMMIT")
    )?;
    Ok(verdicts)
}

/// Says which updates are accepted, and writes the heads of their games.
async fn decide(client: &Client, updates: &[Update]) -> Result<Vec<bool>, Error> {
    let holds = conditions::check(client, updates).await?;
    let candidates = updates.iter().zip(&holds).filter(|(_, holds)| **holds);
    let (ids, afters, owners, heads): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = candidates
        .flat_map(|(update, _)| &update.game)
        .map(|write| (write.id.as_str(), write.after as i64, &write.owner.0[..], &write.head[..]))
        .collect();
    let rows = client
        .query_typed(
            HEADS,
            &[
                (&ids, Type::TEXT_ARRAY),
                (&afters, Type::INT8_ARRAY),
                (&owners, Type::BYTEA_ARRAY),
                (&heads, Type::BYTEA_ARRAY),
            ],
        )
        .await?;
    let written: HashSet<&str> = rows.iter().map(|row| row.get(0)).collect();
    let is_written = |write: &GameWrite| written.contains(write.id.as_str());
    let verdict = |(update, holds): (&Update, bool)| holds && update.game.iter().all(is_written);
    Ok(updates.iter().zip(holds).map(verdict).collect())
}

async fn delete_heads(client: &Client, deleted: &[Id]) -> Result<(), Error> {
    if deleted.is_empty() {
        return Ok(());
    }
    let ids = Vec::from_iter(deleted.iter().map(Id::as_str));
    let sql = "DELETE FROM tilefold_games WHERE id = ANY ($1)";
    client.query_typed(sql, &[(&ids, Type::TEXT_ARRAY)]).await.map(drop)
}

async fn write_chunks(
    client: &Client,
    writes: &[&GameWrite],
    deleted: &[Id],
    payloads: Vec<String>,
) -> Result<(), Error> {
    let counts = writes.iter().map(|write| (write.id.as_str(), write.chunk_count as i32));
    let (ids, counts): (Vec<_>, Vec<_>) =
        counts.chain(deleted.iter().map(|id| (id.as_str(), 0))).collect();
    let (games, numbers, chunks): (Vec<_>, Vec<_>, Vec<_>) = writes
        .iter()
        .flat_map(|write| {
            write.chunks.iter().map(|(n, bytes)| (write.id.as_str(), *n as i32, &bytes[..]))
        })
        .collect();
    client
        .query_typed(
            CHUNKS,
            &[
                (&ids, Type::TEXT_ARRAY),
                (&counts, Type::INT4_ARRAY),
                (&games, Type::TEXT_ARRAY),
                (&numbers, Type::INT4_ARRAY),
                (&chunks, Type::BYTEA_ARRAY),
                (&payloads, Type::TEXT_ARRAY),
            ],
        )
        .await
        .map(drop)
}

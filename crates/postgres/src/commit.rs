//! One transaction for a whole batch of writes, in a few statements whatever its size.

use std::collections::{BTreeMap, HashSet};

use tilefold_store::{Contents, Write};
use tokio_postgres::{Client, Error, types::Type};

use crate::news;

/// Returns the ids of the games that it wrote.
const HEADS: &str = "
    WITH writes AS (SELECT * FROM unnest($1, $2, $3, $4) AS w (id, after, owner, head)),
    made AS (
        INSERT INTO tilefold_games SELECT id, owner, 1, head FROM writes WHERE after = 0
        ON CONFLICT DO NOTHING RETURNING id
    ), changed AS (
        UPDATE tilefold_games g SET owner = w.owner, version = w.after + 1, head = w.head
        FROM writes w WHERE g.id = w.id AND g.version = w.after RETURNING g.id
    ), deleted AS (DELETE FROM tilefold_games WHERE id = ANY ($5))
    SELECT id FROM made UNION ALL SELECT id FROM changed";

/// Notifications go out when the transaction commits, and not otherwise.
const REST: &str = "
    WITH dropped AS (
        DELETE FROM tilefold_chunks c USING unnest($1, $2) AS w (game, count)
        WHERE c.game = w.game AND c.number >= w.count
    ), written AS (
        INSERT INTO tilefold_chunks SELECT * FROM unnest($3, $4, $5)
        ON CONFLICT (game, number) DO UPDATE SET bytes = excluded.bytes
    ), followed AS (
        INSERT INTO tilefold_channels SELECT * FROM unnest($6, $7)
        ON CONFLICT (channel) DO UPDATE SET game = excluded.game
    )
    SELECT pg_notify('tilefold', payload) FROM unnest($8) AS payload";

pub async fn commit(client: &Client, server: u64, writes: &[Write]) -> Result<Vec<bool>, Error> {
    // A connection sends its statements in order without waiting, so each pair is one round trip.
    let ((), written) =
        tokio::try_join!(biased; client.batch_execute("BEGIN"), write_heads(client, writes))?;
    let applied = |write: &Write| write.contents.is_none() || written.contains(write.id.as_str());
    let accepted: Vec<&Write> = writes.iter().filter(|write| applied(write)).collect();
    tokio::try_join!(biased; write_rest(client, server, &accepted), client.batch_execute("COMMIT"))?;
    Ok(writes.iter().map(applied).collect())
}

fn with_contents<'a>(
    writes: impl IntoIterator<Item = &'a Write>,
) -> impl Iterator<Item = (&'a Write, &'a Contents)> {
    writes.into_iter().filter_map(|write| Some((write, write.contents.as_ref()?)))
}

async fn write_heads(client: &Client, writes: &[Write]) -> Result<HashSet<String>, Error> {
    let (ids, afters, owners, heads): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = with_contents(writes)
        .map(|(write, new)| {
            (write.id.as_str(), write.after as i64, &new.owner.0[..], &new.head[..])
        })
        .collect();
    let deleted = writes.iter().filter(|write| write.contents.is_none());
    let deleted: Vec<&str> = deleted.map(|write| write.id.as_str()).collect();
    let rows = client
        .query_typed(
            HEADS,
            &[
                (&ids, Type::TEXT_ARRAY),
                (&afters, Type::INT8_ARRAY),
                (&owners, Type::BYTEA_ARRAY),
                (&heads, Type::BYTEA_ARRAY),
                (&deleted, Type::TEXT_ARRAY),
            ],
        )
        .await?;
    Ok(rows.iter().map(|row| row.get(0)).collect())
}

async fn write_rest(client: &Client, server: u64, writes: &[&Write]) -> Result<(), Error> {
    let count = |write: &Write| write.contents.as_ref().map_or(0, |new| new.chunk_count as i32);
    let (ids, counts): (Vec<_>, Vec<_>) =
        writes.iter().map(|w| (w.id.as_str(), count(w))).collect();
    let changed = || with_contents(writes.iter().copied());
    let (games, numbers, chunks): (Vec<_>, Vec<_>, Vec<_>) = changed()
        .flat_map(|(write, new)| {
            new.chunks.iter().map(|(n, bytes)| (write.id.as_str(), *n as i32, &bytes[..]))
        })
        .collect();
    // One statement may set a row only once, so of two games for one channel the later wins here.
    let followed: BTreeMap<String, &str> = changed()
        .filter(|(_, new)| new.current)
        .map(|(write, new)| (new.owner.channel().to_string(), write.id.as_str()))
        .collect();
    let (channels, currents): (Vec<_>, Vec<_>) = followed.into_iter().collect();
    let payloads = news::payloads(server, writes.iter().map(|write| write.change()));
    client
        .query_typed(
            REST,
            &[
                (&ids, Type::TEXT_ARRAY),
                (&counts, Type::INT4_ARRAY),
                (&games, Type::TEXT_ARRAY),
                (&numbers, Type::INT4_ARRAY),
                (&chunks, Type::BYTEA_ARRAY),
                (&channels, Type::TEXT_ARRAY),
                (&currents, Type::TEXT_ARRAY),
                (&payloads, Type::TEXT_ARRAY),
            ],
        )
        .await
        .map(drop)
}

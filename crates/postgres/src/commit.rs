//! One transaction for a whole batch of writes, in a few statements whatever its size.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use tilefold_store::{Contents, Edit, Parent, Update, Write};
use tokio_postgres::{Client, Error, types::Type};

use crate::feed;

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

/// A null value removes an attachment.
const ATTACHMENTS: &str = "
    WITH edits AS (SELECT * FROM unnest($1, $2, $3, $4) AS e (of_game, parent, name, value)),
    removed AS (
        DELETE FROM tilefold_attachments a USING edits e
        WHERE e.value IS NULL AND (a.of_game, a.parent, a.name) = (e.of_game, e.parent, e.name)
    ), orphaned AS (DELETE FROM tilefold_attachments WHERE of_game AND parent = ANY ($5))
    INSERT INTO tilefold_attachments SELECT * FROM edits WHERE value IS NOT NULL
    ON CONFLICT (of_game, parent, name) DO UPDATE SET value = excluded.value";

/// Each statement may take `timeout`, which includes sending it.
pub async fn commit(
    client: &Client,
    server: u64,
    updates: &[Update],
    timeout: Duration,
) -> Result<Vec<bool>, Error> {
    let begin = format!("BEGIN; SET LOCAL statement_timeout = {}", timeout.as_millis());
    let writes: Vec<&Write> = updates.iter().flat_map(|update| &update.write).collect();
    // A connection sends its statements in order without waiting, so each join is one round trip.
    let ((), written) =
        tokio::try_join!(biased; client.batch_execute(&begin), write_heads(client, &writes))?;
    let applied = |update: &Update| {
        let write = update.write.as_ref().filter(|write| write.contents.is_some());
        write.is_none_or(|write| written.contains(write.id.as_str()))
    };
    let accepted = || updates.iter().filter(|update| applied(update));
    let writes: Vec<&Write> = accepted().flat_map(|update| &update.write).collect();
    let edits: Vec<&Edit> = accepted().flat_map(|update| &update.edits).collect();
    tokio::try_join!(
        biased;
        write_rest(client, &writes, feed::payloads(server, &writes, &edits)),
        write_attachments(client, &edits, deleted(&writes)),
        client.batch_execute("COMMIT")
    )?;
    Ok(updates.iter().map(applied).collect())
}

/// The columns `of_game` and `parent`.
pub fn columns(parent: Parent) -> (bool, String) {
    match parent {
        Parent::Game(id) => (true, id.to_string()),
        Parent::Group(id) => (false, id.to_string()),
    }
}

fn deleted<'a>(writes: &[&'a Write]) -> Vec<&'a str> {
    writes.iter().filter(|write| write.contents.is_none()).map(|write| write.id.as_str()).collect()
}

async fn write_attachments(
    client: &Client,
    edits: &[&Edit],
    deleted: Vec<&str>,
) -> Result<(), Error> {
    if edits.is_empty() && deleted.is_empty() {
        return Ok(());
    }
    let latest: BTreeMap<_, _> = edits.iter().map(|edit| (edit.target(), edit)).collect();
    let ((of_games, parents), (names, values)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) = latest
        .into_iter()
        .map(|((parent, name), edit)| match edit {
            Edit::Put(_, attachment) => (columns(parent), (name, Some(attachment.value()))),
            Edit::Remove(..) => (columns(parent), (name, None)),
        })
        .collect();
    client
        .query_typed(
            ATTACHMENTS,
            &[
                (&of_games, Type::BOOL_ARRAY),
                (&parents, Type::TEXT_ARRAY),
                (&names, Type::BYTEA_ARRAY),
                (&values, Type::BYTEA_ARRAY),
                (&deleted, Type::TEXT_ARRAY),
            ],
        )
        .await
        .map(drop)
}

fn with_contents<'a>(
    writes: impl IntoIterator<Item = &'a Write>,
) -> impl Iterator<Item = (&'a Write, &'a Contents)> {
    writes.into_iter().filter_map(|write| Some((write, write.contents.as_ref()?)))
}

async fn write_heads(client: &Client, writes: &[&Write]) -> Result<HashSet<String>, Error> {
    let (ids, afters, owners, heads): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        with_contents(writes.iter().copied())
            .map(|(write, new)| {
                (write.id.as_str(), write.after as i64, &new.owner.0[..], &new.head[..])
            })
            .collect();
    let deleted = deleted(writes);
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

async fn write_rest(
    client: &Client,
    writes: &[&Write],
    payloads: Vec<String>,
) -> Result<(), Error> {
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

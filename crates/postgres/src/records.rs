//! Writing records, in one statement however many they are.

use tilefold_protocol::Id;
use tilefold_store::{Parent, RawRecord};
use tokio_postgres::{Client, Error, types::Type};

/// A null value is a removal, which is remembered unless the record is temporary.
const WRITE: &str = "
    WITH writes AS (
        SELECT *, parent = 'T' AND value IS NULL AS is_erased
        FROM unnest($1, $2, $3, $4) AS w (parent, name, version, value)
    ), erased AS (
        DELETE FROM tilefold_records r USING writes w
        WHERE w.is_erased AND (r.parent, r.name) = (w.parent, w.name)
    ), orphaned AS (DELETE FROM tilefold_records WHERE parent = ANY ($5))
    INSERT INTO tilefold_records AS old
    SELECT parent, name, version, value FROM writes WHERE NOT is_erased
    ON CONFLICT (parent, name) DO UPDATE
    SET version = greatest(excluded.version, old.version + 1), value = excluded.value";

/// Also erases the records of the games that are `deleted`. No two `records` have the same place.
pub async fn write(client: &Client, records: &[&RawRecord], deleted: &[Id]) -> Result<(), Error> {
    if records.is_empty() && deleted.is_empty() {
        return Ok(());
    }
    let (parents, names, versions, values): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = records
        .iter()
        .map(|it| (it.parent.key(), &it.name, it.version as i64, it.value.as_deref()))
        .collect();
    let deleted = Vec::from_iter(deleted.iter().map(|&id| Parent::Game(id).key()));
    client
        .query_typed(
            WRITE,
            &[
                (&parents, Type::TEXT_ARRAY),
                (&names, Type::TEXT_ARRAY),
                (&versions, Type::INT8_ARRAY),
                (&values, Type::BYTEA_ARRAY),
                (&deleted, Type::TEXT_ARRAY),
            ],
        )
        .await
        .map(drop)
}

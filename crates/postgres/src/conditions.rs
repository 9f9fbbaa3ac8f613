//! Checking the conditions of updates, and keeping them true until the transaction ends.

use tilefold_store::{Condition, Parent, Update};
use tokio_postgres::{Client, Error, types::Type};

/// A row that does not exist yet cannot be locked, so parents are, through one of 64 advisory
/// locks. Every transaction takes them in the same order, and before any row.
const LOCK: &str = "
    SELECT pg_advisory_xact_lock(hashtext('tilefold_records'), stripe)
    FROM (SELECT DISTINCT hashtext(parent) & 63 AS stripe FROM unnest($1) AS parent ORDER BY 1) AS s";

/// Returns the numbers of the updates that have a condition which does not hold. Where a game's
/// version matters its row is locked too, because a move takes no advisory lock.
const BROKEN: &str = "
    SELECT c.number FROM unnest($1, $2, $3, $4, $5) AS c (number, kind, parent, name, expected)
    WHERE CASE c.kind
        WHEN 'record' THEN c.expected <> coalesce(
            (SELECT version FROM tilefold_records WHERE parent = c.parent AND name = c.name), 0)
        WHEN 'revision' THEN c.expected <> coalesce(
            (SELECT sum(version) FROM tilefold_records WHERE parent = c.parent), 0)
        WHEN 'game' THEN NOT EXISTS (SELECT FROM tilefold_games WHERE id = substr(c.parent, 2))
        ELSE NOT EXISTS (
            SELECT FROM tilefold_games
            WHERE id = substr(c.parent, 2) AND version = c.expected FOR UPDATE)
    END";

/// For each update, whether its conditions hold. Plain moves have none, and cost no statement here.
pub async fn check(client: &Client, updates: &[Update]) -> Result<Vec<bool>, Error> {
    let mut columns: (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) = Default::default();
    let mut locked = Vec::new();
    for (number, update) in (0i32..).zip(updates) {
        let conditions = update.all_conditions();
        if !conditions.is_empty() || !update.deletions.is_empty() {
            locked.extend(update.parents().map(Parent::key));
        }
        columns.extend(conditions.into_iter().map(|condition| {
            let (kind, parent, name, expected) = match condition {
                Condition::Record(parent, name, version) => ("record", parent, name, Some(version)),
                Condition::Revision(parent, sum) => ("revision", parent, String::new(), Some(sum)),
                Condition::Game(id, None) => ("game", Parent::Game(id), String::new(), None),
                Condition::Game(id, version) => {
                    ("version", Parent::Game(id), String::new(), version)
                }
            };
            (number, kind, parent.key(), name, expected.map(|number| number as i64))
        }));
    }
    let (numbers, kinds, parents, names, expected) = columns;
    locked.extend(parents.iter().cloned());
    let mut holds = vec![true; updates.len()];
    if locked.is_empty() {
        return Ok(holds);
    }
    let lock = async { client.query_typed(LOCK, &[(&locked, Type::TEXT_ARRAY)]).await };
    let find_broken = async {
        client
            .query_typed(
                BROKEN,
                &[
                    (&numbers, Type::INT4_ARRAY),
                    (&kinds, Type::TEXT_ARRAY),
                    (&parents, Type::TEXT_ARRAY),
                    (&names, Type::TEXT_ARRAY),
                    (&expected, Type::INT8_ARRAY),
                ],
            )
            .await
    };
    let (_, broken) = tokio::try_join!(biased; lock, find_broken)?;
    broken.iter().for_each(|row| holds[row.get::<_, i32>(0) as usize] = false);
    Ok(holds)
}

//! Who is connected where: a row for each server, which counts for as long as it is renewed.

use async_trait::async_trait;
use tilefold_store::{GamePresence, PresenceBoard, Result, seal, unseal};
use tokio_postgres::types::Type;

use crate::connection::{Pool, params};

const PUBLISH: &str = "
    WITH published AS (
        INSERT INTO tilefold_attendance VALUES ($1, now(), $2)
        ON CONFLICT (server) DO UPDATE SET seen = now(), games = $2
    ), forgotten AS (
        DELETE FROM tilefold_attendance WHERE server <> $1 AND seen < now() - interval '1 hour'
    )
    SELECT games FROM tilefold_attendance WHERE server <> $1 AND seen > now() - interval '4 seconds'";

pub struct Board {
    pub server: u64,
    pub pool: Pool,
}

#[async_trait]
impl PresenceBoard for Board {
    async fn publish(&self, here: Vec<GamePresence>) -> Result<Vec<GamePresence>> {
        let params = params![(self.server as i64, INT8), (seal(&here), BYTEA)];
        let rows = self.pool.query(PUBLISH, params).await?;
        Ok(rows.iter().filter_map(|row| unseal::<Vec<_>>(row.get(0))).flatten().collect())
    }
}

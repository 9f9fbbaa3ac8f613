//! What a player has drilled, and their puzzles. Each is an attachment of the player's, in JSON.

mod drills;
mod puzzles;
mod turn;

use serde::{Serialize, de::DeserializeOwned};
use tilefold_protocol::{Id, Owner};
use tilefold_store::{Attachment, Edit, Parent};

use crate::{Result, Service};

/// What one record takes of its owner's quota.
const RECORD_BYTES: i64 = 512;

/// More than the drills and the puzzles that one player can have.
const MAX_RECORDS: usize = 1000;

trait Record: Serialize + DeserializeOwned {
    /// Its name is this, and then its id.
    const PREFIX: &str;

    fn id(&self) -> Id;

    fn name(&self) -> Vec<u8> {
        format!("{}{}", Self::PREFIX, self.id()).into_bytes()
    }
}

impl Service {
    async fn study_attachments(&self, owner: Owner) -> Result<Vec<Attachment>> {
        let all = self.store.attachments(Parent::Group(owner.study()), Vec::new(), MAX_RECORDS);
        all.await.map_err(|why| self.refusal(why))
    }

    pub(crate) async fn study_bytes(&self, owner: Owner) -> Result<i64> {
        Ok(self.study_attachments(owner).await?.len() as i64 * RECORD_BYTES)
    }

    async fn records<R: Record>(&self, owner: Owner) -> Result<Vec<R>> {
        let all = self.study_attachments(owner).await?;
        let of_kind = all.iter().filter(|one| one.name().starts_with(R::PREFIX.as_bytes()));
        Ok(of_kind.filter_map(|one| serde_json::from_slice(one.value()).ok()).collect())
    }

    /// Writes and removes records in one commit. `new` of those that are written did not exist.
    async fn save_records<R: Record>(
        &self,
        owner: Owner,
        written: &[R],
        new: usize,
        removed: &[R],
    ) -> Result<()> {
        let group = Parent::Group(owner.study());
        let mut edits = Vec::from_iter(removed.iter().map(|old| Edit::Remove(group, old.name())));
        for record in written {
            let value = serde_json::to_vec(record).expect("a record is plain data");
            let attachment = Attachment::new(record.name(), value);
            edits.push(Edit::Put(group, attachment.map_err(|why| self.refusal(why))?));
        }
        if edits.is_empty() {
            return Ok(());
        }
        match (new as i64 - removed.len() as i64) * RECORD_BYTES {
            taken @ 1.. => self.charge(owner, taken).await?,
            freed => drop(self.quota.lock().adjust(owner, freed)),
        }
        self.store.update(vec![edits.into()]).await.map(drop).map_err(|why| self.refusal(why))
    }
}

//! Deletions that can be undone. The game is deleted as any other is, but a copy of its bytes is
//! kept for a while, in attachments of one group that all players share:
//!
//! | Name | Value |
//! |---|---|
//! | `copy`, the game's id, the time, a number | That part of the copy |
//! | `due`, the time, the game's id | The id, the time and the number of parts |

use std::{sync::Arc, time::Duration};

use tilefold_protocol::{Code, GameInfo, Id, Owner, Reason};
use tilefold_store::{Attachment, Edit, Head, Parent, Record, Update, seal, unseal};
use tokio::time::sleep;

use crate::{
    Result, Service, offload,
    quota::game_bytes,
    rights::{Access, Act},
};

pub const KEPT_FOR: Duration = Duration::from_secs(3600);

const SWEEP_EVERY: Duration = Duration::from_secs(60);

/// The attachments in one read or commit, which is a MiB at most.
const BATCH: usize = 256;

/// One game is brought back once at a time. Games share this many locks for that.
pub const TURNS: usize = 16;

const COPY: &[u8] = b"copy";
const DUE: &[u8] = b"due";

fn group() -> Parent {
    Parent::Group(Owner([0; 32]).derive(b"deleted games"))
}

/// The order of the fields is the format.
#[derive(serde::Serialize, serde::Deserialize)]
struct Deletion {
    game: Id,
    /// Milliseconds since 1970.
    at: i64,
    parts: u32,
}

fn copies_of(game: Id) -> Vec<u8> {
    [COPY, game.as_str().as_bytes()].concat()
}

impl Deletion {
    fn name(&self) -> Vec<u8> {
        [DUE, &self.at.to_be_bytes(), self.game.as_str().as_bytes()].concat()
    }

    fn part(&self, number: u32) -> Vec<u8> {
        [&copies_of(self.game)[..], &self.at.to_be_bytes(), &number.to_be_bytes()].concat()
    }

    /// Its own entry goes last, so that a sweep finds whatever a crash leaves.
    fn removal(&self) -> impl Iterator<Item = Edit> {
        let names = (0..self.parts).map(|number| self.part(number)).chain([self.name()]);
        names.map(|name| Edit::Remove(group(), name))
    }
}

impl Service {
    /// [`Service::delete`], which [`Service::undelete`] can undo for an hour. No copy is kept of a
    /// game that is damaged, or once the key has deleted a whole quota's worth in that time.
    pub async fn delete_undoably(&self, id: Id, owner: Owner) -> Result<()> {
        let (its_owner, Ok(head)) = self.head(id).await? else {
            return self.delete(id, owner).await;
        };
        Access::new(&head, its_owner, Some(owner)).require(Act::Edit)?;
        if let Some(room) = self.open_room(id) {
            let ticket = room.lock().ticket();
            room.saved(ticket).await;
        }
        let record = self.store.load(id).await.map_err(|why| self.refusal(why))?;
        let attachments = self.all_attachments(Parent::Game(id), &[]).await?;
        let copy = offload(head.kept, || record.map(|record| seal(&(record, attachments)))).await;
        let bytes = |copy: &Vec<u8>| game_bytes(head.kept).max(copy.len() as i64);
        if let Some(copy) = copy.filter(|copy| self.quota.lock().keeps_deleted(owner, bytes(copy)))
        {
            let parts = copy.chunks(Attachment::MAX_VALUE_BYTES);
            let (at, count) = (self.now().as_millisecond(), parts.len() as u32);
            let deletion = Deletion { game: id, at, parts: count };
            let put = |name, value: &[u8]| {
                Edit::Put(group(), Attachment::new(name, value).expect("a part fits"))
            };
            let parts = (0..).zip(parts).map(|(number, part)| put(deletion.part(number), part));
            let entry = put(deletion.name(), &seal(&deletion));
            self.write_in_batches([entry].into_iter().chain(parts).collect()).await?;
        }
        self.delete(id, owner).await
    }

    /// Brings a game back, with its attachments. If its file has been imported again meanwhile, and
    /// so has taken its id, it comes back under another.
    pub async fn undelete(&self, mut id: Id, owner: Owner) -> Result<GameInfo> {
        let _turn = self.undeleting[usize::from(id.as_str().as_bytes()[0]) % TURNS].lock().await;
        if let Some((deletion, record, attachments)) = self.latest_copy(id).await? {
            let head = Head::decode(id, &record.head).map_err(|why| self.refusal(why))?;
            Access::new(&head, record.owner, Some(owner)).require(Act::Edit)?;
            self.charge(owner, game_bytes(head.kept)).await?;
            let beside = owner.derive(format!("{id} deleted at {}", deletion.at).as_bytes());
            for place in [id, beside] {
                id = place;
                let write = Some(Record { id, ..record.clone() }.into_write(0, false));
                let edits = attachments.iter().map(|it| Edit::Put(Parent::Game(id), it.clone()));
                if self.saver.write(Update { write, edits: edits.collect() }).await? {
                    break;
                }
            }
            self.channels.notify([owner.channel()]);
            self.write_in_batches(deletion.removal().collect()).await?;
        }
        self.game(id, Some(owner), None).await.map_err(|why| match why.code {
            Code::NotFound => Code::NotFound
                .because(format!("game {id} can no longer be brought back"))
                .with(Reason::GoneForGood),
            _ => why,
        })
    }

    async fn latest_copy(&self, game: Id) -> Result<Option<(Deletion, Record, Vec<Attachment>)>> {
        let prefix = copies_of(game);
        let mut parts = self.all_attachments(group(), &prefix).await?;
        let time = |part: &Attachment| part.name()[prefix.len()..].first_chunk().copied();
        let Some(at) = parts.last().and_then(time) else { return Ok(None) };
        parts.retain(|part| time(part) == Some(at));
        let deletion = Deletion { game, at: i64::from_be_bytes(at), parts: parts.len() as u32 };
        let size = (parts.len() - 1) * Attachment::MAX_VALUE_BYTES;
        let join = move || unseal(&Vec::from_iter(parts.iter().map(Attachment::value)).concat());
        Ok(offload(size, join).await.map(|(record, attachments)| (deletion, record, attachments)))
    }

    async fn all_attachments(&self, parent: Parent, prefix: &[u8]) -> Result<Vec<Attachment>> {
        let (mut all, mut from, mut limit) = (Vec::new(), prefix.to_vec(), 4);
        loop {
            let page = self.store.attachments(parent, from, limit).await;
            let mut page = page.map_err(|why| self.refusal(why))?;
            page.retain(|it| it.name().starts_with(prefix));
            let next = page.get(limit - 1).map(|last| [last.name(), &[0]].concat());
            all.extend(page);
            let Some(next) = next else { return Ok(all) };
            (from, limit) = (next, BATCH);
        }
    }

    async fn write_in_batches(&self, edits: Vec<Edit>) -> Result<()> {
        for batch in edits.chunks(BATCH) {
            self.saver.write(batch.to_vec()).await?;
        }
        Ok(())
    }

    /// Removes the copies whose time is up.
    pub async fn sweep_deleted(&self) -> Result<()> {
        let due = self.now().as_millisecond() - KEPT_FOR.as_millis() as i64;
        loop {
            let page = self.store.attachments(group(), DUE.to_vec(), BATCH).await;
            let page = page.map_err(|why| self.refusal(why))?;
            let deletions = page.iter().filter_map(|it| unseal::<Deletion>(it.value()));
            let expired = Vec::from_iter(deletions.filter(|deletion| deletion.at <= due));
            self.write_in_batches(expired.iter().flat_map(Deletion::removal).collect()).await?;
            if expired.len() < BATCH {
                return Ok(());
            }
        }
    }

    pub(crate) async fn keep_sweeping(self: Arc<Self>) {
        loop {
            sleep(SWEEP_EVERY).await;
            self.libraries.lock().forget_idle();
            // A failure has been logged, and the next sweep tries again.
            let _ = self.sweep_deleted().await;
        }
    }
}

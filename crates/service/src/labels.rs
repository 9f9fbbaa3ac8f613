//! What the library shows of a game beside its head. Each is an attachment of the game, and their
//! names start alike, so that one read gives them all.

use jiff::Timestamp;
use tilefold_protocol::{Code, ForkedFrom, GameInfo, Id, MAX_TITLE_CHARS, Reason};
use tilefold_store::{Attachment, Edit, Parent, seal, unseal};

use crate::{Result, Service};

pub const PREFIX: &[u8] = b"label ";
const ACCURACY: &[u8] = b"label accuracy";
const ADDED: &[u8] = b"label added";
const PARENT: &[u8] = b"label parent";
const TITLE: &[u8] = b"label title";

/// How many kinds there are.
const KINDS: usize = 4;

#[derive(Default)]
pub struct Labels {
    pub title: String,
    pub parent: Option<ForkedFrom>,
    /// When it was imported last, in milliseconds since 1970.
    pub added_at: Option<i64>,
    /// How many moves were analysed last, and their accuracy.
    pub accuracy: Option<(usize, f64)>,
}

impl Labels {
    pub fn among(attachments: &[Attachment]) -> Labels {
        let mut labels = Labels::default();
        for attachment in attachments {
            let value = attachment.value();
            match attachment.name() {
                TITLE => labels.title = unseal(value).unwrap_or_default(),
                PARENT => labels.parent = unseal(value).map(|(game, ply)| ForkedFrom { game, ply }),
                ADDED => labels.added_at = unseal(value),
                ACCURACY => labels.accuracy = unseal(value),
                _ => {}
            }
        }
        labels
    }

    /// An id lets anyone watch, so only the owner is told the parent's.
    pub fn put_on(self, game: GameInfo) -> GameInfo {
        GameInfo { title: self.title, parent: self.parent.filter(|_| game.mine), ..game }
    }
}

fn put(id: Id, name: &[u8], value: &impl serde::Serialize) -> Edit {
    Edit::Put(Parent::Game(id), Attachment::new(name, seal(value)).expect("a label is short"))
}

/// Sets a game's title. An empty one removes it.
pub fn title_edit(id: Id, title: &str) -> Result<Edit> {
    let title = title.trim();
    if title.chars().count() > MAX_TITLE_CHARS {
        let why = format!("the title is over the limit of {MAX_TITLE_CHARS} characters");
        return Err(Code::BadRequest
            .because(why)
            .with(Reason::TitleTooLong { limit: MAX_TITLE_CHARS }));
    }
    Ok(match title {
        "" => Edit::Remove(Parent::Game(id), TITLE.into()),
        _ => put(id, TITLE, &title),
    })
}

pub fn parent_edit(id: Id, parent: ForkedFrom) -> Edit {
    put(id, PARENT, &(parent.game, parent.ply))
}

pub fn added_edit(id: Id, now: Timestamp) -> Edit {
    put(id, ADDED, &now.as_millisecond())
}

impl Service {
    /// Keeps the accuracy of an analysis of so many moves, for its owner's progress.
    pub async fn keep_accuracy(&self, id: Id, moves: usize, accuracy: f64) -> Result<()> {
        self.require_game(id).await?;
        if moves > 0 && self.labels(id).await?.accuracy != Some((moves, accuracy)) {
            self.saver.write(vec![put(id, ACCURACY, &(moves, accuracy))]).await?;
        }
        Ok(())
    }

    pub(crate) async fn labels(&self, id: Id) -> Result<Labels> {
        let found = self.store.attachments(Parent::Game(id), PREFIX.into(), KINDS).await;
        Ok(Labels::among(&found.map_err(|why| self.refusal(why))?))
    }
}

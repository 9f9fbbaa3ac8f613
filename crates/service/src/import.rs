//! Turning a replay into a game of the library, once.

use std::{path::Path, sync::Arc};

use jiff::Timestamp;
use tilefold_protocol::{
    Code, GameInfo, Id, ImportOptions, Imported, MAX_TITLE_CHARS, Origin, Owner, random_u64,
    time_played,
};
use tilefold_replay::{Replay, tfold};
use tilefold_rules::{Game, Seed, Setup, Spawns};
use tilefold_store::{StoredGame, Update};

use crate::{
    Result, Service,
    games::info,
    labels::{added_edit, title_edit},
    library::{Facet, Order},
    memory::discard,
    notes, offload,
    quota::game_bytes,
    rights::Access,
};

/// The games with a replay's score and length that are loaded and compared with it.
const MAX_COMPARED: usize = 8;

impl Service {
    /// A game that is here already gets what it lacked: times, a title, notes.
    pub async fn import(
        &self,
        owner: Owner,
        mut replay: Replay,
        options: ImportOptions,
    ) -> Result<Imported> {
        let title = title_for(&replay.title, options.file.as_deref());
        let file_notes = std::mem::take(&mut replay.notes);
        let new = Arc::new(offload(replay.game.ply(), move || prepare(owner, replay)).await?);
        let noted = notes::bytes_of(&file_notes, &new.head.summary.cells);
        let twin = if options.by_tiles { self.with_same_tiles(&new).await? } else { None };
        let (id, new, already_here) = match twin {
            Some(twin) => (twin, Arc::unwrap_or_clone(new), true),
            None => self.store_once(Arc::unwrap_or_clone(new), &title, noted).await?,
        };
        let game = if already_here {
            self.fill_in(id, new, &title).await?;
            self.game(id, Some(owner), None).await?
        } else {
            let game = GameInfo { title, ..info(id, Access::of(&new, Some(owner))) };
            discard(new);
            game
        };
        self.add_notes(id, owner, file_notes).await?;
        Ok(Imported { game, already_here })
    }

    /// The id is worked out from the owner and the game, so a second import finds the first, on
    /// any server. If that one has since been played another way, the replay gets a new game.
    /// Returns whether it was there. A new game must fit the quota with the `noted` bytes of its notes.
    async fn store_once(
        &self,
        mut new: StoredGame,
        title: &str,
        noted: i64,
    ) -> Result<(Id, StoredGame, bool)> {
        let (owner, fingerprint, size) = (new.owner, new.id, new.game.ply());
        let charged = self.charge(owner, game_bytes(size) + noted).await;
        let refund = |bytes: i64| {
            if charged.is_ok() {
                let _ = self.quota.lock().adjust(owner, -bytes);
            }
        };
        // The notes take their share when they are written.
        refund(noted);
        for copy in 0.. {
            let id = owner.derive(format!("{fingerprint} {copy}").as_bytes());
            new.id = id;
            if charged.is_ok() {
                let write;
                (write, new) = offload(size, move || (new.write_whole(), new)).await;
                let edits = vec![title_edit(id, title)?, added_edit(id, self.now())];
                if self.saver.write(Update { write: Some(write), edits }).await? {
                    break;
                }
            }
            let room = match self.room(id).await {
                Err(why) if why.code == Code::NotFound && charged.is_err() => break,
                Err(why) if matches!(why.code, Code::Damaged | Code::NotFound) => continue,
                room => room?,
            };
            let first = self.copy_of(&room, |_| ()).await?.0;
            let longer = first.head.kept.max(size);
            let compare = move || {
                // Whoever brings a position wants that position, and not what was made of it since.
                let holds_it = match size {
                    0 => first.log.moves.is_empty(),
                    _ => first.game.moves().starts_with(new.game.moves()),
                };
                drop(first.log);
                (first.owner == owner && holds_it, new)
            };
            let is_same;
            (is_same, new) = offload(longer, compare).await;
            if is_same {
                refund(game_bytes(size));
                return Ok((id, new, true));
            }
        }
        charged.map(|()| (new.id, new, false))
    }

    /// An imported game that is the same as `new`, seeds aside.
    async fn with_same_tiles(&self, new: &Arc<StoredGame>) -> Result<Option<Id>> {
        let (head, score) = (&new.head, new.head.summary.score);
        let alike: Vec<Id> = {
            let library = self.library(new.owner).await?;
            let games = library.index.select(Order::Score, |facet: &Facet| {
                facet.kind == (head.rules, head.size)
                    && facet.origin == Origin::Imported
                    && facet.played
            });
            let from = games.count_low(|row| row.score < score);
            let same = games.slice(from..games.count_low(|row| row.score <= score)).into_iter();
            same.filter(|row| row.ply() == head.ply).map(|row| row.id).take(MAX_COMPARED).collect()
        };
        // A recording cannot stand in for a game that can be played on.
        let needs_seed = head.seed.is_some() && !head.summary.over;
        for id in alike.into_iter().filter(|_| head.ply > 0) {
            let room = match self.room(id).await {
                Err(why) if matches!(why.code, Code::Damaged | Code::NotFound) => continue,
                room => room?,
            };
            let (there, new) = (self.copy_of(&room, |_| ()).await?.0, new.clone());
            let is_same = move || {
                let StoredGame { game: there, log, .. } = there;
                drop(log);
                let game = &new.game;
                there.moves() == game.moves()
                    && (!needs_seed || there.setup().seed().is_some())
                    && there.recorded().setup() == game.recorded().setup()
            };
            if offload(head.ply, is_same).await {
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Gives a game what only `new`, another file of it, knows.
    async fn fill_in(&self, id: Id, new: StoredGame, title: &str) -> Result<()> {
        let mut edits = vec![added_edit(id, self.now())];
        if self.labels(id).await?.title.is_empty() {
            edits.push(title_edit(id, title)?);
        }
        self.saver.write(edits).await?;
        let room = self.room(id).await?;
        let there = self.copy_of(&room, |_| ()).await?.0;
        let size = there.head.kept.max(new.head.kept);
        let write = offload(size, move || fuller(there, &new).map(|it| it.write_whole())).await;
        if let Some(write) = write {
            // The room learns of this as of another server's write. If it is played meanwhile, that wins.
            self.saver.write(write).await?;
            self.recheck(&room).await;
        }
        Ok(())
    }
}

/// The game with what `new` adds to it, if that is anything.
fn fuller(mut there: StoredGame, new: &StoredGame) -> Option<StoredGame> {
    let mut times = there.log.ms.iter().zip(&new.log.ms);
    let knows_more = new.head.undos > there.head.undos
        || new.head.played_at < there.head.played_at
        || (there.head.name.is_empty() && !new.head.name.is_empty())
        || times.any(|(there, new)| there.is_none() && new.is_some());
    if !knows_more || !there.log.moves.starts_with(&new.log.moves) {
        return None;
    }
    for (there, new) in there.log.ms.iter_mut().zip(&new.log.ms) {
        *there = there.or(*new);
    }
    let head = &mut there.head;
    head.summary.time = time_played(&there.log.ms[..head.ply]);
    head.played_at = head.played_at.min(new.head.played_at);
    if new.head.undos > head.undos {
        (head.undos, head.unaided) = (new.head.undos, new.head.unaided);
    }
    if head.name.is_empty() {
        head.name = new.head.name.clone();
    }
    Some(there)
}

/// The file's own title, or else its name without folders and ending.
fn title_for(own: &str, file: Option<&str>) -> String {
    let stem = file.and_then(|file| Path::new(file).file_stem()?.to_str());
    // AndStatus gives its files two endings.
    let stem = stem.map(|stem| stem.trim_end_matches(".game2048"));
    let title = if own.trim().is_empty() { stem.unwrap_or_default() } else { own };
    String::from_iter(title.trim().chars().take(MAX_TITLE_CHARS)).trim_end().into()
}

/// The game to store. Its id stands for its setup and moves, and leaves out times and labels.
fn prepare(owner: Owner, replay: Replay) -> Result<StoredGame> {
    let fingerprint = owner.derive(&tfold::write(&Replay::new(replay.game.clone())));
    let game = if replay.is_position() {
        let spawns = Spawns::Seeded(Seed(random_u64()));
        Game::new(Setup { spawns, ..replay.game.setup().clone() }, vec![])?
    } else {
        replay.game
    };
    let mut stored = StoredGame::new(fingerprint, owner, Origin::Imported, game, replay.ms);
    stored.head.name = replay.name;
    stored.head.undos = replay.undos;
    stored.head.hints = replay.aided.into();
    // A file does not say when the first undo or hint was.
    stored.head.unaided = (replay.undos > 0 || replay.aided).then_some(0);
    stored.head.played_at = replay.played_at.unwrap_or_else(Timestamp::now).as_millisecond();
    Ok(stored)
}

//! Turning a replay into a game of the library, once.

use std::sync::Arc;

use jiff::Timestamp;
use tilefold_live::{Access, Live, Player, Result, discard, offload};
use tilefold_protocol::{Code, Id, ImportOptions, Imported, Origin, Owner, time_played};
use tilefold_replay::{Note, Replay, tfold};
use tilefold_rules::Seed;
use tilefold_store::{GameWrite, Head, StoredGame, Update};

use crate::{
    config::Config,
    costs::{BYTES_PER_MOVE, game_bytes},
    games::Games,
    info::game_info,
    kinship::{Kinship, Parting, kinship},
    labels::{self, AddedAt, ForkOf, Labels, Undated, checked_title},
    library::indexes::Indexes,
    notes::{Notes, record::add_to_new_game},
    quota::{Quota, Reserved},
};

pub struct Imports {
    live: Arc<Live>,
    config: Config,
    quota: Arc<Quota>,
    indexes: Arc<Indexes>,
    games: Arc<Games>,
    notes: Arc<Notes>,
}

/// A file on its way in.
struct Arrival {
    game: Arc<StoredGame>,
    /// The file's own title, or else its name.
    title: String,
    has_title: bool,
    is_dated: bool,
    notes: Arc<[Note]>,
}

/// Where a file belongs in the library.
enum Destination {
    /// A fork, if the file has left a game that is here.
    New(Id, Option<Parting>),
    Existing(Id),
    Extended(Id),
}

impl Imports {
    pub(crate) fn new(
        live: &Arc<Live>,
        config: &Config,
        quota: &Arc<Quota>,
        indexes: &Arc<Indexes>,
        games: &Arc<Games>,
        notes: &Arc<Notes>,
    ) -> Imports {
        Imports {
            live: live.clone(),
            config: config.clone(),
            quota: quota.clone(),
            indexes: indexes.clone(),
            games: games.clone(),
            notes: notes.clone(),
        }
    }

    /// The game, its title and its notes are stored in one commit. A game that is here already gets
    /// what it lacked: moves, times, a title, notes.
    pub async fn import(
        &self,
        player: &Player,
        mut replay: Replay,
        options: ImportOptions,
    ) -> Result<Imported> {
        let title = options.title_for(&replay.title);
        let (has_title, is_dated) = (!replay.title.trim().is_empty(), replay.played_at.is_some());
        let (notes, size) = (std::mem::take(&mut replay.notes).into(), replay.game.ply());
        let (owner, seed, now) = (player.clone(), self.config.new_seed(), self.config.now());
        let (game, fingerprints) =
            offload(size, move || prepare(&owner, replay, seed, now)).await?;
        let file = Arrival { game: Arc::new(game), title, has_title, is_dated, notes };
        let mut extended = false;
        let destination = loop {
            let plan = || self.plan(player, &file, &fingerprints, options.by_tiles);
            let (destination, _) = self.live.transact(plan).await?;
            if let Destination::Existing(id) | Destination::Extended(id) = destination
                && let Some(room) = self.live.rooms.if_open(id)
            {
                // The room learns of the update as of another server's write.
                self.live.rooms.recheck(&room).await;
            }
            match destination {
                // The file's notes come in a second commit, once the game has their boards.
                Destination::Extended(_) if !extended => extended = true,
                _ => break destination,
            }
        };
        let imported = match destination {
            Destination::New(id, left) => {
                let labels = Labels {
                    title: file.title,
                    parent: left.map(|left| left.from),
                    ..Labels::default()
                };
                let game = game_info(id, Access::for_owner(&head_of_new(&file.game, left)), labels);
                Imported { game, already_here: false, extended }
            }
            Destination::Existing(id) | Destination::Extended(id) => Imported {
                game: self.games.get(id, Some(player), None).await?,
                already_here: true,
                extended,
            },
        };
        Arc::into_inner(file.game).into_iter().for_each(discard);
        Ok(imported)
    }

    async fn plan(
        &self,
        player: &Player,
        file: &Arrival,
        fingerprints: &[Id],
        by_tiles: bool,
    ) -> Result<(Update, (Destination, Reserved))> {
        let destination = match kinship(&self.live, &self.indexes, player, &file.game, by_tiles)
            .await?
        {
            Kinship::Has(id) => Destination::Existing(id),
            Kinship::Extends { game, new_moves } => {
                let (id, reserved) =
                    (game.id, self.quota.reserve(player, new_moves as u64 * BYTES_PER_MOVE).await?);
                let write = offload(game.head.kept, move || game.write_whole()).await;
                return Ok((write.into(), (Destination::Extended(id), reserved)));
            }
            Kinship::Left(left) => {
                self.destination(player, fingerprints, &file.game, Some(left)).await?
            }
            Kinship::None => self.destination(player, fingerprints, &file.game, None).await?,
        };
        let (update, reserved) = match destination {
            Destination::New(id, left) => self.plan_new(id, left, player, file).await?,
            Destination::Existing(id) | Destination::Extended(id) => {
                self.plan_filling_in(id, player, file).await?
            }
        };
        Ok((update, (destination, reserved)))
    }

    /// A game's id is worked out from its owner and its fingerprint, so a second import finds the
    /// first, on any server. If the first has since been played another way, the next id is tried.
    async fn destination(
        &self,
        player: &Player,
        fingerprints: &[Id],
        new: &Arc<StoredGame>,
        left: Option<Parting>,
    ) -> Result<Destination> {
        let mut free = Vec::new();
        for (&owner, fingerprint) in player.owners.iter().zip(fingerprints) {
            for copy in 0.. {
                let id = owner.derive(format!("{fingerprint} {copy}").as_bytes());
                match self.holds(id, owner, new).await {
                    Ok(true) => return Ok(Destination::Existing(id)),
                    Err(why) if why.code == Code::NotFound => {
                        free.push(id);
                        break;
                    }
                    Err(why) if why.code != Code::Damaged => return Err(why),
                    Ok(false) | Err(_) => {}
                }
            }
        }
        Ok(Destination::New(free[0], left))
    }

    /// Whether the stored game with this id is the owner's, and has every move of `new`.
    async fn holds(&self, id: Id, owner: Owner, new: &Arc<StoredGame>) -> Result<bool> {
        let room = self.live.rooms.get(id).await?;
        let (there, new) = (self.live.copy_of(&room, |_| ()).await?.0, new.clone());
        let longer = there.head.kept.max(new.head.kept);
        let compare = move || {
            let StoredGame { owner: its_owner, game, log, .. } = there;
            // Whoever brings a position wants that position, and not what was made of it since.
            let has_moves = match new.game.ply() {
                0 => log.moves.is_empty(),
                _ => game.moves().starts_with(new.game.moves()),
            };
            its_owner == owner && has_moves
        };
        Ok(offload(longer, compare).await)
    }

    async fn plan_new(
        &self,
        id: Id,
        left: Option<Parting>,
        player: &Player,
        file: &Arrival,
    ) -> Result<(Update, Reserved)> {
        let (game, notes, moves) = (file.game.clone(), file.notes.clone(), file.game.head.kept);
        let encode = move || {
            let write = match left {
                Some(_) => {
                    StoredGame { head: head_of_new(&game, left), ..(*game).clone() }.write_whole()
                }
                None => game.write_whole(),
            };
            let mut update = Update::from(GameWrite { id, ..write });
            add_to_new_game(id, &game.game, &notes, &mut update);
            update
        };
        let mut update = offload(moves, encode).await;
        self.add_labels(id, &file.title, &mut update)?;
        left.into_iter().for_each(|left| labels::set(&mut update, id, Some(ForkOf(left.from))));
        if !file.is_dated {
            labels::set(&mut update, id, Some(Undated(file.game.head.played_at)));
        }
        let reserved =
            self.quota.reserve(player, game_bytes(moves) + update.record_bytes()).await?;
        Ok((update, reserved))
    }

    /// Gives a game what only another file of it knows.
    async fn plan_filling_in(
        &self,
        id: Id,
        player: &Player,
        file: &Arrival,
    ) -> Result<(Update, Reserved)> {
        let room = self.live.rooms.get(id).await?;
        room.flush().await;
        let (there, new) = (self.live.copy_of(&room, |_| ()).await?.0, file.game.clone());
        // Undo may have taken the game back to before a note.
        let notes =
            Vec::from_iter(file.notes.iter().filter(|note| note.ply <= there.head.ply).cloned());
        let (mut update, reserved) = self.notes.plan_merge(id, player, &notes).await?;
        let has_title = !Labels::read(&*self.live.store, id).await?.title.is_empty();
        // A game that was played here is not titled by a file's name, and knows its own times.
        if there.head.origin != Origin::Imported {
            if file.has_title && !has_title {
                labels::set(&mut update, id, checked_title(&file.title)?);
            }
            discard(there);
            return Ok((update, reserved));
        }
        self.add_labels(id, if has_title { "" } else { &file.title }, &mut update)?;
        let size = there.head.kept.max(new.head.kept);
        update.game = offload(size, move || fuller(there, &new).map(|it| it.write_whole())).await;
        Ok((update, reserved))
    }

    fn add_labels(&self, id: Id, title: &str, update: &mut Update) -> Result<()> {
        labels::set(update, id, Some(AddedAt(self.config.now().as_millisecond())));
        checked_title(title)?.into_iter().for_each(|title| labels::set(update, id, Some(title)));
        Ok(())
    }
}

/// A file that has left a game that was played here is a fork of it. Among imported games it is one more.
fn head_of_new(game: &StoredGame, left: Option<Parting>) -> Head {
    let is_fork = left.is_some_and(|left| !left.is_imported);
    Head { origin: if is_fork { Origin::Fork } else { Origin::Imported }, ..game.head.clone() }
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

/// The game to store, and for each of the player's owners a fingerprint of its setup and moves.
/// `seed` deals the tiles of a file that is only a position.
fn prepare(
    player: &Player,
    replay: Replay,
    seed: Seed,
    now: Timestamp,
) -> Result<(StoredGame, Vec<Id>)> {
    let bare = tfold::write(&Replay::new(replay.game.clone()));
    let fingerprints = Vec::from_iter(player.owners.iter().map(|owner| owner.derive(&bare)));
    let replay = replay.playable(seed)?;
    let mut stored =
        StoredGame::new(fingerprints[0], player.id, Origin::Imported, replay.game, replay.ms);
    stored.head.name = replay.name;
    stored.head.undos = replay.undos;
    stored.head.hints = replay.aided.into();
    // A file does not say when the first undo or hint was.
    stored.head.unaided = (replay.undos > 0 || replay.aided).then_some(0);
    stored.head.played_at = replay.played_at.unwrap_or(now).as_millisecond();
    Ok((stored, fingerprints))
}

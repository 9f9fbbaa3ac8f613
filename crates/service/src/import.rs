//! Turning a replay into a game of the library, once.

use std::sync::Arc;

use jiff::Timestamp;
use tilefold_live::{Access, Live, Player, Result, discard, offload};
use tilefold_protocol::{Code, Id, ImportOptions, Imported, Origin, Owner, time_played};
use tilefold_replay::{Note, Replay, tfold};
use tilefold_rules::Seed;
use tilefold_store::{GameWrite, StoredGame, Update};

use crate::{
    config::Config,
    costs::game_bytes,
    games::Games,
    info::game_info,
    labels::{self, AddedAt, Labels, checked_title},
    library::{
        indexes::Indexes,
        row::{Facet, Order},
    },
    notes::{Notes, record::add_to_new_game},
    quota::{Quota, Reserved},
};

/// The games with a replay's score and length that are loaded and compared with it.
const MAX_COMPARED: usize = 8;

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
    title: String,
    notes: Arc<[Note]>,
}

/// Where a file belongs in the library.
enum Destination {
    New(Id),
    Existing(Id),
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
    /// what it lacked: times, a title, notes.
    pub async fn import(
        &self,
        player: &Player,
        mut replay: Replay,
        options: ImportOptions,
    ) -> Result<Imported> {
        let title = options.title_for(&replay.title);
        let (notes, size) = (std::mem::take(&mut replay.notes).into(), replay.game.ply());
        let (owner, seed, now) = (player.clone(), self.config.new_seed(), self.config.now());
        let (game, fingerprints) =
            offload(size, move || prepare(&owner, replay, seed, now)).await?;
        let file = Arrival { game: Arc::new(game), title, notes };
        let plan = || async {
            let twin = match options.by_tiles {
                true => self.with_same_tiles(player, &file.game).await?,
                false => None,
            };
            let destination = match twin {
                Some(id) => Destination::Existing(id),
                None => self.destination(player, &fingerprints, &file.game).await?,
            };
            let (update, reserved) = match destination {
                Destination::New(id) => self.plan_new(id, player, &file).await?,
                Destination::Existing(id) => self.plan_filling_in(id, player, &file).await?,
            };
            Ok((update, (destination, reserved)))
        };
        let (destination, _) = self.live.transact(plan).await?;
        let imported = match destination {
            Destination::New(id) => {
                let labels = Labels { title: file.title, ..Labels::default() };
                let game = game_info(id, Access::for_owner(&file.game.head), labels);
                Imported { game, already_here: false }
            }
            Destination::Existing(id) => {
                // The room learns of the update as of another server's write.
                if let Some(room) = self.live.rooms.if_open(id) {
                    self.live.rooms.recheck(&room).await;
                }
                Imported { game: self.games.get(id, Some(player), None).await?, already_here: true }
            }
        };
        Arc::into_inner(file.game).into_iter().for_each(discard);
        Ok(imported)
    }

    /// A game's id is worked out from its owner and its fingerprint, so a second import finds the
    /// first, on any server. If the first has since been played another way, the next id is tried.
    async fn destination(
        &self,
        player: &Player,
        fingerprints: &[Id],
        new: &Arc<StoredGame>,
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
        Ok(Destination::New(free[0]))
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

    /// An imported game that is the same as `new`, seeds aside.
    async fn with_same_tiles(&self, player: &Player, new: &Arc<StoredGame>) -> Result<Option<Id>> {
        let (head, score) = (&new.head, new.head.summary.score);
        let alike: Vec<Id> = {
            let library = self.indexes.of(player).await?;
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
            let room = match self.live.rooms.get(id).await {
                Err(why) if matches!(why.code, Code::Damaged | Code::NotFound) => continue,
                room => room?,
            };
            let (there, new) = (self.live.copy_of(&room, |_| ()).await?.0, new.clone());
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

    async fn plan_new(
        &self,
        id: Id,
        player: &Player,
        file: &Arrival,
    ) -> Result<(Update, Reserved)> {
        let (game, notes, moves) = (file.game.clone(), file.notes.clone(), file.game.head.kept);
        let encode = move || {
            let mut update = Update::from(GameWrite { id, ..game.write_whole() });
            add_to_new_game(id, &game.game, &notes, &mut update);
            update
        };
        let mut update = offload(moves, encode).await;
        self.add_labels(id, &file.title, &mut update)?;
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
        let (mut update, reserved) = self.notes.plan_merge(id, player, &file.notes).await?;
        let has_title = !Labels::read(&*self.live.store, id).await?.title.is_empty();
        self.add_labels(id, if has_title { "" } else { &file.title }, &mut update)?;
        let room = self.live.rooms.get(id).await?;
        room.flush().await;
        let (there, new) = (self.live.copy_of(&room, |_| ()).await?.0, file.game.clone());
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

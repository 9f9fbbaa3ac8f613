//! How a file stands to the games of a library, by the rule for two copies. A file has no id, so it
//! is a copy of the games that have its rules, start and tiles.

use std::{cmp::Reverse, iter, sync::Arc};

use tilefold_live::{Act, Live, Player, Result, RoomState, offload};
use tilefold_protocol::{Code, ForkedFrom, Id, Origin, time_played};
use tilefold_rules::{Game, Setup, Spawns};
use tilefold_store::StoredGame;
use tilefold_sync::{Log, Relation};

use crate::library::{
    indexes::Indexes,
    row::{Deal, Facet, Order},
};

/// The games that are loaded and compared with a file. The likeliest come first.
const MAX_COMPARED: usize = 8;

/// So many moves tell nearly every seed from another that starts on the same board.
const TELLING_MOVES: usize = 16;

pub enum Kinship {
    /// This game has every move of the file.
    Has(Id),
    /// The file carries on from this game, which is here with the file's moves added.
    Extends {
        game: Box<StoredGame>,
        new_moves: usize,
    },
    /// The file went another way than this game.
    Left(Parting),
    None,
}

#[derive(Clone, Copy)]
pub struct Parting {
    pub from: ForkedFrom,
    /// Whether the game that was left is an imported one.
    pub is_imported: bool,
}

/// What the index knows of a game that starts on the file's board.
struct Candidate {
    id: Id,
    deal: Deal,
    ply: usize,
    score: u64,
}

/// Without `by_tiles`, an imported game is a copy only if it and the file have the same seed, or none.
pub async fn kinship(
    live: &Live,
    indexes: &Indexes,
    player: &Player,
    file: &Arc<StoredGame>,
    by_tiles: bool,
) -> Result<Kinship> {
    let mut best = Kinship::None;
    for id in candidates(indexes, player, file, by_tiles).await? {
        let room = match live.rooms.get(id).await {
            Err(why) if matches!(why.code, Code::Damaged | Code::NotFound) => continue,
            room => room?,
        };
        room.flush().await;
        let (player, file) = (player.clone(), file.clone());
        let rights = move |state: &RoomState| {
            [Act::SeeSeed, Act::Extend].map(|act| state.access(Some(&player)).may(act))
        };
        let (there, [sees_seed, may_extend]) = live.copy_of(&room, rights).await?;
        let size = there.head.kept.max(file.head.kept);
        best =
            match (offload(size, move || compare(there, &file, sees_seed, may_extend)).await, best)
            {
                (has @ Kinship::Has(_), _) => return Ok(has),
                (Kinship::None, best) | (_, best @ Kinship::Extends { .. }) => best,
                (Kinship::Left(left), best @ Kinship::Left(other))
                    if left.from.ply <= other.from.ply =>
                {
                    best
                }
                (better, _) => better,
            };
    }
    Ok(best)
}

async fn candidates(
    indexes: &Indexes,
    player: &Player,
    file: &Arc<StoredGame>,
    by_tiles: bool,
) -> Result<Vec<Id>> {
    let (head, deal) = (&file.head, Deal::of(&file.head));
    let mut found: Vec<Candidate> = {
        let library = indexes.of(player).await?;
        // Whoever brings a position wants that position, and not what was made of it since.
        let is_alike =
            |facet: &Facet| facet.kind == (head.rules, head.size) && facet.played == (head.ply > 0);
        let games = library.index.select(Order::Played, is_alike);
        let alike = games.unordered().filter(|row| {
            row.deal.opening == deal.opening
                && match (row.deal.seed, deal.seed) {
                    (Some(its), Some(own)) => its == own,
                    (None, None) => true,
                    _ => by_tiles || row.facet.origin != Origin::Imported,
                }
        });
        alike
            .map(|row| Candidate { id: row.id, deal: row.deal, ply: row.ply(), score: row.score })
            .collect()
    };
    let (file, size) = (file.clone(), found.len() * head.ply.min(1024));
    let choose = move || {
        let game = &file.game;
        let is_on_the_way =
            |it: &Candidate| it.ply <= game.ply() && game.position_at(it.ply).score == it.score;
        found.retain(|it| match it.deal.seed {
            Some(_) => deal.seed.is_some() || opens_alike(it.deal, game),
            None => is_on_the_way(it),
        });
        found.sort_by_cached_key(|it| Reverse((is_on_the_way(it), it.ply)));
        found.iter().take(MAX_COMPARED).map(|it| it.id).collect()
    };
    Ok(offload(size, choose).await)
}

/// Whether a seed deals the first tiles of a recording.
fn opens_alike(deal: Deal, recording: &Game) -> bool {
    let (setup, moves) =
        (recording.setup(), &recording.moves()[..recording.ply().min(TELLING_MOVES)]);
    let dealt = deal.seed.and_then(|seed| {
        let start = setup.start.filter(|_| deal.has_start);
        Game::new(Setup { start, spawns: Spawns::Seeded(seed), ..setup.clone() }, moves.into()).ok()
    });
    dealt.is_some_and(|dealt| agree(&dealt, recording))
}

/// Whether two games have the same start, moves and tiles, for as long as the shorter one lasts.
fn agree(one: &Game, other: &Game) -> bool {
    one.position_at(0) == other.position_at(0)
        && iter::zip(one.walk(0), other.walk(0))
            .all(|((one, step), (other, its))| one == other && step.dir == its.dir)
}

fn compare(there: StoredGame, file: &StoredGame, sees_seed: bool, may_extend: bool) -> Kinship {
    let (id, moves, is_recording) = (there.id, file.game.moves(), there.head.seed.is_none());
    // What a secret seed deals next must not show in the answer, or a race's tiles could be guessed at.
    let whole = if is_recording || !sees_seed {
        // A recording cannot stand in for a game that can be played on.
        let needs_seed = is_recording && file.head.seed.is_some() && !file.head.summary.over;
        let is_longer = moves.len() > there.game.ply();
        let could_extend = is_recording && file.head.seed.is_none();
        let fits = !needs_seed && (could_extend || !is_longer) && agree(&there.game, &file.game);
        fits.then(|| file.game.clone())
    } else {
        Game::new(there.game.setup().clone(), moves.into())
            .ok()
            .filter(|dealt| agree(dealt, &file.game))
    };
    let Some(whole) = whole else { return Kinship::None };
    match there.log.relation(moves) {
        Relation::Contained => Kinship::Has(id),
        Relation::Extends if may_extend => {
            let new_moves = moves.len() - there.head.kept;
            Kinship::Extends { game: Box::new(extended(there, whole, file)), new_moves }
        }
        Relation::Extends | Relation::Diverges => {
            let ply =
                iter::zip(there.game.moves(), moves).take_while(|(its, own)| its == own).count();
            Kinship::Left(Parting {
                from: ForkedFrom { game: id, ply },
                is_imported: there.head.origin == Origin::Imported,
            })
        }
    }
}

/// `there`, played on to `whole`. It keeps its origin, and the times that it has.
fn extended(mut there: StoredGame, whole: Game, file: &StoredGame) -> StoredGame {
    let (head, added) = (&mut there.head, whole.ply() - there.game.ply());
    head.unaided = match head.origin {
        // The moves of an imported game all came in a file, which says whether they were aided.
        Origin::Imported => head.unaided.or(file.head.unaided),
        _ => Some(head.unaided_or(head.summary.score)),
    };
    head.undos = head.undos.max(file.head.undos);
    let ms = [&there.log.ms[..], &file.log.ms[there.log.ms.len()..]].concat();
    head.summary.time = time_played(&ms);
    // No connection from before may add to this log, or resend into it.
    (head.n, head.seat, head.turn) = (head.n + added as u64, head.seat + 1, head.turn + 1);
    (there.log, there.game) = (Log { moves: whole.moves().into(), ms }, whole);
    there.summarise();
    there
}

//! Analysing a game, and keeping what its player's analysis found.

use std::{ops::ControlFlow, sync::Arc};

use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use tilefold_coach::{Analysis, Effort, VERSION, analyse};
use tilefold_live::{Act, Live, Player, Result, offload};
use tilefold_protocol::{Code, Id, Reason};
use tilefold_rules::Game;
use tilefold_store::{Parent, Place, RawRecord, Record, Update};
use tokio::runtime::Handle;

use super::{mistakes::mistakes, puzzles::Puzzles};
use crate::{
    games::Games,
    labels::{self, Accuracy},
    quota::Quota,
};

/// That takes minutes. The command line has no such limit.
const MAX_ANALYSED_MOVES: usize = 100_000;

/// A shorter game is analysed in full as quickly as anyone could read a draft.
const DRAFT_FROM_MOVES: usize = 200;

/// Far more than the longest game that a server analyses.
const MAX_JSON_BYTES: usize = 64 << 20;

/// It is only a cache. One that is damaged, or is of other moves or another coach, counts as missing.
#[derive(Serialize, Deserialize)]
struct StoredAnalysis {
    coach: u32,
    of: Fingerprint,
    compressed_json: Vec<u8>,
}

impl Record for StoredAnalysis {
    const PREFIX: &str = "analysis";
}

/// The number of moves, and their checksum.
type Fingerprint = (usize, u32);

fn fingerprint(game: &Game) -> Fingerprint {
    let moves: Vec<u8> = game.moves()[..game.ply()].iter().map(|&dir| dir as u8).collect();
    (game.ply(), crc32fast::hash(&moves))
}

/// What an analysis under way has to tell.
pub enum AnalysisStep<'a> {
    /// So many moves are graded. It is 0 all through the draft, so that the count never goes back.
    Progress(usize),
    /// A quick analysis of the whole game, to show meanwhile.
    Draft(&'a Analysis),
}

pub struct Analyses {
    live: Arc<Live>,
    quota: Arc<Quota>,
    games: Arc<Games>,
    puzzles: Arc<Puzzles>,
}

/// A game that may be analysed.
pub struct Job {
    id: Id,
    pub game: Game,
    /// The game's player, if they are the one who asked.
    player: Option<Player>,
}

impl Analyses {
    pub(crate) fn new(
        live: &Arc<Live>,
        quota: &Arc<Quota>,
        games: &Arc<Games>,
        puzzles: &Arc<Puzzles>,
    ) -> Analyses {
        let (live, quota) = (live.clone(), quota.clone());
        Analyses { live, quota, games: games.clone(), puzzles: puzzles.clone() }
    }

    async fn record(&self, id: Id) -> Result<Option<RawRecord>> {
        Ok(self.live.store.raw_record(Parent::Game(id), StoredAnalysis::PREFIX).await?)
    }

    /// The JSON of the player's last analysis, if it is of the game as it stands.
    pub async fn stored(&self, id: Id, viewer: Option<&Player>) -> Result<Option<Vec<u8>>> {
        let room = self.live.rooms.get(id).await?;
        room.lock().access(viewer).require(Act::Analyse)?;
        let is_current = |stored: &StoredAnalysis| {
            let game = &room.lock().stored.game;
            stored.coach == VERSION && stored.of.0 == game.ply() && stored.of == fingerprint(game)
        };
        let stored = self.record(id).await?.and_then(|record| record.decode().ok()?.value);
        let Some(StoredAnalysis { of: (moves, _), compressed_json, .. }) =
            stored.filter(is_current)
        else {
            return Ok(None);
        };
        let unpack =
            move || decompress_to_vec_zlib_with_limit(&compressed_json, MAX_JSON_BYTES).ok();
        Ok(offload(100 * moves, unpack).await)
    }

    /// The game to analyse, if `viewer` may. For a game in play, this counts as a hint.
    pub async fn begin(&self, id: Id, viewer: Option<&Player>) -> Result<Job> {
        let room = self.live.rooms.get(id).await?;
        let (is_free, is_owner) = {
            let state = room.lock();
            if state.stored.head.ply > MAX_ANALYSED_MOVES {
                let limit = MAX_ANALYSED_MOVES;
                let why =
                    format!("the limit is {limit} moves: export the game and run tilefold analyze");
                return Err(Code::TooLarge.because(why).with(Reason::TooLongToAnalyse { limit }));
            }
            let access = state.access(viewer);
            access.require(Act::Analyse)?;
            (access.may(Act::AnalyseFreely), access.is_owner)
        };
        if let (false, Some(player)) = (is_free, viewer) {
            self.games.take_hint(id, player).await?;
        }
        let game = self.games.replay(id, viewer).await?.game;
        Ok(Job { id, game, player: viewer.filter(|_| is_owner).cloned() })
    }

    /// It takes up to minutes, so call it on a blocking thread. `None` if `report` has stopped it.
    pub fn run(
        &self,
        Job { id, game, player }: Job,
        mut report: impl FnMut(AnalysisStep) -> ControlFlow<()>,
    ) -> Option<Analysis> {
        if game.ply() >= DRAFT_FROM_MOVES {
            let draft = analyse(&game, Effort::Draft, |_| report(AnalysisStep::Progress(0)))?;
            report(AnalysisStep::Draft(&draft)).continue_value()?;
        }
        let analysis = analyse(&game, Effort::Full, |done| report(AnalysisStep::Progress(done)))?;
        if let Some(player) = player
            && let Err(why) = Handle::current().block_on(self.keep(id, &player, &game, &analysis))
        {
            // The analysis is answered all the same.
            tracing::info!("an analysis was not stored: {why}");
        }
        Some(analysis)
    }

    /// The puzzles come first: once the analysis is stored, it is not made again.
    async fn keep(&self, id: Id, player: &Player, game: &Game, analysis: &Analysis) -> Result<()> {
        self.puzzles.add(id, player, mistakes(game, analysis)).await?;
        let json = serde_json::to_vec(analysis).expect("an analysis is plain data");
        let compressed_json = compress_to_vec_zlib(&json, 6);
        let mut update = Update::default();
        let stored = StoredAnalysis { coach: VERSION, of: fingerprint(game), compressed_json };
        update.set(&Place::only(Parent::Game(id)), Some(&stored));
        let freed = self.record(id).await?.map_or(0, |old| old.bytes());
        let _reserved =
            self.quota.reserve(player, update.record_bytes().saturating_sub(freed)).await?;
        let accuracy = Accuracy { moves: game.ply(), accuracy: analysis.accuracy };
        labels::set(&mut update, id, (game.ply() > 0).then_some(accuracy));
        self.live.commit(update).await.map(drop)
    }
}

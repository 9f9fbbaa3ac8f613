//! Analysing a game, and keeping what its player's analysis found.

use std::{ops::ControlFlow, sync::Arc};

use miniz_oxide::{deflate::compress_to_vec_zlib, inflate::decompress_to_vec_zlib_with_limit};
use serde::{Deserialize, Serialize};
use tilefold_coach::{Analysis, VERSION};
use tilefold_live::{Act, Live, Player, Result, offload};
use tilefold_protocol::Id;
use tilefold_rules::Game;
use tilefold_store::{Parent, Place, RawRecord, Record, Update};
use tilefold_study::{
    AnalysisLine, AnalysisQuery, Fingerprint, GameHabit, analyse, check_length, fingerprint, habit,
    mistakes, why_no_puzzle,
};
use tokio::runtime::Handle;

use super::puzzles::Puzzles;
use crate::{
    games::Games,
    labels::{self, Accuracy},
    quota::Quota,
};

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

pub struct Analyses {
    live: Arc<Live>,
    quota: Arc<Quota>,
    games: Arc<Games>,
    puzzles: Arc<Puzzles>,
}

/// A game that may be analysed.
pub struct Job {
    id: Id,
    game: Game,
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
            check_length(state.stored.head.ply)?;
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

    /// Only a lost game has one, so this gives no help in play, and never counts as a hint.
    pub async fn habit(&self, id: Id, viewer: Option<&Player>) -> Result<GameHabit> {
        self.live.rooms.get(id).await?.lock().access(viewer).require(Act::Analyse)?;
        let game = self.games.replay(id, viewer).await?.game;
        Ok(offload(100 * game.ply(), move || habit(&game)).await)
    }

    /// It takes up to minutes, so call it on a blocking thread. `None` if `say` has stopped it.
    /// A provisional analysis is not kept.
    pub fn run(
        &self,
        Job { id, game, player }: Job,
        query: AnalysisQuery,
        say: impl FnMut(AnalysisLine) -> ControlFlow<()>,
    ) -> Option<Analysis> {
        let analysis = analyse(&game, query, say)?;
        if let Some(player) = player.filter(|_| !analysis.provisional)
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
        self.puzzles.note_analysis(id, player, why_no_puzzle(analysis)).await?;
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

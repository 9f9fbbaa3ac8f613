//! What a page needs to scrub a game without holding its log.

use std::time::Duration;

use tilefold_protocol::{Code, FramesQuery, Id, ReplayFrame, Split, Timeline, time_played};
use tilefold_store::StoredGame;
use tokio::time::Instant;

use crate::{Result, Service, games::position_at};

/// The points in a plot of the score: about one for every two pixels.
const PLOT_POINTS: usize = 256;

const CROWD: u32 = 4;
const SHARED_FOR: Duration = Duration::from_secs(1);

impl Service {
    pub async fn frames(&self, id: Id, query: FramesQuery) -> Result<Vec<ReplayFrame>> {
        if query.count > FramesQuery::MAX_COUNT {
            let most = FramesQuery::MAX_COUNT;
            return Err(Code::BadRequest.because(format!("the limit is {most} frames a request")));
        }
        let room = self.room(id).await?;
        let StoredGame { game, log, .. } = &room.lock().stored;
        position_at(game, query.from)?;
        Ok(ReplayFrame::walk(game, &log.ms, query.from).take(query.count).collect())
    }

    pub async fn timeline(&self, id: Id) -> Result<Timeline> {
        let room = self.room(id).await?;
        let state = &mut *room.lock();
        // Every watching page asks once a second, so a crowd shares one answer.
        let shared = state.audience.watchers() > CROWD;
        state.timeline.take_if(|(_, made)| !shared || made.elapsed() > SHARED_FOR);
        Ok(state
            .timeline
            .get_or_insert_with(|| (timeline(&state.stored), Instant::now()))
            .0
            .clone())
    }
}

fn timeline(StoredGame { game, log, .. }: &StoredGame) -> Timeline {
    let points = game.ply().clamp(1, PLOT_POINTS);
    let plies = (0..=points).map(|point| game.ply() * point / points);
    let (mut counted, mut time) = (0, 0);
    let splits = game.splits().into_iter().map(|split| {
        time += time_played(&log.ms[counted..split.ply]);
        counted = split.ply;
        Split { exponent: split.cells.top(), ply: split.ply, score: split.score, time }
    });
    Timeline {
        scores: plies.map(|ply| (ply, game.position_at(ply).score)).collect(),
        splits: splits.collect(),
    }
}
